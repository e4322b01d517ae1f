/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The same pixels in another format: for an image, whose channels are always
 * RGBA, and for the gray output of a tuned kernel. */
kernel void
repack (
    global const uchar *src, global uchar *dst, int src_stride, int dst_stride)
{
  int x = get_global_id (0), y = get_global_id (1);

  gst_write (dst, dst_stride, x, y, gst_read (src, src_stride, x, y));
}
