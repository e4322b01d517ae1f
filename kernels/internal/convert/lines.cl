/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The conversion on a CPU. A work item has a row of cells, which it makes piece
 * by piece, so that all lines stay in the first cache. Each step goes along a
 * line in whole vectors, and may run past its end. */

#ifdef GST_CL_ROWS
/* In cells. The last piece of a row may be half as long again. */
#ifndef PIECE
#define PIECE 512
#endif

#define LINE (PIECE * 3 / 2 * MOST_SAMPLES + 3 * LANES)

/* Weights of 0 may reach as far again beyond the last column. */
#define PAD (3 * LANES)
#define COLUMNS (2 * MAX_SIDE + 3 * PAD)
#define ALIGNED __attribute__ ((aligned (64)))

/* Filters the columns from @start to @end, of the components that share a plane
 * and a lattice with @first. */
INLINE void
filter_plane_down (const Job *job, int r, const Rows *rows, int first,
    int start, int end, Value *columns, bool is_short)
{
  const int last = RESAMPLER (job, r)->columns - LANES,
            sum = RESAMPLER (job, r)->down_start;

  for (Index block = start; block < end; block += LANES) {
    const Index x = LEAST (block, last);
    Ushorts few[4];
    Sums many[4];
    int t = 0;

    EACH (c, 4) {
      few[c] = (ushort) sum;
      many[c] = sum;
    }
#pragma nounroll
    do {
      const int weight = rows->weights[t], y = rows->first + t * rows->step;

#ifdef AHEAD
      EACH (i, (LANES * SRC_STEP[first] + 63) / 64)
        PREFETCH (get_row (job, first, y + AHEAD) +
                (rows->left + x) * SRC_STEP[first] + 64 * i,
            0);
#endif
      EACH (c, 4) {
        if (!HAS (SIBLINGS[first], c))
          continue;

        const Ushorts samples = read_block (job, c, rows->left + x, y);
#if WIDE
        many[c] += UPPER_HALVES (CONVERT (Sums, samples) << 14, weight);
#else
        if (is_short)
          few[c] += multiply_unsigned (samples, AS (Ushorts, (Ints) weight));
        else
          many[c] += CONVERT (Sums, samples >> (16 - SRC_DEPTH)) *
              (int) (short) weight;
#endif
      }
    } while (++t < rows->count);

    EACH (c, 4) {
      if (HAS (SIBLINGS[first], c))
        *(Values *) (columns + c * COLUMNS + x) = is_short
            ? CONVERT (Values, few[c])
            : CONVERT (Values, many[c] >> (WIDE ? 0 : SRC_DEPTH));
    }
  }
}

/* For a picture that is narrower than a vector. */
STEP void
filter_narrow_down (
    const Job *job, int r, const Rows *rows, int start, int end, Value *columns)
{
#pragma nounroll
  for (int x = start; x < end; x++) {
    int values[4];

    filter_column (job, r, rows, x, values);
    EACH (c, 4) {
      if (TAKES (job, r, c))
        columns[c * COLUMNS + x] = values[c];
    }
  }
}

STEP void
filter_down (const Job *shared, int r, const Rows *found, int start, int end,
    Value *columns)
{
  const Job job = *shared;
  const Rows rows = *found;
  const int components = RESAMPLER (&job, r)->components;

  EACH (c, 4) {
    if (!(components & SIBLINGS[c]))
      continue;
    if (IS_SHORT (&job))
      filter_plane_down (&job, r, &rows, c, start, end, columns, true);
    else
      filter_plane_down (&job, r, &rows, c, start, end, columns, false);
  }
}

INLINE Ints
weigh_words (Ints values, Ints weights, bool is_short)
{
#if WIDE
  return UPPER_HALVES (join (4 * values, 0), join (weights, 0)).lo;
#else
  return is_short
      ? AS (Ints,
            multiply_unsigned (AS (Ushorts, values), AS (Ushorts, weights)))
      : multiply_pairs (values, weights);
#endif
}

/* Of the sums of words for two vectors of samples. */
INLINE Values
finish_sums (Ints low, Ints high, int start, bool is_short)
{
#if WIDE
  return join (low, high);
#else
  if (is_short)
    return AS (Values,
        narrow (multiply_pairs (low, 0x10001), multiply_pairs (high, 0x10001)) +
            (ushort) start);
  return AS (Values, narrow ((low + start) >> 14, (high + start) >> 14));
#endif
}

