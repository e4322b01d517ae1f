/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcldownloads.h"

#include "gstclcopy.h"
#include "os/gstclsystem.h"

/* The host's buffer for an image. */
typedef struct
{
  guint image;
  GstBuffer *buffer; /* the run's */
  GstMapInfo map;
  guint8 *staged[GST_CL_MAX_PLANES]; /* where the planes arrive, or NULL */
} Target;

static void
target_clear (gpointer data)
{
  Target *self = data;

  gst_buffer_unmap (self->buffer, &self->map);
}

void
gst_cl_downloads_init (GstClDownloads *self, GstClRoom *room)
{
  *self = (GstClDownloads){ room, g_array_new (FALSE, FALSE, sizeof (Target)),
    g_array_new (FALSE, TRUE, sizeof (cl_mem)) };
  g_array_set_clear_func (self->targets, target_clear);
}

void
gst_cl_downloads_clear (GstClDownloads *self)
{
  g_array_unref (self->targets);
  g_array_unref (self->results);
}

static const GstClImage *
get_image (const GstClDownloads *self, guint index)
{
  return &self->room->run->job->task->images[index];
}

/* NULL for an image that stays on the device. */
static Target *
find_target (const GstClDownloads *self, guint image)
{
  for (guint i = 0; i < self->targets->len; i++) {
    if (g_array_index (self->targets, Target, i).image == image)
      return &g_array_index (self->targets, Target, i);
  }
  return NULL;
}

static gboolean
add_target (GstClDownloads *self, guint index, GError **error)
{
  GstClRun *run = self->room->run;
  const GstClImage *image = get_image (self, index);
  const gboolean is_state = image->role == GST_CL_IMAGE_STATE;
  Target target = { index };

  if (gst_buffer_pool_acquire_buffer (
          is_state ? run->job->inputs[index]->pool : run->job->task->pool,
          &target.buffer, NULL) != GST_FLOW_OK)
    return gst_cl_refuse_memory (image->layout.size, error);
  gst_cl_run_take_buffer (run, index, target.buffer);
  if (!gst_buffer_map (target.buffer, &target.map, GST_MAP_READWRITE))
    return gst_cl_refuse_memory (image->layout.size, error);

  g_array_append_val (self->targets, target);
  return TRUE;
}

/* The next frame will read it. No job knows its tag before this run has ended
 * well, so it is published at once. NULL if there is no room. */
static cl_mem
keep_state (GstClRoom *room, guint image, guint plane)
{
  const GstClTaken *taken =
      gst_cl_room_take_kept (room, room->run->states[image]->tag, image, plane);

  if (!taken)
    return NULL;
  gst_cl_cache_publish (room->context->cache, taken->kept, TRUE);
  return taken->kept->handle;
}

static gboolean
fill_blank (
    GstClRoom *room, cl_mem handle, const GstClPlane *plane, GError **error)
{
  const gsize size = gst_cl_plane_get_size (plane);

  return GST_CL_ENQUEUE (room->commands, error, clEnqueueFillBuffer, handle,
      &plane->blank, sizeof plane->blank - size % 2, 0, size);
}

/* Whether the output stays on the GPU. */
static gboolean
is_exported (const GstClDownloads *self, guint image)
{
  return get_image (self, image)->role == GST_CL_IMAGE_OUTPUT &&
      self->delivery && gst_cl_delivery_get_plane (self->delivery, 0);
}

/* All of its planes, since the host fills none. */
static gboolean
prepare_export (GstClDownloads *self, guint number, GError **error)
{
  GstClRoom *room = self->room;
  const GstClImage *image = get_image (self, number);

  for (guint i = 0; i < image->layout.n_planes; i++)
    gst_cl_imports_add (
        &room->imports, gst_cl_delivery_get_plane (self->delivery, i));
  if (!gst_cl_imports_acquire (
          &room->imports, room->context, room->commands, error))
    return FALSE;

  for (guint i = 0; i < image->layout.n_planes; i++) {
    const GstClPlane plane = gst_cl_image_get_device_plane (image, i);
    cl_mem handle = gst_cl_delivery_get_plane (self->delivery, i);

    *gst_cl_room_get_plane (room, number, i) =
        (GstClDevicePlane){ handle, plane.stride };
    if (!(image->written & GST_CL_PLANE_BIT (i)) &&
        !fill_blank (room, handle, &plane, error))
      return FALSE;
  }
  return TRUE;
}

static gboolean
prepare_plane (GstClDownloads *self, guint number, guint index, GError **error)
{
  GstClRoom *room = self->room;
  const GstClImage *image = get_image (self, number);
  const GstClPlane plane = gst_cl_image_get_device_plane (image, index),
                   *host = &image->layout.planes[index];
  const gsize size = gst_cl_plane_get_size (&plane);
  Target *target = find_target (self, number);
  cl_mem handle = NULL;

  /* A wrap must not reach into the next plane. */
  if (target && plane.stride == host->stride)
    handle = gst_cl_room_wrap (room, TRUE, target->map.data + plane.offset,
        size, index + 1 == image->layout.n_planes);
  if (!handle && image->role == GST_CL_IMAGE_STATE)
    handle = keep_state (room, number, index);
  if (!handle &&
      !(handle = gst_cl_room_reserve (
            room, gst_cl_plane_get_room (&plane), error)))
    return FALSE;

  *gst_cl_room_get_plane (room, number, index) =
      (GstClDevicePlane){ handle, plane.stride };
  return (image->written & GST_CL_PLANE_BIT (index) ||
             fill_blank (room, handle, &plane, error)) &&
      (!target ||
          gst_cl_room_prepare_copy (room, &plane,
              target->map.data + plane.offset, gst_cl_plane_get_size (host),
              &target->staged[index], error));
}

