/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclplan.h"

#include "video/gstclpool.h"

#define EVENT_KEY g_quark_from_static_string ("gst-cl-plan")

static const gchar *
get_bayer_order (GstCaps *caps)
{
  const GstStructure *fields = gst_caps_get_structure (caps, 0);

  return gst_structure_has_name (fields, "video/x-bayer")
      ? gst_structure_get_string (fields, "format")
      : NULL;
}

gboolean
gst_cl_parse_caps (GstVideoInfo *info, GstCaps *caps)
{
  g_autoptr (GstCaps) raw = gst_caps_copy (caps);
  GstStructure *fields = gst_caps_get_structure (raw, 0);
  GstVideoColorimetry colorimetry;

  if (get_bayer_order (caps)) {
    gst_structure_set_name (fields, "video/x-raw");
    gst_structure_set (fields, "format", G_TYPE_STRING, "RGB", NULL);
  }
  if (!gst_video_info_from_caps (info, raw) || info->size == 0)
    return FALSE;

  const gchar *written = gst_structure_get_string (fields, "colorimetry");
  if (written && gst_video_colorimetry_from_string (&colorimetry, written))
    info->colorimetry = colorimetry;
  return TRUE;
}

GstClPlan *
gst_cl_plan_new (GstClOwner *owner, GstCaps *in_caps, const GstClCrop *crop,
    GstCaps *out_caps)
{
  GstClPlan plan = { in_caps, out_caps, .bayer = get_bayer_order (in_caps),
    .crop = *crop };

  if (!gst_cl_parse_caps (&plan.in, in_caps) ||
      !gst_cl_parse_caps (&plan.out, out_caps))
    return NULL;

  plan.frame = gst_cl_info_change (&plan.in,
      plan.bayer ? GST_VIDEO_FORMAT_GRAY8 : GST_VIDEO_INFO_FORMAT (&plan.in),
      crop->width ? crop->width : (guint) plan.in.width,
      crop->height ? crop->height : (guint) plan.in.height);
  plan.src = gst_cl_host_get_unpacked (&plan.frame);
  plan.dst = gst_cl_host_get_unpacked (&plan.out);

  gst_caps_ref (in_caps);
  gst_caps_ref (out_caps);
  plan.owner = gst_cl_owner_ref (owner);
  plan.task = gst_cl_task_new ();
  gst_cl_task_add_image (plan.task, GST_CL_IMAGE_INPUT, &plan.src);
  gst_cl_task_add_image (plan.task, GST_CL_IMAGE_OUTPUT, &plan.dst);
  return g_atomic_rc_box_dup (sizeof plan, &plan);
}

GstClPlan *
gst_cl_plan_ref (GstClPlan *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
plan_clear (gpointer data)
{
  GstClPlan *self = data;

  gst_caps_unref (self->in_caps);
  gst_caps_unref (self->out_caps);
  gst_cl_task_unref (self->task);
  if (self->data)
    self->free_data (self->data);
  g_clear_pointer (&self->chroma, gst_memory_unref);
  gst_clear_object (&self->input_pool);
  g_clear_pointer (&self->links[0], gst_cl_task_unref);
  g_clear_pointer (&self->links[1], gst_cl_task_unref);
  g_clear_pointer (&self->chain, gst_cl_task_unref);
  g_clear_pointer (&self->args[0], gst_cl_args_unref);
  g_clear_pointer (&self->args[1], gst_cl_args_unref);
  g_clear_pointer (&self->unpack, gst_cl_host_step_free);
  g_clear_pointer (&self->pack, gst_cl_host_step_free);
  gst_cl_owner_unref (self->owner);
}

void
gst_cl_plan_unref (GstClPlan *self)
{
  g_atomic_rc_box_release_full (self, plan_clear);
}

GstClConversion
gst_cl_plan_get_conversion (const GstClPlan *self)
{
  const GstVideoRectangle whole = { 0, 0, self->in.width, self->in.height };

  return (GstClConversion){ &self->src, &self->dst, self->bayer,
    self->crop.width ? self->crop.area : whole,
    { 0, 0, self->out.width, self->out.height } };
}

void
gst_cl_plan_add_conversion (GstClPlan *self, const GstClConversion *conversion)
{
  gst_cl_conversion_add_passes (conversion, self->task, self->owner,
      GST_CL_INPUT, GST_CL_OUTPUT, self->args);
}

void
gst_cl_plan_expect_passes (GstClPlan *self, gboolean writes)
{
  self->expects_passes = TRUE;
  for (guint i = GST_CL_INPUT; i <= (writes ? GST_CL_OUTPUT : GST_CL_INPUT);
       i++)
    self->task->images[i].planes =
        GST_CL_PLANE_BIT (self->task->images[i].layout.n_planes) - 1;
}

static gboolean
tables_equal (const GstClArgs *a, const GstClArgs *b)
{
  gboolean equal = TRUE;

  for (guint i = 0; a && i < a->n_args; i++)
    equal &=
        !a->args[i].bytes || g_bytes_equal (a->args[i].bytes, b->args[i].bytes);
  return equal;
}

gboolean
gst_cl_plan_equal (const GstClPlan *a, const GstClPlan *b)
{
  gboolean equal = gst_caps_is_equal (a->in_caps, b->in_caps) &&
      gst_caps_is_equal (a->out_caps, b->out_caps) &&
      memcmp (&a->crop, &b->crop, sizeof a->crop) == 0 &&
      a->task->n_passes == b->task->n_passes &&
      a->needs_pixels == b->needs_pixels &&
      gst_cl_plan_hands_on (a) == gst_cl_plan_hands_on (b);

  for (guint i = 0; equal && i < a->task->n_passes; i++)
    equal = gst_cl_source_equal (
        &a->task->passes[i].source, &b->task->passes[i].source);
  return equal && tables_equal (a->args[0], b->args[0]);
}

gboolean
gst_cl_plan_hands_on (const GstClPlan *self)
{
  return self->copies_plane || !gst_cl_task_get_output (self->task);
}

gboolean
gst_cl_plan_hands_on_whole (const GstClPlan *self)
{
  return !self->copies_plane ||
      (self->in.finfo == self->out.finfo &&
          GST_VIDEO_INFO_N_PLANES (&self->out) == 1);
}

GstBufferPool *
gst_cl_plan_get_input_pool (GstClPlan *self)
{
  if (!self->input_pool) {
    g_autoptr (GstCaps) caps = gst_video_info_to_caps (&self->src);

    self->input_pool = gst_cl_pool_new_for_output (caps, self->src.size, NULL);
  }
  return self->input_pool;
}

GstEvent *
gst_cl_plan_to_event (GstClPlan *self)
{
  GstEvent *event = gst_event_new_caps (self->out_caps);

  gst_mini_object_set_qdata (GST_MINI_OBJECT_CAST (event), EVENT_KEY,
      gst_cl_plan_ref (self), (GDestroyNotify) gst_cl_plan_unref);
  return event;
}

GstClPlan *
gst_cl_plan_take_from_event (GstEvent *event)
{
  return gst_mini_object_steal_qdata (GST_MINI_OBJECT_CAST (event), EVENT_KEY);
}
