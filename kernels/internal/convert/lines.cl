/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The conversion on a CPU. A work item has a strip of rows of cells. It makes
 * each piece by piece, so that all lines stay in the first cache. */

#ifdef GST_CL_ROWS
/* With as many of the @lines and @weights as there are @terms. */
INLINE void
mix_terms (Value *const *lines, global const int *weights, Sums bias, int terms,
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
    Shorts few = (short) bias.s0;
    Sums many = bias;
    Ushorts pairs[4] = { 0 };

    EACH (i, terms) {
      const Values values = *(const Values *) (in[i] + x),
                   cut = LIMIT (values, (Value) 0, (Value) WHITE);

#if WIDE
      many += multiply_both_wide (4 * cut, by[i]);
#else
      few += multiply_signed (values, (short) by[i]);
      pairs[i] = AS (Ushorts, cut);
#endif
    }
    EACH (pair, WIDE ? 0 : (terms + 1) / 2) {
      const int i = 2 * pair;
      const Sums both = interleave (pairs[i], pairs[i + 1]);
      const Ints by_both =
          (ushort) by[i] | (i + 1 < terms ? by[i + 1] << 16 : 0);

      many += join (
          multiply_pairs (both.lo, by_both), multiply_pairs (both.hi, by_both));
    }
    few = LIMIT (few, (short) 0, (short) ((1 << SHORT_MIXED_BITS) - 1)) >>
        (SHORT_MIXED_BITS - 8);
    many = LIMIT (many, 0, (1 << MIXED_BITS) - 1) >> (MIXED_BITS - DST_DEPTH);
    *(Ushorts *) (out + x) =
        is_short ? AS (Ushorts, few) : narrow (many.lo, many.hi);
  }
}

STEP void
mix_line (const Job *job, Value *const *lines, int c, int x, int count, int y,
    ushort *out)
{
  global const int *weights = job->setup->matrix[c];
  const Sums columns =
                 x + (Sums) (0, 1, 2, 3, 4, 5, 6, 7, 0, 1, 2, 3, 4, 5, 6, 7),
             bias = job->setup->bias[c] +
      (job->setup->dithers ? DITHER (columns, y) : 0);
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
#pragma clang loop vectorize_width(LANES) interleave(disable) unroll(disable)
  for (int x = start; x < end; x++)
    line[x] = sample;
}

#if BLENDS
INLINE void
blend_on_lattice (const Job *shared, int lattice, Index x, int count, int y,
    const Value *alphas, bool divides, ushort out[4][LINE])
{
  const Job job = *shared;
  const GstClLattice area = job.setup->lattices[0];

#pragma clang loop vectorize(assume_safety) vectorize_width(8) \
    interleave(disable) unroll(disable)
  for (Index i = 0; i < count; i++) {
    int samples[4];

    EACH (c, 4)
      samples[c] = out[c][i];
    blend_samples (&job, &area, lattice, x + i, y, alphas[i], divides, samples);
    EACH (c, 4) {
      if (HAS (DST_COMPONENTS, c) && DST_LATTICE[c] == lattice)
        out[c][i] = samples[c];
    }
  }
}

STEP void
blend_lines (const Job *job, int lattice, int x, int count, int y,
    const Value *alphas, ushort out[4][LINE])
{
  EACH (i, 1 + DST_LATTICE[1]) {
    if (i == lattice && DIVIDES (job))
      blend_on_lattice (job, i, x, count, y, alphas, true, out);
    else if (i == lattice)
      blend_on_lattice (job, i, x, count, y, alphas, false, out);
  }
}
#endif

/* Makes @wanted samples of each of the output's components on a lattice. */
STEP void
make_samples (const Job *job, int lattice, int x, int wanted, int y,
    Piece *piece, ushort out[4][LINE])
{
  global const GstClLattice *area = &job->setup->lattices[lattice];
  const int count = LEAST (wanted, area->width - x);
  const int left = LIMIT (area->left - x, 0, count),
            right = LIMIT (area->right - x, 0, count);
  const bool inside = y >= area->top && y < area->bottom && left < right;

  if (inside)
    find_values (job, lattice, ~0, x, count, y, piece);

  EACH (c, 4) {
    if (!HAS (DST_COMPONENTS, c) || DST_LATTICE[c] != lattice)
      continue;

    if (inside)
      mix_line (job, piece->lines, c, x, count, y, out[c]);
    if (!inside || left > 0)
      fill (out[c], 0, inside ? left : count, job->setup->border[c]);
    if (inside && right < count)
      fill (out[c], right, count, job->setup->border[c]);
  }
#if BLENDS
  blend_lines (job, lattice, x, count, y,
      inside ? piece->lines[3] : piece->room[3], out);
#endif

  /* The last cell may be a part of one. */
  EACH (c, 4) {
    if (count < wanted && HAS (DST_COMPONENTS, c) && DST_LATTICE[c] == lattice)
      fill (out[c], count, wanted, out[c][count - 1]);
  }
}

