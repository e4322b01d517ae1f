/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The conversion on a GPU. A work item has a cell, which is the smallest block
 * of the output that holds all components. Group 0 of a cell is the components
 * that each row has, and group 1 is the rest. */

#ifndef GST_CL_ROWS
INLINE global int *
get_scratch_row (const Job *job, int r, int c, int y)
{
  return (global int *) (job->scratch +
      (size_t) (RESAMPLER (job, r)->scratch_rows[c] + y) * job->scratch_stride);
}

/* The first of two passes, for a column of each resampler. */
INLINE void
store_columns (const Job *job, int x, int y)
{
  EACH (r, 4) {
    global const GstClLattice *area = &job->setup->lattices[r / 2];

    if (!RESAMPLER (job, r)->components || x >= RESAMPLER (job, r)->columns ||
        y >= (job->setup->transposes ? area->width : area->height))
      continue;

    const Rows rows = find_rows (job, r, y);
    int values[4];
    filter_column (job, r, &rows, x, values);
    EACH (c, 4) {
      if (TAKES (job, r, c))
        get_scratch_row (job, r, c, y)[x] = values[c];
    }
  }
}

/* Sets the @values of the components that resampler @r takes. */
INLINE void
resample (const Job *job, int r, int x, int y, int *values)
{
  global const GstClResampler *resampler = RESAMPLER (job, r);
  const bool same = resampler->step == GST_CL_STEP_SAME,
             is_short = IS_SHORT (job);
  const int first = same ? x : get_first_column (job, r, x);
  const Rows rows = find_rows (job, r, y);
  int sums[4] = { 0 }, taps[4] = { 0 };

#pragma nounroll
  for (int t = 0; t < (same ? 1 : resampler->taps); t++) {
    const int weight = same ? 1 : get_column_weight (job, r, x, t);
    const int column = LIMIT (first + t, 0, resampler->columns - 1);

    if (weight == 0)
      continue;
    if (!job->setup->two_passes)
      filter_column (job, r, &rows, column, taps);
    EACH (c, 4) {
      if (job->setup->two_passes && TAKES (job, r, c))
        taps[c] = get_scratch_row (job, r, c, y)[column];
      sums[c] += WIDE ? UPPER (4 * taps[c], weight)
                      : taps[c] * weight >> (is_short ? 16 : 0);
    }
  }

  EACH (c, 4) {
    if (TAKES (job, r, c))
      values[c] = same
          ? taps[c]
          : (sums[c] + resampler->across_start) >> (WIDE || is_short ? 0 : 14);
  }
#if BY_ALPHA
  if (job->setup->by_alpha)
    weigh_by_alpha (job, r, &rows, x, values);
#endif
}

/* Sets the output's components on a @lattice. Returns the value of the input's
 * alpha. */
INLINE int
make_samples (const Job *job, int lattice, int x, int y, int *samples)
{
  global const GstClLattice *area = &job->setup->lattices[lattice];
  const bool transposes = job->setup->transposes;
  int values[4] = { 0 };

  if (x < area->left || x >= area->right || y < area->top ||
      y >= area->bottom) {
    EACH (c, 4)
      samples[c] = job->setup->border[c];
    return 0;
  }

  EACH (from, 1 + (CHROMA_X > 0)) {
    if (RESAMPLER (job, 2 * lattice + from)->components)
      resample (job, 2 * lattice + from, transposes ? y : x, transposes ? x : y,
          values);
  }
  if (job->setup->has_curves)
    apply_curves (job->curves, values);
  EACH (c, 4)
    samples[c] = mix_components (job, values, c, x, y);
  return values[3];
}

/* The most samples that a cell has of a component in one group. */
#define CELL_SAMPLES(lattice) MOST (SAMPLES[0][lattice], SAMPLES[1][lattice])

/* The code for a sample is long, so a cell makes all of its own in one loop.
 * Those of its chroma come first. */
INLINE void
convert_cell (const Job *job, int cell, int cell_row)
{
  const int chroma = CELL_SAMPLES (1), across = CELL_WIDTH / MOST_SAMPLES;
  int out[4][6];

#pragma nounroll
  for (int n = 0; n < chroma + CELL_WIDTH * CELL_HEIGHT; n++) {
    const int lattice = n < chroma, pixel = n - chroma,
              i = lattice ? n : pixel % MOST_SAMPLES;
    const int x = lattice ? cell * chroma + n
                          : cell * CELL_WIDTH + pixel % CELL_WIDTH,
              y = lattice ? cell_row
                          : cell_row * CELL_HEIGHT + pixel / CELL_WIDTH;
    global const GstClLattice *area = &job->setup->lattices[lattice];
    int samples[4];

    if (y >= area->height || (across > 1 && x >= area->width))
      continue;

    const int column = LEAST (x, area->width - 1),
              alpha = make_samples (job, lattice, column, y, samples);
#if BLENDS
    const GstClLattice pixels = job->setup->lattices[0];

    blend_samples (
        job, &pixels, lattice, column, y, alpha, DIVIDES (job), samples);
#endif
    EACH (k, 4 * MOST_SAMPLES) {
      if (DST_LATTICE[k % 4] == lattice && k / 4 == i)
        out[k % 4][k / 4] = samples[k % 4];
    }

    if (lattice && SAMPLES[1][1])
      write_cell (job, 1, cell, y, out);
    else if (!lattice && i == MOST_SAMPLES - 1)
      write_cell (job, 0, across > 1 ? x : cell, y, out);
  }
}

kernel void
gst_cl_pixels (JOB_PARAMS, int width, int top)
{
  const Job job = JOB;
  const int cell = get_global_id (0), cell_row = get_global_id (1) + top;

  if (cell >= width)
    return;
  if (job.makes_columns)
    store_columns (&job, cell, cell_row);
#if HAS_SHORTCUT
  else if (job.setup->needs_no_loop && OVERWRITES (&job))
    convert_unscaled_cell (&job, cell, cell_row);
#endif
  else
    convert_cell (&job, cell, cell_row);
}
#endif
