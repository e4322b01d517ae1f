/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclcolor.h"

#include <math.h>
#include <string.h>

#define LUMA_ONE 32768
#define LEVELS_ONE (1 << 22)
#define LEVELS_BIAS_ONE (1 << 14)

typedef gdouble Matrix[3][3];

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

/* As fractions: where component @index is black, and how far white is from
 * that. */
static void
get_range (const GstVideoInfo *info, guint depth, guint index, gdouble *black,
    gdouble *span)
{
  const gboolean chroma =
      GST_VIDEO_INFO_IS_YUV (info) && (index == 1 || index == 2);
  const gdouble full = 1 - 1.0 / (1 << depth);

  *black = chroma ? 0.5 : 0;
  *span = full;
  if (index == GST_VIDEO_COMP_A) {
    *black = full;
  } else if (gst_cl_has_limited_range (info)) {
    *black = chroma ? 0.5 : 16 / 256.0;
    *span = (chroma ? 224 : 219) / 256.0;
  }
}

static void
get_weights (GstVideoColorMatrix matrix, gdouble *kr, gdouble *kg, gdouble *kb)
{
  gst_video_color_matrix_get_Kr_Kb (gst_cl_matrix_names_weights (matrix)
          ? matrix
          : GST_VIDEO_COLOR_MATRIX_BT601,
      kr, kb);
  *kg = 1 - *kr - *kb;
}

/* Where the caps name none, GStreamer goes by the height. */
static GstVideoColorMatrix
get_matrix (const GstVideoInfo *info)
{
  GstVideoInfo usual;

  gst_video_info_set_format (
      &usual, GST_VIDEO_INFO_FORMAT (info), info->width, info->height);
  return (
      gst_cl_matrix_names_weights (info->colorimetry.matrix) ? info : &usual)
      ->colorimetry.matrix;
}

static void
from_rgb (Matrix result, GstVideoColorMatrix matrix)
{
  gdouble kr, kg, kb;

  get_weights (matrix, &kr, &kg, &kb);
  const Matrix rows = {
    { kr, kg, kb },
    { -kr / (2 - 2 * kb), -kg / (2 - 2 * kb), 0.5 },
    { 0.5, -kg / (2 - 2 * kr), -kb / (2 - 2 * kr) },
  };
  memcpy (result, rows, sizeof rows);
}

static void
to_rgb (Matrix result, GstVideoColorMatrix matrix)
{
  gdouble kr, kg, kb;

  get_weights (matrix, &kr, &kg, &kb);
  const Matrix rows = {
    { 1, 0, 2 - 2 * kr },
    { 1, -kb * (2 - 2 * kb) / kg, -kr * (2 - 2 * kr) / kg },
    { 1, 2 - 2 * kb, 0 },
  };
  memcpy (result, rows, sizeof rows);
}

void
gst_cl_color_matrix_init (GstClColorMatrix *self, const GstVideoInfo *in,
    guint depth, const GstVideoInfo *out, gboolean gray,
    GstVideoColorMatrix gray_weights)
{
  const guint n_in = GST_VIDEO_INFO_N_COMPONENTS (in),
              n_out = GST_VIDEO_INFO_N_COMPONENTS (out);
  Matrix first = { { 1 }, { 0, 1 }, { 0, 0, 1 } },
         second = { { 1 }, { 0, 1 }, { 0, 0, 1 } };
  gdouble span_in[4] = { 1, 1, 1, 1 }, span_out[4] = { 0 };

  if (!GST_VIDEO_INFO_IS_RGB (in))
    to_rgb (first, get_matrix (in));
  if (!GST_VIDEO_INFO_IS_RGB (out))
    from_rgb (second, get_matrix (out));

  if (gray) {
    gdouble luma[3] = { 1, 0, 0 };

    if (GST_VIDEO_INFO_IS_RGB (in))
      get_weights (gray_weights, &luma[0], &luma[1], &luma[2]);
    for (guint i = 0; i < 3; i++)
      memcpy (first[i], luma, sizeof luma);
  }

  *self = (GstClColorMatrix){ 0 };
  for (guint i = 0; i < n_in; i++)
    get_range (in, depth, i, &self->black_in[i], &span_in[i]);
  for (guint i = 0; i < n_out; i++)
    get_range (out, GST_VIDEO_INFO_COMP_DEPTH (out, i), i, &self->black_out[i],
        &span_out[i]);

  for (guint i = 0; i < MIN (n_out, 3); i++) {
    for (guint j = 0; j < MIN (n_in, 3); j++) {
      for (guint k = 0; k < 3; k++)
        self->weights[i][j] +=
            second[i][k] * first[k][j] * span_out[i] / span_in[j];
    }
  }
  if (n_in == 4)
    self->weights[3][3] = span_out[3] / span_in[3];
}

