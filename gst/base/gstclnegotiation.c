/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclnegotiation.h"

#include "gstclallocation.h"
#include "model/gstcldebug.h"

GST_CL_DEFINE_DEBUG_CATEGORY (
    "clnegotiation", "Caps and allocation of OpenCL filters");

static gboolean
keeps_caps (GstClBaseFilter *self)
{
  GstClBaseFilterClass *klass = GST_CL_BASE_FILTER_GET_CLASS (self);

  return klass->keeps_caps && klass->keeps_caps (self);
}

/* The list in the template of @pad, which lives as long as the class. */
static const GValue *
template_formats (GstPad *pad)
{
  return gst_structure_get_value (
      gst_caps_get_structure (
          GST_PAD_TEMPLATE_CAPS (GST_PAD_PAD_TEMPLATE (pad)), 0),
      "format");
}

static GstPad *
other_pad (GstClBaseFilter *self, GstPad *pad)
{
  GstClBaseFilterPrivate *priv = self->priv;

  return pad == priv->sinkpad ? priv->srcpad : priv->sinkpad;
}

/* Whether @pad, with one of @formats, allows @other on the other pad. */
static gboolean
allows (GstClBaseFilter *self, GstPad *pad, const GValue *formats,
    const GValue *other)
{
  GstClBaseFilterClass *klass = GST_CL_BASE_FILTER_GET_CLASS (self);
  GstVideoFormat there =
      gst_video_format_from_string (g_value_get_string (other));
  const GValue *own = template_formats (pad);

  for (guint i = 0; i < gst_value_list_get_size (own); i++) {
    const GValue *format = gst_value_list_get_value (own, i);
    GstVideoFormat here =
        gst_video_format_from_string (g_value_get_string (format));

    if (gst_value_can_intersect (formats, format) &&
        gst_value_intersect (NULL, formats, format) &&
        (GST_PAD_IS_SINK (pad) ? klass->converts (self, here, there)
                               : klass->converts (self, there, here)))
      return TRUE;
  }
  return FALSE;
}

/* The caps that the other pad can have while @pad has one of @caps. */
static GstCaps *
transform_caps (GstClBaseFilter *self, GstPad *pad, GstCaps *caps)
{
  g_autoptr (GstCaps) template = gst_pad_get_pad_template_caps (pad);
  g_autoptr (GstCaps) possible =
      gst_caps_intersect_full (caps, template, GST_CAPS_INTERSECT_FIRST);
  const GValue *others = template_formats (other_pad (self, pad));

  if (keeps_caps (self))
    return g_steal_pointer (&possible);

  GstCaps *result = gst_caps_new_empty ();
  for (guint i = 0; i < gst_caps_get_size (possible); i++) {
    const GstStructure *given = gst_caps_get_structure (possible, i);
    g_auto (GValue) formats = G_VALUE_INIT;

    g_value_init (&formats, GST_TYPE_LIST);
    for (guint j = 0; j < gst_value_list_get_size (others); j++) {
      if (allows (self, pad, gst_structure_get_value (given, "format"),
              gst_value_list_get_value (others, j)))
        gst_value_list_append_value (
            &formats, gst_value_list_get_value (others, j));
    }

    guint count = gst_value_list_get_size (&formats);
    if (count == 0)
      continue;

    GstStructure *structure = gst_structure_copy (given);
    gst_structure_remove_fields (structure, "colorimetry", "chroma-site", NULL);
    gst_structure_set_value (structure, "format",
        count > 1 ? &formats : gst_value_list_get_value (&formats, 0));
    result = gst_caps_merge_structure (result, structure);
  }
  return result;
}

gboolean
gst_cl_base_filter_query_caps (
    GstClBaseFilter *self, GstPad *pad, GstQuery *query)
{
  GstPad *other = other_pad (self, pad);
  GstCaps *filter;

  gst_query_parse_caps (query, &filter);
  g_autoptr (GstCaps) peer_filter =
      filter ? transform_caps (self, pad, filter) : NULL;
  g_autoptr (GstCaps) peer = gst_pad_peer_query_caps (other, peer_filter);
  g_autoptr (GstCaps) possible = transform_caps (self, other, peer);
  g_autoptr (GstCaps) result = filter
      ? gst_caps_intersect_full (filter, possible, GST_CAPS_INTERSECT_FIRST)
      : gst_caps_ref (possible);

  gst_query_set_caps_result (query, result);
  return TRUE;
}

/* As GstBaseTransform does: by the template alone, and not asking for fields
 * that the caps leave out. */
gboolean
gst_cl_base_filter_accept_caps (GstPad *pad, GstQuery *query)
{
  g_autoptr (GstCaps) template = gst_pad_get_pad_template_caps (pad);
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
  g_autoptr (GstCaps) possible =
      gst_pad_peer_query_caps (self->priv->srcpad, caps);

  return gst_caps_can_intersect (possible, caps);
}

/* Downstream's order decides between its alternatives, so that a converter
 * there can pass frames through; ours decides within one. */
static GstCaps *
choose_output (GstClBaseFilter *self, GstCaps *in_caps, const GstVideoInfo *in)
{
  GstClBaseFilterClass *klass = GST_CL_BASE_FILTER_GET_CLASS (self);
  GstClBaseFilterPrivate *priv = self->priv;

  if (keeps_caps (self))
    return gst_cl_base_filter_downstream_takes (self, in_caps)
        ? gst_caps_ref (in_caps)
        : NULL;

  g_autoptr (GstCaps) ours = transform_caps (self, priv->sinkpad, in_caps);
  g_autoptr (GstCaps) theirs = gst_pad_peer_query_caps (priv->srcpad, ours);
  g_autoptr (GstCaps) common =
      gst_caps_intersect_full (theirs, ours, GST_CAPS_INTERSECT_FIRST);
  const GValue *formats = template_formats (priv->srcpad);

  for (guint i = 0; i < gst_caps_get_size (common); i++) {
    for (guint j = 0; j < gst_value_list_get_size (formats); j++) {
      const GValue *format = gst_value_list_get_value (formats, j);
      g_autoptr (GstCaps) candidate = gst_caps_copy_nth (common, i);
      GstStructure *structure = gst_caps_get_structure (candidate, 0);

      if (!gst_value_intersect (
              NULL, gst_structure_get_value (structure, "format"), format))
        continue;

      gst_structure_set_value (structure, "format", format);
      if (gst_structure_has_field (structure, "pixel-aspect-ratio"))
        gst_structure_fixate_field_nearest_fraction (
            structure, "pixel-aspect-ratio", in->par_n, in->par_d);
      if (gst_structure_has_field (structure, "interlace-mode"))
        gst_structure_fixate_field_string (structure, "interlace-mode",
            gst_video_interlace_mode_to_string (in->interlace_mode));
      if (!klass->fixate || klass->fixate (self, in, structure))
        return gst_caps_fixate (g_steal_pointer (&candidate));
    }
  }
  return NULL;
}

GstClPlan *
gst_cl_base_filter_make_plan (
    GstClBaseFilter *self, GstCaps *in_caps, GstClPlan *current)
{
  g_autofree gchar *name = gst_element_get_name (self);
  g_autoptr (GstCaps) out_caps = NULL;
  g_autoptr (GstClPlan) plan = NULL;
  GstVideoInfo in;

  if (!gst_cl_parse_caps (&in, in_caps) ||
      !(out_caps = choose_output (self, in_caps, &in)) ||
      !(plan = gst_cl_plan_new (name, in_caps, out_caps))) {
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
