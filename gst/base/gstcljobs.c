/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstcljobs.h"

#include "gstclfusion.h"
#include "gstclhandon.h"
#include "output/gstclrecipe.h"
#include "video/gstclframes.h"

/* With no input yet. */
static GstFlowReturn
make_own_job (GstClBaseFilter *self, GstClPlan *plan, GstBuffer *buffer,
    guint64 frame, GstClJob **job)
{
  const gboolean second =
      plan->in.interlace_mode == GST_VIDEO_INTERLACE_MODE_ALTERNATE
      ? GST_VIDEO_BUFFER_IS_BOTTOM_FIELD (buffer)
      : GST_BUFFER_FLAG_IS_SET (buffer, GST_VIDEO_BUFFER_FLAG_INTERLACED);
  g_autoptr (GPtrArray) signatures = NULL;
  const GstFlowReturn flow = plan->prepared
      ? GST_FLOW_OK
      : gst_cl_stream_prepare (self->priv->stream, plan->task, &signatures);

  if (flow != GST_FLOW_OK)
    return flow;

  plan->prepared = TRUE;
  *job = gst_cl_job_new (plan->task, frame, GST_BUFFER_PTS (buffer));
  for (guint i = 0; i < plan->task->n_passes; i++)
    (*job)->args[i] = gst_cl_args_ref (plan->args[second]);
  return GST_FLOW_OK;
}

static GstClInput *
map_input (GstClPlan *plan, GstBuffer *buffer, guint planes, GError **error)
{
  g_autoptr (GstBuffer) unpacked = NULL;

  if (plan->unpack &&
      !(unpacked = gst_cl_host_step_run (plan->unpack, buffer, error)))
    return NULL;
  return gst_cl_frame_map (unpacked ? unpacked : buffer, &plan->src,
      &plan->task->images[GST_CL_INPUT].layout, planes, error);
}

static gboolean
can_hand_on (GstClPlan *plan, GstBuffer *buffer, GError **error)
{
  if (plan->pack || gst_cl_is_recipe (buffer))
    return gst_cl_frame_check_whole (buffer, &plan->frame, error);

  g_autoptr (GstClInput) input =
      map_input (plan, buffer, gst_cl_hand_on_get_planes (plan), error);
  return input != NULL;
}

GstFlowReturn
gst_cl_base_filter_make_job (GstClBaseFilter *self, GstClPlan *plan,
    GstBuffer *buffer, guint64 frame, const GstClJob *earlier,
    GstClJob **result, GError **error)
{
  const GstClImage *image = &plan->task->images[GST_CL_INPUT];
  g_autoptr (GstClJob) before = plan->unpack || plan->holds_inputs
      ? NULL
      : gst_cl_recipe_get_job (buffer, self->priv->recipe_api, &image->layout);
  g_autoptr (GstClInput) input = NULL;
  g_autoptr (GstClJob) job = NULL;

  if (!gst_cl_plan_has_passes (plan) || (plan->copies_plane && !before))
    return can_hand_on (plan, buffer, error) ? GST_FLOW_OK : GST_FLOW_ERROR;

  /* A bad buffer is refused before any wait for a device. */
  if (!before && !(input = map_input (plan, buffer, image->planes, error)))
    return GST_FLOW_ERROR;

  GstFlowReturn flow = plan->expects_passes
      ? GST_CL_BASE_FILTER_GET_CLASS (self)->make_job (
            self, plan, buffer, frame, earlier, &job, error)
      : make_own_job (self, plan, buffer, frame, &job);
  if (flow != GST_FLOW_OK ||
      (before &&
          (*result = gst_cl_fusion_join (self, plan, buffer, before, job))))
    return flow;

  if (!input && !(input = map_input (plan, buffer, image->planes, error)))
    return GST_FLOW_ERROR;
  job->inputs[GST_CL_INPUT] = g_steal_pointer (&input);
  *result = g_steal_pointer (&job);
  return GST_FLOW_OK;
}
