/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclrescue.h"

#include "gstcljobs.h"
#include "gstclnegotiation.h"
#include "video/gstclframes.h"

GstClPlan *
gst_cl_rescue_make_plan (GstClBaseFilter *self, const GstClPlan *plan)
{
  GstClPlan *rescue =
      gst_cl_base_filter_make_plan (self, plan->in_caps, &plan->crop, NULL);

  /* The host would take a mosaic for gray, and would not crop. */
  if (rescue || plan->bayer || plan->crop.width)
    return rescue;

  g_autoptr (GstCaps) other = gst_cl_base_filter_find_other_input (self, plan);
  return other ? gst_cl_base_filter_make_plan (self, other, &plan->crop, NULL)
               : NULL;
}

/* What upstream does for the frames to come, the host does for these few. */
static GstBuffer *
convert (GstBuffer *buffer, const GstVideoInfo *from, const GstVideoInfo *to,
    GError **error)
{
  g_autoptr (GstClHostStep) step = gst_cl_host_step_new (from, to, NULL);
  GstBuffer *converted = gst_cl_host_step_run (step, buffer, error);

  if (converted)
    gst_cl_frame_copy_metadata (converted, to, buffer, from);
  return converted;
}

GstFlowReturn
gst_cl_rescue (GstClBaseFilter *self, const GstClPlan *plan, GstClPlan *rescue,
    GstClResult *result, GError **error)
{
  GstBuffer *original = GST_BUFFER_CAST (result->item);
  g_autoptr (GstBuffer) input =
      gst_caps_is_equal (plan->in_caps, rescue->in_caps)
      ? gst_buffer_ref (original)
      : convert (original, &plan->in, &rescue->in, error);
  g_autoptr (GstClJob) earlier = g_steal_pointer (&result->job);
  GstClJob *job = NULL;

  const guint64 frame = earlier ? earlier->frame : 0;
  gst_cl_result_clear (result);
  GstFlowReturn flow = input ? gst_cl_base_filter_make_job (self, rescue, input,
                                   frame, earlier, &job, error)
                             : GST_FLOW_ERROR;
  if (!job) {
    result->item = GST_MINI_OBJECT_CAST (g_steal_pointer (&input));
    return flow;
  }

  flow = gst_cl_stream_submit_first (
      self->priv->stream, g_steal_pointer (&input), job);
  if (flow != GST_FLOW_OK)
    return flow;

  if (!gst_cl_stream_pop (self->priv->stream, result))
    return GST_FLOW_CUSTOM_SUCCESS;
  return result->lost ? GST_FLOW_ERROR : GST_FLOW_OK;
}
