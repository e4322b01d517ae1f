/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclallocation.h"

#include "gstclfusion.h"
#include "os/gstclsystem.h"
#include "policy/gstclroutes.h"
#include "video/gstclframes.h"
#include "video/gstclpool.h"

/* Frames that one device and the two ends of the window hold. */
#define MIN_UPSTREAM_BUFFERS 4

/* Those that an element in a chain holds, beside what downstream does. */
#define DEFERRED_BUFFERS 2

void
gst_cl_base_filter_ask_downstream (GstClBaseFilter *self, GstCaps *caps)
{
  g_autoptr (GstQuery) query = gst_query_new_allocation (caps, FALSE);
  guint buffers = 0;

  if (!gst_pad_peer_query (self->priv->srcpad, query))
    g_clear_pointer (&query, gst_query_unref);
  if (query && gst_query_get_n_allocation_pools (query) > 0)
    gst_query_parse_nth_allocation_pool (query, 0, NULL, NULL, &buffers, NULL);
  while (query && gst_query_get_n_allocation_pools (query) > 0)
    gst_query_remove_nth_allocation_pool (query, 0);

  GST_OBJECT_LOCK (self);
  GstQuery *old = self->priv->allocation;
  self->priv->allocation = query;
  self->priv->downstream_buffers = buffers;
  query = old;
  GST_OBJECT_UNLOCK (self);
}

gboolean
gst_cl_base_filter_downstream_has_video_meta (GstClBaseFilter *self)
{
  GST_OBJECT_LOCK (self);
  GstQuery *answer = self->priv->allocation;
  const gboolean has = answer &&
      gst_query_find_allocation_meta (answer, GST_VIDEO_META_API_TYPE, NULL);
  GST_OBJECT_UNLOCK (self);
  return has;
}

static GstAllocationParams
get_params (GstClBaseFilter *self)
{
  GstAllocationParams params = { 0 };

  GST_OBJECT_LOCK (self);
  GstQuery *answer = self->priv->allocation;
  if (answer && gst_query_get_n_allocation_params (answer) > 0)
    gst_query_parse_nth_allocation_param (answer, 0, NULL, &params);
  GST_OBJECT_UNLOCK (self);
  return params;
}

/* Outputs always come from a pool of our own. An abandoned attempt keeps its
 * output for as long as its device hangs, which would starve downstream's. */
void
gst_cl_base_filter_add_pool (GstClBaseFilter *self, GstClPlan *plan)
{
  const gboolean hands_on = gst_cl_plan_hands_on (plan),
                 packs = plan->dst.finfo != plan->out.finfo;
  g_autoptr (GstCaps) caps = packs ? gst_video_info_to_caps (&plan->dst)
                                   : gst_caps_ref (plan->out_caps);

  plan->params = get_params (self);
  plan->task->pool =
      gst_cl_pool_new_for_output (caps, plan->dst.size, &plan->params);
  if (plan->src.finfo != plan->frame.finfo && !hands_on)
    plan->unpack = gst_cl_host_step_new (&plan->frame, &plan->src, NULL);
  if (packs)
    plan->pack = gst_cl_host_step_new (
        hands_on ? &plan->out : &plan->dst, &plan->out, &plan->params);
}

gboolean
gst_cl_base_filter_pool_suits (GstClBaseFilter *self, const GstClPlan *plan)
{
  const GstAllocationParams wanted = get_params (self);

  return wanted.align <= (plan->params.align | GST_CL_PAGE_MASK) &&
      wanted.prefix <= plan->params.prefix &&
      wanted.padding <= plan->params.padding;
}

/* What upstream would leave to downstream by such a meta, cropping or blending,
 * has to be done before the kernel. */
static void
pass_on_metas (GstClBaseFilter *self, GstQuery *query)
{
  GST_OBJECT_LOCK (self);
  GstQuery *answer = self->priv->allocation;
  for (guint i = 0; answer && i < gst_query_get_n_allocation_metas (answer);
       i++) {
    const GstStructure *params;
    const GType api = gst_query_parse_nth_allocation_meta (answer, i, &params);

    if (gst_cl_meta_stays_true (api) && api != GST_VIDEO_CROP_META_API_TYPE &&
        api != GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE)
      gst_query_add_allocation_meta (query, api, params);
  }
  GST_OBJECT_UNLOCK (self);
}

static guint
count_upstream_buffers (GstClBaseFilter *self)
{
  const gboolean defers = gst_cl_fusion_sends_recipes (self);

  GST_OBJECT_LOCK (self);
  const guint held =
      defers ? self->priv->downstream_buffers + DEFERRED_BUFFERS : 0;
  GST_OBJECT_UNLOCK (self);
  return MAX (held, MIN_UPSTREAM_BUFFERS);
}

gboolean
gst_cl_base_filter_propose_allocation (GstClBaseFilter *self, GstQuery *query)
{
  const GstClPlan *plan = self->priv->plan;
  const gboolean hands_on = plan && gst_cl_plan_hands_on (plan);
  g_autoptr (GstBufferPool) pool = NULL;
  gboolean need_pool;
  GstVideoInfo info;
  GstCaps *caps;

  /* A sink lets go of its last frame at this query, and upstream may be waiting
   * for that buffer. Other frames leave it by themselves. */
  if (hands_on) {
    if (gst_cl_stream_drain (self->priv->stream) != GST_FLOW_OK)
      return FALSE;
    gst_cl_base_filter_ask_downstream (self, plan->out_caps);
  }

  /* The caps need not be ours: a capssetter passes the query on as it is. */
  gst_query_parse_allocation (query, &caps, &need_pool);
  if (!caps || !gst_caps_is_fixed (caps) ||
      !gst_video_info_from_caps (&info, caps) || info.size == 0)
    return FALSE;

  if (need_pool)
    pool = gst_cl_pool_new_for_upstream (caps, info.size, GST_ELEMENT (self));
  gst_query_add_allocation_pool (
      query, pool, info.size, count_upstream_buffers (self), 0);

  gst_query_add_allocation_param (
      query, NULL, &(GstAllocationParams){ .align = GST_CL_CACHE_LINE - 1 });

  /* A frame that is handed on whole would have to be copied. */
  if (!hands_on || plan->copies_plane ||
      gst_cl_base_filter_downstream_has_video_meta (self))
    gst_query_add_allocation_meta (query, GST_VIDEO_META_API_TYPE, NULL);
  if (!hands_on && GST_CL_BASE_FILTER_GET_CLASS (self)->crops)
    gst_query_add_allocation_meta (query, GST_VIDEO_CROP_META_API_TYPE, NULL);
  if (plan && gst_cl_fusion_takes_recipes (self, plan))
    gst_query_add_allocation_meta (query, self->priv->recipe_api, NULL);
  pass_on_metas (self, query);
  return TRUE;
}
