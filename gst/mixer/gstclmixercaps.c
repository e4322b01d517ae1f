/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclmixercaps.h"

#include "output/gstclplanner.h"
#include "output/gstclsubmit.h"
#include "video/gstcloffers.h"
#include "video/gstclsurfaces.h"

/* What a lead with a variable rate gives. */
#define USUAL_RATE 25

/* Those that may wait in the pads and before them when downstream asks for
 * other caps. */
#define LAGGING_FRAMES 8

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

static GstCaps *
open_rate (const GstCaps *caps, gint least)
{
  GstCaps *open = gst_caps_copy (caps);

  for (guint i = 0; i < gst_caps_get_size (open); i++)
    gst_structure_set (gst_caps_get_structure (open, i), "framerate",
        GST_TYPE_FRACTION_RANGE, least, G_MAXINT, G_MAXINT, 1, NULL);
  return open;
}

/* sink_0 chooses among the formats that all upstreams can make, and the others
 * follow it. Where there is none, the frames are converted. */
static void
agree_with_pad (GstCaps **caps, GstClMixerPad *asked, GstClMixerPad *pad)
{
  const gboolean chooses = asked->index == 0;

  if (pad == asked || (!chooses && pad->index != 0))
    return;

  GstCaps *current = chooses ? NULL : gst_pad_get_current_caps (GST_PAD (pad));
  g_autoptr (GstCaps) formats = keep_formats (
      current ? current : gst_pad_peer_query_caps (GST_PAD (pad), NULL));
  g_autoptr (GstCaps) common =
      gst_caps_intersect_full (*caps, formats, GST_CAPS_INTERSECT_FIRST);
  g_autoptr (GstCaps) gray =
      gst_caps_from_string ("video/x-raw, format = { GRAY8, GRAY16_LE }");

  /* A gray input must not cost the first its colour. */
  if (!gst_caps_is_empty (common) &&
      !(chooses && gst_caps_is_subset (formats, gray)))
    gst_caps_replace (caps, common);
}

/* Whether the upstream of @pad can make none of @formats. */
static gboolean
lacks_formats (GstPad *pad, GstCaps *formats)
{
  g_autoptr (GstCaps) possible =
      keep_formats (gst_pad_peer_query_caps (pad, NULL));

  return !gst_caps_can_intersect (possible, formats);
}

/* If one pad needs the wider caps, all get them. Or another might give up its
 * colour, for an encoder whose only narrow format is gray. */
static GstCaps *
query_downstream (GstClBaseMixer *self, GstClMixerPad *asked, GstCaps *filter,
    const GPtrArray *pads)
{
  GstClNegotiator *negotiator =
      gst_cl_output_get_negotiator (self->priv->output);
  GstPad *srcpad = GST_AGGREGATOR_SRC_PAD (self);
  g_autoptr (GstCaps) caps = gst_cl_negotiator_query (negotiator, srcpad, NULL);
  g_autoptr (GstCaps) formats = keep_formats (gst_caps_ref (caps));
  gboolean widely = !gst_cl_offers_are_narrow () &&
      (gst_cl_filter_names_formats (filter)
              ? !gst_caps_can_intersect (filter, formats)
              : gst_cl_pad_is_loose (GST_PAD (asked)) ||
                  lacks_formats (GST_PAD (asked), formats));

  for (guint i = 0; !widely && i < pads->len; i++)
    widely = pads->pdata[i] != asked && lacks_formats (pads->pdata[i], formats);
  return widely ? gst_cl_negotiator_query_widely (negotiator, srcpad)
                : g_steal_pointer (&caps);
}

GstCaps *
gst_cl_base_mixer_get_sink_caps (
    GstClBaseMixer *self, GstClMixerPad *pad, GstCaps *filter)
{
  g_autoptr (GstCaps) template = gst_pad_get_pad_template_caps (GST_PAD (pad));
  g_autoptr (GPtrArray) pads = gst_cl_mixer_pads_of (self);
  GstCaps *downstream = query_downstream (self, pad, filter, pads);
  g_autoptr (GstCaps) own =
      pad->index == 0 ? downstream : keep_formats (downstream);
  g_autoptr (GstCaps) exact =
      gst_caps_intersect_full (own, template, GST_CAPS_INTERSECT_FIRST);
  g_autoptr (GstCaps) any_rate = open_rate (exact, 0);

  /* With no filter it is a link that is tried, and any is of use. */
  if (!filter)
    return gst_caps_merge (
        g_steal_pointer (&exact), g_steal_pointer (&any_rate));

  /* An upstream that can make downstream's rate is told of no other. */
  g_autoptr (GstCaps) caps = gst_caps_intersect_full (
      gst_caps_can_intersect (exact, filter) ? exact : any_rate, filter,
      GST_CAPS_INTERSECT_FIRST);
  for (guint i = 0; i < pads->len; i++)
    agree_with_pad (&caps, pad, pads->pdata[i]);

  /* Upstream's order decides among what is left. */
  return gst_caps_intersect (filter, caps);
}

