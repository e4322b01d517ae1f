/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclhoststep.h"

#include "gstclplanes.h"
#include "gstclpool.h"
#include "model/gstclformat.h"
#include "os/gstclsystem.h"

struct _GstClHostStep
{
  GstVideoInfo from, to;
  guint threads;
  GstVideoFormatInfo flagged; /* that of @from, for the converter */
  GstVideoConverter *converter; /* NULL until it is needed, and for a copy */
  GstBufferPool *pool;
};

static gboolean
has_same_samples (const GstVideoFormatInfo *a, const GstVideoFormatInfo *b)
{
  return GST_VIDEO_FORMAT_INFO_IS_YUV (a) && GST_VIDEO_FORMAT_INFO_IS_YUV (b) &&
      a->n_components == b->n_components && a->depth[0] == b->depth[0] &&
      a->w_sub[1] == b->w_sub[1] && a->h_sub[1] == b->h_sub[1];
}

/* GStreamer's unpacked formats have chroma for each pixel, and stretch deep
 * samples over 16 bits. That would show in an @other that has subsampled or
 * deep ones itself. */
static GstVideoFormat
choose_unpacked (
    const GstVideoFormatInfo *format, const GstVideoFormatInfo *other)
{
  static const GstVideoFormat planar[] = { GST_VIDEO_FORMAT_I420,
    GST_VIDEO_FORMAT_Y42B, GST_VIDEO_FORMAT_Y41B, GST_VIDEO_FORMAT_I420_10LE,
    GST_VIDEO_FORMAT_I422_10LE, GST_VIDEO_FORMAT_Y444_10LE,
    GST_VIDEO_FORMAT_A444_10LE };
  const gboolean shows = GST_VIDEO_FORMAT_INFO_IS_YUV (other) &&
      ((format->w_sub[1] > 0 && other->w_sub[1] > 0) ||
          (format->depth[0] > 8 && other->depth[0] > 8));

  for (guint i = 0; shows && i < G_N_ELEMENTS (planar); i++) {
    if (has_same_samples (format, gst_video_format_get_info (planar[i])))
      return planar[i];
  }
  return GST_VIDEO_FORMAT_INFO_IS_GRAY (format) ? GST_VIDEO_FORMAT_GRAY16_LE
                                                : format->unpack_format;
}

GstVideoInfo
gst_cl_host_get_unpacked (const GstVideoInfo *info, const GstVideoInfo *other)
{
  if (gst_cl_format_get (info->finfo)->has_accessor)
    return *info;
  return gst_cl_info_change (info, choose_unpacked (info->finfo, other->finfo),
      info->width, info->height);
}

static GstStructure *
get_options (const GstClHostStep *self)
{
  const GstVideoInfo *from = &self->from, *to = &self->to;
  GstStructure *options = gst_structure_new ("GstVideoConverter",
      GST_VIDEO_CONVERTER_OPT_THREADS, G_TYPE_UINT, self->threads, NULL);

  if (has_same_samples (from->finfo, to->finfo) && from->width == to->width &&
      from->height == to->height &&
      gst_video_colorimetry_is_equal (&from->colorimetry, &to->colorimetry))
    gst_structure_set (options, GST_VIDEO_CONVERTER_OPT_CHROMA_MODE,
        GST_TYPE_VIDEO_CHROMA_MODE, GST_VIDEO_CHROMA_MODE_NONE,
        GST_VIDEO_CONVERTER_OPT_DITHER_METHOD, GST_TYPE_VIDEO_DITHER_METHOD,
        GST_VIDEO_DITHER_NONE, NULL);

  /* GStreamer unpacks the most that two bits of alpha can be as three quarters.
   */
  if (from->finfo->depth[GST_VIDEO_COMP_A] == 2 &&
      to->finfo->depth[GST_VIDEO_COMP_A] > 2)
    gst_structure_set (options, GST_VIDEO_CONVERTER_OPT_ALPHA_MODE,
        GST_TYPE_VIDEO_ALPHA_MODE, GST_VIDEO_ALPHA_MODE_MULT,
        GST_VIDEO_CONVERTER_OPT_ALPHA_VALUE, G_TYPE_DOUBLE, 1.334, NULL);
  return options;
}

