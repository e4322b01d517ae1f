/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclcudaframe.h"

#include "gstclimports.h"
#include "gstclreaper.h"
#include "os/gstcldebug.h"

GST_CL_DEFINE_DEBUG_CATEGORY ("clcuda", "Memory that CUDA and OpenCL share");

#define ALLOCATION_PINNED 1
#define HANDLE_FD 1
#define LOCATION_DEVICE 1
#define ACCESS_READ_WRITE 3

/* A CUmemAllocationProp. */
typedef struct
{
  gint type, handle_types, location, ordinal;
  gpointer unused;
  guint8 flags[8];
} Kind;

static void
destroy (gpointer data)
{
  g_autofree GstClCudaFrame *self = data;

  for (guint i = 0; i < GST_CL_MAX_PLANES; i++) {
    const guint64 address = self->place.addresses[i];

    g_clear_pointer (&self->handles[i], clReleaseMemObject);
    if (address) {
      gst_cl_cuda.cuMemUnmap (address, self->sizes[i]);
      gst_cl_cuda.cuMemAddressFree (address, self->sizes[i]);
    }
  }
  gst_cl_context_unref (self->context);
}

/* The mapping keeps the memory, so its handle is given up at once. */
static gboolean
allocate (GstClCudaFrame *self, guint plane, const Kind *kind,
    GstClActivity *activity, GError **error)
{
  const gint access[] = { kind->location, kind->ordinal, ACCESS_READ_WRITE };
  const gsize size = self->sizes[plane];
  guint64 *address = &self->place.addresses[plane], memory;
  gint fd;

  gst_cl_activity_enter (activity, activity->stage);
  if (!GST_CL_CUDA_CALL (activity, error, cuMemCreate, &memory, size, kind, 0))
    return FALSE;

  const gboolean exported = GST_CL_CUDA_CALL (activity, error,
                                cuMemAddressReserve, address, size, 0, 0, 0) &&
      GST_CL_CUDA_CALL (
          activity, error, cuMemMap, *address, size, 0, memory, 0) &&
      GST_CL_CUDA_CALL (
          activity, error, cuMemSetAccess, *address, size, access, 1) &&
      GST_CL_CUDA_CALL (activity, error, cuMemExportToShareableHandle, &fd,
          memory, HANDLE_FD, 0);

  if (exported)
    self->handles[plane] =
        gst_cl_import (self->context, fd, size, activity, error);
  GST_CL_CUDA_CALL (activity, NULL, cuMemRelease, memory);

  /* Only the lack of memory above may pass. */
  if (!self->handles[plane])
    self->context->refuses_imports = TRUE;
  return self->handles[plane] != NULL;
}

static gboolean
has_same_room (gconstpointer first, gconstpointer second)
{
  const GstClCudaFrame *a = first, *b = second;

  return a->context == b->context &&
      memcmp (a->sizes, b->sizes, sizeof a->sizes) == 0;
}

static GstClCudaFrame *
take (const Kind *kind, GstClContext *context, const GstClLayout *layout,
    GstClActivity *activity, GError **error)
{
  GstClCudaFrame wanted = { context }, *self;
  gsize unit;

  if (!GST_CL_CUDA_CALL (
          activity, error, cuMemGetAllocationGranularity, &unit, kind, 0))
    return NULL;
  for (guint i = 0; i < layout->n_planes; i++)
    wanted.sizes[i] =
        GST_ROUND_UP_N (gst_cl_plane_get_room (&layout->planes[i]), unit);
  if ((self = gst_cl_reaper_take_back (destroy, has_same_room, &wanted)))
    return self;

  self = g_memdup2 (&wanted, sizeof wanted);
  gst_cl_context_ref (context);
  for (guint i = 0; i < layout->n_planes; i++) {
    if (!allocate (self, i, kind, activity, error)) {
      destroy (self);
      return NULL;
    }
  }
  return self;
}

GstClCudaFrame *
gst_cl_cuda_frame_new (guint ordinal, GstClContext *context,
    const GstClLayout *layout, GstClActivity *activity)
{
  const Kind kind = { ALLOCATION_PINNED, HANDLE_FD, LOCATION_DEVICE,
    (gint) ordinal };
  g_autoptr (GError) error = NULL;

  if (context->refuses_imports ||
      !gst_cl_cuda_is_device (ordinal, context->info, activity)) {
    GST_DEBUG ("a frame goes through the host, as device %u cannot work on the "
               "memory of CUDA's GPU %u",
        context->info->index, ordinal);
    return NULL;
  }

  GstClCudaFrame *self = take (&kind, context, layout, activity, &error);
  if (!self) {
    GST_INFO ("a frame for device %u goes through the host: %s",
        context->info->index, error->message);
    return NULL;
  }
  for (guint i = 0; i < layout->n_planes; i++)
    self->place.strides[i] = layout->planes[i].stride;
  return self;
}

void
gst_cl_cuda_frame_free (GstClCudaFrame *self)
{
  if (self)
    gst_cl_reaper_spare (self, destroy);
}
