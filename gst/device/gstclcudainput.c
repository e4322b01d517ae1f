/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Upstream's frames in CUDA memory. */

#include "gstclcudaframe.h"
#include "gstclreaper.h"
#include "os/gstclsystem.h"

G_DECLARE_FINAL_TYPE (GstClSurfaceAllocator, gst_cl_surface_allocator, GST,
    CL_SURFACE_ALLOCATOR, GstAllocator)

struct _GstClSurfaceAllocator
{
  GstAllocator parent;
};

typedef struct
{
  GstMemory parent;
  GstObject *cuda; /* upstream's context */
  guint ordinal;
  GstVideoInfo given; /* how the frame lies in upstream's buffer */
  GstClLayout layout; /* of the copies */

  /* The frame is in the first, or in one or both of the others. Those stay once
   * they are set. */
  GMutex lock;
  GstBuffer *buffer;
  GstClCudaFrame *shared;
  GstMemory *host;
  const guint8 *host_data;
} Surface;

G_DEFINE_TYPE (
    GstClSurfaceAllocator, gst_cl_surface_allocator, GST_TYPE_ALLOCATOR)

static gpointer
refuse_map (GstMemory *memory, gsize size, GstMapFlags flags)
{
  return NULL;
}

static void
gst_cl_surface_allocator_free (GstAllocator *allocator, GstMemory *memory)
{
  g_autofree Surface *self = (Surface *) memory;

  gst_cl_reaper_free (self->buffer, (GDestroyNotify) gst_mini_object_unref);
  gst_cl_cuda_frame_free (self->shared);
  g_clear_pointer (&self->host, gst_memory_unref);
  gst_cl_reaper_free (self->cuda, gst_object_unref);
  g_mutex_clear (&self->lock);
}

static void
gst_cl_surface_allocator_init (GstClSurfaceAllocator *self)
{
  self->parent.mem_type = GST_CL_SURFACE_MEMORY_TYPE;
  self->parent.mem_map = refuse_map;
  GST_OBJECT_FLAG_SET (
      self, GST_ALLOCATOR_FLAG_CUSTOM_ALLOC | GST_OBJECT_FLAG_MAY_BE_LEAKED);
}

static void
gst_cl_surface_allocator_class_init (GstClSurfaceAllocatorClass *klass)
{
  GST_ALLOCATOR_CLASS (klass)->free = gst_cl_surface_allocator_free;
}

static gpointer
make_allocator (gpointer unused)
{
  return gst_object_ref_sink (
      g_object_new (gst_cl_surface_allocator_get_type (), NULL));
}

const GstVideoInfo *
gst_cl_surface_describe (GstBuffer *buffer)
{
  GstMemory *memory = gst_buffer_n_memory (buffer) == 1
      ? gst_buffer_peek_memory (buffer, 0)
      : NULL;

  return memory && gst_memory_is_type (memory, GST_CL_CUDA_MEMORY_TYPE)
      ? &((GstClCudaMemory *) memory)->info
      : NULL;
}

GstMemory *
gst_cl_surface_new (GstBuffer *buffer, const GstVideoInfo *info)
{
  static GOnce once = G_ONCE_INIT;
  const GstVideoMeta *meta = gst_buffer_get_video_meta (buffer);
  Surface *self = g_new0 (Surface, 1);

  gst_memory_init (&self->parent,
      GST_MEMORY_FLAG_NOT_MAPPABLE | GST_MEMORY_FLAG_READONLY,
      g_once (&once, make_allocator, NULL), NULL, info->size, 0, 0, info->size);
  self->cuda = gst_object_ref (
      ((GstClCudaMemory *) gst_buffer_peek_memory (buffer, 0))->context);
  self->ordinal = gst_cl_cuda_get_ordinal (self->cuda);
  self->given = *info;
  memcpy (self->given.offset, meta->offset, sizeof meta->offset);
  memcpy (self->given.stride, meta->stride, sizeof meta->stride);
  gst_cl_layout_init (&self->layout, info);
  g_mutex_init (&self->lock);
  self->buffer = gst_buffer_ref (buffer);
  return &self->parent;
}

const GstClGpu *
gst_cl_surface_get_gpu (GstMemory *surface)
{
  return gst_cl_cuda_get_gpu (((Surface *) surface)->ordinal);
}

