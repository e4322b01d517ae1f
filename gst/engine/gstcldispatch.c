/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstcldispatch.h"

#include "gstclattempt.h"
#include "os/gstcldebug.h"

GST_CL_DEFINE_DEBUG_CATEGORY (
    "cldispatch", "The choice of a device for each frame");

#define MAX_WINDOW_FOOTPRINT (G_GUINT64_CONSTANT (3) << 30)

/* One pass over a stream's frames. */
typedef struct
{
  GstClStream *stream;
  GstClockTime now;
  guint64 footprint; /* of the largest frame */
  gboolean trusted; /* all frames are */
  gboolean to_surfaces; /* some frame goes to one */
  guint64 had_room; /* devices */
  const GstClFrame *ranked; /* the frame that the devices are ranked for */
} Round;

/* What a frame's attempts are doing. */
typedef struct
{
  guint64 devices;
  guint alive; /* on devices that are not stalled */
  guint silent; /* of those, on devices that have long shown no progress */
  guint hopeful; /* of those, on time and where they should be */
} Progress;

static void
begin_round (Round *round)
{
  GstClStream *stream = round->stream;
  GstClScheduler *scheduler = &stream->scheduler;

  round->trusted = TRUE;
  for (const GstClFrame *frame = NULL;
       (frame = gst_cl_stream_next_undone (stream, frame));) {
    round->footprint = MAX (round->footprint, frame->footprint);
    round->trusted &= frame->task->trusted;
    round->to_surfaces |= frame->job->outlet != NULL;
  }

  scheduler->policy = stream->settings.policy;
  scheduler->n_candidates = gst_cl_devices.count;
  GST_CL_FOR_EACH_SELECTED (stream, i) {
    const GstClStreamDevice *own = &stream->devices[i];
    const GstClDevice *device = own->device;
    const guint depth = stream->settings.depth
        ? stream->settings.depth
        : gst_cl_device_get_default_depth (device, round->to_surfaces);

    scheduler->candidates[i] = (GstClCandidate){
      .suspect = device->overdue > 0,
      .on_host = gst_cl_device_is_on_host (device),
      .depth = depth,
      .running = own->running,
      .room = gst_cl_stream_device_get_room (
          own, depth, round->footprint, round->trusted),
      .free_at = gst_cl_stream_device_get_free_time (own, round->now),
    };
    if (scheduler->candidates[i].room > 0)
      round->had_room |= GST_CL_DEVICE_BIT (i);
  }
  gst_cl_scheduler_begin (scheduler, round->now);
}

/* Any other device would get a surface over the bus. So it is only for while
 * the GPU that has it is in trouble. */
static guint64
prefer_own_gpu (
    const GstClStream *stream, const GstClFrame *frame, guint64 usable)
{
  const GstClGpu *gpu = frame->job->gpu;
  guint64 own = 0;

  if (!gpu)
    return usable;
  GST_CL_FOR_EACH_SELECTED (stream, i) {
    if (gst_cl_gpu_may_be (gpu, gst_cl_devices.all[i].info) &&
        gst_cl_devices.all[i].overdue == 0)
      own |= GST_CL_DEVICE_BIT (i);
  }
  return usable & own & ~frame->unfit ? usable & own : usable;
}

static void
rank_devices (Round *round, const GstClFrame *frame)
{
  GstClStream *stream = round->stream;

  if (round->ranked && round->ranked->task == frame->task &&
      round->ranked->profile == frame->profile)
    return;

  const guint64 usable = prefer_own_gpu (
      stream, frame, gst_cl_stream_get_usable (stream, frame->task));
  GST_CL_FOR_EACH_SELECTED (stream, i) {
    stream->scheduler.candidates[i].usable =
        (usable & GST_CL_DEVICE_BIT (i)) != 0;
    stream->scheduler.candidates[i].timing = gst_cl_frame_get_timing (frame, i);
  }
  gst_cl_scheduler_rank (&stream->scheduler);
  round->ranked = frame;
}

