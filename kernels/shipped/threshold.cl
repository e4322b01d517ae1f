/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* White where the luma reaches `level`, and black elsewhere. The level runs
 * from 0 to 255 in every format. */
kernel void
threshold (global const uchar *src, global uchar *dst, int src_stride,
    int dst_stride, uchar level)
{
  int x = get_global_id (0), y = get_global_id (1);
  uint4 pixel = gst_read (src, src_stride, x, y);
  uint value = gst_luma (pixel) >= level * (GST_MAX / 255) ? GST_MAX : 0;

  gst_write (dst, dst_stride, x, y, (uint4) (value, value, value, pixel.w));
}
