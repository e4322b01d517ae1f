/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclconverter.h"

#include <string.h>

#include "gstclgray.h"
#include "video/gstclmetas.h"
#include "video/gstclsizes.h"
#include "model/gstclformat.h"

struct _GstClConverter
{
  const GstClPlan *plan;
  GstVideoInfo out;
  GstClConverterSettings settings;
  GstClHostStep *unpack; /* NULL until it is needed */

  /* What the last picture was like. */
  GstClVideo *video; /* NULL before the first */
  GstVideoInfo frame; /* all that a buffer holds, before it is cropped */
  GstVideoInfo src; /* the same, in a format that has an accessor */
  GstClPlacement placement;

  GstClPasses passes;
  GstClTask *prepared; /* the last task that a device was ready for, or NULL */
};

GstClConverter *
gst_cl_converter_new (const GstClPlan *plan, const GstVideoInfo *out,
    const GstClConverterSettings *settings)
{
  GstClConverter *self = g_new (GstClConverter, 1);

  *self = (GstClConverter){ plan, *out, *settings };
  return self;
}

void
gst_cl_converter_free (GstClConverter *self)
{
  gst_cl_passes_clear (&self->passes);
  g_clear_pointer (&self->prepared, gst_cl_task_unref);
  g_clear_pointer (&self->video, gst_cl_video_unref);
  g_clear_pointer (&self->unpack, gst_cl_host_step_free);
  g_free (self);
}

const GstVideoInfo *
gst_cl_converter_get_output (const GstClConverter *self)
{
  return &self->out;
}

/* Of the rectangles alone. */
static GstClConversion
place (
    const GstClConverter *self, const GstVideoInfo *in, const GstClCrop *crop)
{
  GstClConversion conversion = { .from = { 0, 0, in->width, in->height },
    .to = { 0, 0, self->out.width, self->out.height } };

  if (crop->width)
    conversion.from = crop->area;
  if (self->settings.add_borders)
    conversion.to = gst_cl_size_fit (in, &conversion.from, &self->out);
  return conversion;
}

static void
follow_input (GstClConverter *self, GstClVideo *video, const GstClCrop *crop)
{
  const gint width = crop->width ? (gint) crop->width : video->info.width,
             height = crop->width ? (gint) crop->height : video->info.height;

  if (gst_cl_video_equal (self->video, video) && self->frame.width == width &&
      self->frame.height == height)
    return;

  gst_cl_passes_clear (&self->passes);
  g_clear_pointer (&self->video, gst_cl_video_unref);
  self->video = gst_cl_video_ref (video);
  self->frame = gst_cl_info_change (
      &video->stored, GST_VIDEO_INFO_FORMAT (&video->stored), width, height);
  self->src = gst_cl_host_get_unpacked (&self->frame, &self->plan->out->info);
}

static gint
get_field (const GstClPicture *picture)
{
  if (picture->info.interlace_mode == GST_VIDEO_INTERLACE_MODE_ALTERNATE)
    return GST_VIDEO_BUFFER_IS_BOTTOM_FIELD (picture->buffer);
  return GST_BUFFER_FLAG_IS_SET (
      picture->buffer, GST_VIDEO_BUFFER_FLAG_INTERLACED);
}

static void
update_passes (
    GstClConverter *self, const GstClPicture *picture, const GstClCrop *crop)
{
  GstClOwner *owner = gst_cl_stream_get_owner (self->plan->stream);
  GstClConversion conversion = place (self, &picture->video->info, crop);

  follow_input (self, picture->video, crop);
  self->placement = (GstClPlacement){ conversion.from, conversion.to };
  conversion.in = &self->src;
  conversion.out = &self->out;
  conversion.bayer = picture->video->bayer;
  conversion.method = self->settings.method;
  conversion.gray = self->settings.gray;
  conversion.gray_weights = self->settings.gray_weights;
  if (self->settings.by_gray_kernel)
    gst_cl_gray_update (&self->passes, &conversion, owner, self->plan->pool);
  else
    gst_cl_passes_update (&self->passes, &conversion, get_field (picture),
        owner, self->plan->pool);
}

