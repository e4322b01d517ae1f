/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Where a scaled picture keeps its alpha or is blended, its colours are
 * weighted by alpha, so that the colour of a transparent pixel does not show.
 * It needs no long, which an embedded GPU lacks. */

#if BY_ALPHA
INLINE int
read_alpha (const Job *job, int r, Index x, int y)
{
  return read (job, 3, x << (r % 2 * CHROMA_X), y << (r % 2 * CHROMA_Y));
}

/* Runs the statement for each tap of a sample that has a weight, with its
 * column, its row, its alpha, and its weight in 30 bits. */
#define FOR_EACH_TAP(job, r, rows, x, ...) \
  for (int u = 0; u < RESAMPLER (job, r)->taps; u++) { \
    const int across = get_column_weight (job, r, x, u) * \
        (WIDE                    ? 1 \
                : IS_SHORT (job) ? 1 << 14 \
                                 : 1 << 16); \
    const int column = rows->left + \
        LIMIT (get_first_column (job, r, x) + u, 0, \
            RESAMPLER (job, r)->columns - 1); \
    _Pragma ("nounroll") for (int t = 0; across && t < rows->count; t++) \
    { \
      const int row = rows->first + t * rows->step, \
                alpha = read_alpha (job, r, column, row); \
      const int down = WIDE ? rows->weights[t] \
          : IS_SHORT (job)  ? (ushort) rows->weights[t] << 15 \
                            : rows->weights[t] * (1 << 16); \
      const int weight = 4 * UPPER (down, across); \
      __VA_ARGS__; \
    } \
  }

/* @part / @whole in 18 bits, where it lies between 0 and 1. */
INLINE int
divide (int part, int whole)
{
  const int spare = clz (whole) - 1, divisor = whole << spare >> 9;
  const int number = LIMIT (part, 0, whole) << spare;

  return (number / divisor << 9) + (number % divisor << 9) / divisor;
}

/* Replaces the @values of the colours that resampler @r has made for the
 * output's sample @x, unless all its taps have the same alpha. */
INLINE void
weigh_by_alpha (const Job *job, int r, const Rows *rows, int x, int *values)
{
  int any = 0, all = -1, total = 0, sums[3] = { 0 };

  FOR_EACH_TAP (job, r, rows, x, any |= alpha; all &= alpha);
  if (any == all)
    return;

  /* The largest alpha gets 30 bits, so that faint ones lose no precision. */
  FOR_EACH_TAP (
      job, r, rows, x,
      const int share = UPPER (weight, alpha << (clz (any) - 2));
      total += share; EACH (c, 3) {
        if (TAKES (job, r, c))
          sums[c] +=
              UPPER (4 * share, read (job, c, column, row) << (30 - SRC_DEPTH));
      });
  EACH (c, 3) {
    if (!TAKES (job, r, c) || total <= 0)
      continue;

    const int mean = divide (sums[c], total);
    values[c] = WIDE ? mean << 10 : mean >> (18 - SCALE (IS_SHORT (job)));
  }
}
#endif
