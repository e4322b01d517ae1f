/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Every clfilter kernel may use these. They read and write a pixel of any
 * format as a uint4: red, green, blue and the fourth byte (255 if there is
 * none). Gray reads as three equal channels. Values run from 0 to GST_MAX.
 *
 * They work on single numbers. So where the kernel takes the
 * channels one by one too, a CPU's compiler can vectorise across pixels. */

#define GST_MAX (SRC_PIXEL_SIZE == 2 ? 65535u : 255u)

/* A pixel may lie at any address. */
typedef ushort __attribute__ ((aligned (1))) gst_half;

/* Full-range BT.601, as clgrayscale computes it. */
#define GST_LUMA(red, green, blue) \
  ((9798u * (red) + 19235u * (green) + 3735u * (blue) + 16384u) >> 15)

uint
gst_luma (uint4 pixel)
{
  return GST_LUMA (pixel.x, pixel.y, pixel.z);
}

/* x and y must lie inside the frame. */
uint4
gst_read (global const uchar *src, int stride, int x, int y)
{
  global const uchar *in =
      src + (ptrdiff_t) y * stride + (ptrdiff_t) x * SRC_PIXEL_SIZE;

#if SRC_PIXEL_SIZE == 2
  uint gray = *(global const gst_half *) in;
  return (uint4) (gray, gray, gray, 255u);
#elif SRC_PIXEL_SIZE == 4
  return (
      uint4) (in[SRC_R], in[SRC_G], in[SRC_B], in[6 - SRC_R - SRC_G - SRC_B]);
#else
  return (uint4) (in[SRC_R], in[SRC_G], in[SRC_B], 255u);
#endif
}

/* A gray output gets the pixel's luma, with the weights and range of its caps.
 */
void
gst_write (global uchar *dst, int stride, int x, int y, uint4 pixel)
{
  global uchar *out =
      dst + (ptrdiff_t) y * stride + (ptrdiff_t) x * DST_PIXEL_SIZE;

#if defined(GST_GRAY_WEIGHTS)
  const int4 weights = (int4) (GST_GRAY_WEIGHTS);
  const int shift = SRC_PIXEL_SIZE == 2 ? 8 : 0;
  const int sum = weights.x * (pixel.x >> shift) +
      weights.y * (pixel.y >> shift) + weights.z * (pixel.z >> shift) +
      weights.w;
  out[0] = clamp (sum >> 15, 0, 255);
#elif DST_PIXEL_SIZE == 1
  out[0] = gst_luma (pixel) >> (SRC_PIXEL_SIZE == 2 ? 8 : 0);
#elif DST_PIXEL_SIZE == 2
  *(global gst_half *) out = gst_luma (pixel);
#else
  out[DST_R] = pixel.x;
  out[DST_G] = pixel.y;
  out[DST_B] = pixel.z;
#endif
#if DST_PIXEL_SIZE == 4
  out[6 - DST_R - DST_G - DST_B] = pixel.w;
#endif
}
