/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclengine-private.h"

/* Until the scheduler knows the devices. */
#define FIRST_WINDOW_SIZE 4

GstClStream *
gst_cl_stream_open (const gchar *devices, gboolean trace)
{
  GstClStream *self = g_atomic_rc_box_new0 (GstClStream);

  self->spec = g_strdup (devices);
  self->trace = trace;
  self->window.capacity = FIRST_WINDOW_SIZE;
  g_cond_init (&self->feed_cond);
  g_cond_init (&self->pop_cond);
  g_cond_init (&self->notice_cond);

  gst_cl_exit_watch ();
  gst_cl_engine_lock ();
  g_queue_push_tail (&gst_cl_engine.streams, self);
  gst_cl_engine_discover ();
  gst_cl_engine_update ();
  gst_cl_engine_unlock ();
  return self;
}

GstClStream *
gst_cl_stream_ref (GstClStream *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
stream_clear (gpointer data)
{
  GstClStream *self = data;

  g_queue_clear_full (&self->notices, (GDestroyNotify) gst_cl_notice_free);
  g_cond_clear (&self->feed_cond);
  g_cond_clear (&self->pop_cond);
  g_cond_clear (&self->notice_cond);
  g_free (self->spec);
}

void
gst_cl_stream_unref (GstClStream *self)
{
  g_atomic_rc_box_release_full (self, stream_clear);
}

void
gst_cl_result_clear (GstClResult *self)
{
  gst_clear_mini_object (&self->item);
  gst_clear_buffer (&self->output);
  g_clear_pointer (&self->results, g_ptr_array_unref);
}

static void
frame_free (gpointer data)
{
  GstClFrame *frame = data;

  g_clear_pointer (&frame->job, gst_cl_job_unref);
  gst_cl_result_clear (&frame->result);
  g_free (frame);
}

void
gst_cl_stream_lose_undone_frames (GstClStream *self)
{
  GstClEntry *entry;

  while ((entry = gst_cl_window_next_undone (&self->window, NULL)))
    gst_cl_frame_close ((GstClFrame *) entry, TRUE);

  self->blamed = 0;
  self->under_suspicion = FALSE;
  self->starved = self->starved_at = 0;
  g_cond_signal (&self->feed_cond);
  g_cond_signal (&self->pop_cond);
}

static void
flush (GstClStream *self)
{
  GstClFrame *frame;

  self->flushing = TRUE;
  gst_cl_stream_lose_undone_frames (self);
  while ((frame = (GstClFrame *) gst_cl_window_evict (&self->window))) {
    if (!frame->entry.is_frame)
      g_queue_push_tail (
          &self->unsent_events, g_steal_pointer (&frame->result.item));
    gst_cl_engine_defer (frame, frame_free);
  }

  for (guint i = 0; i < gst_cl_engine.n_devices; i++) {
    for (GList *link = gst_cl_engine.devices[i].attempts.head; link;
         link = link->next) {
      GstClAttempt *attempt = link->data;

      if (attempt->stream == self)
        attempt->run->cancelled = TRUE;
    }
  }
}

void
gst_cl_stream_set_flushing (GstClStream *self, gboolean flushing)
{
  gst_cl_engine_lock ();
  if (flushing)
    flush (self);
  else if (!self->closed)
    self->flushing = self->delivering = FALSE;
  gst_cl_engine_update ();
  gst_cl_engine_unlock ();
}

GstEvent *
gst_cl_stream_take_unsent_event (GstClStream *self)
{
  gst_cl_engine_lock ();
  GstEvent *event = g_queue_pop_head (&self->unsent_events);
  gst_cl_engine_unlock ();
  return event;
}

static void
set_task (GstClStream *self, GstClTask *task)
{
  GstClKernel *kernel = task ? gst_cl_catalog_acquire (&task->passes[0]) : NULL;

  for (guint i = 0; i < gst_cl_engine.n_devices; i++) {
    GstClMember *member = &self->members[i];

    member->excluded &= kernel == self->kernel;
    member->row_time = 0;
    gst_cl_engine_defer (g_steal_pointer (&member->row_time_args),
        (GDestroyNotify) gst_cl_args_unref);
  }

  gst_cl_engine_defer (self->task, (GDestroyNotify) gst_cl_task_unref);
  g_clear_pointer (&self->profile, g_atomic_rc_box_release);
  g_clear_pointer (&self->kernel, gst_cl_catalog_release);

  self->task = task ? gst_cl_task_ref (task) : NULL;
  self->kernel = kernel;
  self->profile = task ? gst_cl_kernel_get_profile (kernel, task) : NULL;
  self->scheduler.weak_test = (GstClWeakTest){ 0 };
}

void
gst_cl_stream_close (GstClStream *self)
{
  gst_cl_engine_lock ();
  flush (self);
  while (self->unsent_events.length > 0)
    gst_cl_engine_defer (g_queue_pop_head (&self->unsent_events),
        (GDestroyNotify) gst_mini_object_unref);

  set_task (self, NULL);
  self->closed = TRUE;
  g_queue_remove (&gst_cl_engine.streams, self);
  g_cond_signal (&self->notice_cond);
  gst_cl_engine_update ();
  gst_cl_engine_unlock ();
}

void
gst_cl_stream_configure (GstClStream *self, const GstClSettings *settings)
{
  gst_cl_engine_lock ();
  self->settings = *settings;
  if (!self->closed)
    gst_cl_engine_update_soon ();
  gst_cl_engine_unlock ();
}

static GstFlowReturn
get_flow (const GstClStream *self)
{
  if (self->flushing)
    return GST_FLOW_FLUSHING;
  return self->failed ? GST_FLOW_ERROR : GST_FLOW_OK;
}

static gboolean
has_usable_device (const GstClStream *self)
{
  GST_CL_FOR_EACH_MEMBER (self, i) {
    if (gst_cl_member_is_usable (self, i))
      return TRUE;
  }
  return FALSE;
}

GstFlowReturn
gst_cl_stream_prepare (
    GstClStream *self, GstClTask *task, GPtrArray **signatures)
{
  gst_cl_engine_lock ();
  if (get_flow (self) == GST_FLOW_OK) {
    set_task (self, task);
    self->preparing = TRUE;
    gst_cl_engine_update ();
  }
  while (get_flow (self) == GST_FLOW_OK && !has_usable_device (self))
    gst_cl_engine_wait (&self->feed_cond, GST_CLOCK_TIME_NONE);
  self->preparing = FALSE;

  GstFlowReturn flow = get_flow (self);
  if (flow == GST_FLOW_OK && self->kernel) {
    *signatures = g_ptr_array_new_with_free_func (
        (GDestroyNotify) gst_cl_signature_unref);
    g_ptr_array_add (
        *signatures, gst_cl_signature_ref (self->kernel->signature));
  }
  gst_cl_engine_unlock ();
  return flow;
}

/* Events pass after an error too, so that EOS arrives. */
static GstClFrame *
push_entry (GstClStream *self, GstMiniObject *item)
{
  const gboolean is_frame = GST_IS_BUFFER (item);

  while (!self->flushing && !(self->failed && is_frame)) {
    if (!gst_cl_window_has_room (&self->window, is_frame)) {
      gst_cl_engine_wait (&self->feed_cond, GST_CLOCK_TIME_NONE);
      continue;
    }

    GstClFrame *frame = g_new0 (GstClFrame, 1);
    frame->entry.is_frame = is_frame;
    frame->result.item = gst_mini_object_ref (item);
    frame->result.run_time = GST_CLOCK_TIME_NONE;
    gst_cl_window_push (&self->window, &frame->entry);
    return frame;
  }
  return NULL;
}

GstFlowReturn
gst_cl_stream_submit (GstClStream *self, GstBuffer *buffer, GstClJob *job)
{
  gst_cl_engine_lock ();
  GstClFrame *frame = push_entry (self, GST_MINI_OBJECT_CAST (buffer));
  if (frame) {
    /* The window's references become the only ones before the frame can be
     * done, or its input would seem to be in use elsewhere. */
    gst_buffer_unref (buffer);
    frame->job = job;
    frame->result.frame = job->frame;
    frame->unfit = gst_cl_members_check_fit (self, job->args);
    gst_cl_engine_update ();
  }

  GstFlowReturn flow = get_flow (self);
  gst_cl_engine_unlock ();

  if (!frame) {
    gst_cl_job_unref (job);
    gst_buffer_unref (buffer);
  }
  return flow;
}

GstFlowReturn
gst_cl_stream_append (GstClStream *self, GstMiniObject *item, GstBuffer *output)
{
  gst_cl_engine_lock ();
  GstClFrame *frame = push_entry (self, item);
  if (frame) {
    gst_mini_object_unref (item);
    frame->result.output = output;
    frame->entry.done = TRUE;
    g_cond_signal (&self->pop_cond);
  }

  GstFlowReturn flow = frame ? GST_FLOW_OK : get_flow (self);
  gst_cl_engine_unlock ();

  if (!frame) {
    gst_clear_buffer (&output);
    gst_mini_object_unref (item);
  }
  return flow;
}

GstFlowReturn
gst_cl_stream_drain (GstClStream *self)
{
  gst_cl_engine_lock ();
  while (
      !self->flushing && (self->window.entries.length > 0 || self->delivering))
    gst_cl_engine_wait (&self->feed_cond, GST_CLOCK_TIME_NONE);

  GstFlowReturn flow = self->flushing ? GST_FLOW_FLUSHING : GST_FLOW_OK;
  gst_cl_engine_unlock ();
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

  gst_cl_engine_lock ();
  self->delivering = FALSE;
  if (self->window.entries.length == 0)
    g_cond_signal (&self->feed_cond);

  while (!self->flushing &&
      !(frame = (GstClFrame *) gst_cl_window_pop (&self->window)))
    gst_cl_engine_wait (&self->pop_cond, GST_CLOCK_TIME_NONE);

  if (frame) {
    *result = frame->result;
    frame->result = (GstClResult){ 0 };
    gst_cl_engine_defer (frame, frame_free);
    self->delivering = TRUE;
    if (!can_feeder_wait (self))
      g_cond_signal (&self->feed_cond);
  }
  gst_cl_engine_unlock ();
  return frame != NULL;
}

GArray *
gst_cl_stream_get_stats (GstClStream *self, guint64 *retried)
{
  GArray *stats = g_array_new (FALSE, FALSE, sizeof (GstClDeviceStats));

  gst_cl_engine_lock ();
  *retried = self->retried;
  GST_CL_FOR_EACH_MEMBER (self, i) {
    g_array_append_val (stats, self->members[i].stats);
  }
  gst_cl_engine_unlock ();
  return stats;
}

guint
gst_cl_stream_get_window_size (GstClStream *self)
{
  gst_cl_engine_lock ();
  guint size = self->window.capacity;
  gst_cl_engine_unlock ();
  return size;
}
