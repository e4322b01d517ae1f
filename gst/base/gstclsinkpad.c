/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclsinkpad.h"

#include "gstclframes.h"
#include "gstclnegotiation.h"
#include "gstclsrcpad.h"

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
  const gboolean late = priv->qos && GST_CLOCK_TIME_IS_VALID (earliest) &&
      running_time < earliest;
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

/* Where the input's first plane already is the output's, no device is needed.
 * @output stays NULL if the input can be handed on as it is. */
static gboolean
try_to_share (
    GstClBaseFilterPrivate *priv, GstClInput *input, GstBuffer **output)
{
  const GstClPlan *plan = &priv->plan;

  if (!plan->copies_plane)
    return FALSE;

  if (plan->in.finfo == plan->out.finfo &&
      GST_VIDEO_INFO_N_PLANES (&plan->out) == 1 &&
      (priv->downstream_has_video_meta ||
          !gst_buffer_get_video_meta (input->buffer)))
    return TRUE;

  if (!priv->chroma)
    priv->chroma = gst_cl_frame_new_chroma (&plan->out);
  *output = gst_cl_frame_share_plane (
      input, &plan->out, priv->chroma, priv->downstream_has_video_meta);
  return *output != NULL;
}

static GstFlowReturn
process (GstClBaseFilter *self, GstBuffer *owned, guint64 frame)
{
  GstClBaseFilterPrivate *priv = self->priv;
  g_autoptr (GstBuffer) buffer = owned;
  GstClTask *task = priv->plan.task;
  g_autoptr (GError) error = NULL;
  g_autoptr (GstClInput) input = gst_cl_frame_map (
      buffer, &priv->plan.in, &task->images[GST_CL_INPUT], &error);
  GstBuffer *output = NULL;

  if (!input)
    return fail (self, error);

  if (try_to_share (priv, input, &output)) {
    g_clear_pointer (&input, gst_cl_input_unref);
    return gst_cl_stream_append (
        priv->stream, GST_MINI_OBJECT_CAST (g_steal_pointer (&buffer)), output);
  }

  GstFlowReturn flow = priv->signatures
      ? GST_FLOW_OK
      : gst_cl_stream_prepare (priv->stream, task, &priv->signatures);
  if (flow != GST_FLOW_OK)
    return flow;

  g_autoptr (GstClJob) job =
      gst_cl_job_new (task, frame, GST_BUFFER_PTS (buffer));
  job->inputs[GST_CL_INPUT] = g_steal_pointer (&input);
  for (guint i = 0; i < task->n_passes; i++) {
    job->args[i] = GST_CL_BASE_FILTER_GET_CLASS (self)->get_args (
        self, &priv->plan, i, priv->signatures->pdata[i], &error);
    if (!job->args[i])
      return fail (self, error);
  }
  return gst_cl_stream_submit (
      priv->stream, g_steal_pointer (&buffer), g_steal_pointer (&job));
}

static GstFlowReturn
accept_frame (GstClBaseFilter *self, GstBuffer *owned, guint64 frame)
{
  GstClBaseFilterPrivate *priv = self->priv;
  g_autoptr (GstBuffer) buffer = owned;

  if (!priv->in_caps) {
    GST_ELEMENT_ERROR (self, CORE, NEGOTIATION,
        ("A buffer arrived before any caps were accepted"), (NULL));
    return GST_FLOW_NOT_NEGOTIATED;
  }

  if (gst_pad_needs_reconfigure (priv->srcpad)) {
    GstFlowReturn flow = gst_cl_base_filter_negotiate (self, priv->in_caps);

    if (flow != GST_FLOW_OK)
      return flow;
  }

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

/* With the output task at rest. Of the events that were in the window, the
 * sticky ones still hold. */
static void
restart_output (GstClBaseFilter *self)
{
  GstClBaseFilterPrivate *priv = self->priv;
  GstEvent *unsent;

  while ((unsent = gst_cl_stream_take_unsent_event (priv->stream))) {
    GstEventType type = GST_EVENT_TYPE (unsent);

    if (GST_EVENT_IS_STICKY (unsent) && type != GST_EVENT_SEGMENT &&
        type != GST_EVENT_EOS && type != GST_EVENT_STREAM_GROUP_DONE)
      gst_pad_store_sticky_event (priv->srcpad, unsent);
    gst_event_unref (unsent);
  }
  gst_cl_base_filter_reset_flow (self);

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
      flow = gst_cl_base_filter_negotiate (self, caps);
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
  return gst_cl_stream_append (
      priv->stream, GST_MINI_OBJECT_CAST (event), NULL);
}

static gboolean
gst_cl_base_filter_sink_query (GstPad *pad, GstObject *parent, GstQuery *query)
{
  GstClBaseFilter *self = GST_CL_BASE_FILTER_CAST (parent);

  if (GST_QUERY_TYPE (query) == GST_QUERY_CAPS)
    return gst_cl_base_filter_query_caps (self, pad, query);
  if (GST_QUERY_IS_SERIALIZED (query) &&
      gst_cl_stream_drain (self->priv->stream) != GST_FLOW_OK)
    return FALSE;
  if (GST_QUERY_TYPE (query) == GST_QUERY_ALLOCATION)
    return gst_cl_base_filter_propose_allocation (self, query);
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
