/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclsinkpad.h"

#include "gstclallocation.h"
#include "output/gstcloutputthread.h"
#include "output/gstclplanner.h"
#include "output/gstclsubmit.h"
#include "video/gstclsurfaces.h"

static GstFlowReturn
prepare (GstClBaseFilterPrivate *priv, const GstClVideo *in, GstBuffer *frame)
{
  g_autoptr (GError) error = NULL;

  if (!priv->hooks->prepare ||
      priv->hooks->prepare (GST_PAD_PARENT (priv->sinkpad), in, frame, &error))
    return GST_FLOW_OK;
  return gst_cl_output_fail (priv->output, error);
}

/* Takes @event. */
static GstEvent *
follow_event (GstClBaseFilterPrivate *priv, GstEvent *event)
{
  return priv->hooks->follow_event
      ? priv->hooks->follow_event (GST_PAD_PARENT (priv->sinkpad), event)
      : event;
}

void
gst_cl_base_filter_resend_tags (GstClBaseFilter *self)
{
  GstEvent *event;

  for (guint i = 0; (event = gst_pad_get_sticky_event (
                         self->priv->sinkpad, GST_EVENT_TAG, i));
       i++)
    gst_cl_output_submit_event (
        self->priv->output, follow_event (self->priv, event));
}

static GstFlowReturn
negotiate (GstClBaseFilterPrivate *priv, GstClVideo *in)
{
  GstFlowReturn flow = GST_FLOW_NOT_NEGOTIATED;

  gst_pad_check_reconfigure (priv->srcpad);
  g_autoptr (GstClPlan) plan =
      in ? gst_cl_output_make_plan (priv->output, in) : NULL;
  if (plan)
    flow = gst_cl_output_adopt_plan (priv->output, plan);
  else if (GST_PAD_IS_FLUSHING (priv->srcpad))
    flow = GST_FLOW_FLUSHING;

  if (flow != GST_FLOW_OK)
    gst_pad_mark_reconfigure (priv->srcpad);
  return flow;
}

static GstFlowReturn
set_caps (GstClBaseFilterPrivate *priv, GstEvent *owned)
{
  g_autoptr (GstEvent) event = owned;
  GstCaps *caps;

  gst_event_parse_caps (event, &caps);
  g_autoptr (GstClVideo) in = gst_cl_video_new (caps);
  GstFlowReturn flow = in ? prepare (priv, in, NULL) : GST_FLOW_OK;
  if (flow == GST_FLOW_OK)
    flow = negotiate (priv, in);
  if (flow == GST_FLOW_NOT_NEGOTIATED)
    gst_cl_negotiator_warn (gst_cl_output_get_negotiator (priv->output), caps);
  return flow;
}

/* Makes sure that there is a plan for the next frame. */
static GstFlowReturn
update_plan (GstClBaseFilter *self, GstBuffer *buffer)
{
  GstClBaseFilterPrivate *priv = self->priv;
  GstClPlan *current = gst_cl_output_get_plan (priv->output);

  if (!current) {
    GST_ELEMENT_ERROR (self, CORE, NEGOTIATION,
        ("A buffer arrived before any caps were accepted"), (NULL));
    return GST_FLOW_NOT_NEGOTIATED;
  }
  GstFlowReturn flow = prepare (priv, current->in, buffer);
  if (flow != GST_FLOW_OK || !gst_pad_needs_reconfigure (priv->srcpad))
    return flow;

  g_autoptr (GstClPlan) old = gst_cl_plan_ref (current);
  flow = negotiate (priv, old->in);
  if (flow == GST_FLOW_OK && gst_cl_output_get_plan (priv->output) != old)
    gst_cl_base_filter_revise_allocation (self);
  if (flow != GST_FLOW_NOT_NEGOTIATED)
    return flow;

  /* The output thread runs ahead of upstream, which may have made this frame
   * before it heard that downstream wants another input. */
  if (gst_cl_output_await_upstream (priv->output, 1))
    return GST_FLOW_OK;
  gst_cl_negotiator_warn (
      gst_cl_output_get_negotiator (priv->output), old->in->caps);
  return flow;
}

static void
sync_controllers (GstClBaseFilterPrivate *priv, GstBuffer *buffer)
{
  const GstClockTime time = priv->segment.format == GST_FORMAT_TIME
      ? gst_segment_to_stream_time (
            &priv->segment, GST_FORMAT_TIME, GST_BUFFER_PTS (buffer))
      : GST_CLOCK_TIME_NONE;

  if (GST_CLOCK_TIME_IS_VALID (time))
    gst_object_sync_values (GST_OBJECT_PARENT (priv->sinkpad), time);
}

/* It holds no picture, which an encoder would take for an error. */
static GstFlowReturn
pass_gap (GstClOutput *output, GstBuffer *buffer)
{
  if (!GST_BUFFER_PTS_IS_VALID (buffer))
    return GST_FLOW_OK;
  return gst_cl_output_submit_event (output,
      gst_event_new_gap (
          GST_BUFFER_PTS (buffer), GST_BUFFER_DURATION (buffer)));
}

