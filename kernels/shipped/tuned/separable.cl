/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* blur, gaussian, erode and dilate, which filter the columns and then the rows.
 * See common.cl. */

#if defined(TUNED_GAUSSIAN)
#define SETTINGS , int radius, constant ushort *weights
#define VALUES , radius, weights
#define FOLD(sum, value, tap) ((sum) + (uint) weights[radius + (tap)] * (value))
#define FINISH(sum) (((sum) + 32768) >> 16)
#else
#define SETTINGS , int radius
#define VALUES , radius
#endif

#if defined(TUNED_BLUR)
#define COUNT (uint) ((2 * radius + 1) * (2 * radius + 1))
#define FOLD(sum, value, tap) ((sum) + (value))
#define FINISH(sum) (((sum) + COUNT / 2) / COUNT)
#define MERGED_STRIPS (1 + radius / 16)
#elif defined(TUNED_ERODE)
#define FOLD(least, value, tap) min (least, value)
#define PICK LEAST
#elif defined(TUNED_DILATE)
#define FOLD(most, value, tap) max (most, value)
#define PICK MOST
#endif

#ifdef PICK
#define FINISH(value) (value)
#endif

#ifndef GST_CL_ROWS
#define SHARED (256 + 2 * 100)

#ifdef TUNED_ERODE
#define START GST_MAX
#else
#define START 0
#endif

/* The group filters its columns, and those beside them, into local memory. */
INLINE void
filter_pixel (PARAMS, local uint4 *columns)
{
  const int x = get_global_id (0), y = get_global_id (1);
  const int own = get_local_id (0), size = get_local_size (0);
  uint4 sum = START;

  for (int i = own; i < size + 2 * radius; i += size) {
    const int column = clamp (x - own - radius + i, 0, width - 1);
    uint4 part = START;

    for (int dy = -radius; dy <= radius; dy++)
      part = FOLD (part,
          gst_read (src, src_stride, column, clamp (y + dy, 0, height - 1)),
          dy);
    columns[i] = part;
  }
  barrier (CLK_LOCAL_MEM_FENCE);

  for (int dx = -radius; dx <= radius; dx++)
    sum = FOLD (sum, columns[own + radius + dx], dx);
  if (x < width) {
    sum = FINISH (sum);
    sum.w = gst_read (src, src_stride, x, y).w;
    gst_write (dst, dst_stride, x, y, sum);
  }
}

#elif defined(TUNED_BLUR)
typedef Sum __attribute__ ((ext_vector_type (4), aligned (1))) FourSums;
typedef uint4 __attribute__ ((aligned (4))) FourTotals;

/* Each total is that of the sums to its left, in its channel. */
INLINE void
add_up (const Sum *sums, uint *totals, Index count)
{
#if CHANNELS == 1
  uint total = 0;

  for (Index i = 0; i <= count; total += sums[i++])
    totals[i] = total;
#else
  uint4 total = 0;

#pragma unroll 4
  for (Index i = 0; i <= count; i += CHANNELS) {
    *(FourTotals *) (totals + i) = total;
    total += __builtin_convertvector(*(const FourSums *) (sums + i), uint4);
  }
#endif
}

/* Running sums in both directions, so the radius costs nothing. */
INLINE void
filter_rows (PARAMS, int top, int bottom)
{
  Sum line[LINE] ALIGNED, *columns = line + PAD;
  uint totals[LINE] ALIGNED;
  const Index reach = (Index) radius * CHANNELS;
  const uint count = COUNT;
  const float inverse = 1.0f / count;

  ALONG (i, SAMPLES)
    columns[i] = 0;
  for (int y = top - radius - 1; y < top + radius; y++) {
    global const Sample *in = SRC_ROW (y);

    ALONG (i, SAMPLES)
      columns[i] += in[i];
  }

  for (int y = top; y < bottom; y++) {
    global const Sample *coming = SRC_ROW (y + radius),
                        *going = SRC_ROW (y - radius - 1);
    global Sample *out = DST_ROW (y);
    const uint *ends = totals + 2 * reach + CHANNELS;

    ALONG (i, SAMPLES)
      columns[i] += coming[i] - going[i];
    PAD_LINE (columns, CHANNELS, radius);
    add_up (columns - reach, totals, SAMPLES + 2 * reach);
    ALONG (i, SAMPLES)
      out[i] = divide (ends[i] - totals[i] + count / 2, count, inverse);
    keep_fourth (out, SRC_ROW (y), width);
  }
}

#elif defined(TUNED_GAUSSIAN)
/* The weights are symmetric, so taps go in pairs. */
INLINE void
filter_rows (PARAMS, int top, int bottom)
{
  Sum line[LINE] ALIGNED, *columns = line + PAD;
  uint sums[LINE] ALIGNED;

  for (int y = top; y < bottom; y++) {
    global const Sample *in = SRC_ROW (y);
    global Sample *out = DST_ROW (y);
    const ushort middle = weights[radius];

    ALONG (i, SAMPLES)
      columns[i] = middle * in[i];
    for (int t = 1; t <= radius; t++) {
      global const Sample *up = SRC_ROW (y - t), *down = SRC_ROW (y + t);
      const ushort weight = weights[radius + t];

      ALONG (i, SAMPLES)
        columns[i] += weight * (Sum) (up[i] + down[i]);
    }
    PAD_LINE (columns, CHANNELS, radius);

    ALONG (i, SAMPLES)
      sums[i] = (uint) middle * columns[i];
    for (int t = 1; t <= radius; t++) {
      const Sum *left = columns - t * CHANNELS, *right = columns + t * CHANNELS;
      const uint weight = weights[radius + t];

      ALONG (i, SAMPLES)
        sums[i] += weight * ((uint) left[i] + right[i]);
    }
    ALONG (i, SAMPLES)
      out[i] = FINISH (sums[i]);
    keep_fourth (out, in, width);
  }
}

#else
INLINE Sample
pick (Sample a, Sample b, Sample c)
{
  const Sample first = PICK (a, b);

  return PICK (first, c);
}

INLINE void
filter_rows (PARAMS, int top, int bottom)
{
  Sample line[LINE] ALIGNED, *columns = line + PAD;

  for (int y = top; y < bottom; y++) {
    global const Sample *in = SRC_ROW (y), *up = SRC_ROW (y - radius),
                        *down = SRC_ROW (y + radius);
    global Sample *out = DST_ROW (y);
    const Index reach = (Index) radius * CHANNELS;

    ALONG (i, SAMPLES)
      columns[i] = pick (up[i], in[i], down[i]);
    for (int t = 1; t < radius; t++) {
      up = SRC_ROW (y - t);
      down = SRC_ROW (y + t);
      ALONG (i, SAMPLES)
        columns[i] = pick (up[i], columns[i], down[i]);
    }
    PAD_LINE (columns, CHANNELS, radius);

    ALONG (i, SAMPLES)
      out[i] = pick (columns[i - reach], columns[i], columns[i + reach]);
    for (Index t = CHANNELS; t < reach; t += CHANNELS) {
      ALONG (i, SAMPLES)
        out[i] = pick (columns[i - t], out[i], columns[i + t]);
    }
    keep_fourth (out, in, width);
  }
}
#endif
