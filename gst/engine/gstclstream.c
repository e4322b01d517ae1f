/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclstream.h"

#include "gstclattempt.h"
#include "gstclengine.h"
#include "gstclreport.h"
#include "gstcltimer.h"
#include "gstclupdate.h"
#include "os/gstclsystem.h"

/* Until the scheduler knows the devices. */
#define FIRST_WINDOW_SIZE 4

static gint open_streams; /* atomic */

GstClStream *
gst_cl_stream_open (const gchar *name, const gchar *devices,
    const GstClSettings *settings, gboolean trace, GError **error)
{
  if (!gst_cl_engine_start (error))
    return NULL;
  /* Each has a thread that feeds it, and one that takes from it. */
  gst_cl_expect_sleepers (2 * (g_atomic_int_add (&open_streams, 1) + 1));

  GstClStream *self = g_atomic_rc_box_new0 (GstClStream);

  self->name = g_strdup (name);
  self->spec = g_strdup (devices);
  self->owner = gst_cl_owner_new (self);
  self->settings = *settings;
  self->trace = trace;
  self->update = (GstClUpdate){ gst_cl_update_stream, self };
  self->window.capacity = FIRST_WINDOW_SIZE;

  gst_cl_lock ();
  if (!gst_cl_devices.infos)
    g_queue_push_tail (&gst_cl_devices.awaiting_discovery, &self->update);
  gst_cl_update_request (&self->update);
  gst_cl_unlock ();
  return self;
}

GstClOwner *
gst_cl_stream_get_owner (GstClStream *self)
{
  return self->owner;
}

static void
flush (GstClStream *self)
{
  GstClFrame *frame;

  self->flushing = TRUE;
  gst_cl_stream_lose_undone_frames (self, gst_cl_now ());
  while ((frame = (GstClFrame *) gst_cl_window_evict (&self->window))) {
    self->flushed += frame->entry.is_frame;

    /* An abandoned attempt may keep the frame, but not its buffers. */
    gst_cl_defer (g_steal_pointer (&frame->result.item),
        (GDestroyNotify) gst_mini_object_unref);
    gst_cl_defer (g_steal_pointer (&frame->result.output),
        (GDestroyNotify) gst_mini_object_unref);
    gst_cl_frame_unref (frame);
  }
}

void
gst_cl_stream_set_flushing (GstClStream *self, gboolean flushing)
{
  gst_cl_lock ();
  if (flushing)
    flush (self);
  else if (!self->closed)
    self->flushing = self->delivering = FALSE;
  gst_cl_update_request (&self->update);
  gst_cl_unlock ();
}

void
gst_cl_stream_close (GstClStream *self)
{
  gst_cl_lock ();
  flush (self);
  self->closed = TRUE;
  self->owner->stream = NULL;
  g_atomic_int_set (&self->owner->closed, TRUE);
  g_atomic_int_add (&open_streams, -1);
  g_queue_clear_full (&self->tasks, (GDestroyNotify) gst_cl_task_state_free);
  GST_CL_FOR_EACH_SELECTED (self, i)
    gst_cl_stream_device_leave (&self->devices[i]);
  g_queue_remove (&gst_cl_devices.awaiting_discovery, &self->update);
  gst_cl_update_stop_timer (&self->update);

  gst_cl_unlock ();
}

void
gst_cl_stream_configure (GstClStream *self, const GstClSettings *settings)
{
  gst_cl_lock ();
  self->settings = *settings;
  /* On the timer's thread, since an update may release buffers. */
  if (!self->closed)
    gst_cl_update_request_at (&self->update, gst_cl_now ());
  gst_cl_unlock ();
}

static GstFlowReturn
get_flow (const GstClStream *self)
{
  if (self->flushing)
    return GST_FLOW_FLUSHING;
  return self->failed ? GST_FLOW_ERROR : GST_FLOW_OK;
}

static GstClTaskState *
find_task_state (GstClStream *self, GstClTask *task)
{
  for (GList *link = self->tasks.head; link; link = link->next) {
    if (((GstClTaskState *) link->data)->task == task)
      return link->data;
  }
  return NULL;
}

static GstClTaskState *
get_task_state (GstClStream *self, GstClTask *task)
{
  GstClTaskState *state = find_task_state (self, task);

  if (state && !state->tentative)
    return state;

  if (state)
    g_queue_remove (&self->tasks, state);
  else
    state = gst_cl_task_state_new (task, g_queue_peek_head (&self->tasks));
  state->tentative = FALSE;
  g_queue_push_head (&self->tasks, state);
  self->scheduler.weak_test = (GstClWeakTest){ 0 };
  return state;
}