static Progress
get_progress (const GstClStream *stream, const GstClFrame *frame)
{
  Progress progress = { 0 };

  for (GSList *link = frame->attempts; link; link = link->next) {
    const GstClAttempt *attempt = link->data;
    const guint device = attempt->device->info->index;

    if (!gst_cl_attempt_is_wanted (attempt))
      continue;
    progress.devices |= GST_CL_DEVICE_BIT (device);
    if (attempt->device->health.state == GST_CL_STATE_STALLED)
      continue;

    progress.alive++;
    progress.silent += attempt->device->health.silent;
    if (!attempt->overdue &&
        !gst_cl_scheduler_regrets (&stream->scheduler, device))
      progress.hopeful++;
  }
  return progress;
}

static void
log_choice (const GstClStream *stream, const GstClFrame *frame, gint device,
    gboolean probe)
{
  const gchar *reason = "it is expected to finish first";

  if (probe)
    reason = "a copy, to time that device";
  else if (frame->starts > 0)
    reason = "again, as its device is late, has failed or is much slower";
  else if (stream->settings.policy == GST_CL_POLICY_ROUND_ROBIN)
    reason = "it is that device's turn";

  GST_DEBUG ("%s: frame %" G_GUINT64_FORMAT
             " to device %d, at %" G_GUINT64_FORMAT " us a frame: %s",
      stream->name, frame->job->frame, device,
      stream->scheduler.candidates[device].timing.cost / GST_USECOND, reason);
}

static void
start_frame (Round *round, GstClFrame *frame, gboolean probe)
{
  GstClStream *stream = round->stream;
  const Progress progress = get_progress (stream, frame);
  const guint64 excluded = progress.devices | frame->unfit;
  gint device = GST_CL_WAIT;

  if (!frame->task->trusted &&
      !gst_cl_blame_may_spread (gst_cl_task_state_is_proven (frame->task),
          progress.alive, progress.silent))
    return;

  if (probe && progress.devices)
    device = gst_cl_scheduler_probe (&stream->scheduler, excluded);
  else if (!probe && progress.hopeful == 0)
    device = gst_cl_scheduler_place (&stream->scheduler, excluded);
  if (device == GST_CL_WAIT)
    return;

  log_choice (stream, frame, device, probe);
  gst_cl_attempt_start (stream, frame, device, probe, round->now);
}

static void
start_frames (Round *round, gboolean probe)
{
  for (GstClFrame *frame = NULL;
       (frame = gst_cl_stream_next_undone (round->stream, frame));) {
    if (!gst_cl_job_is_ready (frame->job))
      break;
    rank_devices (round, frame);
    start_frame (round, frame, probe);

    /* A kernel that has never finished a frame is given one only. */
    if (!gst_cl_task_state_is_proven (frame->task))
      break;
  }
}

/* A stream keeps its place in a device's queue until it has had its turn. */
static void
queue_for_room (const Round *round)
{
  const GstClScheduler *scheduler = &round->stream->scheduler;

  GST_CL_FOR_EACH_SELECTED (round->stream, i) {
    GstClStreamDevice *own = &round->stream->devices[i];
    const gboolean wanted = (scheduler->full & GST_CL_DEVICE_BIT (i)) != 0;

    if ((round->had_room & GST_CL_DEVICE_BIT (i)) ||
        (!wanted &&
            (!scheduler->saturated || !scheduler->candidates[i].usable)))
      gst_cl_stream_device_stop_waiting (own);
    if (wanted)
      gst_cl_stream_device_start_waiting (
          own, scheduler->candidates[i].timing.cost);
  }
}

static void
size_window (const Round *round)
{
  GstClStream *stream = round->stream;
  const guint capacity =
      MIN (gst_cl_scheduler_get_window_size (&stream->scheduler),
          MAX (MAX_WINDOW_FOOTPRINT / round->footprint, 2));

  if (capacity != stream->window.capacity)
    GST_LOG ("%s: the window holds %u frames", stream->name, capacity);
  if (capacity > stream->window.capacity)
    gst_cl_wake (&stream->feed_cond);
  stream->window.capacity = capacity;
}

void
gst_cl_dispatch (GstClStream *stream, GstClockTime now)
{
  Round round = { stream, now, .footprint = 1 };

  if (!gst_cl_stream_next_undone (stream, NULL)) {
    GST_CL_FOR_EACH_SELECTED (stream, i)
      gst_cl_stream_device_stop_waiting (&stream->devices[i]);
    return;
  }

  begin_round (&round);
  start_frames (&round, FALSE);
  start_frames (&round, TRUE);
  queue_for_room (&round);
  size_window (&round);
}
