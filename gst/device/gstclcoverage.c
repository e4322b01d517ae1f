/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclcoverage.h"

#include "os/gstclsystem.h"

/* No two are alike, so a flat picture matches few of them. */
static const guint8 pattern[16] = { 0x51, 0x7b, 0x63, 0x8d, 0x47, 0x95, 0x6d,
  0x83, 0x59, 0x9b, 0x71, 0x4d, 0x89, 0x5f, 0x77, 0x69 };

/* A fill takes whole patterns only. */
static gsize
get_size (const GstClDevicePlane *target, const GstClPlane *plane)
{
  return target->stride * plane->rows / sizeof pattern * sizeof pattern;
}

gboolean
gst_cl_coverage_begin (const GstClDevicePlane *target, const GstClPlane *plane,
    GstClCommands *commands, GError **error)
{
  const gsize size = get_size (target, plane);

  return size == 0 ||
      GST_CL_ENQUEUE (commands, error, clEnqueueFillBuffer, target->handle,
          pattern, sizeof pattern, 0, size);
}

gboolean
gst_cl_coverage_end (const GstClDevicePlane *target, const GstClPlane *plane,
    GBytes **copy, GstClCommands *commands, GError **error)
{
  const gsize size = get_size (target, plane);
  gpointer data = g_try_malloc (size);

  if (!data)
    return size == 0 || gst_cl_refuse_memory (size, error);
  *copy = g_bytes_new_take (data, size);
  return GST_CL_ENQUEUE (commands, error, clEnqueueReadBuffer, target->handle,
      CL_FALSE, 0, size, data);
}

gboolean
gst_cl_coverage_found_most_unwritten (
    const GstClDevicePlane *target, const GstClPlane *plane, GBytes *copy)
{
  gsize size, unwritten = 0;
  const guint8 *data = g_bytes_get_data (copy, &size);

  for (gsize start = 0; start < size; start += target->stride) {
    for (gsize i = start; i < MIN (start + plane->row, size); i++)
      unwritten += data[i] == pattern[i % sizeof pattern];
  }
  return unwritten > plane->row * plane->rows / 2;
}