static GPtrArray *
get_signatures (const GstClTaskState *state)
{
  GPtrArray *signatures =
      g_ptr_array_new_with_free_func ((GDestroyNotify) gst_cl_signature_unref);

  for (guint i = 0; i < state->task->n_passes; i++)
    g_ptr_array_add (
        signatures, gst_cl_signature_ref (state->kernels[i]->signature));
  return signatures;
}

static void
await_device (GstClStream *self, GstClTaskState *state)
{
  state->preparing++;
  gst_cl_update_request (&self->update);
  do
    gst_cl_wait (&self->feed_cond, GST_CLOCK_TIME_NONE);
  while (get_flow (self) == GST_FLOW_OK &&
      !gst_cl_stream_get_usable (self, state));

  if (!self->closed)
    state->preparing--;
}

GstFlowReturn
gst_cl_stream_prepare (
    GstClStream *self, GstClTask *task, GPtrArray **signatures)
{
  gst_cl_lock ();
  if (get_flow (self) == GST_FLOW_OK) {
    GstClTaskState *state = get_task_state (self, task);

    await_device (self, state);
    if (signatures && get_flow (self) == GST_FLOW_OK)
      *signatures = get_signatures (state);
  }

  GstFlowReturn flow = get_flow (self);
  gst_cl_unlock ();
  return flow;
}

gboolean
gst_cl_stream_poll (
    GstClStream *self, GstClTask *task, GPtrArray **signatures, GError **error)
{
  gst_cl_lock ();
  GstClTaskState *state = find_task_state (self, task);
  if (!state) {
    g_queue_push_tail (
        &self->tasks, state = gst_cl_task_state_new (task, NULL));
    state->tentative = TRUE;
    gst_cl_update_request (&self->update);
  }

  if (gst_cl_stream_get_usable (self, state))
    *signatures = get_signatures (state);
  const gboolean possible = gst_cl_report_check_refusals (self, state, error);
  gst_cl_unlock ();
  return possible;
}

gboolean
gst_cl_stream_can_run (GstClStream *self, GstClTask *task)
{
  gboolean possible = FALSE;

  gst_cl_lock ();
  GstClTaskState *state = gst_cl_task_state_new (task, NULL);
  GST_CL_FOR_EACH_SELECTED (self, i)
    possible |= !gst_cl_task_state_find_refused (state, i) &&
        gst_cl_task_fits (task, NULL, gst_cl_devices.all[i].info, NULL);
  gst_cl_task_state_free (state);
  gst_cl_unlock ();
  return possible;
}

/* Takes @item. Events pass after an error too, so that EOS arrives. */
static GstClFrame *
push_entry (GstClStream *self, GstMiniObject *item, gboolean first)
{
  const gboolean is_frame = !GST_IS_EVENT (item);

  while (!self->flushing && !(self->failed && is_frame)) {
    if (first || gst_cl_window_has_room (&self->window, is_frame)) {
      GstClFrame *frame = gst_cl_frame_new (item);

      if (first)
        gst_cl_window_push_first (&self->window, &frame->entry);
      else
        gst_cl_window_push (&self->window, &frame->entry);
      return frame;
    }
    gst_cl_wait (&self->feed_cond, GST_CLOCK_TIME_NONE);
  }

  gst_cl_defer (item, (GDestroyNotify) gst_mini_object_unref);
  return NULL;
}

static GstFlowReturn
submit (GstClStream *self, GstMiniObject *item, GstClJob *job, gboolean first)
{
  gst_cl_lock ();
  const guint64 unfit = get_flow (self) == GST_FLOW_OK
      ? gst_cl_report_unfit (self, get_task_state (self, job->task), job->args)
      : 0;
  GstClFrame *frame = push_entry (self, item, first);
  if (frame) {
    gst_cl_frame_set_job (frame, job, get_task_state (self, job->task));
    frame->unfit = unfit;
    if (gst_cl_job_is_stranded (job)) {
      gst_cl_frame_close (frame, TRUE, gst_cl_now ());
      gst_cl_wake (&self->pop_cond);
    }
    gst_cl_update_request (&self->update);
  } else {
    gst_cl_defer (job, (GDestroyNotify) gst_cl_job_unref);
  }

  GstFlowReturn flow = get_flow (self);
  gst_cl_unlock ();
  return flow;
}

GstFlowReturn
gst_cl_stream_submit (GstClStream *self, GstMiniObject *item, GstClJob *job)
{
  return submit (self, item, job, FALSE);
}

GstFlowReturn
gst_cl_stream_submit_first (
    GstClStream *self, GstMiniObject *item, GstClJob *job)
{
  return submit (self, item, job, TRUE);
}

