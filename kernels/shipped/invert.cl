/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The negative of the picture. */
kernel void
invert (
    global const uchar *src, global uchar *dst, int src_stride, int dst_stride)
{
  int x = get_global_id (0), y = get_global_id (1);
  uint4 pixel = gst_read (src, src_stride, x, y);

  gst_write (dst, dst_stride, x, y,
      (uint4) (GST_MAX - pixel.x, GST_MAX - pixel.y, GST_MAX - pixel.z,
          pixel.w));
}
