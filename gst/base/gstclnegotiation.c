/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclnegotiation.h"

#include "gstclallocation.h"
#include "model/gstclformat.h"
#include "os/gstcldebug.h"

GST_CL_DEFINE_DEBUG_CATEGORY (
    "clnegotiation", "Caps and allocation of OpenCL filters");

#define MAX_REPEATS 8

static gboolean
keeps_caps (GstClBaseFilter *self)
{
  GstClBaseFilterClass *klass = GST_CL_BASE_FILTER_GET_CLASS (self);

  return klass->keeps_caps && klass->keeps_caps (self);
}

static GstPad *
other_pad (GstClBaseFilter *self, GstPad *pad)
{
  GstClBaseFilterPrivate *priv = self->priv;

  return pad == priv->sinkpad ? priv->srcpad : priv->sinkpad;
}

/* Its template, with the formats that it can have now. */
static GstCaps *
get_pad_caps (GstClBaseFilter *self, GstPad *pad)
{
  GstClBaseFilterClass *klass = GST_CL_BASE_FILTER_GET_CLASS (self);
  GstCaps *caps = gst_pad_get_pad_template_caps (pad);

  if (klass->get_formats) {
    g_autofree gchar *formats =
        klass->get_formats (self, GST_PAD_DIRECTION (pad));

    caps = gst_caps_make_writable (caps);
    gst_cl_fields_set_formats (gst_caps_get_structure (caps, 0), formats);
  }
  return caps;
}

/* An application may change a capsfilter from the output task, in the middle of
 * another thread's query. That comes back empty, as half of it saw the old
 * caps, and the reconfigure event may be later still. */
static GstCaps *
query_peer (GstClBaseFilter *self, GstPad *pad, GstCaps *filter)
{
  for (guint asked = 0;; asked++) {
    const gint before = g_atomic_int_get (&self->priv->reconfigures);
    GstCaps *answer = gst_pad_peer_query_caps (pad, filter);

    if (!gst_caps_is_empty (answer) || GST_PAD_IS_SINK (pad) ||
        asked == MAX_REPEATS ||
        (asked > 0 && before == g_atomic_int_get (&self->priv->reconfigures)) ||
        !gst_pad_has_current_caps (pad))
      return answer;
    gst_caps_unref (answer);
  }
}

/* The caps of @choice that the other pad can have while @pad has one of @caps.
 */
static GstCaps *
transform_caps (
    GstClBaseFilter *self, GstPad *pad, GstClChoice choice, GstCaps *caps)
{
  g_autoptr (GstCaps) own = get_pad_caps (self, pad);
  g_autoptr (GstCaps) others = get_pad_caps (self, other_pad (self, pad));
  g_autoptr (GstCaps) possible =
      gst_caps_intersect_full (caps, own, GST_CAPS_INTERSECT_FIRST);
  GstCaps *made = gst_caps_new_empty ();

  if (keeps_caps (self))
    return choice == GST_CL_CHOICE_FIRST
        ? gst_caps_merge (made, g_steal_pointer (&possible))
        : made;

  for (guint i = 0; i < gst_caps_get_size (possible); i++) {
    g_autoptr (GstCaps) one = gst_caps_copy_nth (possible, i);
    GstStructure *fields = gst_caps_get_structure (one, 0);

    if (!GST_CL_BASE_FILTER_GET_CLASS (self)->transform (
            self, GST_PAD_DIRECTION (pad), choice, fields))
      continue;

    /* The media type may change too. */
    for (guint j = 0; j < gst_caps_get_size (others); j++) {
      g_autoptr (GstCaps) other = gst_caps_copy_nth (others, j);

      gst_structure_set_name (
          fields, gst_structure_get_name (gst_caps_get_structure (other, 0)));
      made = gst_caps_merge (
          made, gst_caps_intersect_full (one, other, GST_CAPS_INTERSECT_FIRST));
    }
  }
  return made;
}