static GstFlowReturn
append (
    GstClStream *self, GstMiniObject *item, GstClJob *job, GstBuffer *output)
{
  gst_cl_lock ();
  GstClFrame *frame = push_entry (self, item, FALSE);
  if (frame) {
    frame->result.job = job;
    frame->result.output = output;
    frame->entry.done = TRUE;
    gst_cl_wake (&self->pop_cond);
  } else {
    gst_cl_defer (job, (GDestroyNotify) gst_cl_job_unref);
    gst_cl_defer (output, (GDestroyNotify) gst_mini_object_unref);
  }

  GstFlowReturn flow = frame ? GST_FLOW_OK : get_flow (self);
  gst_cl_unlock ();
  return flow;
}

GstFlowReturn
gst_cl_stream_append (GstClStream *self, GstMiniObject *item)
{
  return append (self, item, NULL, NULL);
}

GstFlowReturn
gst_cl_stream_append_done (
    GstClStream *self, GstMiniObject *item, GstClJob *job, GstBuffer *output)
{
  return append (self, item, job, output);
}

GstFlowReturn
gst_cl_stream_drain (GstClStream *self)
{
  gst_cl_lock ();
  while (
      !self->flushing && (self->window.entries.length > 0 || self->delivering))
    gst_cl_wait (&self->feed_cond, GST_CLOCK_TIME_NONE);

  GstFlowReturn flow = self->flushing ? GST_FLOW_FLUSHING : GST_FLOW_OK;
  gst_cl_unlock ();
  return flow;
}

/* While a frame is still waiting for a device, the feeder is woken only for
 * two places at once. That saves half its wake-ups. */
static gboolean
can_feeder_wait (GstClStream *self)
{
  const GstClFrame *last = g_queue_peek_tail (&self->window.entries);

  return last && !last->entry.done && !last->attempts &&
      self->window.frames + 1 == self->window.capacity;
}

gboolean
gst_cl_stream_pop (GstClStream *self, GstClResult *result)
{
  GstClFrame *frame = NULL;

  gst_cl_lock ();
  self->delivering = FALSE;
  if (self->window.entries.length == 0)
    gst_cl_wake (&self->feed_cond);

  while (!self->flushing &&
      !(frame = (GstClFrame *) gst_cl_window_pop (&self->window)))
    gst_cl_wait (&self->pop_cond, GST_CLOCK_TIME_NONE);

  if (frame) {
    *result = frame->result;
    if (frame->job)
      result->job = gst_cl_job_ref (frame->job);
    frame->result = (GstClResult){ 0 };
    gst_cl_frame_unref (frame);
    self->delivering = TRUE;
    if (!can_feeder_wait (self))
      gst_cl_wake (&self->feed_cond);
  }
  gst_cl_unlock ();
  return frame != NULL;
}

gboolean
gst_cl_stream_await (GstClStream *self, GstClockTime timeout)
{
  const GstClockTime deadline = gst_cl_now () + timeout;
  const GstClEntry *first;
  gboolean ready;

  gst_cl_lock ();
  do {
    first = g_queue_peek_head (&self->window.entries);
    ready = self->flushing || (first && first->done);
  } while (!ready && gst_cl_wait (&self->pop_cond, deadline));
  gst_cl_unlock ();
  return ready;
}

gboolean
gst_cl_stream_is_flushing (GstClStream *self)
{
  gst_cl_lock ();
  const gboolean flushing = self->flushing;
  gst_cl_unlock ();
  return flushing;
}

void
gst_cl_stream_set_listener (
    GstClStream *self, void (*func) (gpointer data), gpointer data)
{
  gst_cl_lock ();
  self->listener = func;
  self->listener_data = data;
  if (func && self->notices.length > 0)
    func (data);
  gst_cl_unlock ();
}

GstClNotice *
gst_cl_stream_take_notice (GstClStream *self)
{
  gst_cl_lock ();
  GstClNotice *notice = g_queue_pop_head (&self->notices);
  gst_cl_unlock ();
  return notice;
}

GstClSettings
gst_cl_stream_get_settings (GstClStream *self)
{
  gst_cl_lock ();
  const GstClSettings settings = self->settings;
  gst_cl_unlock ();
  return settings;
}

GstClStats
gst_cl_stream_get_stats (GstClStream *self)
{
  GArray *devices = g_array_new (FALSE, FALSE, sizeof (GstClDeviceStats));

  gst_cl_lock ();
  const GstClStats stats = { self->retried, self->flushed, devices };
  GST_CL_FOR_EACH_SELECTED (self, i) {
    GstClDeviceStats device = self->devices[i].stats;

    device.busy =
        gst_cl_load_get_busy (&gst_cl_devices.all[i].load, gst_cl_now ());
    device.in_flight = gst_cl_attempts_count (self, i);
    g_array_append_val (devices, device);
  }
  gst_cl_unlock ();
  return stats;
}

guint
gst_cl_stream_get_window_size (GstClStream *self)
{
  gst_cl_lock ();
  guint size = self->window.capacity;
  gst_cl_unlock ();
  return size;
}
