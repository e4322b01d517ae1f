/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclallocation.h"

#include "output/gstcldownstream.h"
#include "output/gstclplanner.h"
#include "output/gstclsubmit.h"
#include "video/gstclpool.h"

/* Frames that one device and the two ends of the window hold. */
#define MIN_UPSTREAM_BUFFERS 4

/* Those that an element which sends recipes holds, beside what downstream does.
 */
#define RECIPE_BUFFERS 2

static gboolean
takes_recipes (const GstClPlan *plan, const GstClDownstream *downstream)
{
  if (plan->has_passes)
    return !plan->needs_pixels && !plan->in->is_surface;
  return plan->passes_through == GST_CL_PASS_THROUGH_WHOLE &&
      downstream->takes_recipes;
}

gboolean
gst_cl_base_filter_propose_allocation (GstClBaseFilter *self, GstQuery *query)
{
  GstClOutput *output = self->priv->output;
  const GstClPlan *plan = gst_cl_output_get_plan (output);
  const GstClPassThrough passes_through =
      plan ? plan->passes_through : GST_CL_PASS_THROUGH_NOTHING;

  /* A sink lets go of its last frame at this query, and upstream may be waiting
   * for that buffer. Other frames leave it by themselves. */
  if (passes_through) {
    if (gst_cl_output_drain (output) != GST_FLOW_OK)
      return FALSE;
    if (plan->foreign)
      return gst_pad_peer_query (self->priv->srcpad, query);
    gst_cl_output_ask_downstream (output, plan->out->caps);
  }

  const GstClDownstream downstream = gst_cl_output_get_downstream (output);
  const guint in_recipes =
      downstream.takes_recipes ? downstream.buffers + RECIPE_BUFFERS : 0;
  if (!gst_cl_pool_propose (
          query, GST_ELEMENT (self), MAX (in_recipes, MIN_UPSTREAM_BUFFERS)))
    return FALSE;

  /* A frame that passes through whole would have to be copied. */
  if (passes_through != GST_CL_PASS_THROUGH_WHOLE ||
      downstream.takes_video_meta)
    gst_query_add_allocation_meta (query, GST_VIDEO_META_API_TYPE, NULL);
  if (plan && plan->crops && !passes_through)
    gst_query_add_allocation_meta (query, GST_VIDEO_CROP_META_API_TYPE, NULL);

  self->priv->invited_recipes = plan && takes_recipes (plan, &downstream);
  gst_cl_output_propose_metas (output, query, self->priv->invited_recipes);
  return TRUE;
}

void
gst_cl_base_filter_revise_allocation (GstClBaseFilter *self)
{
  GstClBaseFilterPrivate *priv = self->priv;
  const GstClDownstream downstream =
      gst_cl_output_get_downstream (priv->output);
  const gboolean takes =
      takes_recipes (gst_cl_output_get_plan (priv->output), &downstream);

  if (takes != priv->invited_recipes) {
    priv->invited_recipes = takes;
    gst_pad_push_event (priv->sinkpad, gst_event_new_reconfigure ());
  }
}