/* A GstVideoConverter scales an alpha only if its format has the flag. */
static GstVideoConverter *
make_converter (GstClHostStep *self)
{
  GstVideoInfo from = self->from;

  self->flagged = gst_cl_format_flag_alpha (&from);
  from.finfo = &self->flagged;
  return gst_video_converter_new (&from, &self->to, get_options (self));
}

/* A GstVideoConverter changes neither the rate nor the interlacing. */
static GstVideoInfo
get_target (const GstVideoInfo *from, const GstVideoInfo *to)
{
  GstVideoInfo target = *to;

  target.fps_n = from->fps_n;
  target.fps_d = from->fps_d;
  target.interlace_mode = from->interlace_mode;
  return target;
}

GstClHostStep *
gst_cl_host_step_new (
    const GstVideoInfo *from, const GstVideoInfo *to, GstBufferPool *pool)
{
  GstClHostStep *self = g_new0 (GstClHostStep, 1);

  self->from = *from;
  self->to = get_target (from, to);
  self->threads = 1;
  self->pool = pool ? gst_object_ref (pool) : gst_cl_pool_new (to->size, NULL);
  return self;
}

void
gst_cl_host_step_free (GstClHostStep *self)
{
  g_clear_pointer (&self->converter, gst_video_converter_free);
  gst_object_unref (self->pool);
  g_free (self);
}

void
gst_cl_host_step_set_threads (GstClHostStep *self, guint threads)
{
  if (threads != self->threads)
    g_clear_pointer (&self->converter, gst_video_converter_free);
  self->threads = threads;
}

GstClHostStep *
gst_cl_host_step_ensure (
    GstClHostStep **step, const GstVideoInfo *from, const GstVideoInfo *to)
{
  const GstVideoInfo target = get_target (from, to);

  if (*step && gst_video_info_is_equal (&(*step)->from, from) &&
      gst_video_info_is_equal (&(*step)->to, &target))
    return *step;
  g_clear_pointer (step, gst_cl_host_step_free);
  return *step = gst_cl_host_step_new (from, to, NULL);
}

GstBuffer *
gst_cl_host_step_run (GstClHostStep *self, GstBuffer *buffer, GError **error)
{
  g_autoptr (GstBuffer) result = NULL;
  GstVideoFrame in, out;

  if (!gst_cl_planes_check (buffer, &self->from, GST_CL_ALL_PLANES, error))
    return NULL;
  if (gst_buffer_pool_acquire_buffer (self->pool, &result, NULL) !=
      GST_FLOW_OK) {
    gst_cl_refuse_memory (self->to.size, error);
    return NULL;
  }
  if (!gst_video_frame_map (&in, &self->from, buffer, GST_MAP_READ)) {
    g_set_error_literal (error, GST_CL_ERROR, GST_CL_ERROR_FRAME,
        "An input buffer cannot be mapped for reading");
    return NULL;
  }

  /* No stale byte leaves in the padding. */
  gst_buffer_memset (result, 0, 0, self->to.size);
  gst_buffer_copy_into (result, buffer,
      GST_BUFFER_COPY_FLAGS | GST_BUFFER_COPY_TIMESTAMPS, 0, -1);
  gst_video_frame_map (&out, &self->to, result, GST_MAP_WRITE);

  /* A GstVideoMeta may describe more than the picture. */
  in.info.width = self->from.width;
  in.info.height = self->from.height;
  if (!self->converter && !gst_video_info_is_equal (&self->from, &self->to))
    self->converter = make_converter (self);
  if (self->converter)
    gst_video_converter_frame (self->converter, &in, &out);
  else
    gst_video_frame_copy (&out, &in);
  gst_video_frame_unmap (&out);
  gst_video_frame_unmap (&in);
  return g_steal_pointer (&result);
}
