/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclluma.h"

#include <math.h>

#define ONE 32768

gboolean
gst_cl_matrix_names_weights (GstVideoColorMatrix matrix)
{
  return matrix != GST_VIDEO_COLOR_MATRIX_UNKNOWN &&
      matrix != GST_VIDEO_COLOR_MATRIX_RGB;
}

gboolean
gst_cl_has_limited_range (const GstVideoInfo *info)
{
  if (info->colorimetry.range == GST_VIDEO_COLOR_RANGE_UNKNOWN)
    return GST_VIDEO_INFO_IS_YUV (info);
  return info->colorimetry.range == GST_VIDEO_COLOR_RANGE_16_235;
}

GstClLuma
gst_cl_luma_find (
    const GstVideoInfo *in, const GstVideoInfo *out, GstVideoColorMatrix matrix)
{
  const gboolean limited_in = gst_cl_has_limited_range (in),
                 limited_out = gst_cl_has_limited_range (out);
  const gdouble scale =
      ONE * (limited_out ? 219.0 : 255.0) / (limited_in ? 219.0 : 255.0);
  gdouble kr = 0, kb = 0;

  if (GST_VIDEO_INFO_IS_RGB (in))
    gst_video_color_matrix_get_Kr_Kb (gst_cl_matrix_names_weights (matrix)
            ? matrix
            : GST_VIDEO_COLOR_MATRIX_BT601,
        &kr, &kb);

  /* Blue takes what rounding leaves, so that white stays white. */
  const gint total = (gint) lround (scale), red = (gint) lround (kr * scale),
             green = (gint) lround ((1 - kr - kb) * scale);
  return (GstClLuma){ red, green, total - red - green,
    (limited_out ? 16 * ONE : 0) - (limited_in ? 16 * total : 0) + ONE / 2,
    limited_in != limited_out };
}
