/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The conversion on a GPU. A work item has a cell, which is the smallest block
 * of the output that holds all components. Group 0 of a cell is the components
 * that each row has, and group 1 is the rest. */

#ifndef GST_CL_ROWS
INLINE global int *
get_scratch_row (const Job *job, int r, int c, int y)
{
  return (global int *) (job->scratch +
      (size_t) (RESAMPLER (job, r)->lines[c] * job->setup->lattices[0].height +
          y) *
          job->scratch_stride);
}

/* The first of two passes, for a column of each resampler. */
INLINE void
store_columns (const Job *job, int x, int y)
{
  EACH (r, 4) {
    if (!RESAMPLER (job, r)->components || x >= RESAMPLER (job, r)->columns ||
        y >= job->setup->lattices[r / 2].height)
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

INLINE void
convert_cell (const Job *job, int group, int cell, int y)
{
  int out[4][6];

  EACH (lattice, 2) {
    global const GstClLattice *area = &job->setup->lattices[lattice];

    EACH (i, MOST_SAMPLES) {
      if (i >= SAMPLES[group][lattice])
        continue;

      const int x = LEAST (cell * SAMPLES[group][lattice] + i, area->width - 1);
      const bool inside = x >= area->left && x < area->right &&
          y >= area->top && y < area->bottom;
      int values[4] = { 0 };
      EACH (from, 1 + (CHROMA_X > 0)) {
        if (inside && RESAMPLER (job, 2 * lattice + from)->components)
          resample (job, 2 * lattice + from, x, y, values);
      }
      EACH (c, 4) {
        if (HAS (DST_COMPONENTS, c) && DST_LATTICE[c] == lattice)
          out[c][i] =
              inside ? mix_components (job, values, c) : job->setup->border[c];
      }
    }
  }
  write_cell (job, group, cell, y, out);
}

kernel void
gst_cl_pixels (JOB_PARAMS, int width, int top)
{
  const Job job = JOB;
  const int cell = get_global_id (0), cell_row = get_global_id (1) + top;
  const int across = CELL_WIDTH / SAMPLES[0][0];

  if (cell >= width)
    return;
  if (job.makes_columns) {
    store_columns (&job, cell, cell_row);
    return;
  }
#if HAS_SHORTCUT
  if (job.setup->needs_no_loop) {
    convert_unscaled_cell (&job, cell, cell_row);
    return;
  }
#endif

#pragma nounroll
  for (int i = 0; i < across * CELL_HEIGHT; i++) {
    const int x = cell * across + i % across,
              y = cell_row * CELL_HEIGHT + i / across;

    if (x * SAMPLES[0][0] < job.setup->lattices[0].width &&
        y < job.setup->lattices[0].height)
      convert_cell (&job, 0, x, y);
  }
  if (SAMPLES[1][1])
    convert_cell (&job, 1, cell, cell_row);
}
#endif
