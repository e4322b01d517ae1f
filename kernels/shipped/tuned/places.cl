/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* remap. See common.cl. */

#define SETTINGS , int dst_width, global const float *map
#define VALUES , dst_width, map
#define SHORT_FORM remap (SHORT_ARGS, dst_width, map)

#ifdef GST_CL_ROWS
#define BITS (8 * (int) sizeof (Sample))

/* A word whose low bytes are the pixel at @offset. No word starts after @last.
 */
INLINE uint
gather (global const uchar *src, int offset, int last)
{
  const int start = LEAST (offset, last);

  return *(global const Word *) (src + start) >> 8 * (offset - start);
}

INLINE uint
gather_bytes (global const uchar *src, int offset)
{
  uint word = 0;

  EACH (i, SRC_PIXEL_SIZE)
    word |= (uint) src[offset + i] << 8 * i;
  return word;
}

INLINE void
remap_pixel (global const uchar *src, int src_stride, int width, int height,
    global const float *place, global Sample *out, int last, bool by_words)
{
  int left, right, top, bottom;
  uint to_left, to_right, to_top, to_bottom;

  weigh (place[0], width, &left, &right, &to_left, &to_right);
  weigh (place[1], height, &top, &bottom, &to_top, &to_bottom);

#define AT(x, y) \
  (by_words ? gather (src, (y) *src_stride + (x) *SRC_PIXEL_SIZE, last) \
            : gather_bytes (src, (y) *src_stride + (x) *SRC_PIXEL_SIZE))
  const uint a = AT (left, top), b = AT (right, top), c = AT (left, bottom),
             d = AT (right, bottom);

#define MIX(first, second) \
  ((first >> BITS * i & GST_MAX) * to_left + \
      (second >> BITS * i & GST_MAX) * to_right)
  EACH (i, CHANNELS)
    out[i] = (MIX (a, b) * to_top + MIX (c, d) * to_bottom + 512) >> 10;
}

INLINE void
filter_rows (PARAMS, int top, int bottom)
{
  const int last = (height - 1) * src_stride + width * SRC_PIXEL_SIZE - 4;

  for (int y = top; y < bottom; y++) {
    global const float *places = map + 2 * (Index) y * dst_width;
    global Sample *out = DST_ROW (y);

    /* A tiny frame holds no word. */
    if (last < 0) {
      for (Index x = 0; x < dst_width; x++)
        remap_pixel (src, src_stride, width, height, places + 2 * x,
            out + CHANNELS * x, last, false);
      continue;
    }
#pragma clang loop vectorize(assume_safety) vectorize_width(16)
    for (Index x = 0; x < dst_width; x++)
      remap_pixel (src, src_stride, width, height, places + 2 * x,
          out + CHANNELS * x, last, true);
  }
}
#endif
