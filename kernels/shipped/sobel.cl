/* SPDX-License-Identifier: LGPL-2.1-or-later */

int
luma_at (global const uchar *src, int stride, int x, int y)
{
  return gst_luma (gst_read (src, stride, x, y));
}

/* Edges: |Gx| + |Gy| of the luma. The border's pixels repeat outwards. */
kernel void
sobel (global const uchar *src, global uchar *dst, int width, int height,
    int src_stride, int dst_stride)
{
  int x = get_global_id (0), y = get_global_id (1);
  int left = max (x - 1, 0), right = min (x + 1, width - 1);
  int up = max (y - 1, 0), down = min (y + 1, height - 1);

  int falling = luma_at (src, src_stride, right, down) -
      luma_at (src, src_stride, left, up);
  int rising = luma_at (src, src_stride, right, up) -
      luma_at (src, src_stride, left, down);
  int across =
      luma_at (src, src_stride, right, y) - luma_at (src, src_stride, left, y);
  int along =
      luma_at (src, src_stride, x, down) - luma_at (src, src_stride, x, up);

  uint edge = min (
      abs (falling + rising + 2 * across) + abs (falling - rising + 2 * along),
      GST_MAX);
  gst_write (dst, dst_stride, x, y,
      (uint4) (edge, edge, edge, gst_read (src, src_stride, x, y).w));
}
