/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclslot.h"

#include <string.h>

#include "gstclcommands.h"
#include "gstclprogram-private.h"
#include "policy/gstclbands.h"

/* A buffer in the device's memory, kept from frame to frame. */
typedef struct
{
  cl_mem handle;
  gsize size;
} Store;

struct _GstClSlot
{
  GstClContext *context;
  GstClPins *pins;
  cl_command_queue queues[2]; /* plain and profiling */
  Store src_store, dst_store, results_store;

  /* Good only for more of the same work. */
  GstClNap band_nap, last_nap;
  guint64 nap_footprint;
  gconstpointer nap_program;

  /* The current run. The queue is in order, so its kernel cannot start before
   * its upload has ended. */
  GstClRun *run;
  GstClActivity *activity;
  GstClCommands commands;
  GstClLauncher *launcher;
  GArray *borrowed; /* cl_mem: wrappers and tables */
  GstClPin *held[2];
  GstMapInfo output;
  gpointer results;
  cl_mem src, dst;
  gsize src_stride;
};

GstClSlot *
gst_cl_slot_new (GstClContext *context, GstClPins *pins)
{
  GstClSlot *self = g_new0 (GstClSlot, 1);

  self->context = gst_cl_context_ref (context);
  self->pins = pins ? gst_cl_pins_ref (pins) : NULL;
  self->borrowed = g_array_new (FALSE, FALSE, sizeof (cl_mem));
  return self;
}

void
gst_cl_slot_free (GstClSlot *self)
{
  g_clear_pointer (&self->src_store.handle, clReleaseMemObject);
  g_clear_pointer (&self->dst_store.handle, clReleaseMemObject);
  g_clear_pointer (&self->results_store.handle, clReleaseMemObject);
  g_clear_pointer (&self->queues[0], clReleaseCommandQueue);
  g_clear_pointer (&self->queues[1], clReleaseCommandQueue);
  g_clear_pointer (&self->pins, gst_cl_pins_unref);
  g_array_unref (self->borrowed);
  gst_cl_context_unref (self->context);
  g_free (self);
}

static gboolean
reserve (GstClSlot *self, Store *store, gsize size, GError **error)
{
  if (store->handle && store->size == size)
    return TRUE;

  GST_CL_CLEAR (self->activity, store->handle, clReleaseMemObject);
  store->size = size;
  return GST_CL_CREATE (self->activity, error, store->handle, clCreateBuffer,
      self->context->handle, CL_MEM_READ_WRITE, size, NULL);
}

static gboolean
wrap (GstClSlot *self, cl_mem *wrapper, cl_mem_flags access, gconstpointer data,
    gsize size, GError **error)
{
  if (!GST_CL_CREATE (self->activity, error, *wrapper, clCreateBuffer,
          self->context->handle, access | CL_MEM_USE_HOST_PTR, size,
          (gpointer) data))
    return FALSE;

  g_array_append_val (self->borrowed, *wrapper);
  return TRUE;
}

static gboolean
begin (GstClSlot *self, GError **error)
{
  const GstClDeviceInfo *info = self->context->info;
  const gboolean profile =
      self->run->spans || self->run->job.task->source.from_user;

  self->commands = (GstClCommands){
    .activity = self->activity,
    .poll = info->type != GST_CL_DEVICE_CPU,
    .profile = profile,
    .spans = self->run->spans,
    .overlapped = self->run->sharers > 1,
  };

  const guint64 footprint =
      gst_cl_task_get_footprint (self->run->job.task, self->run->job.args);
  if (footprint != self->nap_footprint ||
      self->run->program != self->nap_program)
    self->band_nap = self->last_nap = (GstClNap){ 0 };
  self->nap_footprint = footprint;
  self->nap_program = self->run->program;

  if (!self->queues[profile] &&
      !GST_CL_CREATE (self->activity, error, self->queues[profile],
          clCreateCommandQueue, self->context->handle, info->device_id,
          profile ? CL_QUEUE_PROFILING_ENABLE : 0))
    return FALSE;
  self->commands.queue = self->queues[profile];
  return TRUE;
}