static gboolean
prepare_results (GstClDownloads *self, guint pass, GError **error)
{
  static const cl_uint zero;
  GstClRun *run = self->room->run;
  const gsize size = run->job->args[pass]->results_size;
  cl_mem *handle = &g_array_index (self->results, cl_mem, pass);

  if (size == 0)
    return TRUE;

  if (!run->results) {
    run->results =
        g_ptr_array_new_with_free_func ((GDestroyNotify) g_bytes_unref);
    g_ptr_array_set_size (run->results, (gint) run->n_passes);
  }
  gpointer data = g_try_malloc (size);
  if (!data)
    return gst_cl_refuse_memory (size, error);

  run->results->pdata[pass] = g_bytes_new_take (data, size);
  return (*handle = gst_cl_room_reserve (self->room, size, error)) &&
      GST_CL_ENQUEUE (self->room->commands, error, clEnqueueFillBuffer, *handle,
          &zero, sizeof zero, 0, size);
}

gboolean
gst_cl_downloads_prepare (GstClDownloads *self, GError **error)
{
  GstClRoom *room = self->room;
  const GstClJob *job = room->run->job;
  const GstClTask *task = job->task;
  gboolean ok = TRUE;

  if (job->outlet &&
      !(self->delivery = gst_cl_delivery_new (room->context, room->run, error)))
    return FALSE;
  for (guint i = 0; ok && i < task->n_images; i++) {
    if (task->images[i].role == GST_CL_IMAGE_STATE ||
        &task->images[i] == gst_cl_task_get_output (task))
      ok = (is_exported (self, i) ? prepare_export : add_target) (
          self, i, error);
  }
  ok = ok &&
      gst_cl_imports_acquire (
          &room->imports, room->context, room->commands, error);

  /* The trace counts these among the commands that came before. */
  if (room->imports.acquired == 0)
    gst_cl_activity_enter (&room->run->activity, GST_CL_STAGE_UPLOAD);
  GST_CL_FOR_EACH_PLANE (task, i, j)
    ok = ok &&
        (gst_cl_job_reads (job, i) || is_exported (self, i) ||
            prepare_plane (self, i, j, error));

  g_array_set_size (self->results, task->n_passes);
  for (guint i = 0; ok && i < task->n_passes; i++)
    ok = prepare_results (self, i, error);
  return ok;
}

cl_mem
gst_cl_downloads_get_results (GstClDownloads *self, guint pass)
{
  return g_array_index (self->results, cl_mem, pass);
}

/* A driver may keep a copy of wrapped memory too. OpenCL allows reading a
 * buffer into its own host pointer, which copies nothing where there is none.
 */
static gboolean
download_plane (
    GstClDownloads *self, const Target *target, guint index, GError **error)
{
  const GstClImage *image = get_image (self, target->image);
  const GstClPlane plane = gst_cl_image_get_device_plane (image, index),
                   *host = &image->layout.planes[index];
  GstClCommands *commands = self->room->commands;
  cl_mem handle =
      gst_cl_room_get_plane (self->room, target->image, index)->handle;
  guint8 *staged = target->staged[index],
         *data = target->map.data + plane.offset;

  if (staged || plane.stride == host->stride)
    return GST_CL_ENQUEUE (commands, error, clEnqueueReadBuffer, handle,
        CL_FALSE, 0, gst_cl_plane_get_size (&plane), staged ? staged : data);

  const size_t origin[3] = { 0 }, region[3] = { plane.row, plane.rows, 1 };
  return GST_CL_ENQUEUE (commands, error, clEnqueueReadBufferRect, handle,
      CL_FALSE, origin, origin, region, plane.stride, 0, host->stride, 0, data);
}

gboolean
gst_cl_downloads_enqueue (GstClDownloads *self, GError **error)
{
  const GstClRun *run = self->room->run;

  for (guint i = 0; run->results && i < run->n_passes; i++) {
    GBytes *bytes = run->results->pdata[i];

    if (bytes &&
        !GST_CL_ENQUEUE (self->room->commands, error, clEnqueueReadBuffer,
            gst_cl_downloads_get_results (self, i), CL_FALSE, 0,
            g_bytes_get_size (bytes),
            (gpointer) g_bytes_get_data (bytes, NULL)))
      return FALSE;
  }

  GST_CL_FOR_EACH_PLANE (run->job->task, i, j) {
    const Target *target = find_target (self, i);

    if (target && !download_plane (self, target, j, error))
      return FALSE;
  }
  return gst_cl_imports_release (
      &self->room->imports, self->room->context, self->room->commands, error);
}

gboolean
gst_cl_downloads_complete (GstClDownloads *self, GError **error)
{
  const guint8 *output = NULL;

  for (guint i = 0; i < self->targets->len; i++) {
    const Target *target = &g_array_index (self->targets, Target, i);
    const GstClImage *image = get_image (self, target->image);

    for (guint j = 0; j < image->layout.n_planes; j++) {
      const GstClPlane *plane = &image->layout.planes[j];

      if (target->staged[j])
        gst_cl_copy_rows (plane, target->map.data + plane->offset,
            plane->stride, target->staged[j],
            gst_cl_image_get_device_plane (image, j).stride);
    }
    gst_cl_layout_fill_rest (&image->layout, image->planes, target->map.data);
    if (image->role == GST_CL_IMAGE_OUTPUT)
      output = target->map.data;
  }
  return !self->delivery ||
      gst_cl_delivery_finish (self->delivery, output, error);
}

void
gst_cl_downloads_end (GstClDownloads *self)
{
  g_array_set_size (self->targets, 0);
  g_clear_pointer (&self->delivery, gst_cl_delivery_free);
}
