/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The four settings of videobalance, and a gamma. The host turns them into
 * these arguments, in which 4096 stands for 1. It works on 16 bits, and clips
 * the luma and the colour differences where 8-bit BT.601 would. `curve` has
 * 4097 lumas, or one where there is no gamma. */

#define BALANCE_PARAMS \
  int gain, int offset, int cosine, int red_to_blue, int blue_to_red, \
      constant ushort *curve, int curve_length
#define BALANCE_ARGS \
  gain, offset, cosine, red_to_blue, blue_to_red, curve, curve_length

static inline __attribute__ ((always_inline)) int
limit (int value, int least, int most)
{
  return value < least ? least : value > most ? most : value;
}

static inline __attribute__ ((always_inline)) uint
to_sample (int value)
{
  return GST_MAX == 255 ? (limit (value, 0, 65535) * 255 + 32895) >> 16
                        : limit (value, 0, 65535);
}

static inline __attribute__ ((always_inline)) void
adjust (uint *red, uint *green, uint *blue, BALANCE_PARAMS)
{
  const uint scale = 65535 / GST_MAX;
  const int luma = GST_LUMA (*red * scale, *green * scale, *blue * scale);
  const int u = *blue * scale - luma, v = *red * scale - luma;
  const int new_u =
      limit ((u * cosine + v * red_to_blue + 2048) >> 12, -66359, 65841);
  const int new_v =
      limit ((v * cosine + u * blue_to_red + 2048) >> 12, -52503, 52093);
  int new_luma = limit (((luma * gain + 2048) >> 12) + offset, -4788, 71520);

  if (curve_length > 1) {
    const int at = limit (new_luma, 0, 65535);

    new_luma = (curve[at >> 4] * (16 - (at & 15)) +
                   curve[(at >> 4) + 1] * (at & 15) + 8) >>
        4;
  }
  *red = to_sample (new_luma + new_v);
  *green =
      to_sample (new_luma - ((new_v * 16691 + new_u * 6363 + 16384) >> 15));
  *blue = to_sample (new_luma + new_u);
}

kernel void
balance (global const uchar *src, global uchar *dst, int src_stride,
    int dst_stride, BALANCE_PARAMS)
{
  int x = get_global_id (0), y = get_global_id (1);
  uint4 pixel = gst_read (src, src_stride, x, y);
  uint red = pixel.x, green = pixel.y, blue = pixel.z;

  adjust (&red, &green, &blue, BALANCE_ARGS);
  gst_write (dst, dst_stride, x, y, (uint4) (red, green, blue, pixel.w));
}
