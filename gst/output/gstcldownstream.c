/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstcldownstream.h"

#include "gstcloutput-private.h"
#include "video/gstclmetas.h"

void
gst_cl_output_ask_downstream (GstClOutput *self, GstCaps *caps)
{
  g_autoptr (GstQuery) query = gst_query_new_allocation (caps, FALSE);
  guint buffers = 0;

  if (!gst_pad_peer_query (self->setup.srcpad, query))
    gst_clear_query (&query);
  if (query && gst_query_get_n_allocation_pools (query) > 0)
    gst_query_parse_nth_allocation_pool (query, 0, NULL, NULL, &buffers, NULL);
  while (query && gst_query_get_n_allocation_pools (query) > 0)
    gst_query_remove_nth_allocation_pool (query, 0);

  /* Reading it may add a field, so nobody else may hold it. */
  GST_CL_LOCKED (&self->lock);
  gst_clear_query (&self->allocation);
  self->allocation = g_steal_pointer (&query);
  self->downstream_buffers = buffers;
}

GstClDownstream
gst_cl_output_get_downstream (GstClOutput *self)
{
  GST_CL_LOCKED (&self->lock);
  GstQuery *answer = self->allocation;
  GstClDownstream downstream = { 0 };

  if (!answer)
    return downstream;

  if (gst_query_get_n_allocation_params (answer) > 0)
    gst_query_parse_nth_allocation_param (answer, 0, NULL, &downstream.params);
  downstream.buffers = self->downstream_buffers;
  downstream.takes_video_meta =
      gst_query_find_allocation_meta (answer, GST_VIDEO_META_API_TYPE, NULL);
  downstream.takes_recipes = self->fuse &&
      gst_query_find_allocation_meta (answer, self->recipe_api, NULL);
  return downstream;
}

gboolean
gst_cl_output_pool_suits (GstClOutput *self, const GstClPlan *plan)
{
  const GstAllocationParams wanted = gst_cl_output_get_downstream (self).params;

  return wanted.align <= (plan->params.align | GST_CL_PAGE_MASK) &&
      wanted.prefix <= plan->params.prefix &&
      wanted.padding <= plan->params.padding;
}

void
gst_cl_output_propose_metas (
    GstClOutput *self, GstQuery *query, gboolean takes_recipes)
{
  GST_CL_LOCKED (&self->lock);
  GstQuery *answer = self->allocation;

  if (takes_recipes)
    gst_query_add_allocation_meta (query, self->recipe_api, NULL);

  for (guint i = 0; answer && i < gst_query_get_n_allocation_metas (answer);
       i++) {
    const GstStructure *params;
    const GType api = gst_query_parse_nth_allocation_meta (answer, i, &params);

    /* Cropping and blending have to be done before the kernel. */
    if (gst_cl_meta_stays_true (api) && api != GST_VIDEO_CROP_META_API_TYPE &&
        api != GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE)
      gst_query_add_allocation_meta (query, api, params);
  }
}
