/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What a stream has to tell. The engine's threads hold no element, so they
 * queue it, and a thread of the element's takes it. */

#include "gstclengine-private.h"

GstClNotice *
gst_cl_stream_notify (GstClStream *self, GstClNoticeType type)
{
  GstClNotice *notice = g_new0 (GstClNotice, 1);

  notice->type = type;
  g_queue_push_tail (&self->notices, notice);
  g_cond_signal (&self->notice_cond);
  return notice;
}

G_GNUC_PRINTF (4, 0)
static void
notify_text (GstClStream *self, GstClNoticeType type, GstClError code,
    const gchar *format, va_list args)
{
  GstClNotice *notice = gst_cl_stream_notify (self, type);

  notice->code = code;
  notice->text = g_strdup_vprintf (format, args);
}

void
gst_cl_stream_warn (
    GstClStream *self, GstClError code, const gchar *format, ...)
{
  va_list args;

  va_start (args, format);
  notify_text (self, GST_CL_NOTICE_WARNING, code, format, args);
  va_end (args);
}

void
gst_cl_stream_fail (
    GstClStream *self, GstClError code, const gchar *format, ...)
{
  va_list args;

  if (self->failed)
    return;

  va_start (args, format);
  notify_text (self, GST_CL_NOTICE_ERROR, code, format, args);
  va_end (args);
  self->failed = TRUE;
  gst_cl_stream_lose_undone_frames (self);
}

gboolean
gst_cl_stream_wait_for_notice (GstClStream *self)
{
  gst_cl_engine_lock ();
  while (!self->closed && self->notices.length == 0)
    gst_cl_engine_wait (&self->notice_cond, GST_CLOCK_TIME_NONE);

  gboolean open = !self->closed;
  gst_cl_engine_unlock ();
  return open;
}

GstClNotice *
gst_cl_stream_take_notice (GstClStream *self)
{
  gst_cl_engine_lock ();
  GstClNotice *notice = g_queue_pop_head (&self->notices);
  gst_cl_engine_unlock ();
  return notice;
}

void
gst_cl_notice_free (GstClNotice *self)
{
  g_clear_pointer (&self->spans, g_array_unref);
  g_free (self->text);
  g_free (self);
}
