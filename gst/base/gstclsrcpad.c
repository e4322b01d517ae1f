/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclsrcpad.h"

#include "gstclframes.h"
#include "gstcllatency.h"
#include "gstclnegotiation.h"

static GstBuffer *
finish_frame (GstClBaseFilter *self, GstClResult *result)
{
  GstBuffer *input = GST_BUFFER_CAST (g_steal_pointer (&result->item));
  GstBuffer *output = g_steal_pointer (&result->output);

  if (output) {
    gst_cl_frame_copy_metadata (output, input);
    gst_buffer_unref (input);
  } else {
    output = input;
  }

  if (result->results) {
    output = gst_buffer_make_writable (output);
    GST_CL_BASE_FILTER_GET_CLASS (self)->add_results (
        self, output, result, &self->priv->out_segment);
  }
  return output;
}

static void
push_frame (GstClBaseFilter *self, GstClResult *result)
{
  GstClBaseFilterPrivate *priv = self->priv;

  GST_OBJECT_LOCK (self);
  const gboolean dropped =
      result->lost || priv->flow <= GST_FLOW_NOT_NEGOTIATED;
  (*(dropped ? &priv->frames_dropped : &priv->frames_out))++;
  GST_OBJECT_UNLOCK (self);
  if (dropped)
    return;

  gst_cl_base_filter_note_run_time (self, result->run_time);
  GstFlowReturn flow = gst_pad_push (priv->srcpad, finish_frame (self, result));

  /* Downstream has changed its mind while this frame was in flight. */
  if (flow == GST_FLOW_NOT_NEGOTIATED &&
      gst_pad_needs_reconfigure (priv->srcpad))
    flow = GST_FLOW_OK;

  GST_OBJECT_LOCK (self);
  /* An EOS that a waiting segment will undo is not upstream's business. */
  priv->flow =
      flow == GST_FLOW_EOS && priv->segments_waiting > 0 ? GST_FLOW_OK : flow;
  GST_OBJECT_UNLOCK (self);
}

static void
push_event (GstClBaseFilter *self, GstEvent *event)
{
  GstClBaseFilterPrivate *priv = self->priv;
  const GstEventType type = GST_EVENT_TYPE (event);

  GST_OBJECT_LOCK (self);
  const GstFlowReturn unreported =
      priv->flow_reported ? GST_FLOW_OK : priv->flow;
  if (type == GST_EVENT_SEGMENT || type == GST_EVENT_STREAM_START)
    priv->segments_waiting--;
  GST_OBJECT_UNLOCK (self);

  if (type == GST_EVENT_SEGMENT)
    gst_event_copy_segment (event, &priv->out_segment);

  if (type == GST_EVENT_EOS) {
    gst_cl_messenger_flush (priv->messenger);
    /* Upstream ended before it could hear of this. */
    if (unreported == GST_FLOW_NOT_LINKED ||
        unreported <= GST_FLOW_NOT_NEGOTIATED)
      GST_ELEMENT_FLOW_ERROR (self, unreported);
  }
  gst_pad_push_event (priv->srcpad, event);
}

static void
gst_cl_base_filter_loop (gpointer data)
{
  GstClBaseFilter *self = data;
  GstClBaseFilterPrivate *priv = self->priv;
  GstClResult result;

  if (!gst_cl_stream_pop (priv->stream, &result)) {
    gst_pad_pause_task (priv->srcpad);
    return;
  }

  if (GST_IS_EVENT (result.item))
    push_event (self, GST_EVENT_CAST (g_steal_pointer (&result.item)));
  else
    push_frame (self, &result);
  gst_cl_result_clear (&result);
}

gboolean
gst_cl_base_filter_start_output (GstClBaseFilter *self)
{
  GstClBaseFilterPrivate *priv = self->priv;

  if (gst_pad_start_task (priv->srcpad, gst_cl_base_filter_loop, self, NULL))
    return TRUE;

  GST_ELEMENT_ERROR (self, RESOURCE, NO_SPACE_LEFT,
      ("No thread can be started for the output. Raise the limit on processes "
       "or on memory (ulimit -u, ulimit -v)"),
      (NULL));
  return FALSE;
}

static GstClStream *
ref_stream (GstClBaseFilter *self)
{
  GstClBaseFilterPrivate *priv = self->priv;

  GST_OBJECT_LOCK (self);
  GstClStream *stream = priv->stream ? gst_cl_stream_ref (priv->stream) : NULL;
  GST_OBJECT_UNLOCK (self);
  return stream;
}

void
gst_cl_base_filter_interrupt (GstClBaseFilter *self)
{
  g_autoptr (GstClStream) stream = ref_stream (self);

  if (stream)
    gst_cl_stream_set_flushing (stream, TRUE);
}

static gboolean
gst_cl_base_filter_src_activate_mode (
    GstPad *pad, GstObject *parent, GstPadMode mode, gboolean active)
{
  GstClBaseFilter *self = GST_CL_BASE_FILTER_CAST (parent);

  if (mode != GST_PAD_MODE_PUSH)
    return FALSE;
  if (active) {
    GstClBaseFilterPrivate *priv = self->priv;

    if (!priv->messenger)
      return FALSE;
    gst_cl_stream_set_flushing (priv->stream, FALSE);
    return gst_cl_base_filter_start_output (self);
  }

  if (self)
    gst_cl_base_filter_interrupt (self);
  return gst_pad_stop_task (pad);
}

static gboolean
gst_cl_base_filter_src_event (GstPad *pad, GstObject *parent, GstEvent *event)
{
  GstClBaseFilterPrivate *priv = GST_CL_BASE_FILTER_CAST (parent)->priv;
  GstClockTime timestamp;
  GstClockTimeDiff lateness;

  GST_OBJECT_LOCK (parent);
  if (GST_EVENT_TYPE (event) == GST_EVENT_QOS) {
    gst_event_parse_qos (event, NULL, &priv->proportion, &lateness, &timestamp);
    priv->earliest_time = GST_CLOCK_TIME_IS_VALID (timestamp)
        ? timestamp + lateness
        : GST_CLOCK_TIME_NONE;
  } else if (GST_EVENT_TYPE (event) == GST_EVENT_RECONFIGURE &&
      priv->flow != GST_FLOW_ERROR) {
    /* There may be a new peer, which has not answered yet. */
    priv->flow = GST_FLOW_OK;
  }
  GST_OBJECT_UNLOCK (parent);
  return gst_pad_event_default (pad, parent, event);
}

static gboolean
gst_cl_base_filter_src_query (GstPad *pad, GstObject *parent, GstQuery *query)
{
  switch (GST_QUERY_TYPE (query)) {
    case GST_QUERY_CAPS:
      return gst_cl_base_filter_query_caps (
          GST_CL_BASE_FILTER_CAST (parent), pad, query);
    case GST_QUERY_LATENCY:
      return gst_cl_base_filter_query_latency (
          GST_CL_BASE_FILTER_CAST (parent), query);
    default:
      return gst_pad_query_default (pad, parent, query);
  }
}

void
gst_cl_base_filter_setup_srcpad (GstPad *pad)
{
  gst_pad_set_event_function (pad, gst_cl_base_filter_src_event);
  gst_pad_set_query_function (pad, gst_cl_base_filter_src_query);
  gst_pad_set_activatemode_function (pad, gst_cl_base_filter_src_activate_mode);
}
