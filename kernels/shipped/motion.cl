/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* White where the luma differs from the previous frame's by more than `level`,
 * from 0 to 255, and black elsewhere. The one result counts the white pixels. A
 * copy of this file needs results-size=1. */
kernel void
motion (global const uchar *src, global uchar *dst,
    global const uchar *previous1, int src_stride, int dst_stride,
    global uint *results, uchar level)
{
  int x = get_global_id (0), y = get_global_id (1);
  uint4 pixel = gst_read (src, src_stride, x, y);
  uint before = gst_luma (gst_read (previous1, src_stride, x, y));
  uint value = abs_diff (gst_luma (pixel), before) > level * (GST_MAX / 255)
      ? GST_MAX
      : 0;

  if (value)
    atomic_inc (results);
  gst_write (dst, dst_stride, x, y, (uint4) (value, value, value, pixel.w));
}
