/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* With BLENDS, the output is a window of a canvas, which starts with a cell.
 * The picture is blended with what is there, and its border keeps that. A
 * chroma sample that it covers in part counts by that part. Alphas and shares
 * are fractions of GST_CL_OPAQUE. */

#define OVERWRITES(job) \
  (!BLENDS || \
      ((job)->blend == GST_CL_BLEND_REPLACE && \
          (job)->opacity == GST_CL_OPAQUE))

#if BLENDS
#define DIVIDES(job) \
  (HAS (DST_COMPONENTS, 3) && (job)->blend >= GST_CL_BLEND_OVER)
#define PART_OF(number, fraction) \
  (((number) * (fraction) + GST_CL_OPAQUE / 2) >> 15)
#define DST_WHITE ((1 << DST_DEPTH) - 1)

/* Of a @value with so many @bits, which was made of samples of that @depth. */
INLINE int
to_fraction (int value, int bits, int depth)
{
  const int white = ((1 << depth) - 1) << 15 >> depth,
            cut = LIMIT (
                bits > 15 ? value >> (bits - 15) : value * (1 << (15 - bits)),
                0, white);

  return PART_OF (cut, ((1 << 30) + white / 2) / white);
}

INLINE int
read_canvas (const Job *job, int c, Index x, int y)
{
  global const uchar *at = job->dst[DST_PLANE[c]] +
      (size_t) y * job->dst_stride[DST_PLANE[c]] + x * DST_STEP[c] +
      DST_OFFSET[c];
  const int word = DST_SIZE == 1 ? *at : *(global const ushort *) at;

  return (DST_SWAPS ? word << 8 | word >> 8 : word) >> DST_SHIFT & DST_WHITE;
}

/* For chroma it is the mean of a cell, whose alpha must not have been written
 * yet. */
INLINE int
read_canvas_alpha (
    const Job *job, const GstClLattice *area, int lattice, Index x, int y)
{
  int sum = 0;

  EACH (i, 4)
    sum += lattice
        ? read_canvas (job, 3, LEAST (x * CELL_WIDTH + i % 2, area->width - 1),
              LEAST (y * CELL_HEIGHT + i / 2 % CELL_HEIGHT, area->height - 1))
        : read_canvas (job, 3, x, y);
  return to_fraction (sum, DST_DEPTH + 2, DST_DEPTH);
}

/* Of the @pixels of sample @at, those from @start to @end. Those past the
 * window's @size count as its last. */
INLINE int
count_covered (int at, int pixels, int start, int end, int size)
{
  return LIMIT (end + (end == size ? pixels : 0) - at * pixels, 0, pixels) -
      LIMIT (start - at * pixels, 0, pixels);
}

/* Turns the picture's @samples on a @lattice into those that the canvas is to
 * have. @area is the lattice of the pixels, and @value is the picture's alpha
 * there. */
INLINE void
blend_samples (const Job *job, const GstClLattice *area, int lattice, Index x,
    int y, int value, bool divides, int *samples)
{
  const int across = lattice ? CELL_WIDTH : 1, down = lattice ? CELL_HEIGHT : 1;
  const int covered =
      count_covered (x, across, area->left, area->right, area->width) *
      count_covered (y, down, area->top, area->bottom, area->height) *
      (GST_CL_OPAQUE / (across * down));
  const int own = !HAS (SRC_COMPONENTS, 3) ? GST_CL_OPAQUE
      : WIDE                               ? to_fraction (value, 28, SRC_DEPTH)
             : to_fraction (value * (IS_SHORT (job) ? 1 : 2), 15, SRC_DEPTH);
  const int alpha = PART_OF (PART_OF (covered, job->opacity), own);
  int share = job->blend == GST_CL_BLEND_REPLACE ? covered : alpha;

  if (divides) {
    const int total = alpha +
        PART_OF (read_canvas_alpha (job, area, lattice, x, y),
            GST_CL_OPAQUE - alpha);

    share = alpha * GST_CL_OPAQUE / MOST (total, 1);
  }
  EACH (c, 4) {
    if (!HAS (DST_COMPONENTS, c) || DST_LATTICE[c] != lattice)
      continue;

    const int old = read_canvas (job, c, x, y);
    if (c < 3)
      samples[c] = old + PART_OF (samples[c] - old, share);
    else if (divides)
      samples[c] = LEAST (old +
              PART_OF (DST_WHITE - (job->blend == GST_CL_BLEND_ADD ? 0 : old),
                  alpha),
          DST_WHITE);
    else
      samples[c] = !covered ? old
          : job->blend == GST_CL_BLEND_REPLACE
          ? PART_OF (samples[c], job->opacity)
          : DST_WHITE;
  }
}
#endif