gboolean
gst_cl_base_filter_query_caps (
    GstClBaseFilter *self, GstPad *pad, GstQuery *query)
{
  GstPad *other = other_pad (self, pad);
  g_autoptr (GstCaps) result = gst_caps_new_empty ();
  GstCaps *filter;

  gst_query_parse_caps (query, &filter);
  g_autoptr (GstCaps) peer_filter = filter
      ? gst_caps_merge (transform_caps (self, pad, GST_CL_CHOICE_FIRST, filter),
            transform_caps (self, pad, GST_CL_CHOICE_SECOND, filter))
      : NULL;
  g_autoptr (GstCaps) peer = query_peer (self, other, peer_filter);

  const gboolean insists = filter && GST_PAD_IS_SINK (pad) &&
      GST_CL_BASE_FILTER_GET_CLASS (self)->insists_on_first;
  for (GstClChoice choice = 0;
       choice < GST_CL_N_CHOICES && (!insists || gst_caps_is_empty (result));
       choice++) {
    g_autoptr (GstCaps) possible = transform_caps (self, other, choice, peer);

    result = gst_caps_merge (result,
        filter ? gst_caps_intersect_full (
                     filter, possible, GST_CAPS_INTERSECT_FIRST)
               : gst_caps_ref (possible));
  }
  gst_query_set_caps_result (query, result);
  return TRUE;
}

/* As GstBaseTransform does: by the template alone, and not asking for fields
 * that the caps leave out. */
gboolean
gst_cl_base_filter_accept_caps (
    GstClBaseFilter *self, GstPad *pad, GstQuery *query)
{
  g_autoptr (GstCaps) template = get_pad_caps (self, pad);
  GstCaps *caps;

  gst_query_parse_accept_caps (query, &caps);
  gst_query_set_accept_caps_result (
      query, gst_caps_can_intersect (caps, template));
  return TRUE;
}

/* A caps query, since a converter accepts caps that it cannot get rid of. */
gboolean
gst_cl_base_filter_downstream_takes (GstClBaseFilter *self, GstCaps *caps)
{
  g_autoptr (GstCaps) possible = query_peer (self, self->priv->srcpad, caps);

  return gst_caps_can_intersect (possible, caps);
}

/* The @nth of @offers with @format, or NULL if that cannot be. */
static GstCaps *
try_output (GstClBaseFilter *self, const GstVideoInfo *in, GstCaps *offers,
    guint nth, const GValue *format)
{
  GstClBaseFilterClass *klass = GST_CL_BASE_FILTER_GET_CLASS (self);

  if (!gst_value_intersect (NULL,
          gst_structure_get_value (
              gst_caps_get_structure (offers, nth), "format"),
          format))
    return NULL;

  g_autoptr (GstCaps) candidate = gst_caps_copy_nth (offers, nth);
  GstStructure *fields = gst_caps_get_structure (candidate, 0);

  gst_structure_set_value (fields, "format", format);
  if (klass->fixate && !klass->fixate (self, in, fields))
    return NULL;
  if (gst_structure_has_field (fields, "pixel-aspect-ratio"))
    gst_structure_fixate_field_nearest_fraction (
        fields, "pixel-aspect-ratio", in->par_n, in->par_d);
  if (gst_structure_has_field (fields, "interlace-mode"))
    gst_structure_fixate_field_string (fields, "interlace-mode",
        gst_video_interlace_mode_to_string (in->interlace_mode));
  return gst_caps_fixate (g_steal_pointer (&candidate));
}

/* Of the first choice, downstream's order decides between its alternatives, so
 * that a converter there can pass frames through; ours decides within one. */
static GstCaps *
choose_among (GstClBaseFilter *self, const GstVideoInfo *in, GstCaps *offers,
    GstClChoice choice)
{
  g_autoptr (GstCaps) template =
      gst_pad_get_pad_template_caps (self->priv->srcpad);
  const GValue *formats =
      gst_structure_get_value (gst_caps_get_structure (template, 0), "format");
  GstCaps *best = NULL;
  guint least = G_MAXUINT;

  for (guint i = 0; i < gst_caps_get_size (offers); i++) {
    for (guint j = 0; j < gst_value_list_get_size (formats); j++) {
      const GValue *format = gst_value_list_get_value (formats, j);
      const guint loss = choice == GST_CL_CHOICE_FIRST
          ? 0
          : gst_cl_format_rate_loss (in->finfo,
                gst_video_format_get_info (gst_video_format_from_string (
                    g_value_get_string (format))));
      g_autoptr (GstCaps) better =
          loss < least ? try_output (self, in, offers, i, format) : NULL;

      if (better) {
        gst_caps_replace (&best, better);
        least = loss;
      }
    }
  }
  return best;
}

