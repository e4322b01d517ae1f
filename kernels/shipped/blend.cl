/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* For clmixer: the first input, with `amount` of the second from 0 to 1. The
 * second is stretched to the first one's size, by its nearest pixels. The
 * amount counts in steps of 1/256, so that the rest is integer. */
kernel void
blend (global const uchar *src, global uchar *dst, int width, int height,
    int src_stride, int dst_stride, global const uchar *src1, int src1_stride,
    int src1_width, int src1_height, float amount)
{
  int x = get_global_id (0), y = get_global_id (1);
  uint share = (uint) (amount * 256);
  uint4 first = gst_read (src, src_stride, x, y);
  uint4 second = gst_read (src1, src1_stride,
      src1_width == width ? x : (2 * x + 1) * src1_width / (2 * width),
      (2 * y + 1) * src1_height / (2 * height));

  gst_write (dst, dst_stride, x, y,
      (first * (256 - share) + second * share + 128) >> 8);
}
