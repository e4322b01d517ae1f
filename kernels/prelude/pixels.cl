/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Every clfilter kernel may use these. They read and write a pixel of any
 * format as a uint4: red, green, blue and the fourth sample (255 if there is
 * none, or if it is padding and the output has alpha). Gray reads as three
 * equal channels. Values run from 0 to GST_MAX, which is the input's white.
 *
 * They work on single numbers. So where the kernel takes the channels one by
 * one too, a CPU's compiler can vectorise across pixels. */

#define GST_SRC_DEEP (SRC_PIXEL_SIZE == 2 || SRC_PIXEL_SIZE == 8)
#define GST_DST_DEEP (DST_PIXEL_SIZE == 2 || DST_PIXEL_SIZE == 8)
#ifdef GST_WHITE
#define GST_MAX GST_WHITE
#else
#define GST_MAX (GST_SRC_DEEP ? 65535u : 255u)
#endif

/* Full-range BT.601, as clgrayscale computes it. */
#define GST_LUMA(red, green, blue) \
  ((9798u * (red) + 19235u * (green) + 3735u * (blue) + 16384u) >> 15)

/* A pixel may lie at any address. */
typedef ushort __attribute__ ((aligned (1))) gst_word;

#if GST_SRC_DEEP
#define GST_GET(at) *(global const gst_word *) (in + (at))
#else
#define GST_GET(at) in[at]
#endif

#if GST_DST_DEEP
#define GST_PUT(at, value, deep) \
  *(global gst_word *) (out + (at)) = (value) * ((deep) ? 1 : 257)
#else
#define GST_PUT(at, value, deep) out[at] = (value) >> ((deep) ? 8 : 0)
#endif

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

#if SRC_PIXEL_SIZE >= 4 && !defined(GST_OPAQUE)
  return (uint4) (GST_GET (SRC_R), GST_GET (SRC_G), GST_GET (SRC_B),
      GST_GET (SRC_PIXEL_SIZE * 3 / 2 - SRC_R - SRC_G - SRC_B));
#else
  return (uint4) (GST_GET (SRC_R), GST_GET (SRC_G), GST_GET (SRC_B), 255u);
#endif
}

#ifdef GST_LEVELS
/* In the output's range and depth. */
static inline uint
gst_level (uint red, uint green, uint blue)
{
  const int4 weights = (int4) (GST_LEVELS);
  const long sum = (long) weights.x * red + (long) weights.y * green +
      (long) weights.z * blue + (long) weights.w * 256;

  return clamp ((int) (sum >> 22), 0, GST_DST_DEEP ? 65535 : 255);
}
#endif

/* A gray output gets the pixel's luma, with the weights and range of its caps.
 */
void
gst_write (global uchar *dst, int stride, int x, int y, uint4 pixel)
{
  global uchar *out =
      dst + (ptrdiff_t) y * stride + (ptrdiff_t) x * DST_PIXEL_SIZE;

#if defined(GST_GRAY_WEIGHTS)
  const int4 weights = (int4) (GST_GRAY_WEIGHTS);
  const int shift = GST_SRC_DEEP ? 8 : 0;
  const int sum = weights.x * (pixel.x >> shift) +
      weights.y * (pixel.y >> shift) + weights.z * (pixel.z >> shift) +
      weights.w;
  GST_PUT (0, clamp (sum >> 15, 0, 255), false);
#elif defined(GST_LEVELS) && DST_PIXEL_SIZE <= 2
  GST_PUT (0, gst_level (pixel.x, pixel.y, pixel.z), GST_DST_DEEP);
#elif defined(GST_LEVELS)
  GST_PUT (DST_R, gst_level (0, pixel.x, 0), GST_DST_DEEP);
  GST_PUT (DST_G, gst_level (0, pixel.y, 0), GST_DST_DEEP);
  GST_PUT (DST_B, gst_level (0, pixel.z, 0), GST_DST_DEEP);
#elif DST_PIXEL_SIZE <= 2
  GST_PUT (0, gst_luma (pixel), GST_SRC_DEEP);
#else
  GST_PUT (DST_R, pixel.x, GST_SRC_DEEP);
  GST_PUT (DST_G, pixel.y, GST_SRC_DEEP);
  GST_PUT (DST_B, pixel.z, GST_SRC_DEEP);
#endif
#if DST_PIXEL_SIZE >= 4
  GST_PUT (DST_PIXEL_SIZE * 3 / 2 - DST_R - DST_G - DST_B, pixel.w,
      SRC_PIXEL_SIZE == 8);
#endif
}
