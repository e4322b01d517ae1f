/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclmember.h"

#include "convert/gstclcolor.h"
#include "video/gstclvideo.h"

gboolean
gst_cl_member_is_tuned (const GstClMember *self)
{
  return self->source->shipped && self->source->shipped->family &&
      GST_VIDEO_INFO_COMP_PSTRIDE (&self->site.in, 0) <= 4 &&
      !GST_VIDEO_INFO_IS_YUV (&self->site.in);
}

GstVideoInfo
gst_cl_member_get_info (const GstClMember *self, guint role)
{
  GstVideoInfo info =
      role == GST_CL_ROLE_OUTPUT ? self->site.out : self->site.in;

  if (role >= GST_CL_ROLE_OTHER) {
    const guint *size = self->site.other_sizes[role - GST_CL_ROLE_OTHER];

    gst_video_info_set_format (
        &info, GST_VIDEO_INFO_FORMAT (&self->site.in), size[0], size[1]);
    info.colorimetry = self->site.in.colorimetry;
  }
  return info;
}

GstVideoInfo
gst_cl_info_new_rgba (gboolean deep, guint width, guint height)
{
  GstVideoInfo info;

  gst_video_info_set_format (&info,
      deep ? GST_VIDEO_FORMAT_RGBA64_LE : GST_VIDEO_FORMAT_RGBA, width, height);
  return info;
}

/* An image is RGBA, unless it is gray or a plane. A gray input of a coloured
 * output has three equal channels, and the input's fourth byte is no alpha. */
static gboolean
needs_rgba_image (const GstClMember *self, guint role, const GstVideoInfo *info)
{
  const GstVideoInfo *out = &self->site.out;

  if (GST_VIDEO_INFO_IS_GRAY (info))
    return role != GST_CL_ROLE_OUTPUT && GST_VIDEO_INFO_IS_RGB (out);
  return GST_VIDEO_INFO_IS_RGB (info) &&
      (GST_VIDEO_INFO_FORMAT (info) != GST_VIDEO_FORMAT_RGBx ||
          gst_cl_gains_alpha (info, out));
}

/* Images and tuned kernels have the input's range throughout. */
GstVideoInfo
gst_cl_member_get_own_info (const GstClMember *self, guint role)
{
  GstVideoInfo info = gst_cl_member_get_info (self, role);

  if (gst_cl_member_is_tuned (self))
    return self->source->shipped->resizes && role == GST_CL_ROLE_OUTPUT
        ? gst_cl_info_change (&self->site.in,
              GST_VIDEO_INFO_FORMAT (&self->site.in), info.width, info.height)
        : self->site.in;
  if (!self->frame_args.images || GST_VIDEO_INFO_IS_YUV (&info))
    return info;

  if (needs_rgba_image (self, role, &info))
    info = gst_cl_info_new_rgba (
        GST_VIDEO_INFO_COMP_DEPTH (&info, 0) > 8, info.width, info.height);
  info.colorimetry.range = gst_cl_has_limited_range (&self->site.in)
      ? GST_VIDEO_COLOR_RANGE_16_235
      : GST_VIDEO_COLOR_RANGE_0_255;
  return info;
}

/* Whether an argument gives that @measure of the frame with @role. */
static gboolean
takes (const GstClMember *self, guint role, const gchar *measure)
{
  for (guint i = 0; i < self->signature->n_params; i++) {
    const gchar *found;

    if (gst_cl_frame_args_find_measure (&self->frame_args,
            self->signature->params[i].name, &found) == (gint) role &&
        g_str_equal (found, measure))
      return TRUE;
  }
  return FALSE;
}

static gboolean
takes_size (const GstClMember *self, guint role)
{
  return takes (self, role, "width") && takes (self, role, "height");
}

guint
gst_cl_member_get_covered_role (const GstClMember *self)
{
  return self->frame_args.frames[GST_CL_ROLE_OUTPUT] &&
          self->site.settings.grid.kind != GST_CL_GRID_INPUT
      ? GST_CL_ROLE_OUTPUT
      : GST_CL_ROLE_INPUT;
}

