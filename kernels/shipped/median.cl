/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* For each channel, the middle value of the square that reaches `radius` pixels
 * each way, up to 7. It is found bit by bit: a bit is set if more than half of
 * the values reach it. */
kernel void
median (global const uchar *src, global uchar *dst, int width, int height,
    int src_stride, int dst_stride, int radius)
{
  int x = get_global_id (0), y = get_global_id (1);
  int count = (2 * radius + 1) * (2 * radius + 1);
  uint4 middle = 0;

  for (uint bit = GST_MAX / 2 + 1; bit > 0; bit /= 2) {
    int4 reach = 0;

    /* A comparison of vectors gives -1 for true. */
    for (int dy = -radius; dy <= radius; dy++) {
      int row = clamp (y + dy, 0, height - 1);

      for (int dx = -radius; dx <= radius; dx++)
        reach -= gst_read (src, src_stride, clamp (x + dx, 0, width - 1),
                     row) >= (middle | bit);
    }
    middle |= as_uint4 (2 * reach > count) & bit;
  }

  middle.w = gst_read (src, src_stride, x, y).w;
  gst_write (dst, dst_stride, x, y, middle);
}
