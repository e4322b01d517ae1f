/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Few drivers have images with two channels, so a plane of chroma pairs goes
 * through one with four. The host defines Sample, and WIDEN for the way there.
 */
kernel void
pairs (
    global const uchar *src, global uchar *dst, int src_stride, int dst_stride)
{
  ptrdiff_t x = get_global_id (0), y = get_global_id (1);
  global const Sample *in =
      (global const Sample *) (src + y * src_stride) + (WIDEN ? 2 : 4) * x;
  global Sample *out =
      (global Sample *) (dst + y * dst_stride) + (WIDEN ? 4 : 2) * x;

  out[0] = in[0];
  out[1] = in[1];
#if WIDEN
  out[2] = 0;
  out[3] = ~0;
#endif
}