INLINE void
convert_piece (
    const Job *shared, int group, Index first, int cells, int y, Piece *pieces)
{
  ushort lines[4][LINE] ALIGNED;

  EACH (lattice, 2) {
    if (SAMPLES[group][lattice])
      make_samples (shared, lattice, first * SAMPLES[group][lattice],
          cells * SAMPLES[group][lattice], y, &pieces[lattice], lines);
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

/* The cells from @first to @last. */
INLINE void
convert_row (
    const Job *job, int group, int first, int last, int y, Piece *pieces)
{
  /* The whole cells of the picture among those. A layer has to cover all their
   * pixels. */
  const bool by_pixels = BLENDS && group;
  global const GstClLattice *area =
      &job->setup->lattices[by_pixels ? 0 : group];
  const int across = by_pixels ? CELL_WIDTH : SAMPLES[group][group],
            down = by_pixels ? CELL_HEIGHT : 1;
  const int left = MOST ((area->left + across - 1) / across, first),
            right = LEAST (area->right / across, last);
  const bool has_shortcut = HAS_SHORTCUT && job->setup->has_shortcut &&
      OVERWRITES (job) && y * down >= area->top &&
      (y + 1) * down <= area->bottom && right - left >= BLOCK;

#pragma nounroll
  for (int count; first < last; first += count) {
    const int end = !has_shortcut || first >= right ? last
        : first < left                              ? left
                                                    : right;

    count = end - first < PIECE * 3 / 2 ? end - first : PIECE;
#if HAS_SHORTCUT
    if (has_shortcut && end == right)
      take_shortcut (job, group, first, count, y, pieces);
    else
#endif
      convert_piece (job, group, first, count, y, pieces);
  }
}

INLINE void
convert_rows (const Job *job, int group, int top, int bottom, Piece *pieces)
{
  const bool transposes = job->setup->transposes;
  const int samples = SAMPLES[group][group],
            cells = (job->setup->lattices[group].width + samples - 1) / samples,
            step = transposes ? TILE_CELLS : cells;

#pragma nounroll
  for (int first = 0; first < cells; first += step) {
    EACH (lattice, 2) {
      const int each = SAMPLES[group][lattice];

      if (each && transposes)
        fill_tile (job, lattice, first * each, step * each, top, bottom - top,
            &pieces[lattice]);
    }
#pragma nounroll
    for (int y = top; y < bottom; y++)
      convert_row (job, group, first, LEAST (first + step, cells), y, pieces);
  }
}

/* Of the rows of cells from @top to @bottom. */
STEP void
convert_cells (const Job *job, int top, int bottom)
{
  const int end = LEAST (bottom * CELL_HEIGHT, job->setup->lattices[0].height);
  Piece pieces[2];

  /* A layer's chroma needs the canvas's old alpha. */
  if (SAMPLES[1][1] && BLENDS)
    convert_rows (job, 1, top, bottom, pieces);
#pragma nounroll
  for (int y = top * CELL_HEIGHT; y < end; y += TILE_ROWS)
    convert_rows (job, 0, y, LEAST (y + TILE_ROWS, end), pieces);
  if (SAMPLES[1][1] && !BLENDS)
    convert_rows (job, 1, top, bottom, pieces);
}

/* A CPU filters any number of rows at once, so it skips the first of two
 * passes. */
ROWS_KERNEL void
gst_cl_rows (JOB_PARAMS, int width, int top, int rows)
{
  const Job job = JOB;
  const int strip = get_global_id (1), strips = get_global_size (1),
            bottom = top + rows * (strip + 1) / strips;

  if (width == 0 || job.makes_columns)
    return;

  const int step = job.setup->transposes ? TILE_ROWS : 1;
  for (int y = top + rows * strip / strips; y < bottom; y += step)
    convert_cells (&job, y, LEAST (y + step, bottom));
}
#endif
