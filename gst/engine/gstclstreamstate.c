/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclstreamstate.h"

GstClStream *
gst_cl_stream_ref (GstClStream *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
gst_cl_notice_free (GstClNotice *self)
{
  g_clear_pointer (&self->spans, g_array_unref);
  g_clear_pointer (&self->culprit, gst_cl_owner_unref);
  g_free (self->text);
  g_free (self);
}

static void
stream_clear (gpointer data)
{
  GstClStream *self = data;

  g_queue_clear_full (&self->notices, (GDestroyNotify) gst_cl_notice_free);
  gst_cl_cond_clear (&self->feed_cond);
  gst_cl_cond_clear (&self->pop_cond);

  gst_cl_owner_unref (self->owner);
  g_free (self->devices);
  g_free (self->spec);
  g_free (self->name);
}

void
gst_cl_stream_unref (GstClStream *self)
{
  g_atomic_rc_box_release_full (self, stream_clear);
}

guint64
gst_cl_stream_get_usable (const GstClStream *self, const GstClTaskState *task)
{
  guint64 usable = 0;

  GST_CL_FOR_EACH_SELECTED (self, i) {
    if (gst_cl_devices.all[i].health.state == GST_CL_STATE_READY &&
        gst_cl_task_state_is_built (task, i))
      usable |= GST_CL_DEVICE_BIT (i);
  }
  return usable & ~task->unfit;
}

GstClFrame *
gst_cl_stream_next_undone (const GstClStream *self, const GstClFrame *frame)
{
  return (GstClFrame *) gst_cl_window_next_undone (
      &self->window, frame ? &frame->entry : NULL);
}

void
gst_cl_stream_forget_trouble (GstClStream *self)
{
  gst_cl_blame_clear (&gst_cl_devices.blame, &self->record);
  self->starved = self->starved_at = 0;
  self->losing = FALSE;
}

GstClNotice *
gst_cl_stream_notify (GstClStream *self, GstClNoticeType type)
{
  GstClNotice *notice = g_new0 (GstClNotice, 1);

  notice->type = type;
  g_queue_push_tail (&self->notices, notice);
  if (self->notices.length == 1 && self->listener)
    self->listener (self->listener_data);
  return notice;
}

void
gst_cl_stream_warn (
    GstClStream *self, GstClError code, const gchar *format, ...)
{
  va_list args;

  GstClNotice *notice = gst_cl_stream_notify (self, GST_CL_NOTICE_WARNING);
  notice->code = code;
  va_start (args, format);
  notice->text = g_strdup_vprintf (format, args);
  va_end (args);
}

void
gst_cl_stream_fail_for (
    GstClStream *self, GstClOwner *culprit, GstClError code, gchar *text)
{
  if (self->failed) {
    g_free (text);
    return;
  }

  GstClNotice *notice = gst_cl_stream_notify (self, GST_CL_NOTICE_ERROR);
  notice->code = code;
  notice->text = text;
  notice->culprit = culprit ? gst_cl_owner_ref (culprit) : NULL;
  self->failed = TRUE;
  gst_cl_update_request (&self->update);
}

void
gst_cl_stream_fail (
    GstClStream *self, GstClError code, const gchar *format, ...)
{
  va_list args;

  va_start (args, format);
  gst_cl_stream_fail_for (self, NULL, code, g_strdup_vprintf (format, args));
  va_end (args);
}

GstClStream *
gst_cl_task_get_stream (const GstClTask *task, guint pass)
{
  const GstClOwner *owner = task->passes[pass].owner;
  GstClStream *stream = owner->stream;

  return stream && stream->selected &&
          (pass == 0 || task->passes[pass - 1].owner != owner)
      ? stream
      : NULL;
}
