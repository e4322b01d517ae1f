/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Outputs in CUDA memory. */

#include "gstclcudaframe.h"
#include "gstclreaper.h"
#include "os/gstclsystem.h"

G_DECLARE_FINAL_TYPE (GstClOutlet, gst_cl_outlet, GST, CL_OUTLET, GObject)

struct _GstClOutlet
{
  GObject parent;
  GstCaps *caps;
  guint ordinal;

  /* It is held in the driver, so only the engine's threads take it. */
  GMutex lock;
  GstObject
      *cuda; /* the neighbours' context, or else ours from the first run */
  GstBufferPool *pool; /* NULL until the first run; it has no limit */
};

struct _GstClDelivery
{
  GstClRun *run;
  GstClOutlet *outlet;
  GstClLayout layout; /* as the device has it */
  GstClCudaFrame *shared; /* NULL if it goes through the host */
  GstBuffer *replaced; /* the run's output on the host, or NULL */
};

G_DEFINE_TYPE (GstClOutlet, gst_cl_outlet, G_TYPE_OBJECT)

static void
close_pool (gpointer pool)
{
  gst_buffer_pool_set_active (pool, FALSE);
  gst_object_unref (pool);
}

static void
gst_cl_outlet_finalize (GObject *object)
{
  GstClOutlet *self = GST_CL_OUTLET (object);

  gst_cl_reaper_free (self->pool, close_pool);
  gst_cl_reaper_free (self->cuda, gst_object_unref);
  gst_caps_unref (self->caps);
  g_mutex_clear (&self->lock);
  G_OBJECT_CLASS (gst_cl_outlet_parent_class)->finalize (object);
}

static void
gst_cl_outlet_init (GstClOutlet *self)
{
  g_mutex_init (&self->lock);
}

static void
gst_cl_outlet_class_init (GstClOutletClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = gst_cl_outlet_finalize;
}

/* Asks downstream, upstream and then the application, as is usual. */
static GstContext *
find_context (GstElement *element, GstPad *srcpad)
{
  g_autoptr (GstQuery) query = gst_query_new_context (GST_CL_CUDA_CONTEXT_TYPE);
  GstContext *context = NULL;

  if (gst_pad_peer_query (srcpad, query) ||
      gst_pad_query_default (srcpad, GST_OBJECT (element), query))
    gst_query_parse_context (query, &context);
  if (context)
    return gst_context_ref (context);

  gst_element_post_message (element,
      gst_message_new_need_context (
          GST_OBJECT (element), GST_CL_CUDA_CONTEXT_TYPE));
  return gst_element_get_context (element, GST_CL_CUDA_CONTEXT_TYPE);
}

GObject *
gst_cl_outlet_new (GstElement *element, GstPad *srcpad, GstCaps *caps)
{
  GstClOutlet *self = g_object_new (gst_cl_outlet_get_type (), NULL);
  g_autoptr (GstContext) context = find_context (element, srcpad);
  const GValue *value = context
      ? gst_structure_get_value (
            gst_context_get_structure (context), GST_CL_CUDA_CONTEXT_TYPE)
      : NULL;

  self->caps = gst_caps_ref (caps);
  self->cuda =
      value && G_VALUE_HOLDS_OBJECT (value) ? g_value_dup_object (value) : NULL;
  self->ordinal = gst_cl_cuda_get_ordinal (self->cuda);
  return G_OBJECT (self);
}

const GstClGpu *
gst_cl_outlet_get_gpu (GObject *outlet)
{
  return gst_cl_cuda_get_gpu (GST_CL_OUTLET (outlet)->ordinal);
}

/* A context takes long to make, and much of the GPU's memory. So the process
 * keeps one. */
static GstObject *
get_own_context (GstClActivity *activity, GError **error)
{
  static GMutex lock;
  static GstObject *context;
  GST_CL_LOCKED (&lock);

  if (!context && GST_CL_CUDA_CALL (activity, error, cuInit, 0)) {
    activity->call = "gst_cuda_context_new";
    if ((context = gst_cl_cuda.gst_cuda_context_new (0)))
      GST_OBJECT_FLAG_SET (context, GST_OBJECT_FLAG_MAY_BE_LEAKED);
    else
      g_set_error_literal (error, GST_CL_ERROR, GST_CL_ERROR_SURFACE,
          "its first GPU gives no context");
  }
  return context ? gst_object_ref (context) : NULL;
}

