/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The mean of the square that reaches `radius` pixels each way, up to 100.
 * The border's pixels repeat outwards. */
kernel void
blur (global const uchar *src, global uchar *dst, int width, int height,
    int src_stride, int dst_stride, int radius)
{
  int x = get_global_id (0), y = get_global_id (1);
  uint count = (2 * radius + 1) * (2 * radius + 1);
  uint4 sum = 0;

  for (int dy = -radius; dy <= radius; dy++) {
    int row = clamp (y + dy, 0, height - 1);

    for (int dx = -radius; dx <= radius; dx++)
      sum += gst_read (src, src_stride, clamp (x + dx, 0, width - 1), row);
  }

  uint4 mean = (sum + count / 2) / count;
  mean.w = gst_read (src, src_stride, x, y).w;
  gst_write (dst, dst_stride, x, y, mean);
}