static GstFlowReturn
gst_cl_base_filter_chain (GstPad *pad, GstObject *parent, GstBuffer *owned)
{
  GstClBaseFilterPrivate *priv = GST_CL_BASE_FILTER_CAST (parent)->priv;
  g_autoptr (GstBuffer) buffer = owned;

  sync_controllers (priv, buffer);
  const GstFlowReturn flow =
      update_plan (GST_CL_BASE_FILTER_CAST (parent), buffer);
  if (flow != GST_FLOW_OK)
    return gst_cl_output_submit_nothing (priv->output, flow);
  if (GST_BUFFER_FLAG_IS_SET (buffer, GST_BUFFER_FLAG_GAP) &&
      gst_buffer_get_size (buffer) == 0)
    return gst_cl_output_submit_nothing (
        priv->output, pass_gap (priv->output, buffer));

  const GstClPlan *plan = gst_cl_output_get_plan (priv->output);
  if (!plan->foreign)
    buffer = gst_cl_surfaces_wrap (buffer, plan->in);

  GstClFrameSet *frames = gst_cl_frame_set_new (buffer, &priv->segment);
  gst_cl_frame_set_put (frames, 0,
      gst_cl_picture_new (g_steal_pointer (&buffer), plan->in, priv->loans));
  return gst_cl_output_submit (priv->output, frames);
}

static gboolean
restore_sticky_event (GstPad *pad, GstEvent **event, gpointer data)
{
  GstClBaseFilterPrivate *priv = data;
  const GstEventType type = GST_EVENT_TYPE (*event);
  g_autoptr (GstEvent) held = gst_pad_get_sticky_event (priv->srcpad, type, 0);

  /* To store the stream-start again would have the tags sent again. */
  if (held != *event && type != GST_EVENT_CAPS && type != GST_EVENT_SEGMENT &&
      type != GST_EVENT_EOS && type != GST_EVENT_STREAM_GROUP_DONE) {
    g_autoptr (GstEvent) followed = follow_event (priv, gst_event_ref (*event));

    gst_pad_store_sticky_event (priv->srcpad, followed);
  }
  return TRUE;
}

/* With the output thread at rest. The sticky events still hold, though they may
 * have been flushed from the window. */
static void
restart (GstClBaseFilterPrivate *priv)
{
  gst_pad_sticky_events_foreach (priv->sinkpad, restore_sticky_event, priv);
  gst_segment_init (&priv->segment, GST_FORMAT_UNDEFINED);
  gst_cl_output_restart (priv->output);
}

/* It returns a flow, so that an event which a flush interrupts is not taken for
 * an error. */
static GstFlowReturn
gst_cl_base_filter_sink_event (GstPad *pad, GstObject *parent, GstEvent *event)
{
  GstClBaseFilterPrivate *priv = GST_CL_BASE_FILTER_CAST (parent)->priv;
  gboolean handled;

  if (GST_EVENT_TYPE (event) == GST_EVENT_CAPS)
    return set_caps (priv, event);
  if (GST_EVENT_TYPE (event) == GST_EVENT_SEGMENT)
    gst_event_copy_segment (event, &priv->segment);

  if (GST_EVENT_TYPE (event) == GST_EVENT_FLUSH_START) {
    /* First, since a queue waits here for its thread, which may be mapping a
     * recipe. */
    gst_cl_output_interrupt (priv->output);
    handled = gst_pad_push_event (priv->srcpad, event);
    gst_cl_output_pause (priv->output);
  } else if (GST_EVENT_TYPE (event) == GST_EVENT_FLUSH_STOP) {
    /* It may come with no flush-start. */
    gst_cl_output_pause (priv->output);
    handled = gst_pad_push_event (priv->srcpad, event);
    restart (priv);
  } else if (GST_EVENT_IS_SERIALIZED (event)) {
    return gst_cl_output_submit_event (
        priv->output, follow_event (priv, event));
  } else {
    handled = gst_pad_event_default (pad, parent, event);
  }
  return handled ? GST_FLOW_OK : GST_FLOW_ERROR;
}

static gboolean
gst_cl_base_filter_sink_query (GstPad *pad, GstObject *parent, GstQuery *query)
{
  GstClBaseFilterPrivate *priv = GST_CL_BASE_FILTER_CAST (parent)->priv;

  if (GST_QUERY_IS_SERIALIZED (query)) {
    /* It may come while the element is being stopped. */
    if (!gst_pad_is_active (pad))
      return FALSE;
    gst_cl_output_note_query (priv->output, query, priv->loans);
  }

  switch (GST_QUERY_TYPE (query)) {
    case GST_QUERY_CAPS:
    case GST_QUERY_ACCEPT_CAPS:
      gst_cl_negotiator_answer (
          gst_cl_output_get_negotiator (priv->output), priv->srcpad, query);
      return TRUE;
    case GST_QUERY_ALLOCATION:
      return gst_cl_base_filter_propose_allocation (
          GST_CL_BASE_FILTER_CAST (parent), query);
    default:
      if (gst_cl_negotiator_answer_own (
              gst_cl_output_get_negotiator (priv->output), query))
        return TRUE;
      if (GST_QUERY_IS_SERIALIZED (query) &&
          gst_cl_output_drain (priv->output) != GST_FLOW_OK)
        return FALSE;
      return gst_pad_query_default (pad, parent, query);
  }
}

/* Like a flush, in case this pad alone goes down and comes up again. */
static gboolean
gst_cl_base_filter_sink_activate_mode (
    GstPad *pad, GstObject *parent, GstPadMode mode, gboolean active)
{
  if (mode != GST_PAD_MODE_PUSH)
    return FALSE;
  if (!parent)
    return !active;

  GstClBaseFilterPrivate *priv = GST_CL_BASE_FILTER_CAST (parent)->priv;
  if (!active) {
    gst_cl_output_interrupt (priv->output);
    return TRUE;
  }
  if (!gst_cl_output_is_started (priv->output))
    return FALSE;

  gst_cl_output_pause (priv->output);
  restart (priv);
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
