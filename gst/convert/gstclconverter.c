/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclconverter.h"

#include <string.h>

#include "gstclcover.h"
#include "gstclcurves.h"
#include "gstclgray.h"
#include "video/gstclmetas.h"
#include "video/gstclsizes.h"
#include "model/gstclformat.h"

struct _GstClConverter
{
  const GstClPlan *plan;
  GstVideoInfo out;
  GstClConvertSettings *settings;
  GstClConvertProperties *properties; /* NULL if those never change */
  gboolean is_idle; /* with those, it changes nothing */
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
    GstClConvertSettings *settings)
{
  GstClConverter *self = g_new (GstClConverter, 1);

  *self =
      (GstClConverter){ plan, *out, gst_cl_convert_settings_ref (settings) };
  return self;
}

void
gst_cl_converter_free (GstClConverter *self)
{
  gst_cl_passes_clear (&self->passes);
  gst_cl_convert_settings_unref (self->settings);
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

static gboolean
place (GstClConverter *self, const GstVideoInfo *in, const GstClCrop *crop,
    GError **error)
{
  GstClPlacement *placement = &self->placement;
  GstVideoInfo shown = *in;

  *placement = gst_cl_placement_fill (in, &self->out);
  placement->direction = gst_cl_direction_get (self->settings->direction);
  if (crop->width)
    placement->from = crop->area;
  shown.width = placement->from.w;
  shown.height = placement->from.h;
  if (!gst_cl_convert_settings_reshape (self->settings, &shown, error))
    return FALSE;

  gst_cl_convert_settings_crop (self->settings, &placement->from, NULL);
  if (self->settings->fit == GST_CL_FIT_LETTERBOX)
    placement->to = gst_cl_size_fit (&shown, &self->out);
  else if (self->settings->fit == GST_CL_FIT_CROP)
    placement->to = gst_cl_size_cover (&shown, &self->out);
  return TRUE;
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
update_passes (GstClConverter *self, const GstClPicture *picture,
    const GstClCrop *crop, const GstClStroke *stroke)
{
  GstClOwner *owner = gst_cl_stream_get_owner (self->plan->stream);

  follow_input (self, picture->video, crop);
  GstVideoInfo in = self->src, out = self->out;
  GstClConversion conversion = { self->video, &in, &out, self->placement.from,
    self->placement.to, self->settings, stroke };

  /* A canvas has no fields. */
  if (stroke) {
    in.interlace_mode = GST_VIDEO_INTERLACE_MODE_PROGRESSIVE;
    out.width = stroke->window.w;
    out.height = stroke->window.h;
    conversion.to.x -= stroke->window.x;
    conversion.to.y -= stroke->window.y;
  }
  if (self->settings->by_gray_kernel)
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
  gst_cl_picture_share_tag (whole, picture);
  if (self->src.finfo != self->frame.finfo)
    gst_cl_host_step_set_threads (
        gst_cl_host_step_ensure (&self->unpack, &self->frame, &self->src),
        self->settings->threads);
  g_autoptr (GstClPicture) input = self->src.finfo == self->frame.finfo
      ? gst_cl_picture_ref (whole)
      : gst_cl_picture_convert (whole, &self->src, &self->unpack, error);
  return input &&
      gst_cl_frame_set_map (frames, input, job, GST_CL_INPUT, error);
}

GstClJob *
gst_cl_converter_make_job (GstClConverter *self, const GstClFrameSet *frames,
    const GstClPicture *picture, GError **error)
{
  g_autoptr (GstClJob) job =
      gst_cl_job_new (self->passes.task, frames->number, frames->pts);

  for (guint i = 0; i < job->task->n_passes; i++)
    job->args[i] = gst_cl_args_ref (self->passes.args[i]);
  return map_changed_input (self, frames, picture, job, error)
      ? g_steal_pointer (&job)
      : NULL;
}

static GstFlowReturn
bind_placed (GstClConverter *self, GstClFrameSet *frames, GstClPicture *picture,
    const GstClCrop *crop, GstClJob **job, GError **error)
{
  update_passes (self, picture, crop, NULL);

  GstClTask *task = self->passes.task;
  if (task != self->prepared) {
    const GstFlowReturn flow =
        gst_cl_stream_prepare (self->plan->stream, task, NULL);

    if (flow != GST_FLOW_OK)
      return flow;
    g_clear_pointer (&self->prepared, gst_cl_task_unref);
    self->prepared = gst_cl_task_ref (task);
  }

  *job = gst_cl_converter_make_job (self, frames, picture, error);
  return *job ? GST_FLOW_OK : GST_FLOW_ERROR;
}

GstFlowReturn
gst_cl_converter_bind (GstClConverter *self, GstClFrameSet *frames,
    GstClPicture *picture, GstClJob **job, GError **error)
{
  static const GstClCrop none;

  if (!place (self, &picture->video->info, &none, error))
    return GST_FLOW_ERROR;
  return bind_placed (self, frames, picture, &none, job, error);
}

static void
set_settings (GstClConverter *self, GstClConvertSettings *settings)
{
  gst_cl_convert_settings_ref (settings);
  gst_cl_convert_settings_unref (self->settings);
  self->settings = settings;
}

/* Between two formats with the same subsampling. */
static gboolean
resamples_chroma (const GstClConverter *self, const GstVideoInfo *in)
{
  return in->chroma_site != self->out.chroma_site || gst_cl_has_alpha (in) ||
      self->settings->color.lut ||
      !gst_video_colorimetry_is_equal (
          &in->colorimetry, &self->out.colorimetry);
}

/* Where no sample depends on its neighbours, the picture is cropped to the
 * @window, and so takes the kernel's shortcut. */
static void
crop_to_window (
    GstClConverter *self, const GstVideoInfo *in, GstVideoRectangle window)
{
  const GstVideoFormatInfo *format = self->out.finfo;
  const GstVideoRectangle from = self->placement.from, to = self->placement.to,
                          seen = gst_cl_rectangle_intersect (to, window);

  if (gst_cl_direction_turns (self->placement.direction) || from.w != to.w ||
      from.h != to.h || in->finfo->w_sub[1] != format->w_sub[1] ||
      in->finfo->h_sub[1] != format->h_sub[1] ||
      (format->w_sub[1] && resamples_chroma (self, in)) ||
      (from.x - to.x) % (1 << format->w_sub[1]) ||
      (from.y - to.y) % (1 << format->h_sub[1]))
    return;

  self->placement.from = (GstVideoRectangle){ from.x + seen.x - to.x,
    from.y + seen.y - to.y, seen.w, seen.h };
  self->placement.to = seen;
}

GstClTask *
gst_cl_converter_aim (GstClConverter *self, const GstClPicture *picture,
    GstClConvertSettings *settings, const GstClStroke *stroke, GError **error)
{
  const GstVideoInfo *in = &picture->video->info;
  GstClCrop crop = { 0 };

  set_settings (self, settings);
  if (!gst_cl_metas_get_crop (picture->buffer, in, &crop, error) ||
      !place (self, in, &crop, error))
    return NULL;

  self->placement.to = stroke->to;
  crop_to_window (self, in, stroke->window);
  update_passes (self, picture, &crop, stroke);
  return self->passes.task;
}

/* Whether a picture of the plan's input with no crop meta is its output. */
static gboolean
changes_nothing (GstClConverter *self)
{
  const GstClConvertSettings *settings = self->settings;
  const GstClPlacement *placement = &self->placement;
  const GstClVideo *video = self->plan->in;
  const GstVideoInfo *in = &video->info, *out = &self->plan->out->info;
  const GstClPlacement whole = gst_cl_placement_fill (in, in);

  if (!gst_cl_plan_may_pass_through (self->plan) || video->bayer ||
      settings->gray || self->plan->out->tensor.type ||
      in->finfo != out->finfo || in->width != out->width ||
      in->height != out->height || !place (self, in, &(GstClCrop){ 0 }, NULL))
    return FALSE;
  return memcmp (placement, &whole, sizeof whole) == 0 &&
      in->colorimetry.matrix == out->colorimetry.matrix &&
      in->colorimetry.range == out->colorimetry.range &&
      (in->finfo->w_sub[1] == 0 || in->chroma_site == out->chroma_site) &&
      !gst_cl_convert_settings_change_alpha (settings, in, out) &&
      !gst_cl_curves_are_needed (&settings->color, video, &out->colorimetry);
}

/* A frame that is made again has the settings that it had. */
static void
follow_properties (GstClConverter *self, GstClPlan *plan, GstClFrameSet *frames)
{
  if (!frames->values) {
    frames->values = gst_cl_convert_properties_get_accepted (self->properties);
    frames->free_values = (GDestroyNotify) gst_cl_convert_settings_unref;
  }
  if (frames->values == self->settings)
    return;

  /* The output thread has the threads that pack. */
  plan->outdated |= self->settings->threads !=
      ((GstClConvertSettings *) frames->values)->threads;
  set_settings (self, frames->values);
  self->is_idle = changes_nothing (self);
  plan->outdated |= self->is_idle == plan->has_passes;
}

GstFlowReturn
gst_cl_converter_bind_first (GstClConverter *self, GstClPlan *plan,
    GstClFrameSet *frames, GstClJob **job, GError **error)
{
  GstClPicture *picture = gst_cl_frame_set_get (frames, 0);
  GstClCrop crop = { 0 };

  if (self->properties)
    follow_properties (self, plan, frames);
  if (plan->crops &&
      !gst_cl_metas_get_crop (
          picture->buffer, &picture->video->info, &crop, error))
    return GST_FLOW_ERROR;

  /* A plan that has passes has no way to pass a frame through. */
  frames->cropped = crop.width > 0;
  if (self->is_idle && !plan->has_passes && !frames->cropped)
    return GST_FLOW_OK;
  if (!place (self, &picture->video->info, &crop, error))
    return GST_FLOW_ERROR;

  frames->placement = self->placement;
  return bind_placed (self, frames, picture, &crop, job, error);
}

static GstFlowReturn
bind_first_picture (
    GstClPlan *plan, GstClFrameSet *frames, GstClJob **job, GError **error)
{
  return gst_cl_converter_bind_first (plan->data, plan, frames, job, error);
}

void
gst_cl_plan_use_converter (GstClPlan *plan, GstClConvertSettings *settings)
{
  static const GstClPlanFuncs funcs = { bind_first_picture,
    .free_data = (GDestroyNotify) gst_cl_converter_free };
  GstClConverter *self = gst_cl_converter_new (plan, &plan->dst, settings);

  self->is_idle = changes_nothing (self);
  plan->funcs = &funcs;
  plan->data = self;
  plan->crops = settings->applies_crop_meta;
  plan->has_passes = !self->is_idle;
  plan->needs_pixels =
      !gst_cl_format_get (plan->in->stored.finfo)->has_accessor;
  if (self->is_idle)
    plan->passes_through = GST_CL_PASS_THROUGH_WHOLE;
  if (plan->pack)
    gst_cl_host_step_set_threads (plan->pack, settings->threads);
}

void
gst_cl_plan_use_properties (GstClPlan *plan, GstClConvertProperties *properties)
{
  g_autoptr (GstClConvertSettings) settings =
      gst_cl_convert_properties_get_accepted (properties);

  gst_cl_plan_use_converter (plan, settings);
  ((GstClConverter *) plan->data)->properties = properties;
}
