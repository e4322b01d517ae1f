/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclmatcher.h"

#include <string.h>

#include "gstclinputsmeta.h"
#include "gstclkernelfilter.h"

/* What a first input with a variable rate gives. */
#define USUAL_RATE 25

/* Two here, two in recipes, and those of one device. */
#define MIN_UPSTREAM_BUFFERS 6

G_DECLARE_FINAL_TYPE (GstClMatcherPad, gst_cl_matcher_pad, GST, CL_MATCHER_PAD,
    GstVideoAggregatorPad)

struct _GstClMatcherPad
{
  GstVideoAggregatorPad parent;
  GstSample *last; /* object lock; NULL before the first frame */
  const GstVideoFormatInfo *asked_for; /* by the source pad's thread */
};

struct _GstClMatcher
{
  GstVideoAggregator parent;
};

G_DEFINE_TYPE (
    GstClMatcherPad, gst_cl_matcher_pad, GST_TYPE_VIDEO_AGGREGATOR_PAD)
G_DEFINE_TYPE (GstClMatcher, gst_cl_matcher, GST_TYPE_VIDEO_AGGREGATOR)

static GstSample *
get_last (GstClMatcherPad *self)
{
  GST_OBJECT_LOCK (self);
  GstSample *last = self->last ? gst_sample_ref (self->last) : NULL;
  GST_OBJECT_UNLOCK (self);
  return last;
}

/* Takes @sample, which may be NULL. */
static void
set_last (GstClMatcherPad *self, GstSample *sample)
{
  GST_OBJECT_LOCK (self);
  G_GNUC_UNUSED g_autoptr (GstSample) old = self->last;
  self->last = sample;
  GST_OBJECT_UNLOCK (self);
}

static GstFlowReturn
gst_cl_matcher_pad_flush (GstAggregatorPad *pad, GstAggregator *aggregator)
{
  set_last (GST_CL_MATCHER_PAD (pad), NULL);
  return GST_AGGREGATOR_PAD_CLASS (gst_cl_matcher_pad_parent_class)
      ->flush (pad, aggregator);
}

static void
gst_cl_matcher_pad_finalize (GObject *object)
{
  set_last (GST_CL_MATCHER_PAD (object), NULL);
  G_OBJECT_CLASS (gst_cl_matcher_pad_parent_class)->finalize (object);
}

static void
gst_cl_matcher_pad_init (GstClMatcherPad *self)
{
}

static void
gst_cl_matcher_pad_class_init (GstClMatcherPadClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = gst_cl_matcher_pad_finalize;
  GST_AGGREGATOR_PAD_CLASS (klass)->flush = gst_cl_matcher_pad_flush;
  GST_VIDEO_AGGREGATOR_PAD_CLASS (klass)->prepare_frame = NULL;
  GST_VIDEO_AGGREGATOR_PAD_CLASS (klass)->clean_frame = NULL;
}

static guint
get_number (gpointer pad)
{
  return g_ascii_strtoull (GST_PAD_NAME (pad) + strlen ("sink_"), NULL, 10);
}

static gboolean
take_frame (GstElement *element, GstPad *pad, gpointer frames)
{
  GstVideoAggregatorPad *video = GST_VIDEO_AGGREGATOR_PAD (pad);
  GstBuffer *buffer = gst_video_aggregator_pad_get_current_buffer (video);
  g_autoptr (GstSample) last = get_last (GST_CL_MATCHER_PAD (pad));

  if (buffer && gst_buffer_get_size (buffer) > 0 &&
      (!last || gst_sample_get_buffer (last) != buffer)) {
    g_autoptr (GstCaps) caps = gst_video_info_to_caps (&video->info);

    set_last (
        GST_CL_MATCHER_PAD (pad), gst_sample_new (buffer, caps, NULL, NULL));
  }
  ((GstSample **) frames)[get_number (pad)] =
      get_last (GST_CL_MATCHER_PAD (pad));
  return TRUE;
}

/* An input may have chosen its format before sink_0 did. */
static gboolean
ask_to_follow (GstElement *element, GstPad *pad, gpointer first)
{
  const GstVideoFormatInfo *own = GST_VIDEO_AGGREGATOR_PAD (pad)->info.finfo,
                           *wanted =
                               GST_VIDEO_AGGREGATOR_PAD (first)->info.finfo;
  GstClMatcherPad *self = GST_CL_MATCHER_PAD (pad);

  if (own == wanted) {
    self->asked_for = NULL;
  } else if (own && self->asked_for != wanted) {
    self->asked_for = wanted;
    gst_pad_push_event (pad, gst_event_new_reconfigure ());
  }
  return TRUE;
}