gint
gst_cl_color_get_sample (
    const GstVideoInfo *info, guint component, guint32 argb)
{
  static const guint shifts[] = { 16, 8, 0, 24 };
  const gint levels = 1 << GST_VIDEO_INFO_COMP_DEPTH (info, component);
  GstClColorMatrix colors;
  GstVideoInfo rgba;

  gst_video_info_set_format (&rgba, GST_VIDEO_FORMAT_RGBA, 1, 1);
  gst_cl_color_matrix_init (&colors, &rgba, 8, info, FALSE, 0);

  gdouble sample = colors.black_out[component];
  for (guint i = 0; i < 4; i++)
    sample += colors.weights[component][i] *
        ((argb >> shifts[i] & 255) / 256.0 - colors.black_in[i]);
  return (gint) lround (CLAMP (sample * levels, 0, levels - 1));
}

GstClColorMatrix
gst_cl_color_matrix_to_signals (const GstVideoInfo *in, guint depth)
{
  GstClColorMatrix self;
  GstVideoInfo rgb;

  gst_video_info_set_format (&rgb, GST_VIDEO_FORMAT_RGB, 1, 1);
  gst_cl_color_matrix_init (&self, in, depth, &rgb, FALSE, 0);
  for (guint i = 0; i < 9; i++)
    self.weights[i / 3][i % 3] *= 256 / 255.0;
  return self;
}

GstClLuma
gst_cl_color_get_luma (
    const GstVideoInfo *in, const GstVideoInfo *out, GstVideoColorMatrix matrix)
{
  const gboolean limited_in = gst_cl_has_limited_range (in);
  const gboolean limited_out = gst_cl_has_limited_range (out);
  const gdouble scale =
      LUMA_ONE * (limited_out ? 219.0 : 255.0) / (limited_in ? 219.0 : 255.0);
  gdouble kr = 0, kg = 1, kb = 0;

  if (GST_VIDEO_INFO_IS_RGB (in))
    get_weights (matrix, &kr, &kg, &kb);

  /* Blue takes what rounding leaves, so that white stays white. */
  const gint total = (gint) lround (scale), red = (gint) lround (kr * scale),
             green = (gint) lround (kg * scale);
  return (GstClLuma){ red, green, total - red - green,
    (limited_out ? 16 * LUMA_ONE : 0) - (limited_in ? 16 * total : 0) +
        LUMA_ONE / 2,
    limited_in != limited_out };
}

GstClLuma
gst_cl_color_get_levels (
    const GstVideoInfo *in, const GstVideoInfo *out, GstVideoColorMatrix matrix)
{
  const gdouble levels_in = 1 << GST_VIDEO_INFO_COMP_DEPTH (in, 0),
                levels_out = 1 << GST_VIDEO_INFO_COMP_DEPTH (out, 0);
  gdouble black_in, span_in, black_out, span_out, kr = 0, kg = 1, kb = 0;

  get_range (in, GST_VIDEO_INFO_COMP_DEPTH (in, 0), 0, &black_in, &span_in);
  get_range (out, GST_VIDEO_INFO_COMP_DEPTH (out, 0), 0, &black_out, &span_out);
  if (GST_VIDEO_INFO_IS_RGB (in) && !GST_VIDEO_INFO_IS_RGB (out))
    get_weights (matrix, &kr, &kg, &kb);

  const gdouble scale = span_out * levels_out / span_in / levels_in;
  const gint total = (gint) lround (scale * LEVELS_ONE),
             red = (gint) lround (kr * total),
             blue = (gint) lround (kb * total);
  return (GstClLuma){ red, total - red - blue, blue,
    (gint) lround (
        (black_out * levels_out - black_in * levels_in * scale + 0.5) *
        LEVELS_BIAS_ONE),
    TRUE };
}

gboolean
gst_cl_color_is_alike (const GstVideoInfo *a, const GstVideoInfo *b)
{
  if (gst_cl_has_limited_range (a) != gst_cl_has_limited_range (b))
    return FALSE;
  return !GST_VIDEO_INFO_IS_YUV (a) || get_matrix (a) == get_matrix (b);
}
