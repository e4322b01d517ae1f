/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* White where the luma differs from its running mean by more than `level`, from
 * 0 to 255, and black elsewhere. The one result counts the white pixels. The
 * mean starts as the first frame, and then moves towards each by `share` /
 * 2^31. A copy of this file needs results-size=1 and buffers="b,mean=4". */

/* A mean has 30 bits. */
#define MEAN_SHIFT (GST_MAX == 255 ? 22 : 14)

static inline __attribute__ ((always_inline)) bool
follow (
    uint luma, int before, global int *after, uint age, int share, uchar level)
{
  const int now = luma << MEAN_SHIFT, gap = age ? now - before : 0;
  const int most = level * (GST_MAX / 255) << MEAN_SHIFT;

  *after = now - gap + (int) ((long) gap * share >> 31);
  return gap > most || -gap > most;
}

kernel void
background (global const uchar *src, global uchar *dst, int src_stride,
    int dst_stride, int width, global const int *previous_mean,
    global int *mean, global uint *results, uint age, int share, uchar level)
{
  int x = get_global_id (0), y = get_global_id (1), at = y * width + x;
  uint4 pixel = gst_read (src, src_stride, x, y);
  uint value =
      follow (gst_luma (pixel), previous_mean[at], mean + at, age, share, level)
      ? GST_MAX
      : 0;

  if (value)
    atomic_inc (results);
  gst_write (dst, dst_stride, x, y, (uint4) (value, value, value, pixel.w));
}
