/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclattempt.h"

#include "gstcltimer.h"
#include "os/gstcldebug.h"
#include "policy/gstclbands.h"

GST_CL_DEFINE_DEBUG_CATEGORY ("clattempt", "Runs of frames on OpenCL devices");

/* The device's update that this brings asks for any later one. */
#define FIRST_CHECK (25 * GST_MSECOND)

static void
add_to_device (GstClAttempt *self, GstClockTime now)
{
  GstClDevice *device = self->device;
  const guint index = device->info->index;
  const GstClTiming timing = gst_cl_frame_get_timing (self->frame, index);

  if (device->attempts.length == 0)
    gst_cl_health_note_progress (&device->health, now);
  self->link.data = self;
  g_queue_push_tail_link (&device->attempts, &self->link);
  gst_cl_load_start (&device->load, &self->item, &timing, now);
  device->footprint += self->frame->footprint;
  device->untrusted += !self->trusted;
  device->brief += self->brief = timing.cost < GST_CL_BAND_TIME;
  self->stream->devices[index].running++;

  device->check_at = MIN (device->check_at, now + FIRST_CHECK);
  gst_cl_update_request_at (&device->update, device->check_at);
}

void
gst_cl_attempt_start (GstClStream *stream, GstClFrame *frame, guint device,
    gboolean probe, GstClockTime now)
{
  GstClAttempt *self = g_new0 (GstClAttempt, 1);

  self->run = gst_cl_task_state_new_run (frame->task, frame->job, device);
  self->stream = gst_cl_stream_ref (stream);
  self->frame = gst_cl_frame_ref (frame);
  self->device = &gst_cl_devices.all[device];
  self->trusted = frame->task->trusted;
  self->probe = probe;

  self->run->sharers = self->device->attempts.length + 1;

  frame->attempts = g_slist_prepend (frame->attempts, self);
  frame->starts += !probe;
  for (guint i = 0; i < frame->job->task->n_passes; i++) {
    GstClStream *owner = gst_cl_task_get_stream (frame->job->task, i);

    if (owner && owner->trace && !self->run->spans)
      self->run->spans = g_array_new (FALSE, FALSE, sizeof (GstClSpan));
    if (owner && !probe && frame->starts == 2)
      owner->retried++;
  }

  add_to_device (self, now);
  gst_cl_worker_run (self->device->worker, self->run, self);
}

GstClockTime
gst_cl_attempt_settle (GstClAttempt *self, GstClockTime now)
{
  GstClDevice *device = self->device;

  /* Only the oldest attempt is watched: the others may just be queued behind
   * it, and their progress must not hide that it is stuck. */
  if (&self->link == device->attempts.head)
    gst_cl_health_note_progress (&device->health, now);

  g_queue_unlink (&device->attempts, &self->link);
  self->link.data = NULL;
  device->footprint -= self->frame->footprint;
  device->untrusted -= !self->trusted;
  device->overdue -= self->overdue;
  device->brief -= self->brief;
  self->stream->devices[device->info->index].running--;

  if (device->health.state == GST_CL_STATE_STALLED || device->health.silent)
    gst_cl_update_request (&device->update);
  gst_cl_device_wake_next_waiter (device);
  gst_cl_update_request (&self->stream->update);
  return gst_cl_load_finish (&device->load, &self->item, now);
}

static void
note_memory (const GstClStream *stream, GstMemory *memory)
{
  GST_CL_FOR_EACH_SELECTED (stream, i) {
    if (gst_cl_devices.all[i].worker)
      gst_cl_worker_note_memory (gst_cl_devices.all[i].worker, memory);
  }
}

static void
note_input (const GstClStream *stream, const GstClInput *input)
{
  const GstMemory *previous = NULL;

  for (guint i = 0; i < GST_CL_MAX_PLANES; i++) {
    GstMemory *memory = input->planes[i].memory;

    if (memory && memory != previous) {
      note_memory (stream, memory);
      previous = memory;
    }
  }
}

static void
win (GstClAttempt *self, GstClockTime now)
{
  GstClStream *stream = self->stream;
  GstClFrame *frame = self->frame;

  for (guint i = 0; i < frame->job->task->n_images; i++) {
    if (self->run->states && self->run->states[i])
      gst_cl_input_fulfil (frame->job->inputs[i], self->run->states[i],
          &frame->job->task->images[i].layout);
    if (frame->job->inputs[i])
      note_input (stream, frame->job->inputs[i]);
  }
  stream->scheduler.home =
      self->run->states ? GST_CL_DEVICE_BIT (self->device->info->index) : 0;

  for (guint i = 0; i < self->run->n_passes; i++)
    frame->result.padded |= frame->job->stamps[i].watched &&
        self->run->passes[i].coverage == GST_CL_COVERAGE_PADDED;
  frame->result.output = g_steal_pointer (&self->run->output);
  frame->result.results = g_steal_pointer (&self->run->results);
  if (frame->starts == 1 && !self->stalled && now < self->item.due)
    frame->result.run_time = now - self->item.started;

  /* The losers run on, since their times are measurements. */
  gst_cl_frame_close (frame, FALSE, now);

  gst_cl_stream_forget_trouble (stream);
  gst_cl_scheduler_frame_done (&stream->scheduler, now);
  if (frame == g_queue_peek_head (&stream->window.entries))
    gst_cl_wake (&stream->pop_cond);
}

