/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Lines of resampled values, on a CPU. Each step goes along a line in whole
 * vectors, and may run past its end. */

#ifdef GST_CL_ROWS
#define PAD (5 * LANES)
#define COLUMNS (MAX_SIDE + 3 * PAD)
#define ALIGNED __attribute__ ((aligned (64)))

/* The most columns that are filtered down at once. */
#define MOST_COLUMNS (4 * LANES)

/* Of at most 128 bytes. A row is fetched while an earlier one is worked on. */
INLINE void
prefetch_row (const Job *job, int c, Index x, int samples, Index y)
{
  PREFETCH (get_row (job, c, y) + x * SRC_STEP[c]);
  if (samples * SRC_STEP[c] > 64)
    PREFETCH (get_row (job, c, y) + x * SRC_STEP[c] + 64);
}

/* Filters the columns from @start to @end, of the components that share a plane
 * and a lattice with @first. @count is that of the @rows. Deep values are made
 * with short arithmetic too where that loses nothing. */
INLINE void
filter_plane_down (const Job *job, int r, const Rows *rows, int count,
    int first, int start, int end, Value *columns, bool is_short)
{
  const int vectors = (SRC_STEP[first] <= 2 ? 2 : 1) << is_short,
            sum = RESAMPLER (job, r)->down_start,
            ahead = RESAMPLER (job, r)->rows_ahead;
  const Index last = RESAMPLER (job, r)->columns - vectors * LANES;

  for (Index block = start; block < end; block += vectors * LANES) {
    const Index x = LEAST (block, last);
    Ushorts few[4][4];
    Sums many[4][4];
    Index t = 0, y = rows->first;

    EACH (i, 16) {
      few[i / 4][i % 4] = (ushort) (MAY_BE_SHORT ? sum : !WIDE);
      many[i / 4][i % 4] = sum;
    }
#pragma clang loop unroll(full)
    do {
      const int weight = rows->weights[t];
      const Ushorts short_weight = MAY_BE_SHORT
          ? AS (Ushorts, (Ints) weight)
          : (Ushorts) (ushort) (WIDE ? weight >> 15 : 2 * weight);

      prefetch_row (job, first, rows->left + x, vectors * LANES, y + ahead);
      EACH (i, 16) {
        const int v = i / 4, c = i % 4;

        if (v >= vectors || !HAS (SIBLINGS[first], c))
          continue;

        const Ushorts samples =
            read_block (job, c, rows->left + x + v * LANES, y);
        few[v][c] += multiply_unsigned (samples, short_weight);
        many[v][c] += WIDE
            ? multiply_both_wide (CONVERT (Sums, samples) << 14, weight)
            : CONVERT (Sums, samples >> (16 - SRC_DEPTH)) *
                (int) (short) weight;
      }
      y += rows->step;
    } while (++t < count);

    EACH (i, 16) {
      const int v = i / 4, c = i % 4;

      if (v < vectors && HAS (SIBLINGS[first], c))
        ((Values *) (columns + c * COLUMNS + x))[v] = is_short
            ? CONVERT (Values, few[v][c] >> (!MAY_BE_SHORT && !WIDE))
                << (WIDE ? 13 : 0)
            : CONVERT (Values, many[v][c] >> (WIDE ? 0 : SRC_DEPTH));
    }
  }
}

/* For a picture that is narrower than MOST_COLUMNS. */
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
    Value *restrict columns)
{
  const Job job = *shared;
  const Rows rows = *found;
  const int components = RESAMPLER (&job, r)->components;
  const bool is_short =
      MAY_BE_SHORT ? IS_SHORT (&job) : RESAMPLER (&job, r)->has_exact_rows;

  EACH (c, 4) {
    if (!(components & SIBLINGS[c]))
      continue;
    if (is_short && rows.count == 2)
      filter_plane_down (&job, r, &rows, 2, c, start, end, columns, true);
    else if (is_short)
      filter_plane_down (
          &job, r, &rows, rows.count, c, start, end, columns, true);
    else
      filter_plane_down (
          &job, r, &rows, rows.count, c, start, end, columns, false);
  }
}

INLINE Ints
add_products (Ints sums, Ints values, Ints weights, bool is_short)
{
#if WIDE
  return sums + multiply_wide (4 * values, weights);
#else
  return is_short
      ? AS (Ints,
            AS (Ushorts, sums) +
                multiply_unsigned (AS (Ushorts, values), AS (Ushorts, weights)))
      : sums + multiply_pairs (values, weights);
#endif
}

/* Four vectors of @sums have @parts for each sample. */
INLINE void
store_sums (Ints sums[4], int parts, int start, Value *out, bool is_short)
{
  if (parts > 1) {
    sums[0] = add_pairs (sums[0], sums[1], is_short);
    sums[1] = add_pairs (sums[2], sums[3], is_short);
  }
  if (parts > 2)
    sums[0] = add_pairs (sums[0], sums[1], is_short);
  if (parts > 4)
    sums[0] = add_pairs (sums[0], sums[0], is_short);

  EACH (i, 4) {
    if (WIDE)
      ((Ints *) out)[i] = sums[i];
    else if (is_short && i * parts < 4)
      ((Ushorts *) out)[i] = AS (Ushorts, sums[i]) + (ushort) start;
    else if (!is_short && i < 2)
      ((Ushorts *) out)[i] =
          narrow ((sums[2 * i] + start) >> 14, (sums[2 * i + 1] + start) >> 14);
  }
}

