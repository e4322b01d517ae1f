/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* clgrayscale. The element defines the layout (SRC_PIXEL_SIZE, SRC_R and so
 * on), and the weights and bias in units of 1/32768. For luma input all the
 * weight is on SRC_G, which then names the luma byte.
 *
 * The arithmetic is integer, so that every device gives the same bytes. */

inline void
convert (global const uchar *restrict in, global uchar *restrict out)
{
  int sum = WEIGHT_R * in[SRC_R] + WEIGHT_G * in[SRC_G] + WEIGHT_B * in[SRC_B];
  int gray = (sum + BIAS) >> 15;

#if NEEDS_CLAMP
  gray = gray < 0 ? 0 : gray > 255 ? 255 : gray;
#endif

#if DST_PIXEL_SIZE == 1
  out[0] = gray;
#else
  out[DST_R] = gray;
  out[DST_G] = gray;
  out[DST_B] = gray;
#endif
#if DST_PIXEL_SIZE == 4
  out[6 - DST_R - DST_G - DST_B] = in[6 - SRC_R - SRC_G - SRC_B];
#endif
}

/* For GPUs. */
kernel void
gst_cl_pixels (global const uchar *restrict src, global uchar *restrict dst, int src_stride, int dst_stride, int width)
{
  int x = get_global_id (0);
  size_t y = get_global_id (1);

  if (x < width)
    convert (src + y * src_stride + x * SRC_PIXEL_SIZE, dst + y * dst_stride + x * DST_PIXEL_SIZE);
}

/* For CPUs, whose compilers vectorise this loop at any width and stride. */
kernel void
gst_cl_rows (global const uchar *restrict src, global uchar *restrict dst, int src_stride, int dst_stride, int width)
{
  size_t y = get_global_id (1);

  src += y * src_stride;
  dst += y * dst_stride;
  for (long x = 0; x < width; x++)
    convert (src + x * SRC_PIXEL_SIZE, dst + x * DST_PIXEL_SIZE);
}
