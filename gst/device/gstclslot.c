/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclslot.h"

#include "gstclcoverage.h"
#include "gstcldownloads.h"
#include "gstclimages.h"
#include "gstclprogram-private.h"
#include "gstcluploads.h"
#include "policy/gstclbands.h"

/* An image that stands for a plane during one pass. */
typedef struct
{
  guint pass;
  gboolean written;
  cl_mem image, buffer;
  size_t region[3];
} ImageArg;

struct _GstClSlot
{
  GstClContext *context;
  GstClPins *pins;
  GstClRoom room;
  GstClDownloads downloads;
  GstClImages images;
  cl_command_queue queues[2]; /* plain and profiling */

  /* Good only for more of the same work. */
  GstClWaitEstimate band_wait, last_wait;
  guint64 estimated_footprint;
  gconstpointer estimated_program;

  /* The current run. The queue is in order, so no pass can start before the
   * uploads and the passes before it have ended. */
  GstClRun *run;
  GstClCommands commands;
  GPtrArray *launchers; /* by pass */
  GArray *image_args; /* of ImageArg */
};

GstClSlot *
gst_cl_slot_new (GstClContext *context, GstClPins *pins)
{
  GstClSlot *self = g_new0 (GstClSlot, 1);

  self->context = gst_cl_context_ref (context);
  self->pins = pins ? gst_cl_pins_ref (pins) : NULL;
  gst_cl_room_init (&self->room, context, pins);
  gst_cl_downloads_init (&self->downloads, &self->room);
  self->images.context = context;
  self->image_args = g_array_new (FALSE, FALSE, sizeof (ImageArg));
  self->commands.pending = g_array_new (FALSE, FALSE, sizeof (GstClCommand));
  self->commands.events = g_array_new (FALSE, FALSE, sizeof (cl_event));
  self->launchers =
      g_ptr_array_new_with_free_func ((GDestroyNotify) gst_cl_launcher_release);
  return self;
}

void
gst_cl_slot_free (GstClSlot *self)
{
  gst_cl_downloads_clear (&self->downloads);
  gst_cl_room_clear (&self->room);
  gst_cl_images_clear (&self->images);
  g_array_unref (self->image_args);
  g_clear_pointer (&self->queues[0], clReleaseCommandQueue);
  g_clear_pointer (&self->queues[1], clReleaseCommandQueue);
  g_clear_pointer (&self->pins, gst_cl_pins_unref);
  g_array_unref (self->commands.pending);
  g_array_unref (self->commands.events);
  g_ptr_array_unref (self->launchers);
  gst_cl_context_unref (self->context);
  g_free (self);
}

static gboolean
begin (GstClSlot *self, GError **error)
{
  const GstClDeviceInfo *info = self->context->info;
  GstClRun *run = self->run;
  gboolean profile = run->spans != NULL;

  for (guint i = 0; i < run->n_passes; i++)
    profile |= gst_cl_job_is_banded (run->job, i);

  self->commands = (GstClCommands){
    .activity = &run->activity,
    .poll = info->type != GST_CL_DEVICE_CPU,
    .profile = profile,
    .spans = run->spans,
    .overlapped = run->sharers > 1,
    .pending = self->commands.pending,
    .events = self->commands.events,
  };

  const guint64 footprint = gst_cl_job_get_footprint (run->job);
  if (footprint != self->estimated_footprint ||
      run->passes[0].program != self->estimated_program)
    self->band_wait = self->last_wait = (GstClWaitEstimate){ 0 };
  self->estimated_footprint = footprint;
  self->estimated_program = run->passes[0].program;

  if (!self->queues[profile] &&
      !GST_CL_CREATE (&run->activity, error, self->queues[profile],
          clCreateCommandQueue, self->context->handle, info->device_id,
          profile ? CL_QUEUE_PROFILING_ENABLE : 0))
    return FALSE;
  self->commands.queue = self->queues[profile];
  gst_cl_images_begin (&self->images);
  return TRUE;
}