static void
report_spans (const GstClAttempt *self, GstClStream *owner, guint pass)
{
  GstClNotice *notice = gst_cl_stream_notify (owner, GST_CL_NOTICE_TRACE);
  const GstClJob *job = self->frame->job;

  notice->device = self->device->info;
  notice->spans = g_array_new (FALSE, FALSE, sizeof (GstClSpan));
  notice->frame = job->stamps[pass].frame;
  notice->slot = self->run->slot;
  notice->used = !self->frame->entry.done;
  for (guint i = 0; i < self->run->spans->len; i++) {
    const GstClSpan *span = &g_array_index (self->run->spans, GstClSpan, i);

    if (job->task->passes[span->pass].owner == owner->owner)
      g_array_append_vals (notice->spans, span, 1);
  }
}

static void
warn_of_coverage (const GstClAttempt *self, guint index)
{
  const GstClJob *job = self->frame->job;
  const GstClPass *pass = &job->task->passes[index];
  const GstClCoverage coverage = self->run->passes[index].coverage;

  if (!job->stamps[index].checked || self->frame->entry.done ||
      !pass->owner->stream)
    return;
  if (coverage == GST_CL_COVERAGE_LITTLE || coverage == GST_CL_COVERAGE_CUT)
    gst_cl_stream_warn (pass->owner->stream, GST_CL_ERROR_KERNEL, "%s",
        coverage == GST_CL_COVERAGE_CUT ? pass->cut_warning
                                        : pass->unwritten_warning);
}

static void
report_to_owners (const GstClAttempt *self)
{
  const GstClFrame *frame = self->frame;
  const guint index = self->device->info->index;

  for (guint i = 0; i < frame->job->task->n_passes; i++) {
    GstClStream *owner = gst_cl_task_get_stream (frame->job->task, i);

    warn_of_coverage (self, i);
    if (!owner)
      continue;
    owner->devices[index].stats.frames += !frame->entry.done;
    owner->devices[index].stats.frame_time =
        gst_cl_frame_get_timing (frame, index).cost;
    if (owner->trace && self->run->spans)
      report_spans (self, owner, i);
  }
}

/* No device can have a frame that its GPU has lost. The next may be had again,
 * unless it needs this one's state. */
static void
lose (const GstClAttempt *self, const GError *error, GstClockTime now)
{
  GstClStream *stream = self->stream;

  if (gst_cl_job_has_state (self->frame->job)) {
    gst_cl_stream_fail (stream, error->code,
        "A frame in the GPU's memory is lost, and the kernel's state with it: "
        "%s",
        error->message);
    return;
  }
  if (!stream->losing)
    gst_cl_stream_warn (stream, error->code,
        "Frames in the GPU's memory are lost, and are dropped: %s",
        error->message);
  stream->losing = TRUE;
  gst_cl_frame_close (self->frame, TRUE, now);
  gst_cl_wake (&stream->pop_cond);
}

void
gst_cl_attempt_finish (GstClAttempt *self, const GError *error)
{
  const GstClockTime now = gst_cl_now ();
  const GstClockTime cost = gst_cl_attempt_settle (self, now);
  const guint index = self->device->info->index;
  GstClStream *stream = self->stream;
  GstClFrame *frame = self->frame;

  frame->attempts = g_slist_remove (frame->attempts, self);
  if (error) {
    if (!frame->entry.done && error->code == GST_CL_ERROR_SURFACE)
      lose (self, error, now);
    else if (!frame->entry.done)
      gst_cl_stream_fail (stream, error->code, "%s", error->message);
    return;
  }

  GST_LOG ("%s: frame %" G_GUINT64_FORMAT " cost %" G_GUINT64_FORMAT
           " us on device %u%s",
      stream->name, frame->job->frame, cost / GST_USECOND, index,
      frame->entry.done ? ", and is not used" : "");
  gst_cl_health_note_frame (&self->device->health);
  if (!self->stalled)
    gst_cl_profile_add (
        frame->profile, index, frame->footprint, cost, self->probe, now);
  if (stream->closed && self->device->worker)
    gst_cl_worker_tidy (self->device->worker);
  if (stream->closed)
    return;

  gst_cl_task_state_note_run (frame->task, self->run, index);
  report_to_owners (self);

  /* A loser's too, or a probe would always measure an unpinned download. */
  if (self->run->output && !frame->job->outlet)
    note_memory (stream, gst_buffer_peek_memory (self->run->output, 0));
  if (!frame->entry.done)
    win (self, now);
}

void
gst_cl_attempt_free (GstClAttempt *self)
{
  self->frame->attempts = g_slist_remove (self->frame->attempts, self);
  gst_cl_frame_unref (self->frame);
  gst_cl_defer (self->stream, (GDestroyNotify) gst_cl_stream_unref);
  g_free (self);
}

void
gst_cl_attempts_cancel (const GstClStream *stream)
{
  GST_CL_FOR_EACH_SELECTED (stream, i) {
    for (GList *link = gst_cl_devices.all[i].attempts.head; link;
         link = link->next) {
      GstClAttempt *attempt = link->data;

      if (attempt->stream == stream)
        attempt->run->cancelled = TRUE;
    }
  }
}

guint
gst_cl_attempts_count (const GstClStream *stream, guint device)
{
  guint count = 0;

  for (GList *link = gst_cl_devices.all[device].attempts.head; link;
       link = link->next) {
    const GstClTask *task = ((GstClAttempt *) link->data)->frame->job->task;

    for (guint i = 0; i < task->n_passes; i++)
      count += gst_cl_task_get_stream (task, i) == stream;
  }
  return count;
}
