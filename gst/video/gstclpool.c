/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclpool.h"

#include "os/gstclsystem.h"

/* It makes system memory, but fails where the default allocator would abort.
 * The alignment is its own: in a pool's config, decoders and the parent class
 * would apply it to every row. */
G_DECLARE_FINAL_TYPE (
    GstClAllocator, gst_cl_allocator, GST, CL_ALLOCATOR, GstAllocator)

struct _GstClAllocator
{
  GstAllocator parent;
};

struct _GstClPool
{
  GstVideoBufferPool parent;
  GWeakRef element; /* of a pool for upstream */

  /* For outputs only. The parent's queue would rotate through every buffer that
   * a burst once needed; the last one used is still in the caches. */
  gboolean recent_first;
  gsize size;
  GSList *stack; /* object lock */
};

G_DEFINE_TYPE (GstClAllocator, gst_cl_allocator, GST_TYPE_ALLOCATOR)
G_DEFINE_TYPE (GstClPool, gst_cl_pool, GST_TYPE_VIDEO_BUFFER_POOL)

static GstMemory *
gst_cl_allocator_alloc (
    GstAllocator *allocator, gsize size, GstAllocationParams *params)
{
  return gst_cl_memory_new (size, params, NULL);
}

static void
gst_cl_allocator_init (GstClAllocator *self)
{
  GST_ALLOCATOR (self)->mem_type = GST_ALLOCATOR_SYSMEM;
}

static void
gst_cl_allocator_class_init (GstClAllocatorClass *klass)
{
  GST_ALLOCATOR_CLASS (klass)->alloc = gst_cl_allocator_alloc;
}

static gboolean
gst_cl_pool_set_config (GstBufferPool *pool, GstStructure *config)
{
  GstAllocationParams params;
  GstAllocator *allocator;
  guint size;

  if (!gst_buffer_pool_config_get_allocator (config, &allocator, &params) ||
      !gst_buffer_pool_config_get_params (config, NULL, &size, NULL, NULL))
    return FALSE;

  if (!allocator ||
      g_strcmp0 (allocator->mem_type, GST_ALLOCATOR_SYSMEM) == 0) {
    g_autoptr (GstAllocator) own =
        gst_object_ref_sink (g_object_new (gst_cl_allocator_get_type (), NULL));

    gst_buffer_pool_config_set_allocator (config, own, &params);
  }
  GST_CL_POOL (pool)->size = size;
  return GST_BUFFER_POOL_CLASS (gst_cl_pool_parent_class)
      ->set_config (pool, config);
}

static GstFlowReturn
gst_cl_pool_alloc_buffer (
    GstBufferPool *pool, GstBuffer **buffer, GstBufferPoolAcquireParams *params)
{
  GstClPool *self = GST_CL_POOL (pool);
  GstFlowReturn flow = GST_BUFFER_POOL_CLASS (gst_cl_pool_parent_class)
                           ->alloc_buffer (pool, buffer, params);
  g_autoptr (GstElement) element =
      flow == GST_FLOW_ERROR ? g_weak_ref_get (&self->element) : NULL;
  g_autoptr (GError) error = NULL;

  if (element && !gst_cl_refuse_memory (self->size, &error))
    gst_cl_post_error (element, error);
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
gst_cl_pool_finalize (GObject *object)
{
  g_weak_ref_clear (&GST_CL_POOL (object)->element);
  G_OBJECT_CLASS (gst_cl_pool_parent_class)->finalize (object);
}

static void
gst_cl_pool_init (GstClPool *self)
{
}

static void
gst_cl_pool_class_init (GstClPoolClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = gst_cl_pool_finalize;
  GST_BUFFER_POOL_CLASS (klass)->set_config = gst_cl_pool_set_config;
  GST_BUFFER_POOL_CLASS (klass)->alloc_buffer = gst_cl_pool_alloc_buffer;
  GST_BUFFER_POOL_CLASS (klass)->acquire_buffer = gst_cl_pool_acquire_buffer;
  GST_BUFFER_POOL_CLASS (klass)->release_buffer = gst_cl_pool_release_buffer;
  GST_BUFFER_POOL_CLASS (klass)->stop = gst_cl_pool_stop;
}

static GstBufferPool *
pool_new (GstCaps *caps, gsize size, const GstAllocationParams *params)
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

GstBufferPool *
gst_cl_pool_new_for_output (
    GstCaps *caps, gsize size, const GstAllocationParams *params)
{
  GstBufferPool *pool = pool_new (caps, size, params);

  GST_CL_POOL (pool)->recent_first = TRUE;
  gst_buffer_pool_set_active (pool, TRUE);
  return pool;
}

GstBufferPool *
gst_cl_pool_new_for_upstream (GstCaps *caps, gsize size, GstElement *element)
{
  GstBufferPool *pool = pool_new (caps, size, NULL);

  g_weak_ref_set (&GST_CL_POOL (pool)->element, element);
  return pool;
}
