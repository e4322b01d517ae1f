/* SPDX-License-Identifier: LGPL-2.1-or-later */

uint
scale (uint value, float amount)
{
  return (uint) clamp (value * amount, 0.0f, (float) GST_MAX);
}

kernel void
gain (global const uchar *src, global uchar *dst, int src_stride,
    int dst_stride, float amount)
{
  int x = get_global_id (0), y = get_global_id (1);
  uint4 pixel = gst_read (src, src_stride, x, y);

  pixel.x = scale (pixel.x, amount);
  pixel.y = scale (pixel.y, amount);
  pixel.z = scale (pixel.z, amount);
  gst_write (dst, dst_stride, x, y, pixel);
}
