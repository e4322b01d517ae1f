/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Bright things fade slowly. With buffers="b,light=4". */
kernel void
glow (global const uchar *src, global uchar *dst, int src_stride,
    int dst_stride, int width, global const float *previous_light,
    global float *light, float keep)
{
  int x = get_global_id (0), y = get_global_id (1), at = y * width + x;
  uint4 pixel = gst_read (src, src_stride, x, y);

  light[at] = fmax ((float) gst_luma (pixel), previous_light[at] * keep);
  pixel.y = max (pixel.y, (uint) light[at]);
  gst_write (dst, dst_stride, x, y, pixel);
}
