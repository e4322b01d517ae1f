/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstcljobs.h"

#include "gstclframes.h"
#include "gstclhandon.h"

static GstClArgs *
get_args (GstClBaseFilter *self, const GstClPlan *plan, GstBuffer *buffer,
    guint pass, GError **error)
{
  if (!plan->args[0])
    return GST_CL_BASE_FILTER_GET_CLASS (self)->get_args (
        self, plan, pass, plan->signatures->pdata[pass], error);
  if (plan->in.interlace_mode == GST_VIDEO_INTERLACE_MODE_ALTERNATE)
    return gst_cl_args_ref (
        plan->args[GST_VIDEO_BUFFER_IS_BOTTOM_FIELD (buffer)]);
  return gst_cl_args_ref (plan->args[GST_BUFFER_FLAG_IS_SET (
      buffer, GST_VIDEO_BUFFER_FLAG_INTERLACED)]);
}

GstFlowReturn
gst_cl_base_filter_make_job (GstClBaseFilter *self, GstClPlan *plan,
    GstBuffer *buffer, guint64 frame, GstClJob **result, GError **error)
{
  GstClTask *task = plan->task;
  const GstClImage *image = &task->images[GST_CL_INPUT];
  g_autoptr (GstBuffer) unpacked = NULL;

  if (task->n_passes == 0 && plan->pack)
    return gst_cl_frame_check_whole (buffer, &plan->frame, error)
        ? GST_FLOW_OK
        : GST_FLOW_ERROR;
  if (plan->unpack &&
      !(unpacked = gst_cl_host_step_run (plan->unpack, buffer, error)))
    return GST_FLOW_ERROR;

  g_autoptr (GstClInput) input = gst_cl_frame_map (unpacked ? unpacked : buffer,
      &plan->src, &image->layout,
      task->n_passes ? image->planes : gst_cl_hand_on_get_planes (plan), error);
  if (!input)
    return GST_FLOW_ERROR;
  if (task->n_passes == 0)
    return GST_FLOW_OK;

  GstFlowReturn flow = plan->signatures
      ? GST_FLOW_OK
      : gst_cl_stream_prepare (self->priv->stream, task, &plan->signatures);
  if (flow != GST_FLOW_OK)
    return flow;

  g_autoptr (GstClJob) job =
      gst_cl_job_new (task, frame, GST_BUFFER_PTS (buffer));
  job->inputs[GST_CL_INPUT] = g_steal_pointer (&input);
  for (guint i = 0; i < task->n_passes; i++) {
    job->args[i] = get_args (self, plan, buffer, i, error);
    if (!job->args[i])
      return GST_FLOW_ERROR;
  }
  *result = g_steal_pointer (&job);
  return GST_FLOW_OK;
}
