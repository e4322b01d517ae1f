/* SPDX-License-Identifier: LGPL-2.1-or-later */

kernel void
gain (global const uchar *src, global uchar *dst, int src_stride,
    int dst_stride, float amount)
{
  int x = get_global_id (0), y = get_global_id (1);
  uint4 pixel = gst_read (src, src_stride, x, y);

  pixel.xyz =
      min (convert_uint3_sat (convert_float3 (pixel.xyz) * amount), GST_MAX);
  gst_write (dst, dst_stride, x, y, pixel);
}