static gboolean
refuse_memory (GError **error)
{
  return GST_CL_REFUSE (error, SYSTEM,
      "Out of memory: the GPU has none for an output frame. Scale the video "
      "down, or have downstream hold fewer frames");
}

static gboolean
open_pool (GstClOutlet *self, GstClActivity *activity, GError **error)
{
  g_autoptr (GError) reason = NULL;
  GstVideoInfo info;

  activity->call = "gst_cuda_buffer_pool_new";
  GST_CL_LOCKED (&self->lock);
  if (self->pool)
    return TRUE;
  if (!self->cuda && !(self->cuda = get_own_context (activity, &reason)))
    return GST_CL_REFUSE (error, NO_DEVICE,
        "The output's caps have " GST_CL_SURFACE_FEATURE
        ", but CUDA does not start: %s",
        reason->message);

  g_autoptr (GstBufferPool) pool =
      gst_cl_cuda.gst_cuda_buffer_pool_new (self->cuda);
  GstStructure *config = gst_buffer_pool_get_config (pool);

  gst_video_info_from_caps (&info, self->caps);
  gst_buffer_pool_config_set_params (config, self->caps, info.size, 0, 0);
  gst_buffer_pool_config_add_option (config, GST_BUFFER_POOL_OPTION_VIDEO_META);
  if (!gst_buffer_pool_set_config (pool, config) ||
      !gst_buffer_pool_set_active (pool, TRUE))
    return refuse_memory (error);
  self->pool = g_steal_pointer (&pool);
  return TRUE;
}

GstClDelivery *
gst_cl_delivery_new (GstClContext *context, GstClRun *run, GError **error)
{
  const GstClImage *image = gst_cl_task_get_output (run->job->task);
  GstClDelivery self = { run, GST_CL_OUTLET (run->job->outlet), image->layout };

  gst_cl_activity_enter (&run->activity, GST_CL_STAGE_EXPORT);
  if (!open_pool (self.outlet, &run->activity, error))
    return NULL;
  for (guint i = 0; i < self.layout.n_planes; i++)
    self.layout.planes[i] = gst_cl_image_get_device_plane (image, i);
  self.shared = gst_cl_cuda_frame_new (
      self.outlet->ordinal, context, &self.layout, &run->activity);
  return g_memdup2 (&self, sizeof self);
}

void
gst_cl_delivery_free (GstClDelivery *self)
{
  gst_cl_cuda_frame_free (self->shared);
  gst_clear_buffer (&self->replaced);
  g_free (self);
}

cl_mem
gst_cl_delivery_get_plane (const GstClDelivery *self, guint index)
{
  return self->shared ? self->shared->handles[index] : NULL;
}

gboolean
gst_cl_delivery_finish (GstClDelivery *self, const guint8 *host, GError **error)
{
  GstClRun *run = self->run;
  const GstClCudaPlace from = host
      ? gst_cl_cuda_place_on_host (
            &gst_cl_task_get_output (run->job->task)->layout, host)
      : self->shared->place;
  GstClCudaPlace to;

  self->replaced = g_steal_pointer (&run->output);
  gst_cl_activity_enter (
      &run->activity, host ? GST_CL_STAGE_DOWNLOAD : GST_CL_STAGE_EXPORT);
  run->activity.call = "cuMemAllocPitch";
  if (gst_buffer_pool_acquire_buffer (self->outlet->pool, &run->output, NULL) !=
      GST_FLOW_OK)
    return refuse_memory (error);

  return gst_cl_cuda_place_on_gpu (&to, gst_buffer_peek_memory (run->output, 0),
             gst_cl_surface_describe (run->output), GST_MAP_WRITE,
             &run->activity, error) &&
      gst_cl_cuda_copy (
          self->outlet->cuda, &self->layout, &to, &from, run, error);
}
