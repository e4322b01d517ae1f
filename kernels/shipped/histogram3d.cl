/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Sorts the pixels by red, green and blue into bins^3 cells. Cell
 * (r * bins + g) * bins + b has two results: its number of pixels, and the sum
 * of their lumas (0 to 255 each). A copy of this file needs output=passthrough
 * and a results-size of 2 * bins^3. */
kernel void
histogram3d (
    global const uchar *src, int src_stride, global uint *results, int bins)
{
  uint4 pixel =
      gst_read (src, src_stride, get_global_id (0), get_global_id (1));
  uint4 bin = pixel * (uint) bins / (GST_MAX + 1);
  uint cell = (bin.x * bins + bin.y) * bins + bin.z;

  atomic_inc (&results[2 * cell]);
  atomic_add (&results[2 * cell + 1], gst_luma (pixel) * 256 / (GST_MAX + 1));
}
