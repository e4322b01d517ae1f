/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcladapter.h"

#include "convert/gstclcolor.h"
#include "model/gstclformat.h"
#include "video/gstclcaps.h"

static gboolean
suits_kernels (const GstClAdapter *self, const GstClVideo *video)
{
  return !video->bayer &&
      g_strv_contains ((const gchar *const *) self->formats,
          GST_VIDEO_INFO_NAME (&video->info));
}

/* Of those that lose least of the input, the output's, and else the first. */
static const gchar *
choose_format (const GstClAdapter *self)
{
  const GstVideoFormatInfo in =
      gst_cl_format_flag_alpha (&self->plan->in->info);
  const gchar *best = NULL;
  guint least = G_MAXUINT;

  for (gchar **name = self->formats; *name; name++) {
    const GstVideoFormatInfo *format =
        gst_video_format_get_info (gst_video_format_from_string (*name));
    const guint loss = gst_cl_format_rate_loss (&in, format);

    if (!best || loss < least ||
        (loss == least && format == self->plan->out->info.finfo)) {
      best = *name;
      least = loss;
    }
  }
  return best;
}

/* Frames in the size of @shape and in @format, as clconvert would make them of
 * @from. */
static GstClVideo *
make_video (
    const GstClVideo *shape, const gchar *format, const GstClVideo *from)
{
  g_autoptr (GstCaps) caps = gst_caps_copy (shape->caps);
  GstStructure *fields = gst_caps_get_structure (caps, 0);

  gst_caps_set_features (caps, 0, NULL);
  gst_structure_set_name (fields, "video/x-raw");
  gst_cl_fields_set_formats (fields, NULL);
  gst_structure_set (fields, "format", G_TYPE_STRING, format, NULL);
  gst_cl_fields_follow (fields, &from->info);
  return gst_cl_video_new (caps);
}

static gboolean
are_alike (const GstClVideo *a, const GstClVideo *b)
{
  return a == b ||
      (!a->bayer && !b->bayer && gst_video_info_is_equal (&a->info, &b->info));
}

static GstClVideo *
choose_output (const GstClAdapter *self, GstClOutputKind output)
{
  GstClVideo *out = self->plan->out;

  if (output == GST_CL_OUTPUT_GRAY8)
    return GST_VIDEO_INFO_FORMAT (&out->info) == GST_VIDEO_FORMAT_GRAY8
        ? gst_cl_video_ref (out)
        : make_video (out, "GRAY8", self->in);
  if (output == GST_CL_OUTPUT_ANY)
    return suits_kernels (self, out)
        ? gst_cl_video_ref (out)
        : make_video (out, GST_VIDEO_INFO_NAME (&self->in->info), self->in);
  return gst_cl_video_ref (self->in);
}

void
gst_cl_adapter_init (GstClAdapter *self, GstClPlan *plan, const gchar *formats,
    GstClOutputKind output)
{
  *self = (GstClAdapter){ plan, g_strsplit (formats, ", ", -1),
    .keeps_frames = gst_cl_plan_may_pass_through (plan) &&
        are_alike (plan->in, plan->out) };
  self->in = suits_kernels (self, plan->in)
      ? gst_cl_video_ref (plan->in)
      : make_video (plan->in, choose_format (self), plan->in);
  self->out = choose_output (self, output);
}

static void
way_clear (GstClWay *way)
{
  g_clear_pointer (&way->converter, gst_cl_converter_free);
  g_clear_pointer (&way->step, gst_cl_host_step_free);
  gst_cl_chain_clear (&way->chain);
}

void
gst_cl_adapter_clear (GstClAdapter *self)
{
  for (guint i = 0; i < G_N_ELEMENTS (self->ways); i++)
    way_clear (&self->ways[i]);
  way_clear (&self->past);
  gst_cl_video_unref (self->in);
  gst_cl_video_unref (self->out);
  g_strfreev (self->formats);
}

/* The job that makes @wanted of @picture. An input that has the kernels' format
 * keeps its transfer. */
static GstFlowReturn
convert (GstClAdapter *self, GstClWay *way, GstClFrameSet *frames,
    GstClPicture *picture, const GstVideoInfo *wanted, GstClJob **job,
    GError **error)
{
  if (way->converter &&
      !gst_video_info_is_equal (
          gst_cl_converter_get_output (way->converter), wanted))
    g_clear_pointer (&way->converter, gst_cl_converter_free);
  if (!way->converter) {
    g_autoptr (GstClConvertSettings) settings = gst_cl_convert_settings_new ();

    settings->fit = GST_CL_FIT_STRETCH;
    settings->color.tone_map =
        wanted == &self->plan->dst || picture->info.finfo != wanted->finfo;
    way->converter = gst_cl_converter_new (self->plan, wanted, settings);
  }
  return gst_cl_converter_bind (way->converter, frames, picture, job, error);
}