/* Nothing leaves before the first input has a frame. */
static GstFlowReturn
gst_cl_matcher_create_output_buffer (
    GstVideoAggregator *self, GstBuffer **output)
{
  g_autoptr (GstPad) first =
      gst_element_get_static_pad (GST_ELEMENT (self), "sink_0");
  g_autoptr (GstSample) before =
      first ? get_last (GST_CL_MATCHER_PAD (first)) : NULL;
  GstSample *frames[1 + GST_CL_MAX_OTHERS] = { NULL };

  gst_element_foreach_sink_pad (GST_ELEMENT (self), take_frame, frames);

  *output = NULL;
  if (first)
    gst_element_foreach_sink_pad (GST_ELEMENT (self), ask_to_follow, first);
  if (frames[0]) {
    *output = gst_buffer_copy (gst_sample_get_buffer (frames[0]));
    GST_BUFFER_DTS (*output) = GST_CLOCK_TIME_NONE;
    if (frames[0] == before)
      GST_BUFFER_FLAG_UNSET (*output, GST_BUFFER_FLAG_DISCONT);
    gst_cl_inputs_meta_add (*output, frames[0], frames + 1);
  }

  for (guint i = 0; i < G_N_ELEMENTS (frames); i++)
    g_clear_pointer (&frames[i], gst_sample_unref);
  return GST_FLOW_OK;
}

static GstFlowReturn
gst_cl_matcher_aggregate_frames (GstVideoAggregator *self, GstBuffer *output)
{
  return GST_FLOW_OK;
}

static GstFlowReturn
gst_cl_matcher_update_src_caps (
    GstAggregator *self, GstCaps *downstream, GstCaps **caps)
{
  g_autoptr (GstPad) first =
      gst_element_get_static_pad (GST_ELEMENT (self), "sink_0");
  GstVideoInfo info = first ? GST_VIDEO_AGGREGATOR_PAD (first)->info
                            : GST_VIDEO_AGGREGATOR (self)->info;

  if (!info.finfo || info.width == 0) {
    if (first && !gst_aggregator_pad_is_eos (GST_AGGREGATOR_PAD (first)))
      return GST_AGGREGATOR_FLOW_NEED_DATA;
    GST_ELEMENT_ERROR (self, STREAM, FORMAT,
        ("sink_0 %s, and it sets the output's size and rate",
            first ? "has ended before its first frame"
                  : "has not been requested"),
        (NULL));
    return GST_FLOW_NOT_NEGOTIATED;
  }
  if (info.fps_n == 0) {
    info.fps_n = USUAL_RATE;
    info.fps_d = 1;
    info.flags &= ~GST_VIDEO_FLAG_VARIABLE_FPS;
  }
  *caps = gst_video_info_to_caps (&info);
  return GST_FLOW_OK;
}

static GstCaps *
gst_cl_matcher_fixate_src_caps (GstAggregator *self, GstCaps *caps)
{
  return gst_caps_fixate (caps);
}

/* The frames that it pushes are upstream's. */
static gboolean
gst_cl_matcher_decide_allocation (GstAggregator *self, GstQuery *query)
{
  while (gst_query_get_n_allocation_pools (query) > 0)
    gst_query_remove_nth_allocation_pool (query, 0);
  return TRUE;
}

static gboolean
gst_cl_matcher_propose_allocation (GstAggregator *self, GstAggregatorPad *pad,
    GstQuery *decided, GstQuery *query)
{
  GstVideoInfo info;
  GstCaps *caps;

  gst_query_parse_allocation (query, &caps, NULL);
  if (!caps || !gst_video_info_from_caps (&info, caps))
    return FALSE;

  gst_query_add_allocation_pool (
      query, NULL, info.size, MIN_UPSTREAM_BUFFERS, 0);
  gst_query_add_allocation_meta (query, GST_VIDEO_META_API_TYPE, NULL);
  return TRUE;
}

/* Takes @owned. */
static GstCaps *
keep_formats (GstCaps *owned)
{
  g_autoptr (GstCaps) caps = owned;
  GstCaps *formats =
      gst_caps_is_any (caps) ? gst_caps_new_any () : gst_caps_new_empty ();

  for (guint i = 0; i < gst_caps_get_size (caps); i++) {
    const GValue *format =
        gst_structure_get_value (gst_caps_get_structure (caps, i), "format");
    GstStructure *fields = gst_structure_new_empty ("video/x-raw");

    if (format)
      gst_structure_set_value (fields, "format", format);
    formats = gst_caps_merge_structure (formats, fields);
  }
  return formats;
}

typedef struct
{
  GstPad *asked;
  GstCaps *caps;
} Agreement;

/* sink_0 chooses among the formats that all upstreams can make, and the others
 * follow it. Where there is none, the frames are converted behind it. */
static gboolean
agree_with_pad (GstElement *element, GstPad *pad, gpointer data)
{
  Agreement *agreement = data;
  const gboolean chooses = get_number (agreement->asked) == 0;

  if (pad == agreement->asked || (!chooses && get_number (pad) != 0))
    return TRUE;

  GstCaps *current = chooses ? NULL : gst_pad_get_current_caps (pad);
  g_autoptr (GstCaps) formats =
      keep_formats (current ? current : gst_pad_peer_query_caps (pad, NULL));
  g_autoptr (GstCaps) common = gst_caps_intersect_full (
      agreement->caps, formats, GST_CAPS_INTERSECT_FIRST);
  g_autoptr (GstCaps) gray =
      gst_caps_from_string ("video/x-raw, format = { GRAY8, GRAY16_LE }");

  /* A gray input must not cost the first its colour. */
  if (!gst_caps_is_empty (common) &&
      !(chooses && gst_caps_is_subset (formats, gray)))
    gst_caps_replace (&agreement->caps, common);
  return TRUE;
}

