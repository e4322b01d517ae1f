/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclbackground.h"

#include "os/gstclsystem.h"

/* As compositor has them, whatever the range. */
#define SQUARE_SIDE 8
#define DARK_SQUARE 80
#define LIGHT_SQUARE 160

/* As the format's pack function takes it: alpha and three colours, of 8 or 16
 * bits. The caller frees it. */
static gpointer
make_row (GstClBackground kind, const GstVideoInfo *canvas, gint square_row)
{
  const GstVideoFormatInfo *format = canvas->finfo;
  const guint bits = gst_video_format_get_info (format->unpack_format)->bits;
  gint black[GST_VIDEO_MAX_COMPONENTS], span[GST_VIDEO_MAX_COMPONENTS];
  guint16 *row = g_new (guint16, 4 * (gsize) canvas->width);

  gst_video_color_range_offsets (
      canvas->colorimetry.range, format, black, span);
  for (gint i = 0; i < 4 * canvas->width; i++) {
    const gint c = i % 4 - 1,
               square = (i / 4 / SQUARE_SIDE + square_row) % 2 ? LIGHT_SQUARE
                                                               : DARK_SQUARE;
    gint value;

    if (c < 0)
      value = kind == GST_CL_BACKGROUND_TRANSPARENT ? 0 : G_MAXUINT16;
    else if (c > 0 && !GST_VIDEO_INFO_IS_RGB (canvas))
      value = 1 << (bits - 1);
    else if (kind == GST_CL_BACKGROUND_CHECKER)
      value = square << (bits - 8);
    else
      value = (black[0] + (kind == GST_CL_BACKGROUND_WHITE ? span[0] : 0))
          << (bits - format->depth[0]);

    if (bits == 8)
      ((guint8 *) row)[i] = value;
    else
      row[i] = value;
  }
  return row;
}

GstClPicture *
gst_cl_background_new (GstClBackground kind, const GstVideoInfo *canvas,
    GstBufferPool *pool, GError **error)
{
  g_autoptr (GstCaps) caps = gst_video_info_to_caps (canvas);
  g_autoptr (GstClVideo) video = gst_cl_video_new (caps);
  g_autoptr (GstBuffer) buffer = NULL;
  GstVideoFrame frame;

  if (gst_buffer_pool_acquire_buffer (pool, &buffer, NULL) != GST_FLOW_OK ||
      !gst_video_frame_map (&frame, canvas, buffer, GST_MAP_WRITE)) {
    gst_cl_refuse_memory (canvas->size, error);
    return NULL;
  }

  gpointer rows[] = { make_row (kind, canvas, 0), make_row (kind, canvas, 1) };
  for (gint y = 0; y < canvas->height; y++)
    canvas->finfo->pack_func (canvas->finfo, GST_VIDEO_PACK_FLAG_NONE,
        rows[y / SQUARE_SIDE % 2], 0, frame.data, frame.info.stride,
        canvas->chroma_site, y, canvas->width);
  gst_video_frame_unmap (&frame);
  g_free (rows[0]);
  g_free (rows[1]);

  GstClPicture *picture =
      gst_cl_picture_new (g_steal_pointer (&buffer), video, NULL);
  gst_cl_picture_expect_again (picture);
  return picture;
}
