/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclpixels.h"

#include "gstclluma.h"
#include "model/gstclformat.h"

static void
define_pixel (GString *text, const gchar *side, const GstVideoInfo *info)
{
  GstClComponent components[GST_VIDEO_MAX_COMPONENTS];

  gst_cl_format_describe (info->finfo, components);
  g_string_append_printf (
      text, "#define %s_PIXEL_SIZE %u\n", side, components[0].step);
  for (guint i = 0; i < 3; i++)
    g_string_append_printf (text, "#define %s_%c %u\n", side, "RGB"[i],
        components[GST_VIDEO_INFO_IS_RGB (info) ? i : 0].offset);
}

void
gst_cl_pixels_define (
    GString *text, const GstVideoInfo *in, const GstVideoInfo *out)
{
  define_pixel (text, "SRC", in);
  define_pixel (text, "DST", out);
}

void
gst_cl_pixels_define_gray (
    GString *text, const GstVideoInfo *in, const GstVideoInfo *out)
{
  const GstVideoColorMatrix matrix = out->colorimetry.matrix;
  const GstClLuma luma = gst_cl_luma_find (in, out, matrix);
  const gboolean other_weights = GST_VIDEO_INFO_IS_RGB (in) &&
      gst_cl_matrix_names_weights (matrix) &&
      matrix != GST_VIDEO_COLOR_MATRIX_BT601;

  if (GST_VIDEO_INFO_IS_GRAY (out) && (luma.changes_range || other_weights))
    g_string_append_printf (text, "#define GST_GRAY_WEIGHTS %d, %d, %d, %d\n",
        luma.red, luma.green, luma.blue, luma.bias);
}
