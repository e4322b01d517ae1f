/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The usual conversion on a GPU, where nothing is scaled and chroma is at most
 * doubled or halved. It gives the bytes of cells.cl with no loop. */

#if !defined(GST_CL_ROWS) && HAS_SHORTCUT
/* Of one or two @rows. */
INLINE int
filter_two_rows (const Job *job, int r, const Rows *rows, int c, int x)
{
  const int second = rows->count - 1, column = rows->left + x;

  return RESAMPLER (job, r)->down_start +
      (read (job, c, column, rows->first) * (ushort) rows->weights[0] >>
          SRC_DEPTH) +
      (read (job, c, column, rows->first + second * rows->step) *
              (ushort) (second * rows->weights[second]) >>
          SRC_DEPTH);
}

/* Of the input's component @c, at a sample of the output's @lattice. */
INLINE int
get_unscaled_value (const Job *job, int lattice, int c, int x, int y)
{
  const int r = 2 * lattice + SRC_LATTICE[c];
  global const GstClResampler *resampler = RESAMPLER (job, r);
  const Rows rows = find_rows (job, r, y);

  if (HAS (ALIKE[lattice], SRC_LATTICE[c]))
    return read (job, c, rows.left + x, rows.first) << (15 - SRC_DEPTH);
  if (r == 3)
    return filter_two_rows (job, r, &rows, c, x);

  const bool doubles = r == 1;
  const int phase = doubles ? x & 1 : 0,
            first =
                resampler->phase_columns[phase] + (doubles ? x >> 1 : 2 * x);
  int sum = resampler->across_start;
  EACH (t, doubles ? 2 : 3)
    sum += filter_two_rows (
               job, r, &rows, c, LIMIT (first + t, 0, resampler->columns - 1)) *
            (ushort) (resampler->phase_weights[phase + t / 2] >> t % 2 * 16) >>
        16;
  return sum;
}

INLINE void
make_unscaled_sample (
    const Job *job, int lattice, int x, int y, int out[4][6], int i)
{
  int values[4];

  EACH (c, 4)
    values[c] = HAS (USUAL_COMPONENTS (lattice), c)
        ? get_unscaled_value (job, lattice, c, x, y)
        : 0;
  EACH (c, 4) {
    int sum = job->setup->bias[c];

    EACH (term, 4)
      sum += HAS (TERMS[c], term)
          ? values[term] * job->setup->matrix[c][term] >> 16
          : 0;
    if (DST_LATTICE[c] == lattice)
      out[c][i] = LIMIT (sum >> (SHORT_MIXED_BITS - 8), 0, 255);
  }
}

/* The output has only whole cells. */
INLINE void
convert_unscaled_cell (const Job *job, int cell, int cell_row)
{
  int out[4][6];

  if (SAMPLES[0][1] || SAMPLES[1][1])
    make_unscaled_sample (job, 1, cell, cell_row, out, 0);
  if (SAMPLES[1][1])
    write_cell (job, 1, cell, cell_row, out);

  EACH (i, CELL_WIDTH * CELL_HEIGHT) {
    const int x = cell * CELL_WIDTH + i % CELL_WIDTH,
              y = cell_row * CELL_HEIGHT + i / CELL_WIDTH;

    make_unscaled_sample (job, 0, x, y, out, i % MOST_SAMPLES);
    if ((i + 1) % MOST_SAMPLES == 0)
      write_cell (job, 0, MOST_SAMPLES > 1 ? cell : x, y, out);
  }
}
#endif
