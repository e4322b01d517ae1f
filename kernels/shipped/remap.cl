/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Each pixel of the output is the input at the x and y that `map` has for it,
 * with 0 outside the input. The place counts in steps of 1/32, so that the rest
 * is integer. */

/* The two pixels around @place, of the @count that the input has, and their
 * weights. */
static inline __attribute__ ((always_inline)) void
weigh (float place, int count, int *first, int *second, uint *first_weight,
    uint *second_weight)
{
  /* Adding 1.5 * 2^23 rounds to even. NaN counts as outside. */
  const float inside =
      place > -2.0f ? (place < 20000.0f ? place : 20000.0f) : -2.0f;
  const int steps = as_int (inside * 32 + 12582912.0f) - 0x4b400000,
            at = steps >> 5;

  *first_weight = (uint) at < (uint) count ? 32 - (steps & 31) : 0;
  *second_weight = (uint) (at + 1) < (uint) count ? steps & 31 : 0;
  *first = *first_weight ? at : 0;
  *second = *second_weight ? at + 1 : *first;
}

kernel void
remap (global const uchar *src, global uchar *dst, int width, int height,
    int src_stride, int dst_stride, int dst_width, global const float *map)
{
  int x = get_global_id (0), y = get_global_id (1),
      at = 2 * (y * dst_width + x);
  int left, right, top, bottom;
  uint to_left, to_right, to_top, to_bottom;

  weigh (map[at], width, &left, &right, &to_left, &to_right);
  weigh (map[at + 1], height, &top, &bottom, &to_top, &to_bottom);

  uint4 upper = gst_read (src, src_stride, left, top) * to_left +
      gst_read (src, src_stride, right, top) * to_right;
  uint4 lower = gst_read (src, src_stride, left, bottom) * to_left +
      gst_read (src, src_stride, right, bottom) * to_right;
  gst_write (
      dst, dst_stride, x, y, (upper * to_top + lower * to_bottom + 512) >> 10);
}
