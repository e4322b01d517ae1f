/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* median, sharpen, convolve and denoise, which need each pixel of a square. See
 * common.cl. */

#if defined(TUNED_MEDIAN)
#define SETTINGS , int radius
#define VALUES , radius
#define SHORT_FORM median (SHORT_ARGS VALUES)
#elif defined(TUNED_SHARPEN)
#define SETTINGS , float amount
#define VALUES , amount
#define SHORT_FORM sharpen (SHORT_ARGS VALUES)
#elif defined(TUNED_CONVOLVE)
#define SETTINGS , int radius, constant short *weights, int shift, int bias
#define VALUES , radius, weights, shift, bias
#define SHORT_FORM convolve (SHORT_ARGS VALUES)
#else
#define SETTINGS , int radius, int strength
#define VALUES , radius, strength
#define SHORT_FORM denoise (SHORT_ARGS VALUES)
#endif

#ifdef TUNED_MEDIAN
/* The median of nine is that of three: the highest of the columns' lowest, the
 * middle one of their middles, and the lowest of their highest. */
#ifdef GST_CL_ROWS
typedef Sample Value;
#define LOWER LEAST
#define HIGHER MOST
#else
typedef uint4 Value;
#define LOWER min
#define HIGHER max
#endif

INLINE Value
lowest (Value a, Value b, Value c)
{
  const Value first = LOWER (a, b);

  return LOWER (first, c);
}

INLINE Value
highest (Value a, Value b, Value c)
{
  const Value first = HIGHER (a, b);

  return HIGHER (first, c);
}

INLINE Value
middle_of (Value a, Value b, Value c)
{
  return a ^ b ^ c ^ lowest (a, b, c) ^ highest (a, b, c);
}
#endif

#if defined(TUNED_MEDIAN) && !defined(GST_CL_ROWS)
#undef SHORT_FORM
#define SHORT_FORM median_of_any (ARGS)

INLINE void
median_of_any (PARAMS)
{
  const int x = get_global_id (0), y = get_global_id (1);
  uint4 low[3], middle[3], high[3];

  if (radius != 1) {
    median (SHORT_ARGS VALUES);
    return;
  }

  for (int i = 0; i < 3; i++) {
    const int column = clamp (x - 1 + i, 0, width - 1);
    const uint4 a = gst_read (src, src_stride, column, max (y - 1, 0)),
                b = gst_read (src, src_stride, column, y),
                c = gst_read (src, src_stride, column, min (y + 1, height - 1));

    low[i] = lowest (a, b, c);
    middle[i] = middle_of (a, b, c);
    high[i] = highest (a, b, c);
  }

  uint4 pixel = middle_of (highest (low[0], low[1], low[2]),
      middle_of (middle[0], middle[1], middle[2]),
      lowest (high[0], high[1], high[2]));
  pixel.w = gst_read (src, src_stride, x, y).w;
  gst_write (dst, dst_stride, x, y, pixel);
}

#elif defined(TUNED_MEDIAN)
INLINE void
median_of_nine (PARAMS, int y, Sample *low, Sample *middle, Sample *high)
{
  global const Sample *up = SRC_ROW (y - 1), *in = SRC_ROW (y),
                      *down = SRC_ROW (y + 1);
  global Sample *out = DST_ROW (y);
  const Index next = NEXT_PIXEL;

  ALONG (i, SAMPLES) {
    const Sample a = up[i], b = in[i], c = down[i];

    low[i] = lowest (a, b, c);
    middle[i] = middle_of (a, b, c);
    high[i] = highest (a, b, c);
  }
  PAD_LINE (low, CHANNELS, 1);
  PAD_LINE (middle, CHANNELS, 1);
  PAD_LINE (high, CHANNELS, 1);
  ALONG (i, SAMPLES)
    out[i] = middle_of (highest (low[i - next], low[i], low[i + next]),
        middle_of (middle[i - next], middle[i], middle[i + next]),
        lowest (high[i - next], high[i], high[i + next]));
}

/* Bit by bit, as the short form. */
INLINE void
median_of_many (PARAMS, int y, Sample *line, Sample *reach)
{
  const Sample most = (2 * radius + 1) * (2 * radius + 1) / 2;
  global Sample *out = DST_ROW (y);

  ALONG (i, SAMPLES)
    out[i] = 0;
  for (Sample bit = GST_MAX / 2 + 1; bit > 0; bit /= 2) {
    ALONG (i, SAMPLES)
      reach[i] = 0;
    for (int dy = -radius; dy <= radius; dy++) {
      load_line (line, SRC_ROW (y + dy), width, radius);
      for (Index dx = -radius; dx <= radius; dx++) {
        ALONG (i, SAMPLES)
          reach[i] += line[i + dx * CHANNELS] >= (Sample) (out[i] | bit);
      }
    }
    ALONG (i, SAMPLES)
      out[i] |= reach[i] > most ? bit : 0;
  }
}

INLINE void
filter_rows (PARAMS, int top, int bottom)
{
  Sample lines[3][LINE] ALIGNED;

  for (int y = top; y < bottom; y++) {
    if (radius == 1)
      median_of_nine (ARGS, y, lines[0] + PAD, lines[1] + PAD, lines[2] + PAD);
    else
      median_of_many (ARGS, y, lines[0] + PAD, lines[1]);
    keep_fourth (DST_ROW (y), SRC_ROW (y), width);
  }
}

