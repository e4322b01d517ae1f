/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* NVIDIA's driver and GStreamer's CUDA library, which are opened at run time.
 * What is declared here is the same from GStreamer 1.22 to 1.28. For the files
 * gstclcuda*.c. Each function may call the driver unless it says otherwise. */

#pragma once

#include "gstclsurface-private.h"

#define GST_CL_CUDA_MEMORY_TYPE "gst.cuda.memory"
#define GST_CL_CUDA_CONTEXT_TYPE "gst.cuda.context"

/* The public part of a GstCudaMemory. */
typedef struct
{
  GstMemory parent;
  GstObject
      *context; /* a GstCudaContext, whose last reference calls the driver */
  GstVideoInfo info;
} GstClCudaMemory;

/* The driver's functions return 0 on success. */
typedef struct
{
  gint (*cuInit) (guint flags);
  gint (*cuGetErrorName) (gint code, const gchar **name);
  gint (*cuDeviceGet) (gint *device, gint ordinal);
  gint (*cuDeviceGetUuid_v2) (guint8 *uuid, gint device);
  gint (*cuMemcpy2DAsync_v2) (gconstpointer copy, gpointer stream);
  gint (*cuStreamQuery) (gpointer stream);
  gint (*cuStreamSynchronize) (gpointer stream);
  gint (*cuMemGetAllocationGranularity) (
      gsize *unit, gconstpointer kind, gint option);
  gint (*cuMemCreate) (
      guint64 *handle, gsize size, gconstpointer kind, guint64 flags);
  gint (*cuMemRelease) (guint64 handle);
  gint (*cuMemAddressReserve) (guint64 *address, gsize size, gsize alignment,
      guint64 hint, guint64 flags);
  gint (*cuMemAddressFree) (guint64 address, gsize size);
  gint (*cuMemMap) (
      guint64 address, gsize size, gsize offset, guint64 handle, guint64 flags);
  gint (*cuMemUnmap) (guint64 address, gsize size);
  gint (*cuMemSetAccess) (
      guint64 address, gsize size, gconstpointer access, gsize count);
  gint (*cuMemExportToShareableHandle) (
      gint *fd, guint64 handle, gint type, guint64 flags);

  gboolean (*gst_cuda_load_library) (void);
  GstObject *(*gst_cuda_context_new) (guint ordinal);
  gboolean (*gst_cuda_context_push) (GstObject *context);
  gboolean (*gst_cuda_context_pop) (gpointer *popped);
  GstBufferPool *(*gst_cuda_buffer_pool_new) (GstObject *context);
  void (*gst_cuda_memory_sync) (
      GstMemory *memory); /* NULL in 1.22, whose memory has no stream */
} GstClCuda;

extern GstClCuda gst_cl_cuda;

/* Calls a function of the driver. TRUE on success. */
#define GST_CL_CUDA_CALL(activity, error, function, ...) \
  (gst_cl_activity_name_call (activity, #function), \
      gst_cl_cuda_check (activity, gst_cl_cuda.function (__VA_ARGS__), error))

gboolean gst_cl_cuda_check (GstClActivity *activity, gint code, GError **error);

/* Where the planes of a frame lie. */
typedef struct
{
  gboolean on_host;
  guint64 addresses[GST_CL_MAX_PLANES];
  gsize strides[GST_CL_MAX_PLANES];
} GstClCudaPlace;

/* Of a frame with @layout at @data. Calls no driver. */
GstClCudaPlace gst_cl_cuda_place_on_host (
    const GstClLayout *layout, const guint8 *data);

/* The same for one that lies in a GstCudaMemory as @info says, and is to be
 * read or written as @flags say. The place is valid while @memory lives. */
gboolean gst_cl_cuda_place_on_gpu (GstClCudaPlace *place, GstMemory *memory,
    const GstVideoInfo *info, GstMapFlags flags, GstClActivity *activity,
    GError **error);

/* Copies the pixels of @layout, waits for that, and adds it to the trace of
 * @run under the current stage. */
gboolean gst_cl_cuda_copy (GstObject *context, const GstClLayout *layout,
    const GstClCudaPlace *to, const GstClCudaPlace *from, GstClRun *run,
    GError **error);

/* These two call no driver. A @context that is NULL is the first GPU's. */
guint gst_cl_cuda_get_ordinal (GstObject *context);
const GstClGpu *gst_cl_cuda_get_gpu (guint ordinal);

/* Whether @device is that GPU, and can work on its memory. */
gboolean gst_cl_cuda_is_device (
    guint ordinal, const GstClDeviceInfo *device, GstClActivity *activity);
