/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclbuffers.h"

#include "gstclbuffercache.h"
#include "gstclcopy.h"
#include "os/gstclsystem.h"

/* An entry of the device's cache that the run has taken. */
typedef struct
{
  GstClKept *kept;
  gboolean to_publish;
  guint image, plane; /* unless it is a table */
} Taken;

struct _GstClBuffers
{
  GstClContext *context;
  GstClPins *pins;
  GstClBufferCache on_device, staging;
  GstClWaitEstimate upload_wait;

  /* The current run. */
  GstClRun *run;
  GstClCommands *commands;

  GArray *planes; /* GST_CL_MAX_PLANES of GstClDevicePlane for each image */
  GArray *results; /* a cl_mem for each pass */
  GArray *borrowed; /* of cl_mem: wrappers, and tables that are not kept */
  GArray *taken; /* of Taken */
  GPtrArray *held; /* of GstClPin */
  GstMapInfo output;
  guint8 *
      staged[GST_CL_MAX_PLANES]; /* where the output's planes arrive, or NULL */
};

#define PLANE(self, image, plane) \
  (&g_array_index ( \
      (self)->planes, GstClDevicePlane, (image) *GST_CL_MAX_PLANES + (plane)))

GstClBuffers *
gst_cl_buffers_new (GstClContext *context, GstClPins *pins)
{
  GstClBuffers *self = g_new0 (GstClBuffers, 1);

  self->context = context;
  self->pins = pins;
  self->on_device = (GstClBufferCache){ context };
  self->staging = (GstClBufferCache){ context, .staging = TRUE };
  self->planes = g_array_new (FALSE, TRUE, sizeof (GstClDevicePlane));
  self->results = g_array_new (FALSE, TRUE, sizeof (cl_mem));
  self->borrowed = g_array_new (FALSE, FALSE, sizeof (cl_mem));
  self->taken = g_array_new (FALSE, FALSE, sizeof (Taken));
  self->held =
      g_ptr_array_new_with_free_func ((GDestroyNotify) gst_cl_pin_release);
  return self;
}

void
gst_cl_buffers_free (GstClBuffers *self)
{
  gst_cl_buffer_cache_clear (&self->on_device);
  gst_cl_buffer_cache_clear (&self->staging);
  g_array_unref (self->planes);
  g_array_unref (self->results);
  g_array_unref (self->borrowed);
  g_array_unref (self->taken);
  g_ptr_array_unref (self->held);
  g_free (self);
}

static cl_mem
reserve_plane (GstClBuffers *self, const GstClPlane *plane, GError **error)
{
  return gst_cl_buffer_cache_take (
      &self->on_device, gst_cl_plane_get_room (plane), self->commands, error);
}

static cl_mem
reserve (GstClBuffers *self, gsize size, GError **error)
{
  return gst_cl_buffer_cache_take (
      &self->on_device, size, self->commands, error);
}

/* NULL if the bytes are to be copied instead. Intel's driver takes memory that
 * cannot be written only if the host gives up its access. */
static cl_mem
try_wrap (GstClBuffers *self, gboolean writes, gconstpointer data, gsize size,
    gboolean may_grow)
{
  const gsize whole =
      gst_cl_routes_get_wrap_size (self->context->info, data, size, may_grow);
  cl_mem wrapper;

  if (whole == 0 ||
      !GST_CL_CREATE (&self->run->activity, NULL, wrapper, clCreateBuffer,
          self->context->handle,
          CL_MEM_USE_HOST_PTR |
              (writes ? CL_MEM_READ_WRITE
                      : CL_MEM_READ_ONLY | CL_MEM_HOST_NO_ACCESS),
          whole, (gpointer) data))
    return NULL;

  g_array_append_val (self->borrowed, wrapper);
  return wrapper;
}

/* For a @plane whose @span bytes lie at @data, and are not wrapped. @staged is
 * set to the room that it goes through, or to NULL. */
static gboolean
prepare_copy (GstClBuffers *self, const GstClPlane *plane, gconstpointer data,
    gsize span, guint8 **staged, GError **error)
{
  GstClPin *pin = self->pins ? gst_cl_pins_hold (self->pins, data, span) : NULL;

  *staged = NULL;
  if (pin)
    g_ptr_array_add (self->held, pin);
  return gst_cl_routes_choose_copy (self->context->info, span, pin != NULL) !=
      GST_CL_ROUTE_STAGE ||
      (*staged = gst_cl_buffer_cache_take (&self->staging,
           gst_cl_plane_get_size (plane), self->commands, error));
}