static GstCaps *
choose_output (GstClBaseFilter *self, GstCaps *in_caps, const GstVideoInfo *in)
{
  GstClBaseFilterPrivate *priv = self->priv;
  GstCaps *chosen = NULL;

  if (keeps_caps (self))
    return gst_cl_base_filter_downstream_takes (self, in_caps)
        ? gst_caps_ref (in_caps)
        : NULL;

  for (GstClChoice choice = 0; !chosen && choice < GST_CL_N_CHOICES; choice++) {
    g_autoptr (GstCaps) ours =
        transform_caps (self, priv->sinkpad, choice, in_caps);
    g_autoptr (GstCaps) theirs = query_peer (self, priv->srcpad, ours);
    g_autoptr (GstCaps) common =
        gst_caps_intersect_full (theirs, ours, GST_CAPS_INTERSECT_FIRST);

    chosen = choose_among (self, in, common, choice);
  }
  return chosen;
}

GstClPlan *
gst_cl_base_filter_make_plan (GstClBaseFilter *self, GstCaps *in_caps,
    const GstClCrop *crop, GstClPlan *current)
{

  g_autoptr (GstCaps) out_caps = NULL;
  g_autoptr (GstClPlan) plan = NULL;
  GstVideoInfo in;

  if (!gst_cl_parse_caps (&in, in_caps) ||
      !(out_caps = choose_output (self, in_caps, &in)) ||
      !(plan = gst_cl_plan_new (gst_cl_stream_get_owner (self->priv->stream),
            in_caps, crop, out_caps))) {
    GST_DEBUG_OBJECT (self,
        "downstream takes nothing that can be made of %" GST_PTR_FORMAT,
        in_caps);
    return NULL;
  }

  GST_CL_BASE_FILTER_GET_CLASS (self)->add_passes (self, plan);
  if (current && gst_cl_plan_equal (plan, current) &&
      gst_cl_base_filter_pool_suits (self, current)) {
    GST_DEBUG_OBJECT (self, "nothing changes");
    return gst_cl_plan_ref (current);
  }

  GST_DEBUG_OBJECT (self,
      "%u passes make %" GST_PTR_FORMAT
      ", downstream's first choice for %" GST_PTR_FORMAT,
      plan->task->n_passes, out_caps, in_caps);
  gst_cl_base_filter_add_pool (self, plan);
  return g_steal_pointer (&plan);
}

void
gst_cl_base_filter_warn_of_caps (GstClBaseFilter *self, GstCaps *in_caps)
{
  g_autoptr (GstCaps) wanted =
      gst_pad_peer_query_caps (self->priv->srcpad, NULL);
  g_autofree gchar *from = gst_caps_to_string (in_caps);
  g_autofree gchar *to = gst_caps_to_string (wanted);

  GST_ELEMENT_WARNING (self, STREAM, FORMAT,
      ("Downstream accepts no format and colorimetry that these settings can "
       "make of the input"),
      ("input: %s; downstream: %s", from, to));
}

GstCaps *
gst_cl_base_filter_find_other_input (
    GstClBaseFilter *self, const GstClPlan *plan)
{
  g_autoptr (GstCaps) possible = gst_pad_query_caps (self->priv->sinkpad, NULL);
  g_autoptr (GstCaps) wanted = gst_caps_copy (plan->in_caps);
  GstStructure *loose = gst_caps_get_structure (wanted, 0);

  gst_structure_remove_fields (
      loose, "width", "height", "framerate", "pixel-aspect-ratio", NULL);
  if (!gst_caps_can_intersect (wanted, possible))
    gst_structure_remove_fields (
        loose, "format", "colorimetry", "chroma-site", NULL);

  g_autoptr (GstCaps) other = gst_caps_intersect (wanted, possible);
  if (gst_caps_is_empty (other))
    return NULL;

  other = gst_caps_make_writable (gst_caps_truncate (other));
  GstStructure *fields = gst_caps_get_structure (other, 0);
  gst_structure_fixate_field_nearest_int (fields, "width", plan->in.width);
  gst_structure_fixate_field_nearest_int (fields, "height", plan->in.height);
  gst_structure_fixate_field_nearest_fraction (
      fields, "framerate", plan->in.fps_n, plan->in.fps_d);
  if (gst_structure_has_field (fields, "pixel-aspect-ratio"))
    gst_structure_fixate_field_nearest_fraction (
        fields, "pixel-aspect-ratio", plan->in.par_n, plan->in.par_d);
  return gst_caps_fixate (g_steal_pointer (&other));
}
