/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Counts the pixels of each luma from 0 to 255. A copy of this file needs
 * output=passthrough results-size=256. */
kernel void
histogram (global const uchar *src, int src_stride, global uint *results)
{
  uint4 pixel =
      gst_read (src, src_stride, get_global_id (0), get_global_id (1));

  atomic_inc (&results[gst_luma (pixel) * 256 / (GST_MAX + 1)]);
}
