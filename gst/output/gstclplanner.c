/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclplanner.h"

#include "gstcldownstream.h"
#include "gstcloutput-private.h"
#include "gstclsubmit.h"
#include "gstcltiming.h"
#include "os/gstcldebug.h"
#include "device/gstclsurface.h"

GST_CL_DEFINE_DEBUG_CATEGORY ("clplanner", "Caps and plans");

GstClPlan *
gst_cl_output_get_plan (GstClOutput *self)
{
  return self->plan;
}

/* @current may be NULL. */
static GstClPlan *
make_plan (GstClOutput *self, GstClVideo *in, GstClPlan *current)
{
  g_autoptr (GstClVideo) out =
      gst_cl_negotiator_choose_output (&self->negotiator, in);

  if (!out) {
    GST_DEBUG_OBJECT (self->element,
        "downstream takes nothing that can be made of %" GST_PTR_FORMAT,
        in->caps);
    return NULL;
  }
  const gboolean foreign = in->foreign && out == in;
  if (current && current->foreign == foreign &&
      gst_cl_video_equal (in, current->in) &&
      gst_cl_video_equal (out, current->out) &&
      gst_cl_output_pool_suits (self, current)) {
    GST_DEBUG_OBJECT (self->element, "nothing changes");
    return gst_cl_plan_ref (current);
  }

  const GstAllocationParams params = gst_cl_output_get_downstream (self).params;
  GstClPlan *plan = gst_cl_plan_new (self->stream, in, out, &params);
  plan->foreign = foreign;
  if (out->is_surface && !foreign)
    plan->outlet =
        gst_cl_outlet_new (self->element, self->setup.srcpad, out->caps);
  if (foreign)
    plan->passes_through = GST_CL_PASS_THROUGH_WHOLE;
  else
    self->setup.hooks->build_plan (self->element, plan);
  GST_DEBUG_OBJECT (self->element,
      "%s %" GST_PTR_FORMAT ", downstream's first choice for %" GST_PTR_FORMAT,
      plan->passes_through ? "the input passes through as" : "a device makes",
      out->caps, in->caps);
  return plan;
}

GstClPlan *
gst_cl_output_make_plan (GstClOutput *self, GstClVideo *in)
{
  GstClPlan *current = self->plan;

  if (g_atomic_int_compare_and_exchange (&self->changed, TRUE, FALSE) &&
      current)
    current->outdated = TRUE;
  return make_plan (self, in, current && !current->outdated ? current : NULL);
}

GstFlowReturn
gst_cl_output_adopt_plan (GstClOutput *self, GstClPlan *plan)
{
  const gboolean first = self->plan == NULL;
  g_autoptr (GError) error = NULL;

  self->lagging_frames = 0;
  if (plan == self->plan)
    return GST_FLOW_OK;
  if (!plan->foreign && !gst_cl_plan_may_pass_through (plan) &&
      !gst_cl_surfaces_load (&error))
    return gst_cl_output_fail (self, error);

  const GstFlowReturn flow = gst_cl_stream_append (
      self->stream, GST_MINI_OBJECT_CAST (gst_cl_plan_to_event (plan)));
  if (flow != GST_FLOW_OK)
    return flow;

  gst_cl_output_note_frame_rate (self, &plan->in->info);
  g_clear_pointer (&self->plan, gst_cl_plan_unref);
  self->plan = gst_cl_plan_ref (plan);

  /* Only then is it known what buffers downstream wants. */
  return first ? gst_cl_stream_drain (self->stream) : GST_FLOW_OK;
}

gboolean
gst_cl_output_await_upstream (GstClOutput *self, guint allowed)
{
  g_autoptr (GstCaps) possible =
      gst_cl_negotiator_query (&self->negotiator, self->setup.srcpad, NULL);

  if (self->lagging_frames >= allowed || gst_caps_is_empty (possible) ||
      gst_caps_can_intersect (possible, self->plan->in->caps))
    return FALSE;

  GST_DEBUG_OBJECT (
      self->element, "upstream has yet to follow downstream's new caps");

  /* Downstream's own event is on another thread, which may be held up. */
  if (self->lagging_frames++ == 0)
    gst_pad_event_default (self->setup.srcpad, GST_OBJECT (self->element),
        gst_event_new_reconfigure ());
  return TRUE;
}

GstClPlan *
gst_cl_output_make_second_plan (GstClOutput *self, const GstClPlan *plan)
{
  g_autoptr (GstClPlan) second = make_plan (self, plan->in, NULL);

  /* Frames that were to pass through unseen are not ready for a device, and the
   * others have lost their own buffers. */
  if (second &&
      (second->foreign != plan->foreign ||
          (second->outlet && !gst_cl_surfaces_load (NULL))))
    return NULL;

  /* The host would take a mosaic for gray. */
  if (second || plan->in->bayer || plan->in->foreign)
    return g_steal_pointer (&second);

  g_autoptr (GstClVideo) other =
      gst_cl_negotiator_find_other_input (&self->negotiator, plan->in);
  return other ? make_plan (self, other, NULL) : NULL;
}
