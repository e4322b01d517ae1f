/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Decides which of a stream's frames need a device now, and starts them. */

#include "gstclengine-private.h"

#define MAX_WINDOW_FOOTPRINT (G_GUINT64_CONSTANT (3) << 30)

/* What a frame's attempts are doing. */
typedef struct
{
  guint64 devices;
  guint alive; /* on devices that are not stalled */
  guint hopeful; /* and on time, where they should be */
} Standing;

/* While it is not known whose kernel made a device fail, users' kernels run
 * one frame at a time, so that the next failure shows it. */
static guint
get_room (
    const GstClStream *stream, const GstClDevice *device, guint64 footprint)
{
  const guint room = gst_cl_device_get_room (
      device, footprint, stream->members[device->info->index].running == 0);
  gboolean in_turns = FALSE;

  for (GList *link = gst_cl_engine.streams.head; link; link = link->next)
    in_turns |= ((GstClStream *) link->data)->under_suspicion;
  if (!in_turns || stream->kernel->trusted)
    return room;

  for (GList *link = device->attempts.head; link; link = link->next) {
    if (!gst_cl_task_is_trusted (((GstClAttempt *) link->data)->job->task))
      return 0;
  }
  return MIN (room, 1);
}

static void
describe_devices (GstClStream *stream, guint64 footprint, GstClockTime now)
{
  GstClScheduler *scheduler = &stream->scheduler;

  scheduler->policy = stream->settings.policy;
  scheduler->n_candidates = gst_cl_engine.n_devices;
  GST_CL_FOR_EACH_MEMBER (stream, i) {
    const GstClDevice *device = &gst_cl_engine.devices[i];

    scheduler->candidates[i] = (GstClCandidate){
      .usable = gst_cl_member_is_usable (stream, i),
      .suspect = gst_cl_device_is_suspect (device, now),
      .on_host = device->info->type == GST_CL_DEVICE_CPU &&
          device->info->shares_memory,
      .depth = stream->settings.depth
          ? stream->settings.depth
          : gst_cl_device_get_default_depth (device),
      .running = stream->members[i].running,
      .room = get_room (stream, device, footprint),
      .free_at = device->load.free_at,
      .timing = stream->profile->timings[i],
    };
  }
  gst_cl_scheduler_begin (scheduler, now);
}

static Standing
get_standing (
    const GstClStream *stream, const GstClFrame *frame, GstClockTime now)
{
  Standing standing = { 0 };

  for (GSList *link = frame->attempts; link; link = link->next) {
    const GstClAttempt *attempt = link->data;
    const guint device = attempt->device->info->index;

    standing.devices |= GST_CL_DEVICE_BIT (device);
    if (attempt->device->health.state == GST_CL_STATE_STALLED)
      continue;

    standing.alive++;
    if (now < attempt->item.due &&
        !gst_cl_scheduler_regrets (&stream->scheduler, device))
      standing.hopeful++;
  }
  return standing;
}

/* A user's kernel may hang whatever it runs on, so it is not given to every
 * device at once: to one until it has completed a frame, then to two. */
static gboolean
may_spread (const GstClStream *stream, const Standing *standing)
{
  if (stream->kernel->trusted)
    return TRUE;
  return standing->alive < (stream->kernel->proven ? 2 : 1);
}

static GstClFrame *
next_frame (GstClStream *stream, GstClFrame *frame)
{
  if (frame && !stream->kernel->proven)
    return NULL;
  return (GstClFrame *) gst_cl_window_next_undone (
      &stream->window, frame ? &frame->entry : NULL);
}

static void
start_frames (GstClStream *stream, gboolean probe, GstClockTime now)
{
  GstClFrame *frame = NULL;

  while ((frame = next_frame (stream, frame))) {
    Standing standing = get_standing (stream, frame, now);
    guint64 excluded = standing.devices | frame->unfit;
    gint device = GST_CL_WAIT;

    if (!may_spread (stream, &standing))
      continue;

    if (probe && standing.devices)
      device = gst_cl_scheduler_probe (&stream->scheduler, excluded);
    else if (!probe && standing.hopeful == 0)
      device = gst_cl_scheduler_place (&stream->scheduler, excluded);
    if (device != GST_CL_WAIT)
      gst_cl_attempt_start (stream, frame, device, probe, now);
  }
}

void
gst_cl_dispatch (GstClStream *stream, GstClockTime now)
{
  const GstClFrame *first = stream->kernel ? next_frame (stream, NULL) : NULL;

  if (!first)
    return;

  guint64 footprint = gst_cl_job_get_footprint (first->job);
  describe_devices (stream, footprint, now);
  start_frames (stream, FALSE, now);
  start_frames (stream, TRUE, now);

  guint capacity = MIN (gst_cl_scheduler_get_window_size (&stream->scheduler),
      MAX (MAX_WINDOW_FOOTPRINT / footprint, 2));
  if (capacity > stream->window.capacity)
    g_cond_signal (&stream->feed_cond);
  stream->window.capacity = capacity;
}
