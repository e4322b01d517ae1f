/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclnegotiation.h"

#include "gstcllatency.h"
#include "gstclpool.h"
#include "model/gstcldebug.h"

GST_CL_DEFINE_DEBUG_CATEGORY (
    "clnegotiation", "Caps and allocation of OpenCL filters");

/* Frames that one device and the two ends of the window hold. */
#define MIN_UPSTREAM_BUFFERS 4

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

/* Downstream's order decides between its alternatives, so that a converter
 * there can pass frames through; ours decides within one. */
static GstCaps *
choose_output (GstClBaseFilter *self, GstCaps *in_caps, const GstVideoInfo *in)
{
  GstClBaseFilterClass *klass = GST_CL_BASE_FILTER_GET_CLASS (self);
  GstClBaseFilterPrivate *priv = self->priv;

  if (keeps_caps (self))
    return gst_pad_peer_query_accept_caps (priv->srcpad, in_caps)
        ? gst_caps_ref (in_caps)
        : NULL;

  g_autoptr (GstCaps) ours = transform_caps (self, priv->sinkpad, in_caps);
  g_autoptr (GstCaps) theirs = gst_pad_peer_query_caps (priv->srcpad, NULL);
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

/* Like gst_video_info_from_caps(), but with the colorimetry as written: that
 * function replaces a matrix it finds odd for the format. */
static gboolean
parse_caps (GstVideoInfo *info, GstCaps *caps)
{
  const gchar *written = gst_structure_get_string (
      gst_caps_get_structure (caps, 0), "colorimetry");
  GstVideoColorimetry colorimetry;

  if (!gst_video_info_from_caps (info, caps))
    return FALSE;
  if (written && gst_video_colorimetry_from_string (&colorimetry, written))
    info->colorimetry = colorimetry;
  return TRUE;
}

static void
stop_pool (GstClBaseFilterPrivate *priv)
{
  if (priv->plan.task && priv->plan.task->pool)
    gst_buffer_pool_set_active (priv->plan.task->pool, FALSE);
}

/* Outputs always come from a pool of our own. An abandoned attempt keeps its
 * output for as long as its device hangs, which would starve downstream's. */
static GstBufferPool *
decide_allocation (
    GstClBaseFilter *self, GstCaps *out_caps, const GstClPlan *plan)
{
  GstClBaseFilterPrivate *priv = self->priv;
  g_autoptr (GstQuery) query = gst_query_new_allocation (out_caps, FALSE);
  GstAllocationParams params = { 0 };

  if (gst_pad_peer_query (priv->srcpad, query) &&
      gst_query_get_n_allocation_params (query) > 0)
    gst_query_parse_nth_allocation_param (query, 0, NULL, &params);
  priv->downstream_has_video_meta =
      gst_query_find_allocation_meta (query, GST_VIDEO_META_API_TYPE, NULL);

  /* A pool that stays keeps its pins. */
  if (priv->plan.task && priv->plan.task->pool &&
      gst_caps_is_equal (priv->out_caps, out_caps) &&
      params.align <= priv->out_params.align &&
      params.prefix <= priv->out_params.prefix &&
      params.padding <= priv->out_params.padding)
    return gst_object_ref (priv->plan.task->pool);

  stop_pool (priv);
  priv->out_params = params;
  if (!gst_cl_task_get_output (plan->task))
    return NULL;

  return gst_cl_pool_new_for_output (out_caps, plan->out.size, &params);
}

static void
adopt_plan (GstClBaseFilter *self, GstClPlan *plan, GstBufferPool *pool)
{
  GstClBaseFilterPrivate *priv = self->priv;
  const GstVideoInfo *in = &plan->in;

  plan->task->pool = pool;
  g_clear_pointer (&priv->plan.task, gst_cl_task_unref);
  priv->plan = *plan;
  g_clear_pointer (&priv->signatures, g_ptr_array_unref);
  g_clear_pointer (&priv->chroma, gst_memory_unref);

  gst_cl_base_filter_set_frame_duration (self,
      in->fps_n > 0
          ? gst_util_uint64_scale_int (GST_SECOND, in->fps_d, in->fps_n)
          : 0);
}

static void
add_passes (GstClBaseFilter *self, GstClPlan *plan)
{
  g_autofree gchar *name = gst_element_get_name (self);

  plan->owner = name;
  plan->task = gst_cl_task_new ();
  gst_cl_task_add_image (plan->task, GST_CL_IMAGE_INPUT, &plan->in);
  gst_cl_task_add_image (plan->task, GST_CL_IMAGE_OUTPUT, &plan->out);
  GST_CL_BASE_FILTER_GET_CLASS (self)->add_passes (self, plan);
  plan->owner = NULL;
}

GstFlowReturn
gst_cl_base_filter_negotiate (GstClBaseFilter *self, GstCaps *in_caps)
{
  GstClBaseFilterPrivate *priv = self->priv;
  g_autoptr (GstCaps) out_caps = NULL;
  GstClPlan plan = { 0 };

  if (gst_cl_stream_drain (priv->stream) != GST_FLOW_OK)
    return GST_FLOW_FLUSHING;

  gst_pad_check_reconfigure (priv->srcpad);
  if (!parse_caps (&plan.in, in_caps) ||
      !(out_caps = choose_output (self, in_caps, &plan.in)) ||
      !parse_caps (&plan.out, out_caps) ||
      !gst_pad_set_caps (priv->srcpad, out_caps)) {
    gst_pad_mark_reconfigure (priv->srcpad);
    if (GST_PAD_IS_FLUSHING (priv->srcpad))
      return GST_FLOW_FLUSHING;

    g_autoptr (GstCaps) wanted = gst_pad_peer_query_caps (priv->srcpad, NULL);
    g_autofree gchar *from = gst_caps_to_string (in_caps);
    g_autofree gchar *to = gst_caps_to_string (wanted);
    GST_ELEMENT_WARNING (self, STREAM, FORMAT,
        ("Downstream accepts no format and colorimetry that these settings can "
         "make of the input"),
        ("input: %s; downstream: %s", from, to));
    return GST_FLOW_NOT_NEGOTIATED;
  }

  GST_DEBUG_OBJECT (
      self, "%" GST_PTR_FORMAT " to %" GST_PTR_FORMAT, in_caps, out_caps);
  add_passes (self, &plan);
  adopt_plan (self, &plan, decide_allocation (self, out_caps, &plan));
  gst_caps_replace (&priv->in_caps, in_caps);
  gst_caps_replace (&priv->out_caps, out_caps);
  return GST_FLOW_OK;
}

gboolean
gst_cl_base_filter_propose_allocation (GstClBaseFilter *self, GstQuery *query)
{
  GstClBaseFilterPrivate *priv = self->priv;
  g_autoptr (GstBufferPool) pool = NULL;
  gboolean need_pool;
  GstVideoInfo info;
  GstCaps *caps;

  gst_query_parse_allocation (query, &caps, &need_pool);
  if (!caps || !gst_video_info_from_caps (&info, caps))
    return FALSE;

  if (need_pool)
    pool = gst_cl_pool_new_for_upstream (caps, info.size, GST_ELEMENT (self));
  gst_query_add_allocation_pool (
      query, pool, info.size, MIN_UPSTREAM_BUFFERS, 0);

  /* An input that is handed on must suit downstream too. */
  if (!priv->plan.task || priv->plan.task->pool ||
      priv->downstream_has_video_meta)
    gst_query_add_allocation_meta (query, GST_VIDEO_META_API_TYPE, NULL);
  return TRUE;
}

void
gst_cl_base_filter_forget_caps (GstClBaseFilter *self)
{
  GstClBaseFilterPrivate *priv = self->priv;

  stop_pool (priv);
  g_clear_pointer (&priv->plan.task, gst_cl_task_unref);
  g_clear_pointer (&priv->signatures, g_ptr_array_unref);
  g_clear_pointer (&priv->chroma, gst_memory_unref);
  gst_clear_caps (&priv->in_caps);
  gst_clear_caps (&priv->out_caps);
  priv->plan = (GstClPlan){ 0 };
}
