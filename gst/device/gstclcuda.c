/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclcuda.h"

#include <dlfcn.h>

#include "gstclpolling.h"

#define DRIVER "libcuda.so.1"
#define GSTREAMER "libgstcuda-1.0.so.0"

#define GST_MAP_CUDA (GST_MAP_FLAG_LAST << 1)
#define MEMORY_HOST 1
#define MEMORY_DEVICE 2
#define ERROR_NOT_READY 600

/* Each thread has its own, so one copy waits for no other. */
#define STREAM_PER_THREAD GINT_TO_POINTER (2)

/* One half of a CUDA_MEMCPY2D. */
typedef struct
{
  gsize x, y;
  gint type;
  guint64 host, device;
  gpointer array;
  gsize stride;
} CopyEnd;

typedef struct
{
  CopyEnd from, to;
  gsize row, rows;
} Copy;

GstClCuda gst_cl_cuda;

static GstClGpu gpus[GST_CL_MAX_DEVICES];

#define FIND(library, name) \
  (*(gpointer *) &gst_cl_cuda.name = dlsym (library, #name))

static gboolean
find_driver (void)
{
  gpointer library = dlopen (DRIVER, RTLD_LAZY | RTLD_NODELETE);

  return library && FIND (library, cuInit) && FIND (library, cuGetErrorName) &&
      FIND (library, cuDeviceGet) && FIND (library, cuDeviceGetUuid_v2) &&
      FIND (library, cuMemcpy2DAsync_v2) && FIND (library, cuStreamQuery) &&
      FIND (library, cuStreamSynchronize) &&
      FIND (library, cuMemGetAllocationGranularity) &&
      FIND (library, cuMemCreate) && FIND (library, cuMemRelease) &&
      FIND (library, cuMemAddressReserve) && FIND (library, cuMemAddressFree) &&
      FIND (library, cuMemMap) && FIND (library, cuMemUnmap) &&
      FIND (library, cuMemSetAccess) &&
      FIND (library, cuMemExportToShareableHandle);
}

static gboolean
find_gstreamer (void)
{
  gpointer library = dlopen (GSTREAMER, RTLD_LAZY | RTLD_NODELETE);

  if (!library)
    return FALSE;
  FIND (library, gst_cuda_memory_sync);
  return FIND (library, gst_cuda_load_library) &&
      FIND (library, gst_cuda_context_new) &&
      FIND (library, gst_cuda_context_push) &&
      FIND (library, gst_cuda_context_pop) &&
      FIND (library, gst_cuda_buffer_pool_new);
}

/* Returns what is wrong, or NULL. */
static gpointer
load (gpointer unused)
{
  if (!find_driver ())
    return g_strdup_printf (
        "NVIDIA's driver, version 470 or later (%s)", dlerror ());
  if (!find_gstreamer ())
    return g_strdup_printf (
        "GStreamer's CUDA library, which comes with gst-plugins-bad (%s)",
        dlerror ());
  return gst_cl_cuda.gst_cuda_load_library ()
      ? NULL
      : g_strdup ("a " DRIVER " that " GSTREAMER " can load");
}

gboolean
gst_cl_surfaces_load (GError **error)
{
  static GOnce once = G_ONCE_INIT;
  const gchar *missing = g_once (&once, load, NULL);

  return !missing ||
      GST_CL_REFUSE (error, NO_DEVICE,
          "The caps have " GST_CL_SURFACE_FEATURE ", which needs %s", missing);
}

gboolean
gst_cl_cuda_check (GstClActivity *activity, gint code, GError **error)
{
  const gchar *name = NULL;

  if (code == 0)
    return TRUE;
  gst_cl_cuda.cuGetErrorName (code, &name);
  return gst_cl_activity_refuse (activity, GST_CL_ERROR_SURFACE,
      name ? name : "an unknown code", code, error);
}

GstClCudaPlace
gst_cl_cuda_place_on_host (const GstClLayout *layout, const guint8 *data)
{
  GstClCudaPlace place = { .on_host = TRUE };

  for (guint i = 0; i < layout->n_planes; i++) {
    place.addresses[i] = (guintptr) data + layout->planes[i].offset;
    place.strides[i] = layout->planes[i].stride;
  }
  return place;
}

/* It is unmapped at once. A copy that hangs would else keep upstream from
 * writing a buffer that it has got back. */
gboolean
gst_cl_cuda_place_on_gpu (GstClCudaPlace *place, GstMemory *memory,
    const GstVideoInfo *info, GstMapFlags flags, GstClActivity *activity,
    GError **error)
{
  GstMapInfo map;

  activity->call = "gst_memory_map";
  if (!gst_memory_map (memory, &map, flags | GST_MAP_CUDA))
    return GST_CL_REFUSE (error, SURFACE, "its CUDA memory cannot be mapped");

  *place = (GstClCudaPlace){ .on_host = FALSE };
  for (guint i = 0; i < GST_VIDEO_INFO_N_PLANES (info); i++) {
    place->addresses[i] = (guintptr) map.data + info->offset[i];
    place->strides[i] = info->stride[i];
  }
  gst_memory_unmap (memory, &map);

  activity->call = "gst_cuda_memory_sync";
  if (gst_cl_cuda.gst_cuda_memory_sync)
    gst_cl_cuda.gst_cuda_memory_sync (memory);
  return TRUE;
}

static CopyEnd
get_end (const GstClCudaPlace *place, guint plane)
{
  return (CopyEnd){ .type = place->on_host ? MEMORY_HOST : MEMORY_DEVICE,
    .host = place->on_host ? place->addresses[plane] : 0,
    .device = place->on_host ? 0 : place->addresses[plane],
    .stride = place->strides[plane] };
}

/* cuStreamSynchronize() spins on a core. */
static gboolean
await_copies (GstClRun *run, GError **error)
{
  static _Thread_local GstClWaitEstimate estimates[GST_CL_N_STAGES];
  GstClActivity *activity = &run->activity;
  gint code;

  activity->call = "cuStreamQuery";
  GstClPolling polling =
      gst_cl_polling_begin (&estimates[atomic_load (&activity->stage)], TRUE);
  while (
      (code = gst_cl_cuda.cuStreamQuery (STREAM_PER_THREAD)) == ERROR_NOT_READY)
    gst_cl_polling_pause (&polling);
  gst_cl_polling_end (&polling);
  return gst_cl_cuda_check (activity, code, error);
}

gboolean
gst_cl_cuda_copy (GstObject *context, const GstClLayout *layout,
    const GstClCudaPlace *to, const GstClCudaPlace *from, GstClRun *run,
    GError **error)
{
  GstClActivity *activity = &run->activity;
  GstClSpan span = { activity->stage, activity->pass, gst_cl_now () };
  gboolean ok = TRUE;

  activity->call = "cuCtxPushCurrent";
  if (!gst_cl_cuda.gst_cuda_context_push (context))
    return GST_CL_REFUSE (error, SURFACE, "its CUDA context is gone");

  for (guint i = 0; ok && i < layout->n_planes; i++) {
    const Copy copy = { get_end (from, i), get_end (to, i),
      layout->planes[i].row, layout->planes[i].rows };

    ok = GST_CL_CUDA_CALL (
        activity, error, cuMemcpy2DAsync_v2, &copy, STREAM_PER_THREAD);
  }
  ok = ok && await_copies (run, error);

  /* The caller frees what the earlier planes may still be using. */
  if (!ok)
    GST_CL_CUDA_CALL (activity, NULL, cuStreamSynchronize, STREAM_PER_THREAD);
  gst_cl_cuda.gst_cuda_context_pop (NULL);

  span.end = gst_cl_now ();
  if (ok && run->spans)
    g_array_append_val (run->spans, span);
  return ok;
}

guint
gst_cl_cuda_get_ordinal (GstObject *context)
{
  guint ordinal = 0;

  if (context)
    g_object_get (context, "cuda-device-id", &ordinal, NULL);
  return ordinal;
}

const GstClGpu *
gst_cl_cuda_get_gpu (guint ordinal)
{
  return ordinal < G_N_ELEMENTS (gpus) ? &gpus[ordinal] : NULL;
}

gboolean
gst_cl_cuda_is_device (
    guint ordinal, const GstClDeviceInfo *device, GstClActivity *activity)
{
  guint8 uuid[GST_CL_UUID_SIZE];
  gint handle;

  if (!device->imports || ordinal >= G_N_ELEMENTS (gpus))
    return FALSE;

  GstClGpu *gpu = &gpus[ordinal];
  if (!gpu->uuid &&
      GST_CL_CUDA_CALL (activity, NULL, cuDeviceGet, &handle, (gint) ordinal) &&
      GST_CL_CUDA_CALL (activity, NULL, cuDeviceGetUuid_v2, uuid, handle)) {
    g_autofree gchar *text = gst_cl_format_uuid (uuid);

    gpu->uuid = g_intern_string (text);
  }
  return gpu->uuid && gst_cl_gpu_may_be (gpu, device);
}
