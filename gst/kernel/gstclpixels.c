/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclpixels.h"

static void
define_pixel (GString *text, const gchar *side, const GstVideoInfo *info)
{
  g_string_append_printf (text, "#define %s_PIXEL_SIZE %d\n", side,
      GST_VIDEO_INFO_COMP_PSTRIDE (info, 0));
  for (guint i = 0; i < 3; i++)
    g_string_append_printf (text, "#define %s_%c %u\n", side, "RGB"[i],
        GST_VIDEO_INFO_COMP_POFFSET (
            info, GST_VIDEO_INFO_IS_RGB (info) ? i : 0));
}

void
gst_cl_pixels_define (
    GString *text, const GstVideoInfo *in, const GstVideoInfo *out)
{
  define_pixel (text, "SRC", in);
  define_pixel (text, "DST", out);
}
