/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclsinkpad.h"

#include "gstclallocation.h"
#include "gstclfusion.h"
#include "gstcljobs.h"
#include "gstcllatency.h"
#include "gstclnegotiation.h"
#include "gstclsrcpad.h"

#define MIXER_LAG 8

void
gst_cl_base_filter_reset_flow (GstClBaseFilter *self)
{
  GstClBaseFilterPrivate *priv = self->priv;

  GST_OBJECT_LOCK (self);
  priv->flow = GST_FLOW_OK;
  priv->earliest_time = GST_CLOCK_TIME_NONE;
  priv->proportion = 1.0;
  priv->flow_reported = FALSE;
  priv->segments_waiting = 0;
  GST_OBJECT_UNLOCK (self);

  priv->discont = FALSE;
  gst_segment_init (&priv->segment, GST_FORMAT_UNDEFINED);
  gst_segment_init (&priv->out_segment, GST_FORMAT_UNDEFINED);
}

static gboolean
drop_if_late (GstClBaseFilter *self, GstBuffer *buffer)
{
  GstClBaseFilterPrivate *priv = self->priv;
  const GstClockTime pts = GST_BUFFER_PTS (buffer);

  if (priv->segment.format != GST_FORMAT_TIME)
    return FALSE;

  GstClockTime running_time =
      gst_segment_to_running_time (&priv->segment, GST_FORMAT_TIME, pts);

  GST_OBJECT_LOCK (self);
  const GstClockTime earliest = priv->earliest_time;
  const gdouble proportion = priv->proportion;
  const gboolean late = priv->qos && !priv->defers &&
      GST_CLOCK_TIME_IS_VALID (earliest) && running_time < earliest;
  const guint64 dropped = late ? ++priv->frames_dropped : 0;
  const guint64 processed = priv->frames_out;
  GST_OBJECT_UNLOCK (self);

  if (!late)
    return FALSE;

  GstMessage *message =
      gst_message_new_qos (GST_OBJECT (self), FALSE, running_time,
          gst_segment_to_stream_time (&priv->segment, GST_FORMAT_TIME, pts),
          pts, GST_BUFFER_DURATION (buffer));
  gst_message_set_qos_values (
      message, GST_CLOCK_DIFF (running_time, earliest), proportion, 1000000);
  gst_message_set_qos_stats (message, GST_FORMAT_BUFFERS, processed, dropped);
  gst_element_post_message (GST_ELEMENT (self), message);
  return TRUE;
}

/* The frames before the one at fault leave first. */
static GstFlowReturn
fail (GstClBaseFilter *self, const GError *error)
{
  GstClBaseFilterPrivate *priv = self->priv;

  if (gst_cl_stream_drain (priv->stream) != GST_FLOW_OK)
    return GST_FLOW_FLUSHING;

  gst_cl_post_error (GST_ELEMENT (self), error);
  return GST_FLOW_ERROR;
}

static GstFlowReturn
process (GstClBaseFilter *self, GstBuffer *owned, guint64 frame)
{
  GstClBaseFilterPrivate *priv = self->priv;
  g_autoptr (GstBuffer) buffer = owned;
  g_autoptr (GError) error = NULL;
  GstClJob *job = NULL;
  GstFlowReturn flow = gst_cl_base_filter_make_job (
      self, priv->plan, buffer, frame, NULL, &job, &error);

  if (flow == GST_FLOW_OK)
    flow = gst_cl_fusion_submit (self, g_steal_pointer (&buffer), job, &error);
  return error ? fail (self, error) : flow;
}

/* It holds no picture, which an encoder would take for an error. */
static GstFlowReturn
pass_gap (GstClBaseFilter *self, GstBuffer *buffer)
{
  GstFlowReturn flow = GST_FLOW_OK;

  if (GST_BUFFER_PTS_IS_VALID (buffer))
    flow = gst_cl_stream_append (self->priv->stream,
        GST_MINI_OBJECT_CAST (gst_event_new_gap (
            GST_BUFFER_PTS (buffer), GST_BUFFER_DURATION (buffer))));

  GST_OBJECT_LOCK (self);
  self->priv->frames_dropped += flow == GST_FLOW_OK;
  GST_OBJECT_UNLOCK (self);
  return flow;
}

