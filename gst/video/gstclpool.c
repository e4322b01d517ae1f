/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclpool.h"

#include "os/gstclsystem.h"
#include "policy/gstclroutes.h"
#include "gstclcaps.h"

/* It makes system memory, but fails where the default allocator would abort.
 * The alignment is its own: in a pool's config, decoders and the parent class
 * would apply it to every row. */
G_DECLARE_FINAL_TYPE (
    GstClAllocator, gst_cl_allocator, GST, CL_ALLOCATOR, GstAllocator)

struct _GstClAllocator
{
  GstAllocator parent;
};

G_DECLARE_FINAL_TYPE (GstClPool, gst_cl_pool, GST, CL_POOL, GstBufferPool)

/* The parent's queue would rotate through every buffer that a burst once
 * needed. The last one used is still in the caches, so this has a stack. */
struct _GstClPool
{
  GstBufferPool parent;
  gsize size;
  GSList *stack; /* object lock */
};

G_DECLARE_FINAL_TYPE (GstClUpstreamPool, gst_cl_upstream_pool, GST,
    CL_UPSTREAM_POOL, GstVideoBufferPool)

/* Upstream would not name a lack of memory, so this posts it on its element. */
struct _GstClUpstreamPool
{
  GstVideoBufferPool parent;
  GWeakRef element;
  gsize size;
};

G_DEFINE_TYPE (GstClAllocator, gst_cl_allocator, GST_TYPE_ALLOCATOR)
G_DEFINE_TYPE (GstClPool, gst_cl_pool, GST_TYPE_BUFFER_POOL)
G_DEFINE_TYPE (
    GstClUpstreamPool, gst_cl_upstream_pool, GST_TYPE_VIDEO_BUFFER_POOL)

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

static void
use_own_allocator (GstStructure *config, const GstAllocationParams *params)
{
  g_autoptr (GstAllocator) own =
      gst_object_ref_sink (g_object_new (gst_cl_allocator_get_type (), NULL));

  gst_buffer_pool_config_set_allocator (config, own, params);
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
  if (GST_BUFFER_FLAG_IS_SET (buffer, GST_BUFFER_FLAG_TAG_MEMORY) ||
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
  GST_BUFFER_POOL_CLASS (klass)->acquire_buffer = gst_cl_pool_acquire_buffer;
  GST_BUFFER_POOL_CLASS (klass)->release_buffer = gst_cl_pool_release_buffer;
  GST_BUFFER_POOL_CLASS (klass)->stop = gst_cl_pool_stop;
}

GstBufferPool *
gst_cl_pool_new (gsize size, const GstAllocationParams *params)
{
  GstBufferPool *pool =
      gst_object_ref_sink (g_object_new (gst_cl_pool_get_type (), NULL));
  GstStructure *config = gst_buffer_pool_get_config (pool);

  GST_CL_POOL (pool)->size = size;
  gst_buffer_pool_config_set_params (config, NULL, size, 0, 0);
  use_own_allocator (config, params ? params : &(GstAllocationParams){ 0 });
  gst_buffer_pool_set_config (pool, config);
  gst_buffer_pool_set_active (pool, TRUE);
  return pool;
}

gsize
gst_cl_pool_get_size (GstBufferPool *pool)
{
  return GST_CL_POOL (pool)->size;
}

static gboolean
gst_cl_upstream_pool_set_config (GstBufferPool *pool, GstStructure *config)
{
  GstAllocationParams params;
  GstAllocator *allocator;
  guint size;

  if (!gst_buffer_pool_config_get_allocator (config, &allocator, &params) ||
      !gst_buffer_pool_config_get_params (config, NULL, &size, NULL, NULL))
    return FALSE;
  if (!allocator || g_strcmp0 (allocator->mem_type, GST_ALLOCATOR_SYSMEM) == 0)
    use_own_allocator (config, &params);

  GST_CL_UPSTREAM_POOL (pool)->size = size;
  return GST_BUFFER_POOL_CLASS (gst_cl_upstream_pool_parent_class)
      ->set_config (pool, config);
}

static GstFlowReturn
gst_cl_upstream_pool_alloc_buffer (
    GstBufferPool *pool, GstBuffer **buffer, GstBufferPoolAcquireParams *params)
{
  GstClUpstreamPool *self = GST_CL_UPSTREAM_POOL (pool);
  GstFlowReturn flow = GST_BUFFER_POOL_CLASS (gst_cl_upstream_pool_parent_class)
                           ->alloc_buffer (pool, buffer, params);
  g_autoptr (GstElement) element =
      flow == GST_FLOW_ERROR ? g_weak_ref_get (&self->element) : NULL;
  g_autoptr (GError) error = NULL;

  if (element && !gst_cl_refuse_memory (self->size, &error))
    gst_cl_post_error (element, error);
  return flow;
}

static void
gst_cl_upstream_pool_finalize (GObject *object)
{
  g_weak_ref_clear (&GST_CL_UPSTREAM_POOL (object)->element);
  G_OBJECT_CLASS (gst_cl_upstream_pool_parent_class)->finalize (object);
}

static void
gst_cl_upstream_pool_init (GstClUpstreamPool *self)
{
}

static void
gst_cl_upstream_pool_class_init (GstClUpstreamPoolClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = gst_cl_upstream_pool_finalize;
  GST_BUFFER_POOL_CLASS (klass)->set_config = gst_cl_upstream_pool_set_config;
  GST_BUFFER_POOL_CLASS (klass)->alloc_buffer =
      gst_cl_upstream_pool_alloc_buffer;
}

static GstBufferPool *
upstream_pool_new (GstCaps *caps, gsize size, GstElement *element)
{
  GstBufferPool *pool = gst_object_ref_sink (
      g_object_new (gst_cl_upstream_pool_get_type (), NULL));
  GstStructure *config = gst_buffer_pool_get_config (pool);

  g_weak_ref_set (&GST_CL_UPSTREAM_POOL (pool)->element, element);
  gst_buffer_pool_config_set_params (config, caps, size, 0, 0);
  gst_buffer_pool_set_config (pool, config);
  return pool;
}

gboolean
gst_cl_pool_propose (GstQuery *query, GstElement *element, guint buffers)
{
  gboolean need_pool;
  GstVideoInfo info;
  GstCaps *caps;

  /* The caps need not be the pad's: a capssetter passes the query on as it is.
   */
  gst_query_parse_allocation (query, &caps, &need_pool);
  if (!caps || !gst_caps_is_fixed (caps) ||
      !gst_video_info_from_caps (&info, caps) || info.size == 0)
    return FALSE;

  /* Whoever makes surfaces has a pool for them. */
  if (gst_cl_features_are_surface (gst_caps_get_features (caps, 0)))
    return TRUE;

  g_autoptr (GstBufferPool) pool =
      need_pool ? upstream_pool_new (caps, info.size, element) : NULL;
  gst_query_add_allocation_pool (query, pool, info.size, buffers, 0);
  gst_query_add_allocation_param (
      query, NULL, &(GstAllocationParams){ .align = GST_CL_CACHE_LINE - 1 });
  return TRUE;
}