static gboolean
suits_the_kernels (GstClBuffers *self, const GstClImage *image,
    const GstClPlane *plane, const GstClInputPlane *input)
{
  const GstClJob *job = self->run->job;

  for (guint i = 0; i < job->task->n_passes; i++) {
    if (((guintptr) input->data | input->stride) % job->args[i]->alignment)
      return FALSE;
  }
  /* A kernel that is watched may read beyond packed rows. */
  if (image->exposed || gst_cl_job_is_watched (job))
    return FALSE;
  return !(image->packed || image->padded) || input->stride == plane->stride;
}

/* As it lies in a buffer of the device's. */
static GstClPlane
get_device_plane (const GstClImage *image, guint index)
{
  GstClPlane plane = image->layout.planes[index];

  plane.stride = image->packed ? plane.row : plane.stride;
  return plane;
}

/* Into the buffer of an input's plane, or else into one of the slot's. */
static gboolean
write_plane (GstClBuffers *self, guint number, guint index, GError **error)
{
  const GstClJob *job = self->run->job;
  const GstClPlane plane = get_device_plane (&job->task->images[number], index);
  const GstClInputPlane *input = &job->inputs[number]->planes[index];
  GstClDevicePlane *target = PLANE (self, number, index);
  guint8 *staged;

  if (!target->handle &&
      !(target->handle = reserve_plane (self, &plane, error)))
    return FALSE;
  if (!prepare_copy (self, &plane, input->data,
          gst_cl_plane_get_span (&plane, input->stride), &staged, error))
    return FALSE;

  if (staged)
    gst_cl_copy_rows (&plane, staged, plane.stride, input->data, input->stride);
  if (staged || input->stride == plane.stride)
    return GST_CL_ENQUEUE (self->commands, error, clEnqueueWriteBuffer,
        target->handle, CL_FALSE, 0,
        gst_cl_plane_get_span (&plane, plane.stride),
        staged ? staged : input->data);

  const size_t origin[3] = { 0 }, region[3] = { plane.row, plane.rows, 1 };
  return GST_CL_ENQUEUE (self->commands, error, clEnqueueWriteBufferRect,
      target->handle, CL_FALSE, origin, origin, region, plane.stride, 0,
      input->stride, 0, input->data);
}

/* Looks for an input's plane in the device's cache. TRUE if it is there, or
 * another run is sending it. If not, the plane may have got a buffer of the
 * cache to be written to. */
static gboolean
find_kept (
    GstClBuffers *self, guint number, guint index, const GstClPlane *plane)
{
  const GstClTask *task = self->run->job->task;
  const GstClCacheKey key = { self->run->job->inputs[number]->tag, index,
    plane->stride, gst_cl_plane_get_room (plane) };
  GstClCache *cache = self->context->cache;
  Taken taken = { .image = number, .plane = index };

  if (!key.tag || task->images[number].exposed)
    return FALSE;
  self->run->activity.call = "clReleaseMemObject";
  taken.kept = gst_cl_cache_take (
      cache, &key, task->passes[task->n_passes - 1].owner, &taken.to_publish);
  if (!taken.kept)
    return FALSE;

  if (taken.to_publish && !taken.kept->handle &&
      !GST_CL_CREATE (&self->run->activity, NULL, taken.kept->handle,
          clCreateBuffer, self->context->handle, CL_MEM_READ_WRITE, key.size,
          NULL)) {
    /* The device is full. */
    gst_cl_cache_publish (cache, taken.kept, FALSE);
    gst_cl_cache_give_back (cache, taken.kept);
    gst_cl_cache_tidy (cache, TRUE);
    return FALSE;
  }
  if (taken.to_publish)
    PLANE (self, number, index)->handle = taken.kept->handle;
  g_array_append_val (self->taken, taken);
  return !taken.to_publish;
}

static gboolean
upload_plane (GstClBuffers *self, guint number, guint index,
    const GstClPlane *plane, GError **error)
{
  const GstClJob *job = self->run->job;
  const GstClInputPlane *input = &job->inputs[number]->planes[index];
  GstClDevicePlane *target = PLANE (self, number, index);

  if (suits_the_kernels (self, &job->task->images[number], plane, input) &&
      (target->handle = try_wrap (self, FALSE, input->data,
           gst_cl_plane_get_span (plane, input->stride), TRUE))) {
    target->stride = input->stride;
    return TRUE;
  }
  return find_kept (self, number, index, plane) ||
      write_plane (self, number, index, error);
}

/* Other runs may take the planes that this one has written to the cache, once
 * they have arrived. Unless all is @ok, they send their own. */
static gboolean
publish_planes (GstClBuffers *self, gboolean ok, GError **error)
{
  for (guint i = 0; i < self->taken->len; i++) {
    const Taken *taken = &g_array_index (self->taken, Taken, i);

    if (!taken->to_publish)
      continue;
    ok = ok && gst_cl_commands_wait (self->commands, &self->upload_wait, error);
    gst_cl_cache_publish (self->context->cache, taken->kept, ok);
  }
  return ok;
}