static GstCaps *
get_sink_caps (GstAggregator *self, GstPad *pad, GstCaps *filter)
{
  g_autoptr (GstCaps) template = gst_pad_get_pad_template_caps (pad);
  GstCaps *downstream = gst_pad_peer_query_caps (self->srcpad, NULL);
  g_autoptr (GstCaps) own =
      get_number (pad) == 0 ? downstream : keep_formats (downstream);
  Agreement agreement = { pad,
    gst_caps_intersect_full (own, template, GST_CAPS_INTERSECT_FIRST) };

  /* With no filter it is a link that is tried, and any is of use. */
  if (!filter)
    return agreement.caps;

  g_autoptr (GstCaps) all = agreement.caps;
  agreement.caps =
      gst_caps_intersect_full (all, filter, GST_CAPS_INTERSECT_FIRST);
  gst_element_foreach_sink_pad (GST_ELEMENT (self), agree_with_pad, &agreement);

  return agreement.caps;
}

static gboolean
gst_cl_matcher_sink_query (
    GstAggregator *self, GstAggregatorPad *pad, GstQuery *query)
{
  GstCaps *given;

  if (GST_QUERY_TYPE (query) == GST_QUERY_CAPS) {
    gst_query_parse_caps (query, &given);
    g_autoptr (GstCaps) caps = get_sink_caps (self, GST_PAD (pad), given);
    gst_query_set_caps_result (query, caps);
    return TRUE;
  }
  if (GST_QUERY_TYPE (query) == GST_QUERY_ACCEPT_CAPS)
    return gst_pad_peer_query (self->srcpad, query);
  return GST_AGGREGATOR_CLASS (gst_cl_matcher_parent_class)
      ->sink_query (self, pad, query);
}

static gboolean
pass_upstream (GstElement *element, GstPad *pad, gpointer event)
{
  gst_pad_push_event (pad, gst_event_ref (event));
  return TRUE;
}

/* Late frames are dropped, and counted, behind it. It converts nothing, so the
 * inputs must hear that downstream wants other caps. */
static gboolean
gst_cl_matcher_src_event (GstAggregator *self, GstEvent *event)
{
  GstAggregatorClass *parent = gst_cl_matcher_parent_class;

  if (GST_EVENT_TYPE (event) == GST_EVENT_RECONFIGURE)
    gst_element_foreach_sink_pad (GST_ELEMENT (self), pass_upstream, event);
  if (GST_EVENT_TYPE (event) == GST_EVENT_QOS)
    parent = g_type_class_peek (GST_TYPE_AGGREGATOR);
  return parent->src_event (self, event);
}

static void
gst_cl_matcher_init (GstClMatcher *self)
{
}

static void
gst_cl_matcher_class_init (GstClMatcherClass *klass)
{
  static GstStaticPadTemplate sink_template =
      GST_STATIC_PAD_TEMPLATE ("sink_%u", GST_PAD_SINK, GST_PAD_REQUEST,
          GST_STATIC_CAPS (GST_CL_CAPS (GST_CL_KERNEL_FORMATS)));
  static GstStaticPadTemplate src_template =
      GST_STATIC_PAD_TEMPLATE ("src", GST_PAD_SRC, GST_PAD_ALWAYS,
          GST_STATIC_CAPS (GST_CL_CAPS (GST_CL_KERNEL_FORMATS)));
  GstAggregatorClass *aggregator_class = GST_AGGREGATOR_CLASS (klass);

  aggregator_class->update_src_caps = gst_cl_matcher_update_src_caps;
  aggregator_class->fixate_src_caps = gst_cl_matcher_fixate_src_caps;
  aggregator_class->decide_allocation = gst_cl_matcher_decide_allocation;
  aggregator_class->propose_allocation = gst_cl_matcher_propose_allocation;
  aggregator_class->sink_query = gst_cl_matcher_sink_query;
  aggregator_class->src_event = gst_cl_matcher_src_event;
  GST_VIDEO_AGGREGATOR_CLASS (klass)->create_output_buffer =
      gst_cl_matcher_create_output_buffer;
  GST_VIDEO_AGGREGATOR_CLASS (klass)->aggregate_frames =
      gst_cl_matcher_aggregate_frames;

  gst_cl_inputs_meta_register ();
  gst_element_class_add_static_pad_template_with_gtype (
      GST_ELEMENT_CLASS (klass), &sink_template,
      gst_cl_matcher_pad_get_type ());
  gst_element_class_add_static_pad_template_with_gtype (
      GST_ELEMENT_CLASS (klass), &src_template, GST_TYPE_AGGREGATOR_PAD);
}