gboolean
gst_cl_member_knows_size (const GstClMember *self)
{
  const GstClUses uses = gst_cl_names_get_uses (
      self->source->expansion.names, self->signature->kernel);

  if (self->frame_args.images && (uses & GST_CL_USES_IMAGE_SIZE))
    return TRUE;
  if (self->site.in.width != self->site.out.width ||
      self->site.in.height != self->site.out.height)
    return takes_size (self, gst_cl_member_get_covered_role (self));
  return takes_size (self, GST_CL_ROLE_INPUT) ||
      takes_size (self, GST_CL_ROLE_OUTPUT);
}

gboolean
gst_cl_member_lacks_stride (const GstClMember *self, guint role)
{
  return self->frame_args.frames[role] && !takes (self, role, "stride");
}

static gboolean
takes_frames (const GstClMember *self)
{
  gboolean found = FALSE;

  for (guint role = 0; role < GST_CL_N_FRAME_ROLES; role++)
    found |= self->frame_args.frames[role] != NULL;
  return found;
}

gboolean
gst_cl_member_check (const GstClMember *self, GError **error)
{
  const GstVideoInfo *in = &self->site.in, *out = &self->site.out;
  const gboolean has_output =
      self->frame_args.frames[GST_CL_ROLE_OUTPUT] != NULL;

  if (!self->frame_args.images && takes_frames (self) &&
      (GST_VIDEO_INFO_IS_YUV (in) || GST_VIDEO_INFO_IS_YUV (out)))
    return GST_CL_REFUSE (error, ARGUMENT,
        "only a kernel that takes images runs on %s; set formats to RGB or "
        "gray ones",
        GST_VIDEO_INFO_NAME (GST_VIDEO_INFO_IS_YUV (in) ? in : out));
  if (has_output && in->finfo != out->finfo &&
      (GST_VIDEO_INFO_IS_YUV (in) || GST_VIDEO_INFO_IS_YUV (out)))
    return GST_CL_REFUSE (error, ARGUMENT,
        "it runs plane by plane, and cannot make %s of %s; use a clconvert for "
        "that",
        GST_VIDEO_INFO_NAME (out), GST_VIDEO_INFO_NAME (in));

  for (guint role = 0; self->site.settings.grid.kind == GST_CL_GRID_BYTES &&
       role < GST_CL_N_FRAME_ROLES;
       role++) {
    const GstClParam *frame = self->frame_args.frames[role];

    if (frame && frame->size > 1)
      return GST_CL_REFUSE (error, ARGUMENT,
          "grid=bytes has a work item for each byte, and \"%s\" points to a "
          "%s; set grid=pixels",
          frame->name, frame->type);
  }

  for (guint role = GST_CL_ROLE_OTHER;
       !self->frame_args.images && role < GST_CL_N_FRAME_ROLES; role++) {
    const guint *size = self->site.other_sizes[role - GST_CL_ROLE_OTHER],
                number = role - GST_CL_ROLE_OTHER + 1;

    if (self->frame_args.frames[role] &&
        (size[0] != (guint) in->width || size[1] != (guint) in->height) &&
        !takes_size (self, role))
      return GST_CL_REFUSE (error, ARGUMENT,
          "sink_%u has %ux%u and sink_0 has %dx%d; give both one size, or have "
          "the kernel take %s_width and %s_height",
          number, size[0], size[1], in->width, in->height,
          self->frame_args.frames[role]->name,
          self->frame_args.frames[role]->name);
  }
  return TRUE;
}

gboolean
gst_cl_member_takes_parameter (const GstClMember *self, const gchar *name)
{
  return self->source->shipped
      ? gst_cl_shipped_takes (self->source->shipped, name)
      : gst_cl_signature_find (self->signature, name) != NULL;
}
