/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A bilateral filter: the mean of the neighbours up to `radius` pixels away
 * (15 at most), each weighted by how near it is and how like in colour. One
 * that differs by `strength` levels a channel (1 to 255) or more does not
 * count, which keeps edges sharp.
 *
 * The arithmetic is integer. Floats round differently from device to device,
 * and the picture would flicker as frames change device. */
kernel void
denoise (global const uchar *src, global uchar *dst, int width, int height,
    int src_stride, int dst_stride, int radius, int strength)
{
  int x = get_global_id (0), y = get_global_id (1);
  uint4 centre = gst_read (src, src_stride, x, y);
  int reach = radius * radius + 1;
  int limit = 3 * strength;
  uint scale = (64u << 20) / (reach * limit);
  uint4 sum = 0;
  uint total = 0;

  for (int dy = -radius; dy <= radius; dy++) {
    int row = clamp (y + dy, 0, height - 1);

    for (int dx = -radius; dx <= radius; dx++) {
      uint4 other =
          gst_read (src, src_stride, clamp (x + dx, 0, width - 1), row);
      uint4 gap = max (other, centre) - min (other, centre);
      int unlike = (gap.x + gap.y + gap.z) / (GST_MAX / 255);

      /* From 0 to 64. */
      uint weight = max (reach - dx * dx - dy * dy, 0) *
              max (limit - unlike, 0) * scale >>
          20;
      sum += weight * other;
      total += weight;
    }
  }

  uint4 mean = (sum + total / 2) / total;
  mean.w = centre.w;
  gst_write (dst, dst_stride, x, y, mean);
}
