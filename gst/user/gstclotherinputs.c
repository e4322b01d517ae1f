/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclotherinputs.h"

#include "convert/gstclcolor.h"

/* While the formats change, the inputs differ for a few frames. */
#define QUIET_CONVERSIONS 25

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
  if (!self->converter)
    self->converter = gst_cl_converter_new (
        plan, &wanted, &(GstClConverterSettings){ GST_CL_METHOD_BILINEAR });

  const GstFlowReturn flow =
      gst_cl_converter_bind (self->converter, frames, picture, &before, error);
  if (flow != GST_FLOW_OK)
    return flow;
  if (!gst_cl_frame_set_map (frames, picture, before, GST_CL_INPUT, error))
    return GST_FLOW_ERROR;

  g_autoptr (GstClJob) own = *job;
  gst_cl_chain_set_tasks (&self->chain, before->task, own->task, image);
  *job = gst_cl_chain_join (&self->chain, before, own);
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
  g_autoptr (GstClPicture) converted = NULL;

  if (!picture)
    picture = gst_cl_frame_set_get (frames, 0);
  else if (picture->info.finfo != wanted.finfo)
    picture = converted =
        gst_cl_picture_convert (picture, &wanted, &self->step, error);
  else if (!gst_cl_color_is_alike (&picture->info, &wanted))
    return convert_colours (
        self, plan, frames, picture, call->images[role], job, error);

  return picture &&
          gst_cl_frame_set_map (
              frames, picture, *job, call->images[role], error)
      ? GST_FLOW_OK
      : GST_FLOW_ERROR;
}

static void
warn_of_formats (
    GstClInputAdvice *self, GstElement *element, const GstClFrameSet *frames)
{
  const GstVideoFormatInfo *first =
      gst_cl_frame_set_get (frames, 0)->info.finfo;

  for (guint i = 1; i < frames->pictures->len; i++) {
    const GstClPicture *picture = gst_cl_frame_set_get (frames, i);

    if (!picture || picture->info.finfo == first)
      continue;
    if (++self->unlike == QUIET_CONVERSIONS)
      GST_ELEMENT_WARNING (element, STREAM, FORMAT,
          ("sink_%u has %s and sink_0 has %s, so it is converted on the host, "
           "which is slow. Put a clconvert and the same caps before each",
              i, picture->info.finfo->name, first->name),
          (NULL));
    return;
  }
  self->unlike = 0;
}

static gboolean
is_opaque (const GstClPicture *picture, gint first_row, gint rows)
{
  const GstVideoFormatInfo *format = picture->info.finfo;
  const gsize size = format->bits > 8 ? 2 : 1, width = picture->info.width;
  const guint opaque = (1 << (8 * size)) - 1;
  g_autofree guint8 *pixels = g_malloc (4 * size * width);
  gboolean all = TRUE;
  GstVideoFrame frame;

  if (!gst_cl_planes_check (
          picture->buffer, &picture->info, GST_CL_ALL_PLANES, NULL) ||
      !gst_video_frame_map (
          &frame, &picture->info, picture->buffer, GST_MAP_READ))
    return TRUE;
  for (gint y = first_row; all && y < first_row + rows; y++) {
    format->unpack_func (format, GST_VIDEO_PACK_FLAG_NONE, pixels, frame.data,
        frame.info.stride, 0, y, (gint) width);
    for (gsize x = 0; x < width; x++)
      all &=
          (size == 1 ? pixels[4 * x] : ((guint16 *) pixels)[4 * x]) == opaque;
  }
  gst_video_frame_unmap (&frame);
  return all;
}

/* It looks at all of the first frame, and at one row of each later one. */
static void
warn_of_alpha (
    GstClInputAdvice *self, GstElement *element, const GstClPicture *picture)
{
  if (self->told_of_alpha || !picture ||
      !GST_VIDEO_INFO_HAS_ALPHA (&picture->info))
    return;

  const guint checks = self->alpha_checks++;
  self->told_of_alpha =
      !is_opaque (picture, (gint) (checks % picture->info.height),
          checks ? 1 : picture->info.height);
  if (self->told_of_alpha)
    GST_ELEMENT_WARNING (element, STREAM, FORMAT,
        ("sink_1 has transparent pixels, but the kernel \"blend\" mixes all "
         "pixels by the same amount. To lay a picture over another by its "
         "alpha, use compositor"),
        (NULL));
}

void
gst_cl_input_advice_give (GstClInputAdvice *self, GstElement *element,
    const GstClFrameSet *frames, const GstClKernelSource *source)
{
  warn_of_formats (self, element, frames);
  if (source->shipped && g_str_equal (source->kernel, "blend"))
    warn_of_alpha (self, element, gst_cl_frame_set_get (frames, 1));
}
