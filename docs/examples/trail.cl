/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The mean of this frame and of those four and eight before it. With
 * grid=bytes. */
kernel void
trail (global const uchar *src, global uchar *dst,
    global const uchar *previous4, global const uchar *previous8)
{
  size_t i = get_global_id (0);

  dst[i] = (src[i] + previous4[i] + previous8[i]) / 3;
}
