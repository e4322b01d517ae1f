/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstcljobs.h"

#include "gstclframes.h"
#include "gstclhandon.h"

GstFlowReturn
gst_cl_base_filter_make_job (GstClBaseFilter *self, GstClPlan *plan,
    GstBuffer *buffer, guint64 frame, GstClJob **result, GError **error)
{
  GstClTask *task = plan->task;
  const GstClImage *image = &task->images[GST_CL_INPUT];
  g_autoptr (GstClInput) input = gst_cl_frame_map (buffer, &plan->in,
      &image->layout,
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
    job->args[i] = GST_CL_BASE_FILTER_GET_CLASS (self)->get_args (
        self, plan, i, plan->signatures->pdata[i], error);
    if (!job->args[i])
      return GST_FLOW_ERROR;
  }
  *result = g_steal_pointer (&job);
  return GST_FLOW_OK;
}