/* Frames of the old plan stay in flight, and the output task changes to the new
 * one after them. */
static GstFlowReturn
adopt_plan (GstClBaseFilter *self, GstClPlan *owned)
{
  GstClBaseFilterPrivate *priv = self->priv;
  g_autoptr (GstClPlan) plan = owned;
  const gboolean first = priv->plan == NULL;

  priv->lagging_frames = 0;
  if (plan == priv->plan)
    return GST_FLOW_OK;

  GstFlowReturn flow = gst_cl_stream_append (
      priv->stream, GST_MINI_OBJECT_CAST (gst_cl_plan_to_event (plan)));
  if (flow != GST_FLOW_OK)
    return flow;

  gst_cl_base_filter_set_frame_duration (self,
      plan->in.fps_n > 0 ? gst_util_uint64_scale_int (
                               GST_SECOND, plan->in.fps_d, plan->in.fps_n)
                         : 0);
  g_clear_pointer (&priv->plan, gst_cl_plan_unref);
  priv->plan = g_steal_pointer (&plan);

  /* Only then is it known what buffers downstream wants. */
  return first ? gst_cl_stream_drain (priv->stream) : GST_FLOW_OK;
}

static GstFlowReturn
negotiate (GstClBaseFilter *self, GstCaps *in_caps, GstClCrop crop)
{
  GstClBaseFilterPrivate *priv = self->priv;
  GstFlowReturn flow = GST_FLOW_NOT_NEGOTIATED;

  gst_pad_check_reconfigure (priv->srcpad);
  GstClPlan *plan =
      gst_cl_base_filter_make_plan (self, in_caps, &crop, priv->plan);
  if (plan)
    flow = adopt_plan (self, plan);
  else if (GST_PAD_IS_FLUSHING (priv->srcpad))
    flow = GST_FLOW_FLUSHING;

  if (flow != GST_FLOW_OK)
    gst_pad_mark_reconfigure (priv->srcpad);
  return flow;
}

/* The output task runs ahead of upstream, which may have made this frame before
 * it heard that downstream wants another input. That frame is rescued, and so
 * are those that wait in the pads of a mixer. */
static GstFlowReturn
renegotiate (GstClBaseFilter *self, GstClCrop crop)
{
  GstClBaseFilterPrivate *priv = self->priv;
  g_autoptr (GstCaps) in_caps = gst_caps_ref (priv->plan->in_caps);
  GstFlowReturn flow = negotiate (self, in_caps, crop);

  if (flow != GST_FLOW_NOT_NEGOTIATED)
    return flow;

  g_autoptr (GstCaps) possible = gst_pad_query_caps (priv->sinkpad, NULL);
  const guint allowed = priv->plan->holds_inputs ? MIXER_LAG : 1;
  if (priv->lagging_frames < allowed && !gst_caps_is_empty (possible) &&
      !gst_caps_can_intersect (possible, in_caps)) {
    priv->lagging_frames++;
    return GST_FLOW_OK;
  }
  gst_cl_base_filter_warn_of_caps (self, in_caps);
  return flow;
}

static GstFlowReturn
accept_frame (GstClBaseFilter *self, GstBuffer *owned, guint64 frame)
{
  GstClBaseFilterPrivate *priv = self->priv;
  g_autoptr (GstBuffer) buffer = owned;
  g_autoptr (GError) error = NULL;
  GstClCrop crop = { 0 };

  if (!priv->plan) {
    GST_ELEMENT_ERROR (self, CORE, NEGOTIATION,
        ("A buffer arrived before any caps were accepted"), (NULL));
    return GST_FLOW_NOT_NEGOTIATED;
  }

  if (GST_CL_BASE_FILTER_GET_CLASS (self)->crops &&
      !gst_cl_frame_get_crop (buffer, &priv->plan->in, &crop, &error))
    return fail (self, error);

  if (gst_pad_needs_reconfigure (priv->srcpad) ||
      memcmp (&crop, &priv->plan->crop, sizeof crop) != 0) {
    GstFlowReturn flow = renegotiate (self, crop);

    if (flow != GST_FLOW_OK)
      return flow;
  }

  if (GST_BUFFER_FLAG_IS_SET (buffer, GST_BUFFER_FLAG_GAP) &&
      gst_buffer_get_size (buffer) == 0)
    return pass_gap (self, buffer);

  if (drop_if_late (self, buffer)) {
    priv->discont = TRUE;
    return GST_FLOW_OK;
  }

  if (priv->discont) {
    buffer = gst_buffer_make_writable (buffer);
    GST_BUFFER_FLAG_SET (buffer, GST_BUFFER_FLAG_DISCONT);
    priv->discont = FALSE;
  }
  return process (self, g_steal_pointer (&buffer), frame);
}

