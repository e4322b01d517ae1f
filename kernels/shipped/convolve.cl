/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The sum of a square of pixels, times `weights` row by row and over 2 to the
 * power of `shift`, plus `bias` levels of 255. The plugin makes the weights,
 * the radius and the shift of `mask` and `divisor`. A copy of this file needs
 * them as parameters. */
kernel void
convolve (global const uchar *src, global uchar *dst, int width, int height,
    int src_stride, int dst_stride, int radius, constant short *weights,
    int shift, int bias)
{
  int x = get_global_id (0), y = get_global_id (1);
  int4 sum = 1 << shift >> 1;

  for (int dy = -radius; dy <= radius; dy++) {
    int row = clamp (y + dy, 0, height - 1);

    for (int dx = -radius; dx <= radius; dx++)
      sum += (int) *weights++ *
          convert_int4 (
              gst_read (src, src_stride, clamp (x + dx, 0, width - 1), row));
  }

  uint4 pixel = convert_uint4 (
      clamp ((sum >> shift) + bias * (int) (GST_MAX / 255), 0, (int) GST_MAX));
  pixel.w = gst_read (src, src_stride, x, y).w;
  gst_write (dst, dst_stride, x, y, pixel);
}