/* @table is that of the first of @count samples. */
INLINE void
filter_any (global const GstClResampler *resampler, global const int *table,
    const Value *in, int count, Value *out, bool is_short)
{
  const int words = resampler->words, pitch = resampler->across_pitch,
            start = resampler->across_start;

  for (Index x = 0; x < count; x += LANES) {
    global const int *firsts = table + x, *weights = firsts;
    const Word *low = (const Word *) in + firsts[0],
               *high = (const Word *) in + firsts[WORDS];
    const Ints low_at = *(global const Ints *) firsts - firsts[0],
               high_at =
                   *(global const Ints *) (firsts + WORDS) - firsts[WORDS];
    const bool near = firsts[WORDS - 1] - firsts[0] < 2 * WORDS &&
        firsts[LANES - 1] - firsts[WORDS] < 2 * WORDS;
    Ints low_sum = 0, high_sum = 0;

#define ADD_WORDS(near) \
  _Pragma ("nounroll") for (int i = 0; i < words; i++) \
  { \
    weights += pitch; \
    low_sum += weigh_words (gather (low + i, low_at, near), \
        *(global const Ints *) weights, is_short); \
    high_sum += weigh_words (gather (high + i, high_at, near), \
        *(global const Ints *) (weights + WORDS), is_short); \
  }
    if (near) {
      ADD_WORDS (true);
    } else {
      ADD_WORDS (false);
    }
    *(Values *) (out + x) = finish_sums (low_sum, high_sum, start, is_short);
  }
}

#if MAY_BE_SHORT
/* These two have short arithmetic, and @in is the column of the first sample.
 */
INLINE void
filter_half (global const GstClResampler *resampler, const Value *in, int count,
    Value *out)
{
  const Ints first = resampler->phase_words[0],
             second = resampler->phase_words[1];
  const int start = resampler->across_start;

  in += resampler->phase_columns[0];
#define HALF(at) \
  (weigh_words (*(const Ints *) (at), first, true) + \
      weigh_words (*(const Ints *) (at + 2), second, true))
#pragma nounroll
  for (Index x = 0; x < count; x += LANES)
    *(Values *) (out + x) =
        finish_sums (HALF (in + 2 * x), HALF (in + 2 * x + LANES), start, true);
}

INLINE void
filter_double (global const GstClResampler *resampler, const Value *in,
    int count, Value *out)
{
  typedef VECTOR (ushort, 2 * LANES) Both;
  const Value *even = in + resampler->phase_columns[0],
              *odd = in + resampler->phase_columns[1];
  const uint even_word = resampler->phase_words[0],
             odd_word = resampler->phase_words[1];
  const ushort start = resampler->across_start;

#define PHASE(at, word) \
  (start + multiply_unsigned (*(const Ushorts *) (at), (ushort) word) + \
      multiply_unsigned (*(const Ushorts *) (at + 1), (ushort) (word >> 16)))
#pragma nounroll
  for (Index x = 0; 2 * x < count; x += LANES) {
    Both both;

    both.even = PHASE (even + x, even_word);
    both.odd = PHASE (odd + x, odd_word);
    *(Both *) (out + 2 * x) = both;
  }
}
#endif

/* Makes @count values from the output's sample @x on. */
STEP void
filter_across (
    const Job *job, int r, const Value *in, int x, int count, Value *out)
{
  global const GstClResampler *resampler = RESAMPLER (job, r);

#if MAY_BE_SHORT
  if (resampler->step == GST_CL_STEP_HALF)
    filter_half (resampler, in + 2 * x, count, out);
  else if (resampler->step == GST_CL_STEP_DOUBLE)
    filter_double (resampler, in + x / 2, count, out);
  else if (IS_SHORT (job))
    filter_any (
        resampler, TABLE (job, resampler->across + x), in, count, out, true);
  else
#endif
    filter_any (
        resampler, TABLE (job, resampler->across + x), in, count, out, false);
}