/* @lead at its own rate, or at the nearest that downstream takes. */
static GstClVideo *
choose_rate (GstClBaseMixer *self, const GstClVideo *lead)
{
  g_autoptr (GstCaps) host = gst_cl_caps_to_host (lead->caps);
  g_autoptr (GstCaps) any_rate = open_rate (host, 1);
  g_autoptr (GstCaps) possible = gst_cl_negotiator_query (
      gst_cl_output_get_negotiator (self->priv->output),
      GST_AGGREGATOR_SRC_PAD (self), any_rate);
  g_autoptr (GstCaps) caps = gst_caps_copy (lead->caps);
  GstStructure *fields = gst_caps_get_structure (caps, 0);
  const gboolean variable = lead->info.fps_n == 0;
  gint rate[2] = { variable ? USUAL_RATE : lead->info.fps_n,
    variable ? 1 : lead->info.fps_d };

  gst_structure_remove_field (fields, "max-framerate");
  gst_structure_set (
      fields, "framerate", GST_TYPE_FRACTION, rate[0], rate[1], NULL);
  gst_caps_take (&host, gst_cl_caps_to_host (caps));
  if (!gst_caps_is_empty (possible) &&
      !gst_caps_can_intersect (possible, host)) {
    g_autoptr (GstStructure) offer =
        gst_structure_copy (gst_caps_get_structure (possible, 0));

    gst_structure_fixate_field_nearest_fraction (
        offer, "framerate", rate[0], rate[1]);
    gst_structure_set_value (
        fields, "framerate", gst_structure_get_value (offer, "framerate"));
  }
  return gst_cl_video_new (caps);
}

/* The parent class pushes new caps at once, so the frames of the old ones leave
 * first. */
static GstFlowReturn
set_output_caps (GstClBaseMixer *self, GstCaps *caps)
{
  GstClBaseMixerPrivate *priv = self->priv;
  const GstFlowReturn flow = priv->caps && !gst_caps_is_equal (priv->caps, caps)
      ? gst_cl_output_drain (priv->output)
      : GST_FLOW_OK;

  if (flow != GST_FLOW_OK)
    return flow;
  gst_caps_replace (&priv->caps, caps);
  return GST_CL_MIXER_PARENT_CLASS->negotiated_src_caps (
             GST_AGGREGATOR (self), caps)
      ? GST_FLOW_OK
      : GST_FLOW_NOT_NEGOTIATED;
}

static GstFlowReturn
do_without_plan (GstClBaseMixer *self, GstClVideo *lead)
{
  GstClBaseMixerPrivate *priv = self->priv;

  if (GST_PAD_IS_FLUSHING (GST_AGGREGATOR_SRC_PAD (self)))
    return GST_FLOW_FLUSHING;
  if (gst_cl_video_equal (lead, priv->lead) &&
      gst_cl_output_await_upstream (priv->output, LAGGING_FRAMES))
    return GST_FLOW_OK;

  gst_cl_negotiator_warn (
      gst_cl_output_get_negotiator (priv->output), lead->caps);
  GST_ELEMENT_FLOW_ERROR (self, GST_FLOW_NOT_NEGOTIATED);
  return GST_FLOW_NOT_NEGOTIATED;
}

GstFlowReturn
gst_cl_base_mixer_update_plan (GstClBaseMixer *self, GstClVideo *lead)
{
  GstClBaseMixerPrivate *priv = self->priv;

  if (!priv->needs_plan && gst_cl_video_equal (lead, priv->lead))
    return GST_FLOW_OK;

  g_autoptr (GstClVideo) in = choose_rate (self, lead);
  g_autoptr (GstClPlan) plan = gst_cl_output_make_plan (priv->output, in);
  if (!plan)
    return do_without_plan (self, lead);

  GstFlowReturn flow = set_output_caps (self, plan->out->caps);
  if (flow == GST_FLOW_OK)
    flow = gst_cl_output_adopt_plan (priv->output, plan);

  g_clear_pointer (&priv->lead, gst_cl_video_unref);
  priv->lead = gst_cl_video_ref (lead);
  priv->needs_plan = flow != GST_FLOW_OK;
  return flow;
}

void
gst_cl_base_mixer_ask_to_follow (
    GstClBaseMixer *self, GstClMixerPad *pad, const GstClPicture *picture)
{
  const GstVideoFormatInfo *wanted = self->priv->lead->info.finfo;

  if (picture->info.finfo == wanted) {
    pad->asked_for = NULL;
  } else if (pad->asked_for != wanted) {
    pad->asked_for = wanted;
    gst_pad_push_event (GST_PAD (pad), gst_event_new_reconfigure ());
  }
}