static gboolean
upload (GstClSlot *self, GError **error)
{
  const GstClDeviceInfo *info = self->context->info;
  const GstClJob *job = &self->run->job;
  const GstClInput *input = job->input;
  const GstClTask *task = job->task;
  const gsize span = input->stride * (task->height - 1) + task->src_row;
  const gboolean aligned =
      ((guintptr) input->data | input->stride) % job->args->src_alignment == 0;

  if (info->shares_memory && aligned &&
      span <= MIN (info->max_buffer, G_MAXINT)) {
    self->src_stride = input->stride;
    return wrap (self, &self->src, CL_MEM_READ_ONLY, input->data, span, error);
  }

  self->src_stride = GST_ROUND_UP_4 (task->src_row);
  if (!reserve (self, &self->src_store, self->src_stride * task->height, error))
    return FALSE;
  self->src = self->src_store.handle;
  if (self->pins)
    self->held[0] = gst_cl_pins_hold (self->pins, input->data, span);

  if (input->stride == self->src_stride)
    return GST_CL_ENQUEUE (&self->commands, error, clEnqueueWriteBuffer,
        self->src, CL_FALSE, 0, span, input->data);

  const size_t origin[3] = { 0 },
               region[3] = { task->src_row, task->height, 1 };
  return GST_CL_ENQUEUE (&self->commands, error, clEnqueueWriteBufferRect,
      self->src, CL_FALSE, origin, origin, region, self->src_stride, 0,
      input->stride, 0, input->data);
}

static gsize
plane_size (const GstClTask *task)
{
  return task->dst_stride * task->height;
}

static gboolean
prepare_output (GstClSlot *self, GError **error)
{
  const GstClTask *task = self->run->job.task;

  if (!task->pool)
    return TRUE;

  /* The pool stops only when the stream has no more use for its frames. */
  if (gst_buffer_pool_acquire_buffer (task->pool, &self->run->output, NULL) !=
          GST_FLOW_OK ||
      !gst_buffer_map (self->run->output, &self->output, GST_MAP_READWRITE)) {
    g_set_error (error, GST_CL_ERROR, GST_CL_ERROR_FRAME,
        "No output buffer could be allocated");
    return FALSE;
  }

  if (self->context->info->shares_memory)
    return wrap (self, &self->dst, CL_MEM_READ_WRITE, self->output.data,
        plane_size (task), error);

  if (!reserve (self, &self->dst_store, plane_size (task), error))
    return FALSE;
  self->dst = self->dst_store.handle;
  if (self->pins)
    self->held[1] =
        gst_cl_pins_hold (self->pins, self->output.data, plane_size (task));
  return TRUE;
}

static gboolean
prepare_results (GstClSlot *self, GError **error)
{
  static const cl_uint zero;
  const gsize size = self->run->job.args->results_size;

  if (size == 0)
    return TRUE;

  self->results = g_malloc (size);
  return reserve (self, &self->results_store, size, error) &&
      GST_CL_ENQUEUE (&self->commands, error, clEnqueueFillBuffer,
          self->results_store.handle, &zero, sizeof zero, 0, size);
}

