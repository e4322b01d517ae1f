/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstcltiming.h"

#include "gstcloutput-private.h"

/* A new latency has this much in hand, so that jitter does not raise it again
 * and again. */
#define LATENCY_HEADROOM(time) ((time) / 2 + 2 * GST_MSECOND)

static void
post_latency (GstClOutput *self)
{
  gst_element_post_message (
      self->element, gst_message_new_latency (GST_OBJECT (self->element)));
}

void
gst_cl_output_add_latency (GstClOutput *self, GstQuery *query)
{
  GST_CL_LOCKED (&self->lock);
  const guint window =
      self->stream ? gst_cl_stream_get_window_size (self->stream) : 0;
  GstClockTime min, max;

  gst_query_parse_latency (query, &self->live, &min, &max);
  min += self->latency;
  if (GST_CLOCK_TIME_IS_VALID (max))
    max += MAX (self->latency, window * self->frame_duration);
  self->latency_queried = TRUE;
  gst_query_set_latency (query, self->live, min, max);
}

void
gst_cl_output_note_frame_rate (GstClOutput *self, const GstVideoInfo *info)
{
  const GstClockTime duration = info->fps_n > 0
      ? gst_util_uint64_scale_int (GST_SECOND, info->fps_d, info->fps_n)
      : 0;

  g_mutex_lock (&self->lock);
  const gboolean raised = !self->sends_recipes && duration > self->latency;
  const gboolean outdated = raised && self->latency_queried;
  self->frame_duration = duration;
  if (raised)
    self->latency = duration;
  g_mutex_unlock (&self->lock);

  if (outdated)
    post_latency (self);
}

void
gst_cl_output_note_recipes (GstClOutput *self, gboolean sends)
{
  g_mutex_lock (&self->lock);
  const gboolean outdated =
      sends != self->sends_recipes && self->latency_queried;
  if (sends != self->sends_recipes)
    self->latency = sends ? 0 : self->frame_duration;
  self->sends_recipes = sends;
  g_mutex_unlock (&self->lock);

  if (outdated)
    post_latency (self);
}

void
gst_cl_output_note_run_time (GstClOutput *self, GstClockTime run_time)
{
  if (!GST_CLOCK_TIME_IS_VALID (run_time))
    return;

  g_mutex_lock (&self->lock);
  const gboolean raised = run_time + run_time / 8 > self->latency;
  if (raised)
    self->latency = run_time + LATENCY_HEADROOM (run_time);
  g_mutex_unlock (&self->lock);

  if (raised)
    post_latency (self);
}

gboolean
gst_cl_output_drop_if_late (GstClOutput *self, const GstClFrameSet *frames)
{
  g_mutex_lock (&self->lock);
  const GstClockTime earliest = self->earliest_time;
  const gdouble proportion = self->proportion;
  const gboolean late = self->qos && !self->sends_recipes &&
      GST_CLOCK_TIME_IS_VALID (earliest) && frames->running_time < earliest;
  const guint64 dropped = late ? ++self->frames_dropped : 0;
  const guint64 processed = self->frames_out;
  g_mutex_unlock (&self->lock);

  if (!late)
    return FALSE;

  GstMessage *message = gst_message_new_qos (GST_OBJECT (self->element), FALSE,
      frames->running_time, frames->stream_time, frames->pts, frames->duration);
  gst_message_set_qos_values (message,
      GST_CLOCK_DIFF (frames->running_time, earliest), proportion, 1000000);
  gst_message_set_qos_stats (message, GST_FORMAT_BUFFERS, processed, dropped);
  gst_element_post_message (self->element, message);
  return TRUE;
}
