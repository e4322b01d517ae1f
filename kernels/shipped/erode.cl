/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* For each channel, the lowest value in the square that reaches `radius` pixels
 * each way, up to 100. */
kernel void
erode (global const uchar *src, global uchar *dst, int width, int height,
    int src_stride, int dst_stride, int radius)
{
  int x = get_global_id (0), y = get_global_id (1);
  uint4 least = GST_MAX;

  for (int dy = -radius; dy <= radius; dy++) {
    int row = clamp (y + dy, 0, height - 1);

    for (int dx = -radius; dx <= radius; dx++)
      least = min (
          least, gst_read (src, src_stride, clamp (x + dx, 0, width - 1), row));
  }

  least.w = gst_read (src, src_stride, x, y).w;
  gst_write (dst, dst_stride, x, y, least);
}
