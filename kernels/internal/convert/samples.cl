/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The conversion's arithmetic, sample by sample. It is integer, and a CPU
 * does the same in vectors, so that every device gives the same bytes.
 *
 * Values are fractions, and there are three kinds of arithmetic:
 *
 *   wide   for more than 10 bits out. Values have 28 bits and weights 30, and
 *          the upper half of each 32-bit product counts.
 *   short  for 8 bits out of few weights, with none below zero. Values have 15
 *          bits, and the upper half of each 16-bit product counts. Weights have
 *          15 bits down the columns and 16 along the rows.
 *   whole  for the rest. Values and weights have 14 bits, and the sum of the
 *          whole products is rounded. */

#define IS_SHORT(job) (MAY_BE_SHORT && (job)->setup->is_short)
#define SCALE(is_short) (WIDE ? 28 : (is_short) ? 15 : 14)
#define MIXED_BITS 27
#define SHORT_MIXED_BITS 12

#if WIDE
typedef int Value;
#else
typedef short Value;
#endif
#define PER_WINDOW (WIDE ? 4 : 8)

#if defined(GST_CL_ROWS) && !defined(__EMBEDDED_PROFILE__)
#define UPPER(a, b) (int) ((long) (a) * (b) >> 32)
#else
#define UPPER(a, b) mul_hi (a, b)
#endif

/* The value of the input's largest sample. Lobes below zero overshoot, and that
 * is cut off before the matrix. */
#define WHITE \
  (WIDE ? ((1 << SRC_DEPTH) - 1) << (28 - SRC_DEPTH) \
        : ((((1 << SRC_DEPTH) - 1) << 14) + (1 << SRC_DEPTH >> 1)) >> \
              SRC_DEPTH)

#define RESAMPLER(job, r) (&(job)->setup->resamplers[r])
#define TABLE(job, offset) ((global const int *) (job)->setup + (offset))

/* The set of the input's components that usually make those on a lattice. */
#define TERMS_ON(lattice, c) (DST_LATTICE[c] == (lattice) ? TERMS[c] : 0)
#define USUAL_COMPONENTS(lattice) \
  (TERMS_ON (lattice, 0) | TERMS_ON (lattice, 1) | TERMS_ON (lattice, 2) | \
      TERMS_ON (lattice, 3))

/* Whether resampler @r takes the component @c. */
#define TAKES(job, r, c) \
  (HAS (SRC_COMPONENTS, c) && SRC_LATTICE[c] == (r) % 2 && \
      HAS (RESAMPLER (job, r)->components, c))

/* The rows of the input that make one row of a lattice. */
typedef struct
{
  int left, first, step, count;
  global const int *weights;
} Rows;

INLINE Rows
find_rows (const Job *job, int r, int y)
{
  global const GstClResampler *resampler = RESAMPLER (job, r);
  global const int *entry =
      TABLE (job, resampler->down[job->field] + y * resampler->down_pitch);

  return (Rows){ resampler->left + (job->left >> (r % 2 * CHROMA_X)),
    entry[0] + (job->top >> (r % 2 * CHROMA_Y)),
    resampler->row_step[job->field], entry[1], entry + 2 };
}

INLINE void
filter_column (const Job *job, int r, const Rows *rows, int x, int *values)
{
  const bool is_short = IS_SHORT (job);

  EACH (c, 4)
    values[c] = RESAMPLER (job, r)->down_start;
#pragma nounroll
  for (int t = 0; t < rows->count; t++) {
    const int weight = rows->weights[t];

    EACH (c, 4) {
      if (!TAKES (job, r, c))
        continue;

      const int sample =
          read (job, c, rows->left + x, rows->first + t * rows->step);
      values[c] += WIDE ? UPPER (sample << (30 - SRC_DEPTH), weight)
          : is_short    ? sample * (ushort) weight >> SRC_DEPTH
                        : sample * weight;
    }
  }
  EACH (c, 4)
    values[c] >>= WIDE || is_short ? 0 : SRC_DEPTH;
}

/* Of the output's sample @x. It may lie outside the columns. */
INLINE int
get_first_column (const Job *job, int r, int x)
{
  return *TABLE (job, RESAMPLER (job, r)->firsts + x);
}

INLINE int
get_column_weight (const Job *job, int r, int x, int tap)
{
  global const GstClResampler *resampler = RESAMPLER (job, r);
  const int shift = resampler->group_shift;
  const Value weight = ((global const Value *) TABLE (
      job, resampler->picks))[(1 + (tap >> shift)) * resampler->across_pitch +
      (x << shift) + (tap & ((1 << shift) - 1))];

  return IS_SHORT (job) ? (ushort) weight : weight;
}

/* What an ordered dither of 8 by 8 adds to a whole or wide sum, in place of the
 * half that rounds it. For numbers and for vectors of @x. */
#define SPREAD_BITS(n) (((n) &1) << 4 | ((n) &2) << 1 | ((n) &4) >> 2)
#define DITHER(x, y) \
  ((4 * SPREAD_BITS ((x) ^ (y)) + 2 * SPREAD_BITS (y) - 63) * \
      (1 << (MIXED_BITS - DST_DEPTH - 7)))

INLINE int
mix_components (const Job *job, const int *values, int c, int x, int y)
{
  const bool is_short = IS_SHORT (job);
  const int bits = is_short ? SHORT_MIXED_BITS : MIXED_BITS;
  int sum = job->setup->bias[c] + (job->setup->dithers ? DITHER (x, y) : 0);

  EACH (i, 4) {
    if (!HAS (SRC_COMPONENTS | 7, i) || (i == 3) != (c == 3))
      continue;

    const int weight = job->setup->matrix[c][i],
              value = LIMIT (values[i], 0, WHITE);
    sum += WIDE    ? UPPER (4 * value, weight)
        : is_short ? values[i] * weight >> 16
                   : value * weight;
  }
  return LIMIT (sum, 0, (1 << bits) - 1) >> (bits - DST_DEPTH);
}
