/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclroutes.h"

#include <gst/gst.h>
#include <string.h>

#define VENDOR_INTEL 0x8086

static GstClRoute
find_route (const GstClDeviceInfo *device, guint32 vendor)
{
  g_autofree gchar *version = g_ascii_strdown (device->version, -1);
  const gboolean pocl = strstr (version, "pocl") != NULL,
                 neo = strstr (version, " neo") != NULL;

  /* Mali and rusticl copy each wrap, an undefined output too. PoCL-CUDA
   * registers its pages, and the release of one wrap takes them from all
   * others. */
  if (device->shares_memory)
    return neo ||
            (device->type == GST_CL_DEVICE_CPU &&
                (pocl || vendor == VENDOR_INTEL))
        ? GST_CL_ROUTE_WRAP
        : GST_CL_ROUTE_WRITE;

  /* Only NVIDIA's driver looks a transfer's address up among the wraps. */
  if (strstr (version, "cuda") && !pocl)
    return GST_CL_ROUTE_PIN;

  /* Arc's driver transfers from any address by itself, and no bus leads to a
   * remote device. ROCm is fast from mapped buffers only. */
  return neo || strstr (version, "remote") ? GST_CL_ROUTE_WRITE
                                           : GST_CL_ROUTE_STAGE;
}

void
gst_cl_routes_init (GstClDeviceInfo *device, guint32 vendor)
{
  device->route = find_route (device, vendor);
  device->wrap_alignment =
      device->type == GST_CL_DEVICE_CPU ? 1 : GST_CL_CACHE_LINE;
}

gsize
gst_cl_routes_get_wrap_size (const GstClDeviceInfo *device, gconstpointer data,
    gsize size, gboolean may_grow)
{
  if (device->route != GST_CL_ROUTE_WRAP)
    return 0;

  const gsize whole = GST_ROUND_UP_N (size, (gsize) device->wrap_alignment);
  return (guintptr) data % device->wrap_alignment == 0 &&
          (may_grow || whole == size) &&
          whole <= MIN (device->max_buffer, G_MAXINT)
      ? whole
      : 0;
}

GstClRoute
gst_cl_routes_choose_copy (
    const GstClDeviceInfo *device, gsize size, gboolean pinned)
{
  if (pinned)
    return GST_CL_ROUTE_PIN;

  /* Those drivers take other memory through a buffer of their own, on one
   * thread and at a tenth of the bus's speed. */
  return (device->route == GST_CL_ROUTE_PIN ||
             device->route == GST_CL_ROUTE_STAGE) &&
          size >= GST_CL_MIN_PINNED_SIZE
      ? GST_CL_ROUTE_STAGE
      : GST_CL_ROUTE_WRITE;
}
