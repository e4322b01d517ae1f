/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclmixerevents.h"

#include "output/gstcloutputthread.h"
#include "output/gstclsubmit.h"
#include "output/gstcltiming.h"
#include "video/gstclpool.h"
#include "video/gstclsurfaces.h"
#include "video/gstclcaps.h"

/* Two in the pad, two in recipes, and those of one device. */
#define MIN_UPSTREAM_BUFFERS 6

/* GstVideoAggregator would abort. */
static GstFlowReturn
gst_cl_base_mixer_sink_event_pre_queue (
    GstAggregator *aggregator, GstAggregatorPad *pad, GstEvent *event)
{
  const GstSegment *segment = NULL;

  if (GST_EVENT_TYPE (event) == GST_EVENT_SEGMENT)
    gst_event_parse_segment (event, &segment);
  if (!segment || segment->format == GST_FORMAT_TIME)
    return GST_CL_MIXER_PARENT_CLASS->sink_event_pre_queue (
        aggregator, pad, event);

  GST_ELEMENT_ERROR (aggregator, STREAM, FORMAT,
      ("%s has got a segment in %s, but frames are matched by time. Set "
       "format=time on its source",
          GST_PAD_NAME (pad), gst_format_get_name (segment->format)),
      (NULL));
  gst_event_unref (event);
  return GST_FLOW_ERROR;
}

/* The pad has them to itself. GstVideoAggregator would refuse a second kind of
 * interlacing. */
static gboolean
set_caps (GstClMixerPad *pad, GstEvent *owned)
{
  g_autoptr (GstEvent) event = owned;
  g_autoptr (GError) error = NULL;
  GstCaps *caps;

  gst_event_parse_caps (event, &caps);
  if (gst_cl_features_are_surface (gst_caps_get_features (caps, 0)) &&
      !gst_cl_surfaces_load (&error)) {
    gst_cl_post_error (GST_PAD_PARENT (pad), error);
    return FALSE;
  }
  return gst_cl_mixer_pad_set_caps (pad, caps);
}

/* As with any aggregator, no frame is leaving once this has gone downstream. */
static gboolean
start_flush (GstAggregator *aggregator, GstAggregatorPad *pad, GstEvent *event)
{
  const gboolean handled =
      GST_CL_MIXER_PARENT_CLASS->sink_event (aggregator, pad, event);

  if (g_atomic_int_get (&GST_CL_MIXER_PRIV (aggregator)->flushing))
    gst_cl_output_pause (GST_CL_MIXER_PRIV (aggregator)->output);
  return handled;
}

static gboolean
gst_cl_base_mixer_sink_event (
    GstAggregator *aggregator, GstAggregatorPad *pad, GstEvent *event)
{
  GstClBaseMixerPrivate *priv = GST_CL_MIXER_PRIV (aggregator);

  switch (GST_EVENT_TYPE (event)) {
    case GST_EVENT_CAPS:
      return set_caps (GST_CL_MIXER_PAD (pad), event);
    case GST_EVENT_GAP:
      GST_CL_MIXER_PAD (pad)->had_gap = TRUE;
      break;
    case GST_EVENT_FLUSH_START:
      return start_flush (aggregator, pad, event);
    case GST_EVENT_FLUSH_STOP:
    case GST_EVENT_STREAM_START:
    case GST_EVENT_SEGMENT:
    case GST_EVENT_TAG:
    case GST_EVENT_EOS:
      break;
    default:
      if (GST_EVENT_IS_SERIALIZED (event))
        gst_cl_output_drain (priv->output);
  }
  return GST_CL_MIXER_PARENT_CLASS->sink_event (aggregator, pad, event);
}

static GstCaps *
answer_for_host (gpointer pad, GstCaps *filter)
{
  g_autoptr (GstObject) mixer = gst_pad_get_parent (pad);

  if (!mixer)
    return gst_caps_new_empty ();

  g_autoptr (GstCaps) caps =
      GST_CL_BASE_MIXER_GET_CLASS (mixer)->get_sink_caps (
          GST_CL_BASE_MIXER_CAST (mixer), pad, filter);
  return gst_cl_caps_select (caps, FALSE);
}

static gboolean
gst_cl_base_mixer_sink_query (
    GstAggregator *aggregator, GstAggregatorPad *pad, GstQuery *query)
{
  GstClOutput *output = GST_CL_MIXER_PRIV (aggregator)->output;
  GstCaps *filter;

  if (GST_QUERY_TYPE (query) == GST_QUERY_CAPS) {
    gst_query_parse_caps (query, &filter);
    g_autoptr (GstCaps) caps = gst_cl_offer_surfaces (GST_PAD (pad), filter,
        answer_for_host (pad, filter), answer_for_host, pad);
    gst_query_set_caps_result (query, caps);
    return TRUE;
  }
  if (GST_QUERY_TYPE (query) == GST_QUERY_ACCEPT_CAPS) {
    gst_cl_negotiator_answer (
        gst_cl_output_get_negotiator (output), aggregator->srcpad, query);
    return TRUE;
  }

  if (gst_cl_negotiator_answer_own (
          gst_cl_output_get_negotiator (output), query))
    return TRUE;

  if (gst_cl_output_note_query (output, query, GST_CL_MIXER_PAD (pad)->loans))
    gst_cl_mixer_pad_let_go (GST_CL_MIXER_PAD (pad), 0);
  if (GST_QUERY_TYPE (query) != GST_QUERY_ALLOCATION &&
      GST_QUERY_IS_SERIALIZED (query))
    gst_cl_output_drain (output);
  return GST_CL_MIXER_PARENT_CLASS->sink_query (aggregator, pad, query);
}

