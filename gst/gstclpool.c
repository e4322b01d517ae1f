/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclpool.h"

#define PAGE_MASK 4095

struct _GstClPool
{
  GstVideoBufferPool parent;
  GstAllocationParams params;
  gboolean system_memory;
};

G_DEFINE_TYPE (GstClPool, gst_cl_pool, GST_TYPE_VIDEO_BUFFER_POOL)

static gboolean
gst_cl_pool_set_config (GstBufferPool *pool, GstStructure *config)
{
  GstClPool *self = GST_CL_POOL (pool);
  GstAllocator *allocator;

  if (!GST_BUFFER_POOL_CLASS (gst_cl_pool_parent_class)
           ->set_config (pool, config) ||
      !gst_buffer_pool_config_get_allocator (config, &allocator, &self->params))
    return FALSE;

  self->params.align |= PAGE_MASK;
  self->system_memory =
      !allocator || g_strcmp0 (allocator->mem_type, GST_ALLOCATOR_SYSMEM) == 0;
  return TRUE;
}

/* The alignment is not put in the config, where decoders and the parent class
 * would apply it to every row. */
static GstFlowReturn
gst_cl_pool_alloc_buffer (
    GstBufferPool *pool, GstBuffer **buffer, GstBufferPoolAcquireParams *params)
{
  GstClPool *self = GST_CL_POOL (pool);
  GstFlowReturn flow = GST_BUFFER_POOL_CLASS (gst_cl_pool_parent_class)
                           ->alloc_buffer (pool, buffer, params);

  if (flow == GST_FLOW_OK && self->system_memory)
    gst_buffer_replace_all_memory (*buffer,
        gst_allocator_alloc (
            NULL, gst_buffer_get_size (*buffer), &self->params));
  return flow;
}

static void
gst_cl_pool_init (GstClPool *self)
{
}

static void
gst_cl_pool_class_init (GstClPoolClass *klass)
{
  GST_BUFFER_POOL_CLASS (klass)->set_config = gst_cl_pool_set_config;
  GST_BUFFER_POOL_CLASS (klass)->alloc_buffer = gst_cl_pool_alloc_buffer;
}

GstBufferPool *
gst_cl_pool_new (GstCaps *caps, gsize size, const GstAllocationParams *params)
{
  GstBufferPool *pool =
      gst_object_ref_sink (g_object_new (GST_TYPE_CL_POOL, NULL));
  GstStructure *config = gst_buffer_pool_get_config (pool);

  gst_buffer_pool_config_set_params (config, caps, size, 0, 0);
  if (params)
    gst_buffer_pool_config_set_allocator (config, NULL, params);
  gst_buffer_pool_set_config (pool, config);
  return pool;
}
