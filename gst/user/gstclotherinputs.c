/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclotherinputs.h"

#include "convert/gstclcolor.h"

void
gst_cl_other_input_clear (GstClOtherInput *self)
{
  g_clear_pointer (&self->step, gst_cl_host_step_free);
  g_clear_pointer (&self->converter, gst_cl_converter_free);
  gst_cl_chain_clear (&self->chain);
}

static GstFlowReturn
convert_colours (GstClOtherInput *self, GstClPlan *plan, GstClFrameSet *frames,
    GstClPicture *picture, guint image, GstClJob **job, GError **error)
{
  g_autoptr (GstClJob) before = NULL;
  GstVideoInfo wanted = picture->info;

  wanted.colorimetry = plan->in->info.colorimetry;
  if (self->converter &&
      !gst_video_info_is_equal (
          gst_cl_converter_get_output (self->converter), &wanted))
    g_clear_pointer (&self->converter, gst_cl_converter_free);
  if (!self->converter) {
    g_autoptr (GstClConvertSettings) settings = gst_cl_convert_settings_new ();

    settings->color.tone_map = FALSE;
    self->converter = gst_cl_converter_new (plan, &wanted, settings);
  }

  const GstFlowReturn flow =
      gst_cl_converter_bind (self->converter, frames, picture, &before, error);
  if (flow != GST_FLOW_OK)
    return flow;
  if (!gst_cl_frame_set_map (frames, picture, before, GST_CL_INPUT, error))
    return GST_FLOW_ERROR;

  g_autoptr (GstClJob) own = *job;
  *job = gst_cl_chain_link (&self->chain, before, own, image);
  return GST_FLOW_OK;
}

GstFlowReturn
gst_cl_other_input_bind (GstClOtherInput *self, GstClPlan *plan,
    GstClFrameSet *frames, const GstClCall *call, guint role, GstClJob **job,
    GError **error)
{
  GstClPicture *picture =
      gst_cl_frame_set_get (frames, role - GST_CL_ROLE_OTHER + 1);
  const GstVideoInfo wanted = gst_cl_call_get_info (call, role);

  if (!picture)
    picture = gst_cl_frame_set_get (frames, 0);
  else if (picture->info.finfo == wanted.finfo &&
      !gst_cl_color_is_alike (&picture->info, &wanted))
    return convert_colours (
        self, plan, frames, picture, call->images[role], job, error);

  g_autoptr (GstClPicture) input = picture->info.finfo == wanted.finfo
      ? gst_cl_picture_ref (picture)
      : gst_cl_picture_convert (picture, &wanted, &self->step, error);
  return input &&
          gst_cl_frame_set_map (frames, input, *job, call->images[role], error)
      ? GST_FLOW_OK
      : GST_FLOW_ERROR;
}
