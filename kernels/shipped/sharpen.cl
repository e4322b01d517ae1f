/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Adds `amount` times each pixel's differences from its four neighbours. The
 * amount counts in steps of 1/256, so that the rest is integer. */
kernel void
sharpen (global const uchar *src, global uchar *dst, int width, int height,
    int src_stride, int dst_stride, float amount)
{
  int x = get_global_id (0), y = get_global_id (1);
  int4 centre = convert_int4 (gst_read (src, src_stride, x, y));
  int4 around = convert_int4 (gst_read (src, src_stride, max (x - 1, 0), y) +
      gst_read (src, src_stride, min (x + 1, width - 1), y) +
      gst_read (src, src_stride, x, max (y - 1, 0)) +
      gst_read (src, src_stride, x, min (y + 1, height - 1)));
  int4 added = ((4 * centre - around) * (int) (amount * 256) + 128) >> 8;
  uint4 pixel = convert_uint4 (clamp (centre + added, 0, (int) GST_MAX));

  pixel.w = centre.w;
  gst_write (dst, dst_stride, x, y, pixel);
}
