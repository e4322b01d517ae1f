/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclplan.h"

#define EVENT_KEY g_quark_from_static_string ("gst-cl-plan")

gboolean
gst_cl_parse_caps (GstVideoInfo *info, GstCaps *caps)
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

GstClPlan *
gst_cl_plan_new (const gchar *owner, GstCaps *in_caps, GstCaps *out_caps)
{
  GstClPlan plan = { in_caps, out_caps };

  if (!gst_cl_parse_caps (&plan.in, in_caps) ||
      !gst_cl_parse_caps (&plan.out, out_caps))
    return NULL;

  gst_caps_ref (in_caps);
  gst_caps_ref (out_caps);
  plan.owner = g_strdup (owner);
  plan.task = gst_cl_task_new ();
  gst_cl_task_add_image (plan.task, GST_CL_IMAGE_INPUT, &plan.in);
  gst_cl_task_add_image (plan.task, GST_CL_IMAGE_OUTPUT, &plan.out);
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
  g_clear_pointer (&self->signatures, g_ptr_array_unref);
  g_clear_pointer (&self->chroma, gst_memory_unref);
  g_free (self->owner);
}

void
gst_cl_plan_unref (GstClPlan *self)
{
  g_atomic_rc_box_release_full (self, plan_clear);
}

gboolean
gst_cl_plan_equal (const GstClPlan *a, const GstClPlan *b)
{
  gboolean equal = gst_caps_is_equal (a->in_caps, b->in_caps) &&
      gst_caps_is_equal (a->out_caps, b->out_caps) &&
      a->task->n_passes == b->task->n_passes;

  for (guint i = 0; equal && i < a->task->n_passes; i++)
    equal = gst_cl_source_equal (
        &a->task->passes[i].source, &b->task->passes[i].source);
  return equal;
}

gboolean
gst_cl_plan_hands_on (const GstClPlan *self)
{
  return !gst_cl_task_get_output (self->task);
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
