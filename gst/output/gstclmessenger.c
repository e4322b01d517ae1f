/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclmessenger.h"

/* For all elements together. An application's handler may block one. */
#define MAX_THREADS 8

struct _GstClMessenger
{
  GstClStream *stream;
  gint wakes; /* atomic: since its thread last found none, so it has one at most
               */

  GRecMutex lock; /* keeps the notices in order, and guards the rest */
  GstElement *element; /* NULL once it has stopped */
  GstClTrace *trace;
};

void
gst_cl_post_notice (GstElement *element, const GstClNotice *notice)
{
  g_autoptr (GstElement) culprit =
      notice->culprit ? g_weak_ref_get (&notice->culprit->element) : NULL;

  gst_cl_post (culprit ? culprit : element,
      notice->type == GST_CL_NOTICE_ERROR ? GST_MESSAGE_ERROR
                                          : GST_MESSAGE_WARNING,
      notice->code, notice->text);
}

static void
post_state (GstClMessenger *self, const GstClNotice *notice)
{
  GstStructure *structure =
      gst_structure_new ("opencl-device", "index", G_TYPE_UINT,
          notice->device->index, "name", G_TYPE_STRING, notice->device->name,
          "state", G_TYPE_STRING, gst_cl_state_name (notice->state), "reason",
          G_TYPE_STRING, notice->text, NULL);

  gst_element_post_message (self->element,
      gst_message_new_element (GST_OBJECT (self->element), structure));
}

static void
deliver_one (GstClMessenger *self, const GstClNotice *notice)
{
  if (notice->type == GST_CL_NOTICE_STATE)
    post_state (self, notice);
  else if (notice->type != GST_CL_NOTICE_TRACE)
    gst_cl_post_notice (self->element, notice);
  else if (self->trace)
    gst_cl_trace_add (self->trace, notice);
}

static void
deliver (GstClMessenger *self, gboolean sync_trace)
{
  g_autoptr (GError) error = NULL;
  GstClNotice *notice;

  g_rec_mutex_lock (&self->lock);
  while (self->element && (notice = gst_cl_stream_take_notice (self->stream))) {
    deliver_one (self, notice);
    gst_cl_notice_free (notice);
  }

  if (self->trace && (sync_trace || gst_cl_trace_has_failed (self->trace)) &&
      !gst_cl_trace_sync (self->trace, &error)) {
    g_clear_pointer (&self->trace, gst_cl_trace_close);
    GST_ELEMENT_WARNING (
        self->element, RESOURCE, WRITE, ("%s", error->message), (NULL));
  }
  g_rec_mutex_unlock (&self->lock);
}

static void
messenger_clear (gpointer data)
{
  GstClMessenger *self = data;

  gst_cl_stream_unref (self->stream);
  g_rec_mutex_clear (&self->lock);
}

static void
run (gpointer data, gpointer unused)
{
  GstClMessenger *self = data;
  gint wakes;

  do {
    wakes = g_atomic_int_get (&self->wakes);
    deliver (self, FALSE);
  } while (g_atomic_int_add (&self->wakes, -wakes) != wakes);
  g_atomic_rc_box_release_full (self, messenger_clear);
}

/* If no thread can be had, the notices leave with the next flush. */
static void
wake (gpointer self)
{
  static GThreadPool *threads; /* the engine's lock guards it */

  if (!threads)
    threads = g_thread_pool_new (run, NULL, MAX_THREADS, FALSE, NULL);
  if (g_atomic_int_add (&((GstClMessenger *) self)->wakes, 1) == 0)
    g_thread_pool_push (threads, g_atomic_rc_box_acquire (self), NULL);
}

GstClMessenger *
gst_cl_messenger_new (
    GstElement *element, GstClStream *stream, GstClTrace *trace)
{
  GstClMessenger *self = g_atomic_rc_box_new0 (GstClMessenger);

  self->element = element;
  self->stream = gst_cl_stream_ref (stream);
  self->trace = trace;
  g_rec_mutex_init (&self->lock);
  gst_cl_stream_set_listener (stream, wake, self);
  return self;
}

void
gst_cl_messenger_flush (GstClMessenger *self)
{
  deliver (self, TRUE);
}

void
gst_cl_messenger_free (GstClMessenger *self)
{
  gst_cl_stream_set_listener (self->stream, NULL, NULL);

  g_rec_mutex_lock (&self->lock);
  gst_cl_messenger_flush (self);
  g_clear_pointer (&self->trace, gst_cl_trace_close);
  self->element = NULL;
  g_rec_mutex_unlock (&self->lock);
  g_atomic_rc_box_release_full (self, messenger_clear);
}