static gboolean
gst_cl_base_mixer_propose_allocation (GstAggregator *aggregator,
    GstAggregatorPad *pad, GstQuery *decided, GstQuery *query)
{
  gst_query_add_allocation_meta (query, GST_VIDEO_META_API_TYPE, NULL);
  return gst_cl_pool_propose (
      query, GST_ELEMENT (aggregator), MIN_UPSTREAM_BUFFERS);
}

static gboolean
pass_upstream (GstElement *element, GstPad *pad, gpointer event)
{
  if (!GST_CL_MIXER_PAD (pad)->is_layer)
    gst_pad_push_event (pad, gst_event_ref (event));
  return TRUE;
}

static gboolean
gst_cl_base_mixer_src_event (GstAggregator *aggregator, GstEvent *event)
{
  GstAggregatorClass *parent = GST_CL_MIXER_PARENT_CLASS;

  gst_cl_output_note_upstream_event (
      GST_CL_MIXER_PRIV (aggregator)->output, event);

  /* The output's caps follow the inputs', so those have to hear of it. */
  if (GST_EVENT_TYPE (event) == GST_EVENT_RECONFIGURE)
    gst_element_foreach_sink_pad (
        GST_ELEMENT (aggregator), pass_upstream, event);

  /* GstVideoAggregator would drop late frames, whatever "qos" says. */
  if (GST_EVENT_TYPE (event) == GST_EVENT_QOS)
    parent = g_type_class_peek (GST_TYPE_AGGREGATOR);
  return parent->src_event (aggregator, event);
}

static gboolean
gst_cl_base_mixer_src_query (GstAggregator *aggregator, GstQuery *query)
{
  GstClOutput *output = GST_CL_MIXER_PRIV (aggregator)->output;

  if (GST_QUERY_TYPE (query) == GST_QUERY_CAPS ||
      GST_QUERY_TYPE (query) == GST_QUERY_ACCEPT_CAPS) {
    gst_cl_negotiator_answer (
        gst_cl_output_get_negotiator (output), NULL, query);
    return TRUE;
  }
  if (!GST_CL_MIXER_PARENT_CLASS->src_query (aggregator, query))
    return FALSE;
  if (GST_QUERY_TYPE (query) == GST_QUERY_LATENCY)
    gst_cl_output_add_latency (output, query);
  return TRUE;
}

/* GstAggregator would push an EOS past the frames in flight. */
static gboolean
gst_cl_base_mixer_send_event (GstElement *element, GstEvent *event)
{
  if (GST_EVENT_TYPE (event) != GST_EVENT_EOS)
    return GST_ELEMENT_CLASS (GST_CL_MIXER_PARENT_CLASS)
        ->send_event (element, event);
  if (!gst_aggregator_get_force_live (GST_AGGREGATOR (element)))
    return GST_ELEMENT_CLASS (g_type_class_peek (GST_TYPE_ELEMENT))
        ->send_event (element, event);

  g_atomic_int_set (&GST_CL_MIXER_PRIV (element)->ending, TRUE);
  gst_event_unref (event);
  return TRUE;
}

/* No function of the class is called when a flush starts. */
static GstPadProbeReturn
follow_flush (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  GstClBaseMixerPrivate *priv = data;
  const GstEventType type = GST_EVENT_TYPE (GST_PAD_PROBE_INFO_EVENT (info));

  if (!(GST_PAD_PROBE_INFO_TYPE (info) & GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM))
    return GST_PAD_PROBE_OK;

  if (type == GST_EVENT_FLUSH_START) {
    g_atomic_int_set (&priv->flushing, TRUE);
    gst_cl_output_interrupt (priv->output);
  } else if (type == GST_EVENT_FLUSH_STOP &&
      g_atomic_int_compare_and_exchange (&priv->flushing, TRUE, FALSE)) {
    gst_cl_output_pause (priv->output);
    g_atomic_int_set (&priv->ending, FALSE);
    priv->segment_sent = FALSE;
    gst_cl_output_restart (priv->output);
  }
  return GST_PAD_PROBE_OK;
}

void
gst_cl_base_mixer_follow_flushes (GstClBaseMixer *self)
{
  gst_pad_add_probe (GST_AGGREGATOR_SRC_PAD (self),
      GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM | GST_PAD_PROBE_TYPE_EVENT_FLUSH,
      follow_flush, self->priv, NULL);
}

void
gst_cl_base_mixer_install_events (GstAggregatorClass *klass)
{
  klass->sink_event_pre_queue = gst_cl_base_mixer_sink_event_pre_queue;
  klass->sink_event = gst_cl_base_mixer_sink_event;
  klass->sink_query = gst_cl_base_mixer_sink_query;
  klass->propose_allocation = gst_cl_base_mixer_propose_allocation;
  klass->src_event = gst_cl_base_mixer_src_event;
  klass->src_query = gst_cl_base_mixer_src_query;
  GST_ELEMENT_CLASS (klass)->send_event = gst_cl_base_mixer_send_event;
}
