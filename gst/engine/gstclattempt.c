/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The life of one run of a frame: the first to succeed wins. */

#include "gstclengine-private.h"
#include "model/gstcldebug.h"

GST_CL_DEFINE_DEBUG_CATEGORY ("clattempt", "Runs of frames on OpenCL devices");

/* With one device there is no second to ask. */
#define MAX_KERNEL_FAULTS 3

void
gst_cl_attempt_start (GstClStream *stream, GstClFrame *frame, guint device,
    gboolean probe, GstClockTime now)
{
  GstClAttempt *self = g_new0 (GstClAttempt, 1);
  const GstClMember *member = &stream->members[device];

  GST_LOG ("frame %" G_GUINT64_FORMAT " to device %u%s", frame->job->frame,
      device, probe ? ", as a probe" : "");
  self->stream = gst_cl_stream_ref (stream);
  self->frame = frame;
  self->device = &gst_cl_engine.devices[device];
  self->profile = g_atomic_rc_box_acquire (stream->profile);
  self->footprint = gst_cl_job_get_footprint (frame->job);
  self->probe = probe;

  self->job = gst_cl_job_ref (frame->job);
  self->run = gst_cl_run_new (frame->job);
  self->run->passes[0].program =
      gst_cl_program_ref (stream->kernel->builds[device].program);
  self->run->activity.stage = GST_CL_STAGE_UPLOAD;
  self->run->activity.since = now;
  self->run->sharers = self->device->attempts.length + 1;
  self->run->passes[0].row_time = member->row_time;
  self->run->passes[0].new_args = member->row_time_args != frame->job->args[0];
  if (stream->trace)
    self->run->spans = g_array_new (FALSE, FALSE, sizeof (GstClSpan));

  frame->attempts = g_slist_prepend (frame->attempts, self);
  if (!probe && ++frame->starts == 2)
    stream->retried++;

  gst_cl_device_add_attempt (self->device, self, now);
  gst_cl_worker_submit (self->device->worker, self);
}

void
gst_cl_attempt_abandon (GstClAttempt *self)
{
  if (self->frame)
    self->frame->attempts = g_slist_remove (self->frame->attempts, self);
  self->frame = NULL;
}

void
gst_cl_frame_close (GstClFrame *self, gboolean lost)
{
  /* A loser runs on, since its time is a measurement. */
  while (self->attempts) {
    GstClAttempt *attempt = self->attempts->data;

    if (lost)
      attempt->run->cancelled = TRUE;
    gst_cl_attempt_abandon (attempt);
  }

  if (g_atomic_int_get (&self->job->refcount) > 1)
    gst_cl_engine_retire_input (g_steal_pointer (&self->job), !lost);
  self->result.lost = lost;
  self->entry.done = TRUE;
}

gboolean
gst_cl_attempt_is_in_users_kernel (const GstClAttempt *self)
{
  return gst_cl_run_is_in_untrusted_kernel (self->run);
}

void
gst_cl_attempt_blame (GstClAttempt *self, const gchar *reason)
{
  const GstClDeviceInfo *info = self->device->info;
  GstClStream *stream = self->stream;
  GstClFrame *frame = self->frame;

  if (!frame || !gst_cl_attempt_is_in_users_kernel (self))
    return;

  frame->blamed |= GST_CL_DEVICE_BIT (info->index);
  stream->blamed |= GST_CL_DEVICE_BIT (info->index);
  if (self->device->health.state != GST_CL_STATE_STALLED)
    frame->kernel_faults++;

  gboolean on_two =
      (frame->blamed | stream->blamed) != GST_CL_DEVICE_BIT (info->index);
  if (on_two || frame->kernel_faults == MAX_KERNEL_FAULTS) {
    g_autofree gchar *kernel = gst_cl_kernel_describe (stream->kernel);

    gst_cl_stream_fail (stream, GST_CL_ERROR_KERNEL,
        "The %s failed or stalled %s, last on device %u (%s) with frame "
        "%" G_GUINT64_FORMAT
        ": %s. Look for a loop that never ends or an access outside a buffer",
        kernel, on_two ? "on two devices" : "three times", info->index,
        info->name, frame->job->frame, reason);
  }
}

static void
offer_for_pinning (GstClStream *stream, GstMemory *memory)
{
  gboolean recurs = FALSE;

  GST_CL_FOR_EACH_MEMBER (stream, i) {
    const GstClWorker *worker = gst_cl_engine.devices[i].worker;

    if (!worker || !worker->pins)
      continue;
    if (!recurs && !(recurs = gst_cl_pins_note_use (memory)))
      return;
    gst_cl_pins_offer (worker->pins, memory);
  }
}