static GstFlowReturn
gst_cl_base_filter_chain (GstPad *pad, GstObject *parent, GstBuffer *buffer)
{
  GstClBaseFilterPrivate *priv = GST_CL_BASE_FILTER_CAST (parent)->priv;

  GST_OBJECT_LOCK (parent);
  const GstFlowReturn downstream = priv->flow;
  const gboolean goes_on =
      downstream == GST_FLOW_OK || downstream == GST_FLOW_NOT_LINKED;
  const guint64 frame = priv->frames_in++;
  priv->flow_reported = downstream != GST_FLOW_OK;
  if (!goes_on)
    priv->frames_dropped++;
  GST_OBJECT_UNLOCK (parent);

  if (!goes_on) {
    gst_buffer_unref (buffer);

    return downstream;
  }

  GstFlowReturn flow =
      accept_frame (GST_CL_BASE_FILTER_CAST (parent), buffer, frame);

  if (flow != GST_FLOW_OK) {
    GST_OBJECT_LOCK (parent);
    (*(flow == GST_FLOW_FLUSHING ? &priv->frames_flushed
                                 : &priv->frames_dropped))++;
    GST_OBJECT_UNLOCK (parent);
  }

  /* The cause is on the bus before upstream adds its own error. */
  if (flow == GST_FLOW_ERROR)
    gst_cl_messenger_flush (priv->messenger);
  return flow == GST_FLOW_OK ? downstream : flow;
}

static gboolean
restore_sticky_event (GstPad *pad, GstEvent **event, gpointer srcpad)
{
  const GstEventType type = GST_EVENT_TYPE (*event);
  g_autoptr (GstEvent) held = gst_pad_get_sticky_event (srcpad, type, 0);

  /* To store the stream-start again would have the tags sent again. */
  if (held != *event && type != GST_EVENT_CAPS && type != GST_EVENT_SEGMENT &&
      type != GST_EVENT_EOS && type != GST_EVENT_STREAM_GROUP_DONE)
    gst_pad_store_sticky_event (srcpad, *event);
  return TRUE;
}

/* With the output task at rest. The sticky events and the plan still hold,
 * though they may have been flushed from the window. */
static void
restart_output (GstClBaseFilter *self)
{
  GstClBaseFilterPrivate *priv = self->priv;

  gst_pad_sticky_events_foreach (
      priv->sinkpad, restore_sticky_event, priv->srcpad);
  if (priv->plan)
    gst_cl_base_filter_follow_plan (self, gst_cl_plan_ref (priv->plan));
  gst_cl_base_filter_reset_flow (self);
  if (GST_CL_BASE_FILTER_GET_CLASS (self)->flush)
    GST_CL_BASE_FILTER_GET_CLASS (self)->flush (self);

  /* In this order, so that a deactivation meanwhile is not undone. */
  gst_cl_stream_set_flushing (priv->stream, FALSE);
  if (gst_pad_is_active (priv->srcpad))
    gst_cl_base_filter_start_output (self);
  else
    gst_cl_stream_set_flushing (priv->stream, TRUE);
}

static void
rest_output (GstClBaseFilter *self)
{
  gst_cl_base_filter_interrupt (self);
  gst_pad_pause_task (self->priv->srcpad);
}

