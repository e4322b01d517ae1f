/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclvideo.h"
#include "gstclbayer.h"
#include "gstclcaps.h"

#include <string.h>

GstVideoInfo
gst_cl_info_change (
    const GstVideoInfo *info, GstVideoFormat format, guint width, guint height)
{
  GstVideoInfo result = *info, layout;

  gst_video_info_set_interlaced_format (
      &layout, format, info->interlace_mode, width, height);
  result.finfo = layout.finfo;
  result.width = layout.width;
  result.height = layout.height;
  result.size = layout.size;
  memcpy (result.offset, layout.offset, sizeof layout.offset);
  memcpy (result.stride, layout.stride, sizeof layout.stride);
  return result;
}

GstClVideo *
gst_cl_video_new (GstCaps *caps)
{
  g_autoptr (GstCaps) raw = gst_caps_copy (caps);
  GstStructure *fields = gst_caps_get_structure (raw, 0);
  GstVideoColorimetry colorimetry;
  GstClBayer mosaic = { 0 };
  GstClVideo video = { caps,
    .foreign = gst_cl_features_are_foreign (gst_caps_get_features (caps, 0)),
    .is_surface =
        gst_cl_features_are_surface (gst_caps_get_features (caps, 0)) };

  if (gst_structure_has_name (fields, "video/x-bayer")) {
    if (!gst_cl_bayer_parse (&mosaic, fields))
      return NULL;
    gst_structure_set_name (fields, "video/x-raw");
    gst_structure_set (fields, "format", G_TYPE_STRING,
        mosaic.depth > 8 ? "ARGB64" : "RGB", NULL);
  }
  if (!gst_video_info_from_caps (&video.info, raw) ||
      (video.info.size == 0 && !video.foreign))
    return NULL;

  const gchar *written = gst_structure_get_string (fields, "colorimetry");
  if (written && gst_video_colorimetry_from_string (&colorimetry, written)) {
    video.info.colorimetry = colorimetry;
    video.states_transfer = colorimetry.transfer != GST_VIDEO_TRANSFER_UNKNOWN;
  }

  /* GStreamer forgets this in caps that have no colorimetry. */
  const gchar *site = gst_structure_get_string (fields, "chroma-site");
  if (site && GST_VIDEO_INFO_IS_YUV (&video.info) &&
      gst_video_chroma_site_from_string (site))
    video.info.chroma_site = gst_video_chroma_site_from_string (site);

  video.bayer = mosaic.order;
  video.depth = video.bayer ? mosaic.depth : video.info.finfo->depth[0];
  video.stored = video.bayer ? gst_cl_info_change (&video.info, mosaic.format,
                                   video.info.width, video.info.height)
                             : video.info;
  if (video.bayer)
    gst_cl_bayer_set_rows (&video.stored, NULL);
  gst_caps_ref (caps);
  return g_atomic_rc_box_dup (sizeof video, &video);
}

GstClVideo *
gst_cl_video_new_tensor (GstCaps *caps, const GstClTensorInfo *tensor)
{
  const guint channels = gst_cl_tensor_info_count_channels (tensor);
  GstClVideo video = { gst_caps_ref (caps), .depth = 8, .tensor = *tensor };

  gst_video_info_set_format (&video.info,
      channels == 1 ? GST_VIDEO_FORMAT_GRAY8 : GST_VIDEO_FORMAT_RGB,
      tensor->width, tensor->height);
  gst_video_colorimetry_from_string (
      &video.info.colorimetry, GST_VIDEO_COLORIMETRY_SRGB);
  if (channels == 1)
    video.info.colorimetry.matrix = GST_VIDEO_COLOR_MATRIX_BT601;
  video.stored = video.info;
  video.stored.size = (gsize) tensor->width * tensor->height * channels *
      gst_cl_tensor_info_get_value_size (tensor);
  return g_atomic_rc_box_dup (sizeof video, &video);
}

GstClVideo *
gst_cl_video_ref (GstClVideo *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
video_clear (gpointer data)
{
  gst_caps_unref (((GstClVideo *) data)->caps);
}

void
gst_cl_video_unref (GstClVideo *self)
{
  g_atomic_rc_box_release_full (self, video_clear);
}

gboolean
gst_cl_video_equal (const GstClVideo *a, const GstClVideo *b)
{
  return a == b || (a && b && gst_caps_is_equal (a->caps, b->caps));
}
