/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcluploads.h"

#include "gstclcopy.h"
#include "gstclsurface-private.h"

static GstClSurfacePlane
find_plane (const GstClRoom *room, guint number, guint index)
{
  const GstClInput *input = room->run->job->inputs[number];

  if (input->surface)
    return gst_cl_surface_get_plane (input->surface, room->context, index);
  return (GstClSurfacePlane){ .data = input->planes[index].data,
    .stride = input->planes[index].stride };
}

static gboolean
suits_the_kernels (GstClRoom *room, const GstClImage *image,
    const GstClPlane *plane, const GstClSurfacePlane *input)
{
  const GstClJob *job = room->run->job;

  for (guint i = 0; i < job->task->n_passes; i++) {
    if (((guintptr) input->data | input->stride) % job->args[i]->alignment)
      return FALSE;
  }
  /* A kernel that is watched may read beyond packed rows. */
  if (image->exposed || gst_cl_job_is_watched (job))
    return FALSE;
  return !(image->packed || image->padded) || input->stride == plane->stride;
}

/* Into the buffer of an input's plane, or else into one of the slot's. */
static gboolean
write_plane (GstClRoom *room, guint number, guint index, GError **error)
{
  const GstClJob *job = room->run->job;
  const GstClPlane plane =
      gst_cl_image_get_device_plane (&job->task->images[number], index);
  const GstClSurfacePlane found = find_plane (room, number, index),
                          *input = &found;
  GstClDevicePlane *target = gst_cl_room_get_plane (room, number, index);
  guint8 *staged;

  if (!target->handle &&
      !(target->handle = gst_cl_room_reserve (
            room, gst_cl_plane_get_room (&plane), error)))
    return FALSE;
  if (!gst_cl_room_prepare_copy (room, &plane, input->data,
          gst_cl_plane_get_span (&plane, input->stride), &staged, error))
    return FALSE;

  if (staged)
    gst_cl_copy_rows (&plane, staged, plane.stride, input->data, input->stride);
  if (staged || input->stride == plane.stride)
    return GST_CL_ENQUEUE (room->commands, error, clEnqueueWriteBuffer,
        target->handle, CL_FALSE, 0,
        gst_cl_plane_get_span (&plane, plane.stride),
        staged ? staged : input->data);

  const size_t origin[3] = { 0 }, region[3] = { plane.row, plane.rows, 1 };
  return GST_CL_ENQUEUE (room->commands, error, clEnqueueWriteBufferRect,
      target->handle, CL_FALSE, origin, origin, region, plane.stride, 0,
      input->stride, 0, input->data);
}

static gboolean
import_plane (GstClRoom *room, const GstClImage *image, const GstClPlane *plane,
    const GstClSurfacePlane *input, GstClDevicePlane *target, GError **error)
{
  const size_t origin[3] = { 0 }, region[3] = { plane->row, plane->rows, 1 };

  gst_cl_imports_add (&room->imports, input->imported);
  if (suits_the_kernels (room, image, plane, input)) {
    *target = (GstClDevicePlane){ input->imported, input->stride };
    return TRUE;
  }

  gst_cl_activity_enter (&room->run->activity, GST_CL_STAGE_IMPORT);
  const gboolean ok = (target->handle = gst_cl_room_reserve (
                           room, gst_cl_plane_get_room (plane), error)) &&
      gst_cl_imports_acquire (
          &room->imports, room->context, room->commands, error) &&
      GST_CL_ENQUEUE (room->commands, error, clEnqueueCopyBufferRect,
          input->imported, target->handle, origin, origin, region,
          input->stride, 0, plane->stride, 0);
  gst_cl_activity_enter (&room->run->activity, GST_CL_STAGE_UPLOAD);
  return ok;
}

/* It leaves a plane that the device has, or that another run is sending, to
 * await_planes(). */