static gboolean
await_planes (GstClBuffers *self, GError **error)
{
  for (guint i = 0; i < self->taken->len; i++) {
    const Taken *taken = &g_array_index (self->taken, Taken, i);

    self->run->activity.call = "clEnqueueWriteBuffer";
    if (gst_cl_cache_await (self->context->cache, taken->kept))
      PLANE (self, taken->image, taken->plane)->handle = taken->kept->handle;
    else if (!write_plane (self, taken->image, taken->plane, error))
      return FALSE;
  }
  return TRUE;
}

static gboolean
prepare_plane (GstClBuffers *self, guint number, guint index, GError **error)
{
  const GstClJob *job = self->run->job;
  const GstClImage *image = &job->task->images[number];
  const GstClPlane plane = get_device_plane (image, index),
                   *host = &image->layout.planes[index];
  const gsize size = gst_cl_plane_get_size (&plane);
  const gboolean is_output = image->role == GST_CL_IMAGE_OUTPUT;
  GstClDevicePlane *target = PLANE (self, number, index);

  *target = (GstClDevicePlane){ NULL, plane.stride };
  if (image->role == GST_CL_IMAGE_INPUT)
    return upload_plane (self, number, index, &plane, error);

  /* A wrap must not reach into the next plane. */
  target->handle = is_output && plane.stride == host->stride
      ? try_wrap (self, TRUE, self->output.data + plane.offset, size,
            index + 1 == image->layout.n_planes)
      : NULL;
  if (!target->handle)
    target->handle = reserve_plane (self, &plane, error);
  return target->handle &&
      (image->written & GST_CL_PLANE_BIT (index) ||
          GST_CL_ENQUEUE (self->commands, error, clEnqueueFillBuffer,
              target->handle, &plane.blank, sizeof plane.blank - size % 2, 0,
              size)) &&
      (!is_output ||
          prepare_copy (self, &plane, self->output.data + plane.offset,
              gst_cl_plane_get_size (host), &self->staged[index], error));
}

static gboolean
acquire_output (GstClBuffers *self, GError **error)
{
  const GstClTask *task = self->run->job->task;
  const GstClImage *output = gst_cl_task_get_output (task);

  return !output ||
      (gst_buffer_pool_acquire_buffer (task->pool, &self->run->output, NULL) ==
              GST_FLOW_OK &&
          gst_buffer_map (
              self->run->output, &self->output, GST_MAP_READWRITE)) ||
      gst_cl_refuse_memory (output->layout.size, error);
}

static gboolean
prepare_results (GstClBuffers *self, guint pass, GError **error)
{
  static const cl_uint zero;
  GstClRun *run = self->run;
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
  return (*handle = reserve (self, size, error)) &&
      GST_CL_ENQUEUE (self->commands, error, clEnqueueFillBuffer, *handle,
          &zero, sizeof zero, 0, size);
}

static gboolean
prepare_planes (GstClBuffers *self, GError **error)
{
  const GstClTask *task = self->run->job->task;

  for (guint i = 0; i < task->n_images; i++) {
    for (guint j = 0; j < GST_CL_MAX_PLANES; j++) {
      if (task->images[i].planes & GST_CL_PLANE_BIT (j) &&
          !prepare_plane (self, i, j, error))
        return FALSE;
    }
  }
  return TRUE;
}

gboolean
gst_cl_buffers_upload (
    GstClBuffers *self, GstClRun *run, GstClCommands *commands, GError **error)
{
  const GstClTask *task = run->job->task;

  self->run = run;
  self->commands = commands;
  gst_cl_buffer_cache_begin (&self->on_device);
  gst_cl_buffer_cache_begin (&self->staging);
  g_array_set_size (self->planes, task->n_images * GST_CL_MAX_PLANES);
  g_array_set_size (self->results, task->n_passes);
  if (!acquire_output (self, error) ||
      !publish_planes (self, prepare_planes (self, error), error) ||
      !await_planes (self, error))
    return FALSE;

  for (guint i = 0; i < task->n_passes; i++) {
    if (!prepare_results (self, i, error))
      return FALSE;
  }

  return TRUE;
}

const GstClDevicePlane *
gst_cl_buffers_get_plane (GstClBuffers *self, guint image, guint plane)
{
  return PLANE (self, image, plane);
}

cl_mem
gst_cl_buffers_get_results (GstClBuffers *self, guint pass)
{
  return g_array_index (self->results, cl_mem, pass);
}

