/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A blur with the same 2 * radius + 1 `weights` down and across, which add up
 * to 256. The plugin makes both of `sigma`. A copy of this file needs them as
 * parameters, as in "p,radius=1,weights=<64,128,64>". */
kernel void
gaussian (global const uchar *src, global uchar *dst, int width, int height,
    int src_stride, int dst_stride, int radius, constant ushort *weights)
{
  int x = get_global_id (0), y = get_global_id (1);
  uint4 sum = 0;

  for (int dy = -radius; dy <= radius; dy++) {
    int row = clamp (y + dy, 0, height - 1);

    for (int dx = -radius; dx <= radius; dx++)
      sum += (uint) (weights[radius + dy] * weights[radius + dx]) *
          gst_read (src, src_stride, clamp (x + dx, 0, width - 1), row);
  }

  uint4 mean = (sum + 32768) >> 16;
  mean.w = gst_read (src, src_stride, x, y).w;
  gst_write (dst, dst_stride, x, y, mean);
}