static gboolean
upload_plane (GstClRoom *room, guint number, guint index, GError **error)
{
  const GstClImage *image = &room->run->job->task->images[number];
  const GstClPlane plane = gst_cl_image_get_device_plane (image, index);
  const GstClInput *whole = room->run->job->inputs[number];
  const GstClSurfacePlane found = find_plane (room, number, index),
                          *input = &found;
  GstClDevicePlane *target = gst_cl_room_get_plane (room, number, index);

  *target = (GstClDevicePlane){ NULL, plane.stride };
  if (input->imported)
    return import_plane (room, image, &plane, input, target, error);
  if (suits_the_kernels (room, image, &plane, input) &&
      (target->handle = gst_cl_room_wrap (room, FALSE, input->data,
           gst_cl_plane_get_span (&plane, input->stride), TRUE))) {
    target->stride = input->stride;
    return TRUE;
  }

  const GstClTaken *taken = whole->tag && !image->exposed
      ? gst_cl_room_take_kept (room, whole->tag, number, index)
      : NULL;
  if (taken && !taken->to_publish)
    return TRUE;
  target->handle = taken ? taken->kept->handle : NULL;
  return write_plane (room, number, index, error);
}

/* Other runs may take the planes that this one has written to the cache, once
 * they have arrived. Unless all is @ok, they send their own. */
static gboolean
publish_planes (GstClRoom *room, gboolean ok, GError **error)
{
  for (guint i = 0; i < room->taken->len; i++) {
    const GstClTaken *taken = &g_array_index (room->taken, GstClTaken, i);

    if (!taken->to_publish)
      continue;
    ok = ok && gst_cl_commands_wait (room->commands, &room->upload_wait, error);
    gst_cl_cache_publish (room->context->cache, taken->kept, ok);
  }
  return ok;
}

static gboolean
await_planes (GstClRoom *room, GError **error)
{
  for (guint i = 0; i < room->taken->len; i++) {
    const GstClTaken *taken = &g_array_index (room->taken, GstClTaken, i);

    room->run->activity.call = "clEnqueueWriteBuffer";
    if (gst_cl_cache_await (room->context->cache, taken->kept))
      gst_cl_room_get_plane (room, taken->image, taken->plane)->handle =
          taken->kept->handle;
    else if (!write_plane (room, taken->image, taken->plane, error))
      return FALSE;
  }
  return TRUE;
}

gboolean
gst_cl_upload_inputs (GstClRoom *room, GError **error)
{
  const GstClJob *job = room->run->job;
  gboolean ok = TRUE;

  /* First, so that no other run waits in the cache for one that hangs here. */
  for (guint i = 0; i < job->task->n_images; i++) {
    GstMemory *surface =
        gst_cl_job_reads (job, i) ? job->inputs[i]->surface : NULL;

    if (surface &&
        !gst_cl_surface_fetch (surface, room->context, room->run, error))
      return FALSE;
  }

  gst_cl_activity_enter (&room->run->activity, GST_CL_STAGE_UPLOAD);
  GST_CL_FOR_EACH_PLANE (job->task, i, j)
    ok = ok && (!gst_cl_job_reads (job, i) || upload_plane (room, i, j, error));
  return publish_planes (room, ok, error) && await_planes (room, error);
}

static cl_mem
create_table (GstClRoom *room, GBytes *bytes, GError **error)
{
  cl_mem handle;

  return GST_CL_CREATE (&room->run->activity, error, handle, clCreateBuffer,
             room->context->handle, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
             g_bytes_get_size (bytes),
             (gpointer) g_bytes_get_data (bytes, NULL))
      ? handle
      : NULL;
}

cl_mem
gst_cl_upload_table (
    GstClRoom *room, guint pass, const GstClArg *arg, GError **error)
{
  const GstClCacheKey key = { arg->tag, .size = g_bytes_get_size (arg->bytes) };
  GstClCache *cache = room->context->cache;
  GstClTaken taken = { 0 };

  room->run->activity.call = "clReleaseMemObject";
  taken.kept = gst_cl_cache_take (
      cache, &key, room->run->job->task->passes[pass].owner, &taken.to_publish);
  if (taken.kept)
    g_array_append_val (room->taken, taken);
  if (taken.kept && taken.to_publish) {
    taken.kept->handle = create_table (room, arg->bytes, error);
    gst_cl_cache_publish (cache, taken.kept, taken.kept->handle != NULL);
    return taken.kept->handle;
  }

  room->run->activity.call = "clCreateBuffer";
  if (taken.kept && gst_cl_cache_await (cache, taken.kept))
    return taken.kept->handle;

  cl_mem own = create_table (room, arg->bytes, error);
  if (own)
    g_array_append_val (room->borrowed, own);
  return own;
}
