/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclrescue.h"

#include "gstclframes.h"
#include "gstcljobs.h"
#include "gstclnegotiation.h"
#include "model/gstclsystem.h"

GstClPlan *
gst_cl_rescue_make_plan (GstClBaseFilter *self, const GstClPlan *plan)
{
  GstClPlan *rescue = gst_cl_base_filter_make_plan (self, plan->in_caps, NULL);
  g_autoptr (GstCaps) other =
      rescue ? NULL : gst_cl_base_filter_find_other_input (self, plan);

  return other ? gst_cl_base_filter_make_plan (self, other, NULL) : rescue;
}

/* What upstream does for the frames to come, the host does for these few. */
static GstBuffer *
convert (GstBuffer *buffer, const GstVideoInfo *from, const GstVideoInfo *to,
    GError **error)
{
  GstMemory *memory = gst_cl_memory_new (to->size, NULL, error);
  g_autoptr (GstBuffer) converted = gst_buffer_new ();
  GstVideoInfo target = *to;
  GstVideoFrame in, out;

  if (!memory)
    return NULL;
  gst_buffer_append_memory (converted, memory);

  target.fps_n = from->fps_n;
  target.fps_d = from->fps_d;
  GstVideoConverter *converter = gst_video_converter_new (from, &target, NULL);
  if (!converter || !gst_video_frame_map (&in, from, buffer, GST_MAP_READ)) {
    g_clear_pointer (&converter, gst_video_converter_free);
    g_set_error_literal (error, GST_CL_ERROR, GST_CL_ERROR_FRAME,
        "A frame cannot be converted for downstream's new caps");
    return NULL;
  }

  gst_video_frame_map (&out, to, converted, GST_MAP_WRITE);
  gst_video_converter_frame (converter, &in, &out);
  gst_video_frame_unmap (&out);
  gst_video_frame_unmap (&in);
  gst_video_converter_free (converter);
  gst_cl_frame_copy_metadata (converted, to, buffer, from);
  return g_steal_pointer (&converted);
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
  GstClJob *job = NULL;

  gst_cl_result_clear (result);
  GstFlowReturn flow = input ? gst_cl_base_filter_make_job (self, rescue, input,
                                   result->frame, &job, error)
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
