/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclsupply.h"

#include "device/gstclcopy.h"
#include "os/gstclsystem.h"
#include "output/gstclrecipe.h"

GstClSupply
gst_cl_supply_of (GstBuffer *buffer, guint *count)
{
  g_autoptr (GstStructure) config =
      buffer->pool ? gst_buffer_pool_get_config (buffer->pool) : NULL;
  guint most;

  if (gst_cl_is_recipe (buffer))
    return GST_CL_SUPPLY_ENDLESS;
  if (!config ||
      !gst_buffer_pool_config_get_params (config, NULL, NULL, NULL, &most))
    return GST_CL_SUPPLY_UNKNOWN;
  if (count)
    *count = most;
  if (most > 0)
    return GST_CL_SUPPLY_FIXED;
  return gst_memory_is_type (
             gst_buffer_peek_memory (buffer, 0), GST_ALLOCATOR_SYSMEM)
      ? GST_CL_SUPPLY_ENDLESS
      : GST_CL_SUPPLY_UNKNOWN;
}

GstBuffer *
gst_cl_copy_input (const GstClInput *input, const GstClLayout *layout,
    guint planes, GstBufferPool *pool, GError **error)
{
  g_autoptr (GstBuffer) copy = NULL;
  GstMapInfo map;

  if (gst_buffer_pool_acquire_buffer (pool, &copy, NULL) != GST_FLOW_OK ||
      !gst_buffer_map (copy, &map, GST_MAP_WRITE)) {
    gst_cl_refuse_memory (layout->size, error);
    return NULL;
  }

  for (guint i = 0; i < layout->n_planes; i++) {
    const GstClPlane *plane = &layout->planes[i];

    if (planes & GST_CL_PLANE_BIT (i))
      gst_cl_copy_rows (plane, map.data + plane->offset, plane->stride,
          input->planes[i].data, input->planes[i].stride);
  }
  gst_cl_layout_fill_rest (layout, planes, map.data);
  gst_buffer_unmap (copy, &map);
  return g_steal_pointer (&copy);
}
