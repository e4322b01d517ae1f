/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstcllatency.h"

/* A new latency has this much in hand, so that jitter does not raise it again
 * and again. */
#define LATENCY_HEADROOM(time) ((time) / 2 + 2 * GST_MSECOND)

static void
post_latency (GstClBaseFilter *self)
{
  gst_element_post_message (
      GST_ELEMENT (self), gst_message_new_latency (GST_OBJECT (self)));
}

void
gst_cl_base_filter_set_frame_duration (
    GstClBaseFilter *self, GstClockTime duration)
{
  GstClBaseFilterPrivate *priv = self->priv;

  GST_OBJECT_LOCK (self);
  const gboolean outdated =
      !priv->defers && duration > priv->latency && priv->latency_queried;
  priv->frame_duration = duration;
  priv->latency = MAX (priv->latency, priv->defers ? 0 : duration);
  GST_OBJECT_UNLOCK (self);

  if (outdated)
    post_latency (self);
}

void
gst_cl_base_filter_set_defers (GstClBaseFilter *self, gboolean defers)
{
  GstClBaseFilterPrivate *priv = self->priv;

  GST_OBJECT_LOCK (self);
  const gboolean outdated = defers != priv->defers && priv->latency_queried;
  if (defers != priv->defers)
    priv->latency = defers ? 0 : priv->frame_duration;
  priv->defers = defers;
  GST_OBJECT_UNLOCK (self);

  if (outdated)
    post_latency (self);
}

void
gst_cl_base_filter_note_run_time (GstClBaseFilter *self, GstClockTime run_time)
{
  GstClBaseFilterPrivate *priv = self->priv;

  if (!GST_CLOCK_TIME_IS_VALID (run_time))
    return;

  GST_OBJECT_LOCK (self);
  const gboolean raised = run_time + run_time / 8 > priv->latency;
  if (raised)
    priv->latency = run_time + LATENCY_HEADROOM (run_time);
  GST_OBJECT_UNLOCK (self);

  if (raised)
    post_latency (self);
}

gboolean
gst_cl_base_filter_query_latency (GstClBaseFilter *self, GstQuery *query)
{
  GstClBaseFilterPrivate *priv = self->priv;

  GstClockTime min, max;
  gboolean live;

  if (!gst_pad_peer_query (priv->sinkpad, query))
    return FALSE;
  gst_query_parse_latency (query, &live, &min, &max);

  GST_OBJECT_LOCK (self);
  const guint window =
      priv->stream ? gst_cl_stream_get_window_size (priv->stream) : 0;
  min += priv->latency;
  if (GST_CLOCK_TIME_IS_VALID (max))
    max += MAX (priv->latency, window * priv->frame_duration);
  priv->latency_queried = TRUE;
  priv->live = live;
  GST_OBJECT_UNLOCK (self);

  gst_query_set_latency (query, live, min, max);
  return TRUE;
}