static gboolean
bind_arg (GstClSlot *self, guint index, GError **error)
{
  const GstClJob *job = &self->run->job;
  const GstClArg *arg = &job->args->args[index];
  cl_mem buffer = NULL;
  cl_int number = 0;

  switch (arg->kind) {
    case GST_CL_ARG_VALUE:
      return gst_cl_launcher_set_arg (self->launcher, index,
          g_bytes_get_size (arg->bytes), g_bytes_get_data (arg->bytes, NULL),
          error);
    case GST_CL_ARG_FRAME:
    case GST_CL_ARG_PTS:
      return gst_cl_launcher_set_arg (self->launcher, index, sizeof (cl_ulong),
          arg->kind == GST_CL_ARG_PTS ? &job->pts : &job->frame, error);
    case GST_CL_ARG_TABLE:
    case GST_CL_ARG_CONSTANT_TABLE:
      if (!(buffer = gst_cl_context_get_table (
                self->context, arg->bytes, self->activity, error)))
        return FALSE;
      g_array_append_val (self->borrowed, buffer);
      break;
    case GST_CL_ARG_SRC:
      buffer = self->src;
      break;
    case GST_CL_ARG_DST:
      buffer = self->dst;
      break;
    case GST_CL_ARG_RESULTS:
      buffer = self->results_store.handle;
      break;
    case GST_CL_ARG_WIDTH:
      number = (cl_int) job->task->width;
      break;
    case GST_CL_ARG_HEIGHT:
      number = (cl_int) job->task->height;
      break;
    case GST_CL_ARG_SRC_STRIDE:
      number = (cl_int) self->src_stride;
      break;
    case GST_CL_ARG_DST_STRIDE:
      number = (cl_int) job->task->dst_stride;
      break;
  }

  if (buffer)
    return gst_cl_launcher_set_arg (
        self->launcher, index, sizeof (cl_mem), &buffer, error);
  return gst_cl_launcher_set_arg (
      self->launcher, index, sizeof number, &number, error);
}

static gboolean
bind_args (GstClSlot *self, GError **error)
{
  if (!(self->launcher = gst_cl_launcher_acquire (
            self->run->program, self->activity, error)))
    return FALSE;

  for (guint i = 0; i < self->run->job.args->n_args; i++) {
    if (!bind_arg (self, i, error))
      return FALSE;
  }
  return TRUE;
}

static gboolean
enqueue_band (GstClSlot *self, const GstClBands *bands, GError **error)
{
  GstClLaunch launch;

  if (self->run->cancelled) {
    g_set_error (error, GST_CL_ERROR, GST_CL_ERROR_CANCELLED, "cancelled");
    return FALSE;
  }

  gst_cl_activity_enter (self->activity, GST_CL_STAGE_KERNEL);
  gboolean ok = gst_cl_launcher_enqueue (self->launcher, self->commands.queue,
      self->run->job.task->width, bands->top, gst_cl_bands_peek (bands),
      &launch, error);
  for (guint i = 0; i < launch.n_events; i++)
    gst_cl_commands_add (&self->commands, launch.events[i]);
  return ok;
}

/* The last band is left pending, to be awaited along with the download. */
static gboolean
run_light_kernel (GstClSlot *self, GError **error)
{
  const GstClTask *task = self->run->job.task;
  GstClBands bands;

  gst_cl_bands_init_light (&bands, task->width, task->height);
  while (enqueue_band (self, &bands, error)) {
    gst_cl_bands_advance (&bands, GST_CLOCK_TIME_NONE);
    if (gst_cl_bands_peek (&bands) == 0)
      return TRUE;
    if (!gst_cl_commands_wait (&self->commands, &self->band_nap, error))
      break;
  }
  return FALSE;
}

/* Each band is awaited, the last too: a download may block in its enqueue
 * call, and would then take the blame for a kernel that hangs. */
static gboolean
run_user_kernel (GstClSlot *self, GError **error)
{
  GstClBands bands;

  gst_cl_bands_init (&bands, self->run->job.task->height, self->run->row_time);
  if (self->run->new_args)
    gst_cl_bands_distrust (&bands);

  while (gst_cl_bands_peek (&bands) > 0) {
    GstClockTime start = gst_cl_now ();

    if (!enqueue_band (self, &bands, error) ||
        !gst_cl_commands_wait (&self->commands, &self->band_nap, error))
      return FALSE;

    GstClockTime time = self->commands.kernel_time;
    gst_cl_bands_advance (&bands,
        GST_CLOCK_TIME_IS_VALID (time)
            ? time
            : (gst_cl_now () - start) / self->run->sharers);
  }
  self->run->row_time = bands.row_time;
  return TRUE;
}