/* Each round makes the samples of eight windows. */
INLINE void
filter_windows (const Job *job, int r, const Value *in, int x, int count,
    Value *out, bool is_short)
{
  const GstClResampler resampler = *RESAMPLER (job, r);
  const int group = 1 << resampler.group_shift,
            samples = 8 * PER_WINDOW >> resampler.group_shift;
  global const int *windows =
      TABLE (job, resampler.windows) + x * group / PER_WINDOW;
  global const Value *picks =
      (global const Value *) TABLE (job, resampler.picks) + x * group;

  for (Value *end = out + count; out < end;
       out += samples, windows += 8, picks += 8 * PER_WINDOW) {
    global const Value *weights = picks;
    const Value *taps = in;
    Ints sums[4] = { 0 };

#pragma nounroll
    do {
      weights += resampler.across_pitch;
      EACH (i, 4) {
        const Bytes values =
            look_up (join_halves (*(const Half *) (taps + windows[2 * i]),
                         *(const Half *) (taps + windows[2 * i + 1])),
                ((global const Bytes *) picks)[i]);

        sums[i] = add_products (sums[i], AS (Ints, values),
            ((global const Ints *) weights)[i], is_short);
      }
    } while ((taps += group) < in + resampler.taps);
    store_sums (sums, WIDE || is_short ? group : group / 2,
        resampler.across_start, out, is_short);
  }
}

#if MAY_BE_SHORT
/* These two have short arithmetic, and @in is the column of the first sample.
 */
INLINE void
filter_half (global const GstClResampler *resampler, const Value *in, int count,
    Value *out)
{
  const Ints first = resampler->phase_weights[0],
             second = resampler->phase_weights[1];
  const ushort start = resampler->across_start;

  in += resampler->phase_columns[0];
#define HALF(at) \
  add_products (add_products (0, *(const Ints *) (at), first, true), \
      *(const Ints *) (at + 2), second, true)
#pragma unroll 2
  for (Index x = 0; x < count; x += LANES)
    *(Ushorts *) (out + x) = start +
        AS (Ushorts,
            add_pairs (HALF (in + 2 * x), HALF (in + 2 * x + LANES), true));
}

INLINE void
filter_double (global const GstClResampler *resampler, const Value *in,
    int count, Value *out)
{
  const Value *even = in + resampler->phase_columns[0],
              *odd = in + resampler->phase_columns[1];
  const uint of_even = resampler->phase_weights[0],
             of_odd = resampler->phase_weights[1];
  const ushort start = resampler->across_start;

#define PHASE(at, both) \
  (start + multiply_unsigned (*(const Ushorts *) (at), (ushort) both) + \
      multiply_unsigned (*(const Ushorts *) (at + 1), (ushort) (both >> 16)))
#pragma unroll 2
  for (Index x = 0; 2 * x < count; x += LANES)
    *(Sums *) (out + 2 * x) =
        interleave (PHASE (even + x, of_even), PHASE (odd + x, of_odd));
}
#endif

/* Makes @count values from the output's sample @x on, which starts a window. */
STEP void
filter_across (
    const Job *job, int r, const Value *in, int x, int count, Value *out)
{
#if MAY_BE_SHORT
  global const GstClResampler *resampler = RESAMPLER (job, r);

  if (resampler->step == GST_CL_STEP_HALF)
    filter_half (resampler, in + 2 * x, count, out);
  else if (resampler->step == GST_CL_STEP_DOUBLE)
    filter_double (resampler, in + x / 2, count, out);
  else if (IS_SHORT (job))
    filter_windows (job, r, in, x, count, out, true);
  else
#endif
    filter_windows (job, r, in, x, count, out, false);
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
 * output's sample @x on. @lines point to room, and then to where those lie. */
STEP void
resample (
    const Job *job, int r, int x, int count, int y, Value *room, Value **lines)
{
  global const GstClResampler *resampler = RESAMPLER (job, r);
  const bool same = resampler->step == GST_CL_STEP_SAME;
  const int total = resampler->columns, spare = x % PER_WINDOW;
  const int first = same ? x : get_first_column (job, r, x - spare),
            last =
                same ? x + count - 1 : get_first_column (job, r, x + count - 1);
  const int start = MOST (LEAST (first, last), 0) / LANES * LANES,
            end = LEAST (MOST (first, last) + resampler->taps, total);
  const Rows rows = find_rows (job, r, y);
  Value *columns = room + PAD;

  if (total < MOST_COLUMNS)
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
    filter_across (job, r, line, x - spare, count + spare, lines[c]);
    lines[c] += spare;
  }

#if BY_ALPHA
  if (job->setup->by_alpha && (resampler->components & 7) &&
      rows.count * resampler->taps > 1 && is_uneven (job, r, &rows, start, end))
    weigh_line_by_alpha (job, r, &rows, x, count, lines);
#endif
}
#endif