static gboolean
bind_image_arg (GstClSlot *self, guint pass, guint index, GError **error)
{
  const GstClJob *job = self->run->job;
  const GstClArg *arg = &job->args[pass]->args[index];
  const GstClUse *use =
      gst_cl_pass_get_use (&job->task->passes[pass], arg->use);
  const guint image = use->image;
  const GstClLayout *layout = &job->task->images[image].layout;
  const GstClDevicePlane *plane =
      gst_cl_room_get_plane (&self->room, image, arg->plane);
  GstClLauncher *launcher = self->launchers->pdata[pass];
  cl_int number = (cl_int) plane->stride;

  if (arg->kind == GST_CL_ARG_PLANE)
    return gst_cl_launcher_set_arg (
        launcher, index, sizeof (cl_mem), &plane->handle, error);
  if (arg->kind == GST_CL_ARG_IMAGE) {
    const GstClPlane *shape = &layout->planes[arg->plane];
    const ImageArg image_arg = { pass, use->writes,
      gst_cl_images_take (&self->images, shape, &self->run->activity, error),
      plane->handle, { gst_cl_plane_get_width (shape), shape->rows, 1 } };

    g_array_append_val (self->image_args, image_arg);
    return image_arg.image &&
        gst_cl_launcher_set_arg (
            launcher, index, sizeof (cl_mem), &image_arg.image, error);
  }
  if (arg->kind == GST_CL_ARG_WIDTH)
    number = (cl_int) (arg->plane
            ? gst_cl_plane_get_width (&layout->planes[arg->plane])
            : layout->width);
  else if (arg->kind == GST_CL_ARG_HEIGHT)
    number = (cl_int) layout->planes[arg->plane].rows;
  return gst_cl_launcher_set_arg (
      launcher, index, sizeof number, &number, error);
}

static gboolean
bind_arg (GstClSlot *self, guint pass, guint index, GError **error)
{
  const GstClJob *job = self->run->job;
  const GstClArg *arg = &job->args[pass]->args[index];
  GstClLauncher *launcher = self->launchers->pdata[pass];
  const GstClStamp *stamp = &job->stamps[pass];
  const cl_uint word = arg->kind == GST_CL_ARG_AGE ? stamp->age
      : arg->kind == GST_CL_ARG_INPUTS             ? stamp->inputs
                                                   : stamp->frame;
  cl_sampler sampler;
  cl_mem buffer;

  switch (arg->kind) {
    case GST_CL_ARG_SHORT_FRAME:
    case GST_CL_ARG_AGE:
    case GST_CL_ARG_INPUTS:
      return gst_cl_launcher_set_arg (
          launcher, index, sizeof word, &word, error);
    case GST_CL_ARG_LOCAL:
      return gst_cl_launcher_set_arg (launcher, index, arg->size, NULL, error);
    case GST_CL_ARG_SAMPLER:
      return (sampler = gst_cl_images_get_sampler (
                  &self->images, &self->run->activity, error)) &&
          gst_cl_launcher_set_arg (
              launcher, index, sizeof (cl_sampler), &sampler, error);
    case GST_CL_ARG_VALUE:
      return gst_cl_launcher_set_arg (launcher, index,
          g_bytes_get_size (arg->bytes), g_bytes_get_data (arg->bytes, NULL),
          error);
    case GST_CL_ARG_FRAME:
    case GST_CL_ARG_PTS:
      return gst_cl_launcher_set_arg (launcher, index, sizeof (cl_ulong),
          arg->kind == GST_CL_ARG_PTS ? &stamp->pts : &stamp->frame, error);
    case GST_CL_ARG_TABLE:
    case GST_CL_ARG_CONSTANT_TABLE:
      buffer = gst_cl_upload_table (&self->room, pass, arg, error);
      break;
    case GST_CL_ARG_RESULTS:
      buffer = gst_cl_downloads_get_results (
          &self->downloads, pass - job->args[pass]->results_back);
      break;
    default:
      return bind_image_arg (self, pass, index, error);
  }
  return buffer &&
      gst_cl_launcher_set_arg (
          launcher, index, sizeof (cl_mem), &buffer, error);
}