static gboolean
download (GstClSlot *self, GError **error)
{
  const GstClJob *job = &self->run->job;

  gst_cl_activity_enter (self->activity, GST_CL_STAGE_DOWNLOAD);
  if (self->results &&
      !GST_CL_ENQUEUE (&self->commands, error, clEnqueueReadBuffer,
          self->results_store.handle, CL_FALSE, 0, job->args->results_size,
          self->results))
    return FALSE;

  /* A driver may keep a copy of wrapped memory too. OpenCL allows reading a
   * buffer into its own host pointer, which copies nothing where there is none.
   */
  return !self->dst ||
      GST_CL_ENQUEUE (&self->commands, error, clEnqueueReadBuffer, self->dst,
          CL_FALSE, 0, plane_size (job->task), self->output.data);
}

/* Writes what the kernel does not, so that no stale byte leaves. */
static void
complete_output (GstClSlot *self)
{
  const GstClTask *task = self->run->job.task;
  const gsize padding = task->dst_stride - task->dst_row;
  guint8 *data = self->output.data;

  for (guint y = 0; padding > 0 && y < task->height; y++)
    memset (data + y * task->dst_stride + task->dst_row, 0, padding);

  if (task->chroma_offset) {
    memset (
        data + plane_size (task), 0, task->chroma_offset - plane_size (task));
    memset (data + task->chroma_offset, GST_CL_NEUTRAL_CHROMA,
        self->output.size - task->chroma_offset);
  }
}

static void
end (GstClSlot *self)
{
  for (guint i = 0; i < self->borrowed->len; i++)
    GST_CL_CLEAR (self->activity, g_array_index (self->borrowed, cl_mem, i),
        clReleaseMemObject);
  g_array_set_size (self->borrowed, 0);

  g_clear_pointer (&self->launcher, gst_cl_launcher_release);
  g_clear_pointer (&self->held[0], gst_cl_pin_release);
  g_clear_pointer (&self->held[1], gst_cl_pin_release);
  g_clear_pointer (&self->results, g_free);
  if (self->output.data)
    gst_buffer_unmap (self->run->output, &self->output);
  self->output.data = NULL;
  self->src = self->dst = NULL;
  self->run = NULL;
}

gboolean
gst_cl_slot_run (GstClSlot *self, GstClRun *run, GError **error)
{
  self->run = run;
  self->activity = &run->activity;
  gst_cl_activity_enter (self->activity, GST_CL_STAGE_UPLOAD);

  if (!begin (self, error) || !upload (self, error) ||
      !prepare_output (self, error) || !prepare_results (self, error) ||
      !bind_args (self, error) ||
      !(run->job.task->source.from_user ? run_user_kernel (self, error)
                                        : run_light_kernel (self, error)) ||
      !download (self, error) ||
      !gst_cl_commands_wait (&self->commands, &self->last_nap, error))
    return FALSE;

  if (run->output)
    complete_output (self);
  if (self->results)
    run->results = g_bytes_new_take (
        g_steal_pointer (&self->results), run->job.args->results_size);
  end (self);
  return TRUE;
}

void
gst_cl_slot_settle (GstClSlot *self)
{
  if (!self->run)
    return;

  gst_cl_commands_abandon (&self->commands);
  end (self);
}

void
gst_cl_run_clear (GstClRun *self)
{
  gst_cl_job_clear (&self->job);
  gst_clear_buffer (&self->output);
  g_clear_pointer (&self->results, g_bytes_unref);
  g_clear_pointer (&self->spans, g_array_unref);
  g_clear_pointer (&self->program, gst_cl_program_unref);
}