/* Maps the input, unless it is @picture as it is. */
static gboolean
map_changed_input (GstClConverter *self, const GstClFrameSet *frames,
    const GstClPicture *picture, GstClJob *job, GError **error)
{
  if (gst_cl_picture_has_shape (picture, &self->src))
    return TRUE;

  g_autoptr (GstClPicture) whole = gst_cl_picture_new_like (
      picture, gst_buffer_ref (picture->buffer), &self->frame);
  g_autoptr (GstClPicture) input = self->src.finfo == self->frame.finfo
      ? gst_cl_picture_ref (whole)
      : gst_cl_picture_convert (whole, &self->src, &self->unpack, error);
  return input &&
      gst_cl_frame_set_map (frames, input, job, GST_CL_INPUT, error);
}

static GstFlowReturn
bind_cropped (GstClConverter *self, GstClFrameSet *frames,
    GstClPicture *picture, const GstClCrop *crop, GstClJob **result,
    GError **error)
{
  update_passes (self, picture, crop);

  GstClTask *task = self->passes.task;
  if (task != self->prepared) {
    const GstFlowReturn flow =
        gst_cl_stream_prepare (self->plan->stream, task, NULL);

    if (flow != GST_FLOW_OK)
      return flow;
    g_clear_pointer (&self->prepared, gst_cl_task_unref);
    self->prepared = gst_cl_task_ref (task);
  }

  g_autoptr (GstClJob) job = gst_cl_job_new (task, frames->number, frames->pts);
  for (guint i = 0; i < task->n_passes; i++)
    job->args[i] = gst_cl_args_ref (self->passes.args[i]);
  if (!map_changed_input (self, frames, picture, job, error))
    return GST_FLOW_ERROR;
  *result = g_steal_pointer (&job);
  return GST_FLOW_OK;
}

GstFlowReturn
gst_cl_converter_bind (GstClConverter *self, GstClFrameSet *frames,
    GstClPicture *picture, GstClJob **job, GError **error)
{
  return bind_cropped (self, frames, picture, &(GstClCrop){ 0 }, job, error);
}

static GstFlowReturn
bind_first_picture (
    GstClPlan *plan, GstClFrameSet *frames, GstClJob **job, GError **error)
{
  GstClPicture *picture = gst_cl_frame_set_get (frames, 0);
  GstClCrop crop = { 0 };

  if (plan->crops &&
      !gst_cl_metas_get_crop (
          picture->buffer, &picture->video->info, &crop, error))
    return GST_FLOW_ERROR;

  frames->cropped = crop.width > 0;
  if (!plan->has_passes && !frames->cropped)
    return GST_FLOW_OK;

  GstClConverter *self = plan->data;
  const GstFlowReturn flow =
      bind_cropped (self, frames, picture, &crop, job, error);
  frames->placement = self->placement;
  return flow;
}

static gboolean
changes_nothing (const GstClConverter *self, const GstClVideo *video,
    const GstVideoInfo *out)
{
  const GstVideoInfo *in = &video->info;
  const GstClConversion conversion = place (self, in, &(GstClCrop){ 0 });

  return !video->bayer && !self->settings.gray && in->finfo == out->finfo &&
      in->width == out->width && in->height == out->height &&
      memcmp (&conversion.from, &conversion.to, sizeof conversion.to) == 0 &&
      in->colorimetry.matrix == out->colorimetry.matrix &&
      in->colorimetry.range == out->colorimetry.range &&
      (in->finfo->w_sub[1] == 0 || in->chroma_site == out->chroma_site);
}

void
gst_cl_plan_use_converter (
    GstClPlan *plan, const GstClConverterSettings *settings)
{
  static const GstClPlanFuncs funcs = { bind_first_picture,
    .free_data = (GDestroyNotify) gst_cl_converter_free };

  plan->funcs = &funcs;
  plan->data = gst_cl_converter_new (plan, &plan->dst, settings);
  plan->crops = settings->crops;
  plan->has_passes = !changes_nothing (plan->data, plan->in, &plan->out->info);
  plan->needs_pixels =
      !gst_cl_format_get (plan->in->stored.finfo)->has_accessor;
  if (!plan->has_passes)
    plan->passes_through = GST_CL_PASS_THROUGH_WHOLE;
}
