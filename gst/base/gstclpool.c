/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclpool.h"

#define PAGE_MASK 4095

struct _GstClPool
{
  GstVideoBufferPool parent;
  GstAllocationParams params;
  gboolean system_memory;

  /* For outputs only. The parent's queue would rotate through every buffer that
   * a burst once needed; the last one used is still in the caches. */
  gboolean recent_first;
  gsize size;
  GSList *stack; /* object lock */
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

static GstBuffer *
pop_buffer (GstClPool *self)
{
  GST_OBJECT_LOCK (self);
  GstBuffer *buffer = self->stack ? self->stack->data : NULL;
  self->stack = g_slist_remove (self->stack, buffer);
  GST_OBJECT_UNLOCK (self);
  return buffer;
}

static GstFlowReturn
gst_cl_pool_acquire_buffer (
    GstBufferPool *pool, GstBuffer **buffer, GstBufferPoolAcquireParams *params)
{
  if ((*buffer = pop_buffer (GST_CL_POOL (pool))))
    return GST_FLOW_OK;
  return GST_BUFFER_POOL_CLASS (gst_cl_pool_parent_class)
      ->acquire_buffer (pool, buffer, params);
}

static void
gst_cl_pool_release_buffer (GstBufferPool *pool, GstBuffer *buffer)
{
  GstClPool *self = GST_CL_POOL (pool);

  /* The parent discards one whose memory has changed or is still in use. */
  if (!self->recent_first ||
      GST_BUFFER_FLAG_IS_SET (buffer, GST_BUFFER_FLAG_TAG_MEMORY) ||
      gst_buffer_get_size (buffer) != self->size ||
      !gst_buffer_is_all_memory_writable (buffer)) {
    GST_BUFFER_POOL_CLASS (gst_cl_pool_parent_class)
        ->release_buffer (pool, buffer);
    return;
  }

  GST_OBJECT_LOCK (self);
  self->stack = g_slist_prepend (self->stack, buffer);
  GST_OBJECT_UNLOCK (self);
}

static gboolean
gst_cl_pool_stop (GstBufferPool *pool)
{
  GstBufferPoolClass *parent = gst_cl_pool_parent_class;
  GstBuffer *buffer;

  while ((buffer = pop_buffer (GST_CL_POOL (pool))))
    parent->release_buffer (pool, buffer);
  return parent->stop (pool);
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
  GST_BUFFER_POOL_CLASS (klass)->acquire_buffer = gst_cl_pool_acquire_buffer;
  GST_BUFFER_POOL_CLASS (klass)->release_buffer = gst_cl_pool_release_buffer;
  GST_BUFFER_POOL_CLASS (klass)->stop = gst_cl_pool_stop;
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
  GST_CL_POOL (pool)->recent_first = params != NULL;
  GST_CL_POOL (pool)->size = size;
  return pool;
}