#elif defined(GST_CL_ROWS) && defined(TUNED_SHARPEN)
INLINE void
filter_rows (PARAMS, int top, int bottom)
{
  Sample padded[LINE] ALIGNED, *line = padded + PAD;
  const int steps = (int) (amount * 256);
  const Index next = NEXT_PIXEL;

  for (int y = top; y < bottom; y++) {
    global const Sample *up = SRC_ROW (y - 1), *down = SRC_ROW (y + 1);
    global Sample *out = DST_ROW (y);

    load_line (line, SRC_ROW (y), width, 1);
    ALONG (i, SAMPLES) {
      const int gap =
          4 * line[i] - (line[i - next] + line[i + next] + up[i] + down[i]);
      const int value = line[i] + ((gap * steps + 128) >> 8);

      out[i] = LIMIT (value, 0, (int) GST_MAX);
    }
    keep_fourth (out, SRC_ROW (y), width);
  }
}

#elif defined(GST_CL_ROWS) && defined(TUNED_CONVOLVE)
INLINE void
filter_rows (PARAMS, int top, int bottom)
{
  Sample padded[LINE] ALIGNED, *line = padded + PAD;
  int sums[LINE] ALIGNED;
  const Index next = NEXT_PIXEL;

  for (int y = top; y < bottom; y++) {
    constant short *weight = weights;
    global Sample *out = DST_ROW (y);

    ALONG (i, SAMPLES)
      sums[i] = 1 << shift >> 1;
    for (int dy = -radius; dy <= radius; dy++) {
      load_line (line, SRC_ROW (y + dy), width, radius + 2);

      /* Three taps at a time. */
      for (int dx = -radius; dx <= radius; dx += 3) {
        const Sample *at = line + dx * CHANNELS;
        const short first = *weight++,
                    second = dx + 1 <= radius ? *weight++ : 0,
                    third = dx + 2 <= radius ? *weight++ : 0;

        ALONG (i, SAMPLES)
          sums[i] +=
              first * at[i] + second * at[i + next] + third * at[i + 2 * next];
      }
    }
    ALONG (i, SAMPLES) {
      const int value = (sums[i] >> shift) + bias * (int) (GST_MAX / 255);

      out[i] = LIMIT (value, 0, (int) GST_MAX);
    }
    keep_fourth (out, SRC_ROW (y), width);
  }
}

#elif defined(GST_CL_ROWS)
#define COLORS (CHANNELS == 1 ? 1 : 3)

/* A piece of a row at a time, so that all its lines stay in the first cache. */
#define PIECE 512
#define MARGIN 16
typedef Sample Planes[COLORS][PIECE + 2 * MARGIN];

INLINE void
load_planes (
    Planes planes, global const Sample *row, int width, int left, int count)
{
  const int first = MOST (left - MARGIN, 0),
            end = LEAST (left + count + MARGIN, width);
  const int start = first - left + MARGIN, stop = end - left + MARGIN;

  ALONG (x, end - first) {
    EACH (c, COLORS)
      planes[c][start + x] = channel_at (row, first + x, c);
  }
  EACH (c, COLORS) {
    for (int x = 0; x < start; x++)
      planes[c][x] = planes[c][start];
    for (int x = stop; x < count + 2 * MARGIN; x++)
      planes[c][x] = planes[c][stop - 1];
  }
}

INLINE void
denoise_piece (PARAMS, int y, int left, int count)
{
  const int reach = radius * radius + 1, limit = 3 * strength;
  const uint scale = (64u << 20) / (reach * limit);
  uint sums[COLORS][PIECE] ALIGNED = { 0 };
  ushort totals[PIECE] ALIGNED = { 0 };
  Planes centre, others;

  load_planes (centre, SRC_ROW (y), width, left, count);
  for (int dy = -radius; dy <= radius; dy++) {
    load_planes (others, SRC_ROW (y + dy), width, left, count);
    for (int dx = -radius; dx <= radius; dx++) {
      if (dx * dx + dy * dy >= reach)
        continue;

      const uint nearness = (reach - dx * dx - dy * dy) * scale;
      ALONG (x, count) {
        Sum gaps = 0;

        EACH (c, COLORS) {
          const Sample a = others[c][MARGIN + dx + x],
                       b = centre[c][MARGIN + x];

          gaps += (Sample) (MOST (a, b) - LEAST (a, b)) * (3 / COLORS);
        }
        const short likeness = limit - gaps / (GST_MAX / 255);
        const uchar weight = (uint) MOST (likeness, (short) 0) * nearness >> 20;

        totals[x] += weight;
        EACH (c, COLORS)
          sums[c][x] += (Sum) (weight * others[c][MARGIN + dx + x]);
      }
    }
  }

  global Sample *out = DST_ROW (y) + (Index) left * CHANNELS;
  ALONG (x, count) {
    EACH (c, COLORS)
      centre[c][x] =
          divide (sums[c][x] + totals[x] / 2, totals[x], 1.0f / totals[x]);
  }
  for (int x = 0; x < count; x++) {
    EACH (c, COLORS)
      out[x * CHANNELS +
          (c == 0          ? SRC_R
                  : c == 1 ? SRC_G
                           : SRC_B)] = centre[c][x];
  }
}

INLINE void
filter_rows (PARAMS, int top, int bottom)
{
  for (int y = top; y < bottom; y++) {
    for (int left = 0; left < width; left += PIECE)
      denoise_piece (ARGS, y, left, LEAST (width - left, PIECE));
    keep_fourth (DST_ROW (y), SRC_ROW (y), width);
  }
}
#endif