#if BY_ALPHA
/* Whether the alpha differs anywhere in those columns of @rows. */
INLINE bool
is_uneven (const Job *job, int r, const Rows *rows, int start, int end)
{
  const int shift = r % 2 * CHROMA_X,
            last = ((rows->left + end - 1) << shift) + 1 - LANES;
  Ushorts any = 0, all = 0xffff;

  start = (rows->left + start) << shift;
  if (last < start)
    return true;
  for (int t = 0; t < rows->count; t++) {
    for (int x = start; x < last + LANES; x += LANES) {
      const Ushorts alpha = read_block (job, 3, LEAST (x, last),
          (rows->first + t * rows->step) << (r % 2 * CHROMA_Y));

      any |= alpha;
      all &= alpha;
    }
  }

  bool uneven = false;
  EACH (i, LANES)
    uneven |= any[i] != all[i] || any[i] != any[0];
  return uneven;
}

STEP void
weigh_line_by_alpha (
    const Job *job, int r, const Rows *rows, int x, int count, Value **lines)
{
#pragma nounroll
  for (int i = 0; i < count; i++) {
    int values[3] = { lines[0][i], lines[1][i], lines[2][i] };

    weigh_by_alpha (job, r, rows, x + i, values);
    EACH (c, 3)
      lines[c][i] = values[c];
  }
}
#endif

/* Makes @count values of each component that resampler @r takes, from the
 * output's sample @x on. @lines are pointed to where those lie. */
INLINE void
resample (
    const Job *job, int r, int x, int count, int y, Value *room, Value **lines)
{
  global const GstClResampler *resampler = RESAMPLER (job, r);
  const bool same = resampler->step == GST_CL_STEP_SAME;
  const int total = resampler->columns;
  const int start = same ? x : MOST (get_first_column (job, r, x), 0);
  const int end = same ? x + count
                       : LEAST (get_first_column (job, r, x + count - 1) +
                                 resampler->words * PER_WORD,
                             total);
  const Rows rows = find_rows (job, r, y);
  Value *columns = room + PAD - start;

  if (total < LANES)
    filter_narrow_down (job, r, &rows, start, end, columns);
  else
    filter_down (job, r, &rows, start, end, columns);

#pragma nounroll
  for (int c = 0; c < 4; c++) {
    Value *line = columns + c * COLUMNS;

    if (!HAS (resampler->components, c))
      continue;
    if (same) {
      lines[c] = line + x;
      continue;
    }

    /* The outermost columns repeat. */
    if (start == 0)
      *(Values *) (line - LANES) = line[0];
    if (end == total)
      *(Values *) (line + total) = line[total - 1];
    filter_across (job, r, line, x, count, lines[c]);
  }

#if BY_ALPHA
  if (job->setup->by_alpha && (resampler->components & 7) &&
      is_uneven (job, r, &rows, start, end))
    weigh_line_by_alpha (job, r, &rows, x, count, lines);
#endif
}

/* With as many of the @lines and @weights as there are @terms. */
INLINE void
mix_terms (Value *const *lines, global const int *weights, int bias, int terms,
    int count, ushort *out, bool is_short)
{
  const Value *in[3];
  int by[3];

  EACH (i, terms) {
    in[i] = lines[i];
    by[i] = weights[i];
  }
#pragma nounroll
  for (Index x = 0; x < count; x += LANES) {
    Shorts few = (short) bias;
    Sums many = bias;

    EACH (i, terms) {
      const Values values = *(const Values *) (in[i] + x),
                   cut = LIMIT (values, (Value) 0, (Value) WHITE);

#if WIDE
      many += UPPER_HALVES (4 * cut, by[i]);
#else
      few += multiply_signed (values, (short) by[i]);
      many += CONVERT (Sums, cut) * (int) (short) by[i];
#endif
    }
    few = LIMIT (few, (short) 0, (short) ((1 << SHORT_MIXED_BITS) - 1)) >>
        (SHORT_MIXED_BITS - 8);
    many = LIMIT (many, 0, (1 << MIXED_BITS) - 1) >> (MIXED_BITS - DST_DEPTH);
    *(Ushorts *) (out + x) =
        is_short ? AS (Ushorts, few) : narrow (many.lo, many.hi);
  }
}