/* All before the first launch, so that a failure here is no kernel's. */
static gboolean
bind_passes (GstClSlot *self, GError **error)
{
  GstClRun *run = self->run;

  for (guint pass = 0; pass < run->n_passes; pass++) {
    GstClLauncher *launcher = gst_cl_launcher_acquire (
        run->passes[pass].program, &run->activity, error);

    if (!launcher)
      return FALSE;
    g_ptr_array_add (self->launchers, launcher);

    for (guint i = 0; i < run->job->args[pass]->n_args; i++) {
      if (!bind_arg (self, pass, i, error))
        return FALSE;
    }
  }
  return TRUE;
}

static gboolean
enqueue_band (
    GstClSlot *self, guint pass, const GstClBands *bands, GError **error)
{
  GstClRun *run = self->run;
  GstClLaunch launch;

  if (run->cancelled)
    return GST_CL_REFUSE (error, CANCELLED, "cancelled");

  run->activity.pass = pass;
  gst_cl_activity_enter (&run->activity, GST_CL_STAGE_KERNEL);
  gboolean ok = gst_cl_launcher_enqueue (self->launchers->pdata[pass],
      self->commands.queue, run->job->task->passes[pass].width, bands->top,
      gst_cl_bands_peek (bands), run->sharers, &launch, error);
  for (guint i = 0; i < launch.n_events; i++)
    gst_cl_commands_add (&self->commands, launch.events[i]);
  return ok;
}

/* The last launch is left pending, to be awaited along with what follows. */
static gboolean
run_light_pass (GstClSlot *self, guint index, GError **error)
{
  const GstClPass *pass = &self->run->job->task->passes[index];
  GstClBands bands;

  gst_cl_bands_init_light (&bands, pass->width, pass->height);
  while (enqueue_band (self, index, &bands, error)) {
    gst_cl_bands_advance (&bands, GST_CLOCK_TIME_NONE);
    if (gst_cl_bands_peek (&bands) == 0)
      return TRUE;
    if (!gst_cl_commands_wait (&self->commands, &self->band_wait, error))
      break;
  }
  return FALSE;
}

/* Each band is awaited, the last too: a download may block in its enqueue
 * call, and would then take the blame for a kernel that hangs. */
static gboolean
run_banded_pass (GstClSlot *self, guint index, GError **error)
{
  GstClRun *run = self->run;
  GstClBands bands;

  gst_cl_bands_init (&bands, run->job->task->passes[index].height,
      run->passes[index].row_time);
  if (run->passes[index].new_args)
    gst_cl_bands_distrust (&bands);

  while (gst_cl_bands_peek (&bands) > 0) {
    GstClockTime start = gst_cl_now ();

    if (!enqueue_band (self, index, &bands, error) ||
        !gst_cl_commands_wait (&self->commands, &self->band_wait, error))
      return FALSE;

    GstClockTime time = self->commands.kernel_time;
    gst_cl_bands_advance (&bands,
        GST_CLOCK_TIME_IS_VALID (time)
            ? time
            : (gst_cl_now () - start) / run->sharers);
  }
  run->passes[index].row_time = bands.row_time;
  return TRUE;
}

/* Into the images before the pass, or out of them @after it. */
static gboolean
copy_images (GstClSlot *self, guint pass, gboolean after, GError **error)
{
  static const size_t origin[3];

  for (guint i = 0; i < self->image_args->len; i++) {
    const ImageArg *arg = &g_array_index (self->image_args, ImageArg, i);

    if (arg->pass != pass)
      continue;
    if (!after && (!arg->written || self->run->job->stamps[pass].checked) &&
        !GST_CL_ENQUEUE (&self->commands, error, clEnqueueCopyBufferToImage,
            arg->buffer, arg->image, 0, origin, arg->region))
      return FALSE;
    if (after && arg->written &&
        !GST_CL_ENQUEUE (&self->commands, error, clEnqueueCopyImageToBuffer,
            arg->image, arg->buffer, origin, arg->region, 0))
      return FALSE;
  }
  return TRUE;
}