/* What downstream said of one segment does not hold for the next. */
static void
start_anew (GstClBaseFilter *self)
{
  GstClBaseFilterPrivate *priv = self->priv;

  GST_OBJECT_LOCK (self);
  priv->segments_waiting++;
  if (priv->flow == GST_FLOW_EOS)
    priv->flow = GST_FLOW_OK;
  GST_OBJECT_UNLOCK (self);
}

/* A flow, so that an event which a flush interrupts is not taken for an error.
 */
static GstFlowReturn
gst_cl_base_filter_sink_event (GstPad *pad, GstObject *parent, GstEvent *event)
{
  GstClBaseFilter *self = GST_CL_BASE_FILTER_CAST (parent);
  GstClBaseFilterPrivate *priv = self->priv;
  GstFlowReturn flow;
  GstCaps *caps;

  switch (GST_EVENT_TYPE (event)) {
    case GST_EVENT_FLUSH_START:
      flow = gst_pad_push_event (priv->srcpad, event) ? GST_FLOW_OK
                                                      : GST_FLOW_ERROR;
      rest_output (self);
      return flow;
    case GST_EVENT_FLUSH_STOP:
      /* It may come with no flush-start. */
      rest_output (self);
      flow = gst_pad_push_event (priv->srcpad, event) ? GST_FLOW_OK
                                                      : GST_FLOW_ERROR;
      restart_output (self);
      return flow;
    case GST_EVENT_CAPS:
      gst_event_parse_caps (event, &caps);
      flow = negotiate (self, caps, (GstClCrop){ 0 });
      if (flow == GST_FLOW_NOT_NEGOTIATED)
        gst_cl_base_filter_warn_of_caps (self, caps);
      gst_event_unref (event);
      return flow;
    case GST_EVENT_SEGMENT:
      gst_event_copy_segment (event, &priv->segment);
      start_anew (self);
      break;
    case GST_EVENT_STREAM_START:
      start_anew (self);
      break;
    default:
      break;
  }

  if (!GST_EVENT_IS_SERIALIZED (event))
    return gst_pad_event_default (pad, parent, event) ? GST_FLOW_OK
                                                      : GST_FLOW_ERROR;
  return gst_cl_stream_append (priv->stream, GST_MINI_OBJECT_CAST (event));
}

static gboolean
gst_cl_base_filter_sink_query (GstPad *pad, GstObject *parent, GstQuery *query)
{
  GstClBaseFilter *self = GST_CL_BASE_FILTER_CAST (parent);

  if (GST_QUERY_TYPE (query) == GST_QUERY_CAPS)
    return gst_cl_base_filter_query_caps (self, pad, query);
  if (GST_QUERY_TYPE (query) == GST_QUERY_ACCEPT_CAPS)
    return gst_cl_base_filter_accept_caps (self, pad, query);
  if (GST_QUERY_TYPE (query) == GST_QUERY_ALLOCATION)
    return gst_cl_base_filter_propose_allocation (self, query);
  if (GST_QUERY_IS_SERIALIZED (query) &&
      gst_cl_stream_drain (self->priv->stream) != GST_FLOW_OK)
    return FALSE;

  return gst_pad_query_default (pad, parent, query);
}

static gboolean
gst_cl_base_filter_sink_activate_mode (
    GstPad *pad, GstObject *parent, GstPadMode mode, gboolean active)
{
  GstClBaseFilter *self = GST_CL_BASE_FILTER_CAST (parent);

  if (mode != GST_PAD_MODE_PUSH || (active && !self->priv->messenger))
    return FALSE;

  /* Like a flush, in case this pad alone goes down and comes up again. */
  if (self && !active) {
    gst_cl_base_filter_interrupt (self);
  } else if (self) {
    rest_output (self);
    restart_output (self);
  }
  return TRUE;
}

void
gst_cl_base_filter_setup_sinkpad (GstPad *pad)
{
  gst_pad_set_chain_function (pad, gst_cl_base_filter_chain);
  gst_pad_set_event_full_function (pad, gst_cl_base_filter_sink_event);
  gst_pad_set_query_function (pad, gst_cl_base_filter_sink_query);
  gst_pad_set_activatemode_function (
      pad, gst_cl_base_filter_sink_activate_mode);
}