static cl_mem
create_table (GstClBuffers *self, GBytes *bytes, GError **error)
{
  cl_mem handle;

  return GST_CL_CREATE (&self->run->activity, error, handle, clCreateBuffer,
             self->context->handle, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
             g_bytes_get_size (bytes),
             (gpointer) g_bytes_get_data (bytes, NULL))
      ? handle
      : NULL;
}

cl_mem
gst_cl_buffers_get_table (
    GstClBuffers *self, guint pass, const GstClArg *arg, GError **error)
{
  const GstClCacheKey key = { arg->tag, .size = g_bytes_get_size (arg->bytes) };
  GstClCache *cache = self->context->cache;
  Taken taken = { 0 };

  self->run->activity.call = "clReleaseMemObject";
  taken.kept = gst_cl_cache_take (
      cache, &key, self->run->job->task->passes[pass].owner, &taken.to_publish);
  if (taken.kept)
    g_array_append_val (self->taken, taken);
  if (taken.kept && taken.to_publish) {
    taken.kept->handle = create_table (self, arg->bytes, error);
    gst_cl_cache_publish (cache, taken.kept, taken.kept->handle != NULL);
    return taken.kept->handle;
  }

  self->run->activity.call = "clCreateBuffer";
  if (taken.kept && gst_cl_cache_await (cache, taken.kept))
    return taken.kept->handle;

  cl_mem own = create_table (self, arg->bytes, error);
  if (own)
    g_array_append_val (self->borrowed, own);
  return own;
}

/* A driver may keep a copy of wrapped memory too. OpenCL allows reading a
 * buffer into its own host pointer, which copies nothing where there is none.
 */
static gboolean
download_plane (
    GstClBuffers *self, const GstClImage *output, guint index, GError **error)
{
  const GstClPlane plane = get_device_plane (output, index),
                   *host = &output->layout.planes[index];
  cl_mem handle =
      PLANE (self, output - self->run->job->task->images, index)->handle;
  guint8 *staged = self->staged[index],
         *data = self->output.data + plane.offset;

  if (staged || plane.stride == host->stride)
    return GST_CL_ENQUEUE (self->commands, error, clEnqueueReadBuffer, handle,
        CL_FALSE, 0, gst_cl_plane_get_size (&plane), staged ? staged : data);

  const size_t origin[3] = { 0 }, region[3] = { plane.row, plane.rows, 1 };
  return GST_CL_ENQUEUE (self->commands, error, clEnqueueReadBufferRect, handle,
      CL_FALSE, origin, origin, region, plane.stride, 0, host->stride, 0, data);
}

gboolean
gst_cl_buffers_download (GstClBuffers *self, GError **error)
{
  const GstClRun *run = self->run;
  const GstClImage *output = gst_cl_task_get_output (run->job->task);

  for (guint i = 0; run->results && i < run->n_passes; i++) {
    GBytes *bytes = run->results->pdata[i];

    if (bytes &&
        !GST_CL_ENQUEUE (self->commands, error, clEnqueueReadBuffer,
            gst_cl_buffers_get_results (self, i), CL_FALSE, 0,
            g_bytes_get_size (bytes),
            (gpointer) g_bytes_get_data (bytes, NULL)))
      return FALSE;
  }

  for (guint i = 0; output && i < output->layout.n_planes; i++) {
    if (output->planes & GST_CL_PLANE_BIT (i) &&
        !download_plane (self, output, i, error))
      return FALSE;
  }
  return TRUE;
}

void
gst_cl_buffers_complete (GstClBuffers *self)
{
  const GstClImage *output = gst_cl_task_get_output (self->run->job->task);

  if (!output)
    return;

  for (guint i = 0; i < output->layout.n_planes; i++) {
    const GstClPlane *plane = &output->layout.planes[i];

    if (output->planes & GST_CL_PLANE_BIT (i) && self->staged[i])
      gst_cl_copy_rows (plane, self->output.data + plane->offset, plane->stride,
          self->staged[i], get_device_plane (output, i).stride);
  }
  gst_cl_layout_fill_rest (&output->layout, output->planes, self->output.data);
}

void
gst_cl_buffers_release (GstClBuffers *self)
{
  for (guint i = 0; i < self->borrowed->len; i++)
    GST_CL_CLEAR (&self->run->activity,
        g_array_index (self->borrowed, cl_mem, i), clReleaseMemObject);
  g_array_set_size (self->borrowed, 0);
  for (guint i = 0; i < self->taken->len; i++)
    gst_cl_cache_give_back (
        self->context->cache, g_array_index (self->taken, Taken, i).kept);
  g_array_set_size (self->taken, 0);
  g_ptr_array_set_size (self->held, 0);

  if (self->output.data)
    gst_buffer_unmap (self->run->output, &self->output);
  self->output.data = NULL;
  self->run = NULL;
}