static void
win (GstClAttempt *self, GstClockTime now)
{
  GstClStream *stream = self->stream;
  GstClFrame *frame = self->frame;

  offer_for_pinning (stream, frame->job->inputs[0]->planes[0].memory);

  frame->result.output = g_steal_pointer (&self->run->output);
  frame->result.results = g_steal_pointer (&self->run->results);
  if (frame->starts == 1 && !self->stalled && now < self->item.due)
    frame->result.run_time = now - self->item.started;

  /* Not the last reference: the frame has one. */
  g_clear_pointer (&self->job, gst_cl_job_unref);
  gst_cl_attempt_abandon (self);
  gst_cl_frame_close (frame, FALSE);

  stream->members[self->device->info->index].stats.frames++;
  stream->kernel->proven = TRUE;
  stream->blamed = 0;
  stream->under_suspicion = FALSE;
  stream->starved = stream->starved_at = 0;
  gst_cl_scheduler_frame_done (&stream->scheduler, now);
  if (frame == g_queue_peek_head (&stream->window.entries))
    g_cond_signal (&stream->pop_cond);
}

static void
record_times (GstClAttempt *self, GstClockTime cost, GstClockTime now)
{
  const guint index = self->device->info->index;
  GstClTiming *timing = &self->profile->timings[index];
  GstClStream *stream = self->stream;
  GstClMember *member = &stream->members[index];

  if (!self->stalled)
    gst_cl_timing_add (timing, cost, self->probe, now);
  if (stream->closed)
    return;

  member->stats.frame_time = timing->cost;
  if (self->run->job->task == stream->task) {
    member->row_time = self->run->passes[0].row_time;
    gst_cl_engine_defer (
        member->row_time_args, (GDestroyNotify) gst_cl_args_unref);
    member->row_time_args = gst_cl_args_ref (self->run->job->args[0]);
  }

  if (self->run->spans) {
    GstClNotice *notice = gst_cl_stream_notify (stream, GST_CL_NOTICE_TRACE);

    notice->device = self->device->info;
    notice->spans = g_steal_pointer (&self->run->spans);
    notice->frame = self->run->job->frame;
    notice->slot = self->slot;
    notice->used = self->frame != NULL;
  }
}

/* A kernel that spoils a context makes all commands in it fail, and any of
 * them may be the first to tell. */
static void
find_culprit (GstClAttempt *self, const gchar *reason)
{
  GstClAttempt *culprit = NULL;
  gboolean several = FALSE;

  for (GList *link = self->device->attempts.head; link; link = link->next) {
    GstClAttempt *other = link->data;

    if (!gst_cl_attempt_is_in_users_kernel (other))
      continue;
    if (culprit && culprit->stream != other->stream) {
      several = TRUE;
      culprit->stream->under_suspicion = culprit->frame != NULL;
      other->stream->under_suspicion = other->frame != NULL;
    }
    if (!culprit || other == self)
      culprit = other;
  }

  if (culprit && !several)
    gst_cl_attempt_blame (culprit, reason);
}

void
gst_cl_attempt_finish (GstClAttempt *self, const GError *error)
{
  const GstClockTime now = gst_cl_now ();

  if (self->settled)
    return;

  if (error && error->code == GST_CL_ERROR_DEVICE) {
    find_culprit (self, error->message);
    gst_cl_device_fail (self->device, error->message);
    return;
  }

  GstClockTime cost = gst_cl_device_settle_attempt (self->device, self, now);
  if (error) {
    if (self->frame)
      gst_cl_stream_fail (self->stream, error->code, "%s", error->message);
    return;
  }

  gst_cl_health_note_frame (&self->device->health);
  record_times (self, cost, now);
  /* A loser's too, or a probe would always measure an unpinned download. */
  if (self->run->output && !self->stream->closed)
    offer_for_pinning (
        self->stream, gst_buffer_peek_memory (self->run->output, 0));
  if (self->frame)
    win (self, now);
  else
    gst_cl_engine_release_input (g_steal_pointer (&self->job));
}

void
gst_cl_attempt_free (GstClAttempt *self)
{
  gst_cl_run_free (self->run);
  g_clear_pointer (&self->job, gst_cl_job_unref);
  g_atomic_rc_box_release (self->profile);
  gst_cl_stream_unref (self->stream);
  g_free (self);
}
