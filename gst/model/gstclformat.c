/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclformat.h"

#define MAX_STEP 8

/* GStreamer 1.28 has 140. */
#define MAX_FORMATS 512

/* The first pixel's component @index, with 16 bits, if only that one byte of
 * its plane is 1. */
static guint
unpack_with_byte (const GstVideoFormatInfo *format, guint index, guint byte)
{
  static const gint strides[GST_VIDEO_MAX_PLANES] = { 64, 64, 64, 64 };
  guint64 planes[GST_VIDEO_MAX_PLANES][8] = { 0 };
  const gpointer data[] = { planes[0], planes[1], planes[2], planes[3] };
  _Alignas(8) guint16 pixels[4 * 8]; /* else VYUY comes with U and V swapped */

  ((guint8 *) planes[format->plane[index]])[byte] = 1;
  format->unpack_func (format, GST_VIDEO_PACK_FLAG_TRUNCATE_RANGE, pixels, data,
      strides, 0, 0, 4);

  /* Alpha comes first there. */
  return gst_video_format_get_info (format->unpack_format)->bits == 8
      ? ((guint8 *) pixels)[(index + 1) % 4] << 8
      : pixels[(index + 1) % 4];
}

/* The offsets, shifts and byte order that a GstVideoFormatInfo states are wrong
 * for a dozen formats. So its unpack function is asked. */
static gboolean
describe_component (
    const GstVideoFormatInfo *format, guint index, GstClComponent *self)
{
  const guint depth = format->depth[index];
  guint top_byte = 0, weight = 0;

  *self = (GstClComponent){ format->plane[index],
    .step = format->pixel_stride[index], .size = depth > 8 ? 2 : 1,
    .depth = depth };
  if (depth < 8 || depth > 16 || self->step == 0 || self->step > MAX_STEP)
    return FALSE;

  for (guint byte = 0; byte < self->step; byte++) {
    const guint value = unpack_with_byte (format, index, byte);

    if (value > weight) {
      weight = value;
      top_byte = byte;
    }
  }

  /* Some functions fill the low bits although they are told not to. */
  weight = weight ? 1U << (g_bit_storage (weight) - 1) : 0;
  self->offset = top_byte / self->size * self->size;
  self->big_endian = self->size == 2 && top_byte == self->offset;
  self->shift = weight == 0x100 ? 8 * self->size - depth : 0;
  return weight == 0x100 || (self->size == 2 && weight == 1U << (24 - depth));
}

static void
describe (GstClFormat *self, const GstVideoFormatInfo *info)
{
  const guint unusual = GST_VIDEO_FORMAT_FLAG_COMPLEX |
      GST_VIDEO_FORMAT_FLAG_TILED | GST_VIDEO_FORMAT_FLAG_PALETTE;

  self->info = info;
  self->plain = info->unpack_func && !(info->flags & unusual);
  for (guint i = 0; self->plain && i < info->n_components; i++)
    self->plain = describe_component (info, i, &self->components[i]);
  self->has_accessor = self->plain || info->format == GST_VIDEO_FORMAT_v210;
}

const GstClFormat *
gst_cl_format_get (const GstVideoFormatInfo *info)
{
  static GstClFormat formats[MAX_FORMATS];
  static gsize described[MAX_FORMATS];

  g_assert (info->format < MAX_FORMATS);
  if (g_once_init_enter (&described[info->format])) {
    describe (&formats[info->format], info);
    g_once_init_leave (&described[info->format], 1);
  }
  return &formats[info->format];
}

gboolean
gst_cl_format_has_luma_plane (const GstClFormat *self)
{
  return self->plain && !GST_VIDEO_FORMAT_INFO_IS_RGB (self->info) &&
      self->components[0].step == self->components[0].size;
}

GstVideoFormatInfo
gst_cl_format_flag_alpha (const GstVideoInfo *info)
{
  GstVideoFormatInfo format = *info->finfo;

  if (gst_cl_has_alpha (info))
    format.flags |= GST_VIDEO_FORMAT_FLAG_ALPHA;
  return format;
}

static guint
rate_change (guint had, guint has, guint loss)
{
  return has < had ? loss + had - has : has - had;
}

guint
gst_cl_format_rate_loss (
    const GstVideoFormatInfo *from, const GstVideoFormatInfo *to)
{
  const guint family = GST_VIDEO_FORMAT_FLAG_YUV | GST_VIDEO_FORMAT_FLAG_RGB |
      GST_VIDEO_FORMAT_FLAG_GRAY;
  const guint complex =
      GST_VIDEO_FORMAT_FLAG_COMPLEX | GST_VIDEO_FORMAT_FLAG_TILED;

  if (from->format == to->format)
    return 0;
  return 1 + 2 * ((from->flags & family) != (to->flags & family)) +
      !!(to->flags & complex) + rate_change (from->depth[0], to->depth[0], 32) +
      rate_change (2 - from->w_sub[1], 2 - to->w_sub[1], 128) +
      rate_change (2 - from->h_sub[1], 2 - to->h_sub[1], 64) +
      rate_change (GST_VIDEO_FORMAT_INFO_HAS_ALPHA (from),
          GST_VIDEO_FORMAT_INFO_HAS_ALPHA (to), 64) +
      rate_change (!GST_VIDEO_FORMAT_INFO_HAS_PALETTE (from),
          !GST_VIDEO_FORMAT_INFO_HAS_PALETTE (to), 512) +
      rate_change (!GST_VIDEO_FORMAT_INFO_IS_GRAY (from),
          !GST_VIDEO_FORMAT_INFO_IS_GRAY (to), 1024);
}

guint16
gst_cl_component_encode (const GstClComponent *self, guint value)
{
  const guint16 word = self->size == 1 ? value * 0x101 : value << self->shift;

  return self->big_endian ? GUINT16_TO_BE (word) : GUINT16_TO_LE (word);
}