/* A copy that one run has made. */
typedef struct
{
  GstClCudaFrame *shared;
  GstMemory *host;
  const guint8 *host_data;
} Fetched;

static gboolean
copy_to_host (Surface *self, const GstClCudaPlace *from, GstClRun *run,
    Fetched *fetched, GError **error)
{
  GstMapInfo map;

  if (!(fetched->host = gst_cl_memory_new (self->layout.size, NULL, error)))
    return FALSE;
  gst_memory_map (fetched->host, &map, GST_MAP_WRITE);
  gst_memory_unmap (fetched->host, &map);
  fetched->host_data = map.data;

  const GstClCudaPlace to = gst_cl_cuda_place_on_host (&self->layout, map.data);
  gst_cl_activity_enter (&run->activity, GST_CL_STAGE_UPLOAD);
  return gst_cl_cuda_copy (self->cuda, &self->layout, &to, from, run, error);
}

/* The first run to end this gives the buffer back. Upstream may then write it
 * under the others, so their copies and their failures do not count. */
static gboolean
leave_upstream (Surface *self, GstMemory *memory, GstClContext *context,
    GstClRun *run, GError **error)
{
  g_autoptr (GError) failure = NULL;
  GstBuffer *buffer = NULL;
  Fetched fetched = { 0 };
  GstClCudaPlace from;

  if (gst_cl_cuda_place_on_gpu (&from, memory, &self->given, GST_MAP_READ,
          &run->activity, &failure)) {
    fetched.shared = gst_cl_cuda_frame_new (
        self->ordinal, context, &self->layout, &run->activity);
    if (fetched.shared)
      gst_cl_cuda_copy (self->cuda, &self->layout, &fetched.shared->place,
          &from, run, &failure);
    else
      copy_to_host (self, &from, run, &fetched, &failure);
  }

  g_mutex_lock (&self->lock);
  if (self->buffer && !failure) {
    buffer = g_steal_pointer (&self->buffer);
    self->shared = g_steal_pointer (&fetched.shared);
    self->host = g_steal_pointer (&fetched.host);
    self->host_data = fetched.host_data;
  }
  const gboolean left = !self->buffer;
  g_mutex_unlock (&self->lock);

  gst_clear_buffer (&buffer);
  gst_cl_cuda_frame_free (fetched.shared);
  g_clear_pointer (&fetched.host, gst_memory_unref);
  if (!left)
    g_propagate_error (error, g_steal_pointer (&failure));
  return left;
}

/* For a device that cannot read the copy on the GPU. */
static gboolean
leave_gpu (Surface *self, GstClRun *run, GError **error)
{
  Fetched fetched = { 0 };
  const gboolean ok =
      copy_to_host (self, &self->shared->place, run, &fetched, error);

  g_mutex_lock (&self->lock);
  if (ok && !self->host) {
    self->host = g_steal_pointer (&fetched.host);
    self->host_data = fetched.host_data;
  }
  g_mutex_unlock (&self->lock);
  g_clear_pointer (&fetched.host, gst_memory_unref);
  return ok;
}

GstClSurfacePlane
gst_cl_surface_get_plane (
    GstMemory *surface, const GstClContext *context, guint index)
{
  Surface *self = (Surface *) surface;
  const GstClPlane *plane = &self->layout.planes[index];
  GST_CL_LOCKED (&self->lock);

  if (self->shared && self->shared->context == context)
    return (GstClSurfacePlane){ self->shared->handles[index],
      .stride = plane->stride };
  return (GstClSurfacePlane){
    .data = self->host ? self->host_data + plane->offset : NULL,
    .stride = plane->stride
  };
}

gboolean
gst_cl_surface_fetch (
    GstMemory *surface, GstClContext *context, GstClRun *run, GError **error)
{
  Surface *self = (Surface *) surface;

  /* The buffer itself would stay out of its pool while a copy hangs. */
  g_mutex_lock (&self->lock);
  g_autoptr (GstMemory) memory =
      self->buffer ? gst_buffer_get_memory (self->buffer, 0) : NULL;
  g_mutex_unlock (&self->lock);

  gst_cl_activity_enter (&run->activity, GST_CL_STAGE_IMPORT);
  if (memory && !leave_upstream (self, memory, context, run, error))
    return FALSE;

  const GstClSurfacePlane first =
      gst_cl_surface_get_plane (surface, context, 0);
  return first.imported || first.data || leave_gpu (self, run, error);
}