/* Replaces *@job, which is one of the two. */
static void
link_jobs (GstClWay *way, const GstClJob *first, const GstClJob *second,
    guint image, GstClJob **job)
{
  GstClJob *both = gst_cl_chain_link (&way->chain, first, second, image);

  gst_cl_job_unref (*job);
  *job = both;
}

/* A line whose inputs all suit the kernels keeps the bytes of that. */
gboolean
gst_cl_adapter_uses_host (const GstClAdapter *self, const GstClPicture *picture)
{
  return self->in == self->plan->in && !picture->video->is_surface &&
      suits_kernels (self, picture->video) &&
      picture->info.finfo != self->in->info.finfo;
}

GstFlowReturn
gst_cl_adapter_bind_input (GstClAdapter *self, GstClFrameSet *frames,
    GstClPicture *picture, const GstClCall *call, guint role, GstClJob **job,
    GError **error)
{
  const GstVideoInfo wanted = gst_cl_member_get_info (call->members, role);
  const guint image = gst_cl_call_get_image (call, role);
  const gboolean uses_host = gst_cl_adapter_uses_host (self, picture);
  GstClWay *way = &self->ways[role];
  g_autoptr (GstClJob) before = NULL;

  if (uses_host ||
      (!picture->video->bayer && picture->info.finfo == wanted.finfo &&
          gst_cl_color_is_alike (&picture->info, &wanted))) {
    g_autoptr (GstClPicture) input = uses_host
        ? gst_cl_picture_convert (picture, &wanted, &way->step, error)
        : gst_cl_picture_ref (picture);

    return input && gst_cl_frame_set_map (frames, input, *job, image, error)
        ? GST_FLOW_OK
        : GST_FLOW_ERROR;
  }

  const GstFlowReturn flow =
      convert (self, way, frames, picture, &wanted, &before, error);
  if (flow != GST_FLOW_OK)
    return flow;
  if (!gst_cl_frame_set_map (frames, picture, before, GST_CL_INPUT, error))
    return GST_FLOW_ERROR;
  link_jobs (way, before, *job, image, job);
  return GST_FLOW_OK;
}

static GstFlowReturn
convert_input (
    GstClAdapter *self, GstClFrameSet *frames, GstClJob **job, GError **error)
{
  GstClWay *way = &self->ways[GST_CL_ROLE_INPUT];
  g_autoptr (GstClJob) before = NULL;
  const GstFlowReturn flow = convert (self, way, frames,
      gst_cl_frame_set_get (frames, 0), &self->in->info, &before, error);

  if (flow == GST_FLOW_OK)
    link_jobs (way, before, *job, GST_CL_INPUT, job);
  return flow;
}

/* The converter looks at the caps and the flags of the picture, and never maps
 * it. */
static GstFlowReturn
convert_output (
    GstClAdapter *self, GstClFrameSet *frames, GstClJob **job, GError **error)
{
  GstClWay *way = &self->ways[GST_CL_ROLE_OUTPUT];
  g_autoptr (GstClPicture) made = gst_cl_picture_new (
      gst_buffer_ref (gst_cl_frame_set_get (frames, 0)->buffer), self->out,
      NULL);
  g_autoptr (GstClJob) after = NULL;
  const GstFlowReturn flow =
      convert (self, way, frames, made, &self->plan->dst, &after, error);

  if (flow == GST_FLOW_OK)
    link_jobs (way, *job, after, GST_CL_INPUT, job);
  return flow;
}

/* Kernels that have no output run beside it. */
static GstFlowReturn
convert_past_kernels (
    GstClAdapter *self, GstClFrameSet *frames, GstClJob **job, GError **error)
{
  GstClPicture *picture = gst_cl_frame_set_get (frames, 0);
  g_autoptr (GstClJob) direct = NULL;
  const GstFlowReturn flow = convert (
      self, &self->past, frames, picture, &self->plan->dst, &direct, error);

  if (flow != GST_FLOW_OK || !*job) {
    *job = *job ? *job : g_steal_pointer (&direct);
    return flow;
  }

  gst_cl_picture_expect_again (picture);
  if (!gst_cl_frame_set_map (frames, picture, *job, GST_CL_INPUT, error))
    return GST_FLOW_ERROR;
  link_jobs (&self->past, *job, direct, GST_CL_NO_IMAGE, job);
  return GST_FLOW_OK;
}

GstFlowReturn
gst_cl_adapter_bind_ends (
    GstClAdapter *self, GstClFrameSet *frames, GstClJob **job, GError **error)
{
  const gboolean has_output = *job && gst_cl_task_get_output ((*job)->task);
  const GstFlowReturn flow = *job && self->in != self->plan->in
      ? convert_input (self, frames, job, error)
      : GST_FLOW_OK;

  if (flow != GST_FLOW_OK ||
      (has_output ? are_alike (self->out, self->plan->out)
                  : self->keeps_frames))
    return flow;
  return (has_output ? convert_output : convert_past_kernels) (
      self, frames, job, error);
}