STEP void
mix_line (const Job *job, Value *const *lines, int c, int count, ushort *out)
{
  global const int *weights = job->setup->matrix[c];
  const int bias = job->setup->bias[c];
  const int only = weights[0] ? 0 : weights[1] ? 1 : weights[2] ? 2 : 3;

  if (!IS_SHORT (job) && (only >= 2 || (!weights[only + 1] && !weights[2])))
    mix_terms (lines + only, weights + only, bias, 1, count, out, false);
  else if (!IS_SHORT (job))
    mix_terms (lines, weights, bias, 3, count, out, false);
  else if (only >= 2 || (!weights[only + 1] && !weights[2]))
    mix_terms (lines + only, weights + only, bias, 1, count, out, true);
  else
    mix_terms (lines, weights, bias, 3, count, out, true);
}

STEP void
fill (ushort *line, int start, int end, ushort sample)
{
#pragma clang loop vectorize_width(WORDS) interleave(disable) unroll(disable)
  for (int x = start; x < end; x++)
    line[x] = sample;
}

/* Makes @wanted samples of each of the output's components on a lattice. */
STEP void
make_samples (
    const Job *job, int lattice, int x, int wanted, int y, ushort out[4][LINE])
{
  global const GstClLattice *area = &job->setup->lattices[lattice];
  const int count = LEAST (wanted, area->width - x);
  const int left = LIMIT (area->left - x, 0, count),
            right = LIMIT (area->right - x, 0, count);
  const bool inside = y >= area->top && y < area->bottom && left < right;
  Value columns[4 * COLUMNS] ALIGNED, room[4][LINE] ALIGNED;
  Value *lines[4] = { room[0], room[1], room[2], room[3] };

#pragma nounroll
  for (int r = 2 * lattice; inside && r <= 2 * lattice + (CHROMA_X > 0); r++) {
    if (RESAMPLER (job, r)->components)
      resample (job, r, x, count, y, columns, lines);
  }

  EACH (c, 4) {
    if (!HAS (DST_COMPONENTS, c) || DST_LATTICE[c] != lattice)
      continue;

    if (inside)
      mix_line (job, lines, c, count, out[c]);
    if (!inside || left > 0)
      fill (out[c], 0, inside ? left : count, job->setup->border[c]);
    if (inside && right < count)
      fill (out[c], right, count, job->setup->border[c]);

    /* The last cell may be a part of one. */
    if (count < wanted)
      fill (out[c], count, wanted, out[c][count - 1]);
  }
}

INLINE void
convert_piece (const Job *shared, int group, Index first, int cells, int y,
    ushort lines[4][LINE])
{
  EACH (lattice, 2) {
    if (SAMPLES[group][lattice])
      make_samples (shared, lattice, first * SAMPLES[group][lattice],
          cells * SAMPLES[group][lattice], y, lines);
  }

  const Job job = *shared;
#pragma clang loop vectorize(assume_safety) vectorize_width(LANES) \
    interleave(disable) unroll(disable)
  for (Index cell = 0; cell < cells; cell++) {
    int out[4][6];

    EACH (c, 4) {
      EACH (i, MOST_SAMPLES) {
        if (HAS (DST_COMPONENTS, c) && i < SAMPLES[group][DST_LATTICE[c]])
          out[c][i] = lines[c][cell * SAMPLES[group][DST_LATTICE[c]] + i];
      }
    }
    write_cell (&job, group, first + cell, y, out);
  }
}

INLINE void
convert_row (const Job *job, int group, int y, ushort lines[4][LINE])
{
  const int samples = SAMPLES[group][group],
            cells = (job->setup->lattices[group].width + samples - 1) / samples;

#pragma nounroll
  for (int first = 0, count; first < cells; first += count) {
    count = cells - first < PIECE * 3 / 2 ? cells - first : PIECE;
    convert_piece (job, group, first, count, y, lines);
  }
}

STEP void
convert_cells (const Job *job, int cell_row)
{
  const int end =
      LEAST ((cell_row + 1) * CELL_HEIGHT, job->setup->lattices[0].height);
  ushort lines[4][LINE] ALIGNED;

#pragma nounroll
  for (int y = cell_row * CELL_HEIGHT; y < end; y++)
    convert_row (job, 0, y, lines);
  if (SAMPLES[1][1])
    convert_row (job, 1, cell_row, lines);
}

/* A CPU filters any number of rows at once, so it skips the first of two
 * passes. */
kernel void
gst_cl_rows (JOB_PARAMS, int width, int top)
{
  const Job job = JOB;

  if (width > 0 && !job.makes_columns)
    convert_cells (&job, get_global_id (1) + top);
}
#endif
