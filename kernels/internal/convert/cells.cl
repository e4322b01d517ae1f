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

/* The same as resample (), where the step is GST_CL_STEP_DOUBLE or _HALF.
 * @count is that of the @rows, as a constant. */
INLINE void
resample_in_phase (const Job *job, int r, Rows *rows, int count, int x,
    bool doubles, int *values)
{
  global const GstClResampler *resampler = RESAMPLER (job, r);
  const int phase = doubles ? x & 1 : 0,
            first =
                resampler->phase_columns[phase] + (doubles ? x >> 1 : 2 * x);
  int sums[4] = { 0 };

  rows->count = count;
  EACH (t, doubles ? 2 : 4) {
    const ushort weight = resampler->phase_weights[phase + t / 2] >> t % 2 * 16;
    int taps[4];

    if (t >= 2 && weight == 0)
      continue;
    filter_column (
        job, r, rows, LIMIT (first + t, 0, resampler->columns - 1), taps);
    EACH (c, 4)
      sums[c] += taps[c] * weight >> 16;
  }
  EACH (c, 4) {
    if (TAKES (job, r, c))
      values[c] = sums[c] + resampler->across_start;
  }
}

/* FALSE if resampler @r has no quicker way than resample (). */
INLINE bool
resample_usual (const Job *job, int r, int x, int y, int *values)
{
  const int step = RESAMPLER (job, r)->step;
  Rows rows = find_rows (job, r, y);

  if (HAS (ALIKE[r / 2], r % 2)) {
    if (!job->setup->is_unscaled)
      return false;
    EACH (c, 4) {
      if (TAKES (job, r, c))
        values[c] = read (job, c, rows.left + x, rows.first)
            << (15 - SRC_DEPTH);
    }
    return true;
  }
  if (r == 3 || rows.count > 2 ||
      step != (r == 1 ? GST_CL_STEP_DOUBLE : GST_CL_STEP_HALF))
    return false;
  if (rows.count == 2)
    resample_in_phase (job, r, &rows, 2, x, r == 1, values);
  else
    resample_in_phase (job, r, &rows, 1, x, r == 1, values);
  return true;
}

/* Sets the @values of the components that resampler @r takes. */
INLINE void
resample (const Job *job, int r, int x, int y, int *values)
{
  if (job->is_usual && resample_usual (job, r, x, y, values))
    return;

  global const GstClResampler *resampler = RESAMPLER (job, r);
  const bool same = resampler->step == GST_CL_STEP_SAME,
             is_short = IS_SHORT (job),
             two_passes = !job->is_usual && job->setup->two_passes;
  const int first = same ? x : get_first_column (job, r, x);
  const Rows rows = find_rows (job, r, y);
  int sums[4] = { 0 }, taps[4] = { 0 };

#pragma nounroll
  for (int t = 0; t < (same ? 1 : resampler->taps); t++) {
    const int weight = same ? 1 : get_column_weight (job, r, x, t);
    const int column = LIMIT (first + t, 0, resampler->columns - 1);

    if (weight == 0)
      continue;
    if (!two_passes)
      filter_column (job, r, &rows, column, taps);
    EACH (c, 4) {
      if (two_passes && TAKES (job, r, c))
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
  if (!job->is_usual && job->setup->by_alpha)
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
        if (inside && TAKES_ANY (job, 2 * lattice + from))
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

/* Of group 0. The last cells may lack some. */
INLINE void
convert_part (const Job *job, int x, int y)
{
  if (x * SAMPLES[0][0] < job->setup->lattices[0].width &&
      y < job->setup->lattices[0].height)
    convert_cell (job, 0, x, y);
}

INLINE void
convert_whole_cell (const Job *job, int cell, int cell_row)
{
  const int across = CELL_WIDTH / SAMPLES[0][0], pixels = across * CELL_HEIGHT;

  /* The usual code is short enough to be unrolled. */
  EACH (i, job->is_usual ? pixels : 0)
    convert_part (
        job, cell * across + i % across, cell_row * CELL_HEIGHT + i / across);
#pragma nounroll
  for (int i = 0; !job->is_usual && i < pixels; i++)
    convert_part (
        job, cell * across + i % across, cell_row * CELL_HEIGHT + i / across);
  if (SAMPLES[1][1])
    convert_cell (job, 1, cell, cell_row);
}

kernel void
gst_cl_pixels (JOB_PARAMS, int width, int top)
{
  const int cell = get_global_id (0), cell_row = get_global_id (1) + top;
  Job job = JOB;

  if (cell >= width)
    return;
  if (job.makes_columns) {
    store_columns (&job, cell, cell_row);
  } else if (HAS_SHORTCUT && job.setup->has_shortcut &&
      !job.setup->two_passes && !job.setup->by_alpha) {
    job.is_usual = true;
    convert_whole_cell (&job, cell, cell_row);
  } else {
    convert_whole_cell (&job, cell, cell_row);
  }
}
#endif