/* The first plane of the second image of a checked pass is its output. */
static const GstClDevicePlane *
get_checked (GstClSlot *self, guint pass, const GstClPlane **plane)
{
  const GstClJob *job = self->run->job;

  if (!job->stamps[pass].checked && !job->stamps[pass].watched)
    return NULL;

  const guint image = gst_cl_pass_get_use (&job->task->passes[pass], 1)->image;
  *plane = job->task->images[image].layout.planes;
  return gst_cl_room_get_plane (&self->room, image, 0);
}

static gboolean
run_pass (GstClSlot *self, guint index, GError **error)
{
  GstClRun *run = self->run;
  const GstClPlane *plane = NULL;
  const GstClDevicePlane *checked = get_checked (self, index, &plane);

  run->activity.pass = index;
  gst_cl_activity_enter (&run->activity, GST_CL_STAGE_UPLOAD);
  if ((checked &&
          !gst_cl_coverage_begin (checked, plane, &self->commands, error)) ||
      !copy_images (self, index, FALSE, error) ||
      !(gst_cl_job_is_banded (run->job, index)
              ? run_banded_pass
              : run_light_pass) (self, index, error))
    return FALSE;

  gst_cl_activity_enter (&run->activity, GST_CL_STAGE_DOWNLOAD);
  return copy_images (self, index, TRUE, error) &&
      (!checked ||
          gst_cl_coverage_end (checked, plane, &run->passes[index].checked,
              &self->commands, error));
}

static void
judge_coverage (GstClSlot *self)
{
  for (guint i = 0; i < self->run->n_passes; i++) {
    GstClRunPass *pass = &self->run->passes[i];
    const GstClPlane *plane = NULL;
    const GstClDevicePlane *checked = get_checked (self, i, &plane);

    if (pass->checked)
      pass->coverage = gst_cl_coverage_judge (checked, plane, pass->checked);
  }
}

static void
end (GstClSlot *self)
{
  gst_cl_room_end (&self->room);
  gst_cl_downloads_end (&self->downloads);
  g_ptr_array_set_size (self->launchers, 0);
  g_array_set_size (self->image_args, 0);
  self->run = NULL;
}

gboolean
gst_cl_slot_run (GstClSlot *self, GstClRun *run, GError **error)
{
  G_GNUC_UNUSED g_autoptr (GRecMutexLocker) turn =
      gst_cl_context_take_turn (self->context);

  self->run = run;
  gst_cl_activity_enter (&run->activity, GST_CL_STAGE_UPLOAD);
  gst_cl_room_begin (&self->room, run, &self->commands);
  if (!begin (self, error) || !gst_cl_upload_inputs (&self->room, error) ||
      !gst_cl_downloads_prepare (&self->downloads, error) ||
      !bind_passes (self, error))
    return FALSE;

  for (guint i = 0; i < run->n_passes; i++) {
    if (!run_pass (self, i, error))
      return FALSE;
  }

  if (!gst_cl_downloads_enqueue (&self->downloads, error) ||
      !gst_cl_commands_wait (&self->commands, &self->last_wait, error) ||
      !gst_cl_downloads_complete (&self->downloads, error))
    return FALSE;

  judge_coverage (self);
  end (self);
  return TRUE;
}

void
gst_cl_slot_settle (GstClSlot *self)
{
  if (!self->run)
    return;

  gst_cl_imports_release (
      &self->room.imports, self->context, &self->commands, NULL);
  gst_cl_commands_abandon (&self->commands);
  end (self);
}
