/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclhoststep.h"

#include "gstclplanes.h"
#include "gstclpool.h"
#include "model/gstclformat.h"
#include "os/gstclsystem.h"

struct _GstClHostStep
{
  GstVideoInfo from, to;
  GstVideoConverter *converter; /* NULL for a copy */
  GstBufferPool *pool;
};

GstVideoInfo
gst_cl_host_get_unpacked (const GstVideoInfo *info)
{
  if (gst_cl_format_get (info->finfo)->has_accessor)
    return *info;
  return gst_cl_info_change (info,
      GST_VIDEO_INFO_IS_GRAY (info) ? GST_VIDEO_FORMAT_GRAY16_LE
                                    : info->finfo->unpack_format,
      info->width, info->height);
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
  if (!gst_video_info_is_equal (from, &self->to))
    self->converter = gst_video_converter_new (from, &self->to, NULL);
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
  if (self->converter)
    gst_video_converter_frame (self->converter, &in, &out);
  else
    gst_video_frame_copy (&out, &in);
  gst_video_frame_unmap (&out);
  gst_video_frame_unmap (&in);
  return g_steal_pointer (&result);
}
