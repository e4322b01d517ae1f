/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstcladvice.h"

#include "model/gstclformat.h"

/* While the formats change, the inputs differ for a few frames. */
#define QUIET_CONVERSIONS 25

static void
warn_of_formats (GstClAdvice *self, GstElement *element,
    const GstClFrameSet *frames, const GstClAdapter *adapter)
{
  const GstVideoFormatInfo *first =
      gst_cl_frame_set_get (frames, 0)->info.finfo;

  for (guint i = 1; i < frames->pictures->len; i++) {
    const GstClPicture *picture = gst_cl_frame_set_get (frames, i);

    if (!picture || !gst_cl_adapter_uses_host (adapter, picture))
      continue;
    if (++self->unlike == QUIET_CONVERSIONS)
      GST_ELEMENT_WARNING (element, STREAM, FORMAT,
          ("sink_%u has %s and sink_0 has %s, so it is converted on the host, "
           "which is slow. Put a clconvert and the same caps before each",
              i, picture->info.finfo->name, first->name),
          (NULL));
    return;
  }
  self->unlike = 0;
}

static gboolean
is_opaque (const GstClPicture *picture, gint first_row, gint rows)
{
  const GstVideoFormatInfo *format = picture->info.finfo;
  const gsize size = format->bits > 8 ? 2 : 1, width = picture->info.width;
  /* GStreamer unpacks two bits of alpha with zeros below them. */
  const guint opaque =
      format->depth[GST_VIDEO_COMP_A] == 2 ? 0xc000 : (1 << (8 * size)) - 1;
  gboolean all = TRUE;
  GstVideoFrame frame;

  if (!gst_cl_planes_check (
          picture->buffer, &picture->info, GST_CL_ALL_PLANES, NULL) ||
      !gst_video_frame_map (
          &frame, &picture->info, picture->buffer, GST_MAP_READ))
    return TRUE;

  guint8 *pixels = g_malloc (4 * size * width);
  for (gint y = first_row; all && y < first_row + rows; y++) {
    format->unpack_func (format, GST_VIDEO_PACK_FLAG_NONE, pixels, frame.data,
        frame.info.stride, 0, y, (gint) width);
    for (gsize x = 0; x < width; x++)
      all &=
          (size == 1 ? pixels[4 * x] : ((guint16 *) pixels)[4 * x]) >= opaque;
  }
  g_free (pixels);
  gst_video_frame_unmap (&frame);
  return all;
}

/* It looks at all of the first frame, and at one row of each later one. */
static void
warn_of_alpha (
    GstClAdvice *self, GstElement *element, const GstClPicture *picture)
{
  if (self->told_of_alpha || !picture || picture->video->is_surface ||
      !gst_cl_has_alpha (&picture->info))
    return;

  const guint checks = self->alpha_checks++;
  self->told_of_alpha =
      !is_opaque (picture, (gint) (checks % picture->info.height),
          checks ? 1 : picture->info.height);
  if (self->told_of_alpha)
    GST_ELEMENT_WARNING (element, STREAM, FORMAT,
        ("sink_1 has transparent pixels, but the kernel \"blend\" mixes all "
         "pixels by the same amount. To lay a picture over another by its "
         "alpha, use clcompositor"),
        (NULL));
}

static void
warn_of_fields (GstClAdvice *self, GstElement *element,
    const GstClPicture *picture, const gchar *kernel)
{
  const GstVideoInterlaceMode mode = picture->info.interlace_mode;
  const gboolean woven = mode == GST_VIDEO_INTERLACE_MODE_INTERLEAVED ||
      (mode == GST_VIDEO_INTERLACE_MODE_MIXED &&
          GST_BUFFER_FLAG_IS_SET (
              picture->buffer, GST_VIDEO_BUFFER_FLAG_INTERLACED));

  if (woven && !self->told_of_fields)
    GST_ELEMENT_WARNING (element, STREAM, FORMAT,
        ("The video is interlaced, and the kernel \"%s\" mixes the rows of its "
         "two fields. Put a deinterlace before it",
            kernel),
        (NULL));
  self->told_of_fields |= woven;
}

void
gst_cl_advice_give (GstClAdvice *self, GstElement *element,
    const GstClFrameSet *frames, const GstClAdapter *adapter,
    const GstClKernelList *list)
{
  warn_of_formats (self, element, frames, adapter);
  for (guint i = 0; i < list->n_kernels && list->kernels[i]->shipped; i++) {
    const GstClShipped *shipped = list->kernels[i]->shipped;

    if (!shipped->by_pixel && !shipped->only_counts)
      warn_of_fields (
          self, element, gst_cl_frame_set_get (frames, 0), shipped->name);
    if (g_str_equal (shipped->name, "blend"))
      warn_of_alpha (self, element, gst_cl_frame_set_get (frames, 1));
  }
}
