/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The usual conversion: short arithmetic, with the usual TERMS in its matrix,
 * into bytes. On a CPU one loop applies the matrix and writes BLOCK cells at a
 * time. In a picture that is not scaled, it also reads the samples that need no
 * filter. */

#define BLOCK (2 * LANES)

#if defined(GST_CL_ROWS) && HAS_SHORTCUT
/* Of pixels with @step @bytes, which are two or more. */
INLINE void
write_pixels (global uchar *at, int step, const Shorts *bytes)
{
  const Ushorts low = cut_to_pairs (bytes[0], bytes[1]);
  const Sums whole = interleave (low, cut_to_pairs (bytes[2], bytes[3]));
  const Bytes a = AS (Bytes, whole.lo), b = AS (Bytes, whole.hi);

#define THREE(i) i, i + 1, i + 2
#define FOUR_OF_THREE(i) THREE (i), THREE (i + 4), THREE (i + 8), THREE (i + 12)
  if (step == 2) {
    *(global Ushorts *) at = low;
  } else if (step == 3) {
    *(global Bytes *) at = SHUFFLE (a, b, FOUR_OF_THREE (0), FOUR_OF_THREE (16),
        THREE (32), THREE (36), 40, 41);
    *(global Half *) (at + 32) =
        SHUFFLE (b, b, 10, THREE (12), FOUR_OF_THREE (16));
  } else {
    *(global Sums *) at = whole;
  }
}

/* Writes the plane that starts with the component @first. @mixed has two
 * vectors of a component for each of its samples in a cell. */
INLINE void
write_plane (
    const Job *job, int group, int first, Index cell, int y, Shorts mixed[4][4])
{
  const int plane = DST_PLANE[first], step = DST_STEP[first],
            samples = SAMPLES[group][DST_LATTICE[first]];
  global uchar *at = job->dst[plane] + (size_t) y * job->dst_stride[plane] +
      cell * samples * step;

  if (samples > 0)
    PREFETCH (at + job->dst_stride[plane]);
  if (BLOCK * samples * step > 64)
    PREFETCH (at + job->dst_stride[plane] + 64);
  EACH (v, 4) {
    Shorts bytes[4] = { (short) 255, (short) 255, (short) 255, (short) 255 };

    if (v >= 2 * samples)
      continue;
    EACH (c, 4) {
      if (HAS (DST_COMPONENTS, c) && DST_PLANE[c] == plane &&
          DST_STEP[c] == step)
        bytes[DST_OFFSET[c]] = mixed[c][v];
    }

    /* Packed 4:2:2 has one sample of chroma beside each of luma. */
    if (step == 2 && samples == 2) {
      const int earlier = DST_OFFSET[1] < DST_OFFSET[2] ? 1 : 2;
      const Sums both = interleave (AS (Ushorts, mixed[earlier][v / 2]),
          AS (Ushorts, mixed[3 - earlier][v / 2]));

      bytes[1 - DST_OFFSET[0]] = AS (Shorts, v % 2 ? both.hi : both.lo);
    }
    if (step > 1)
      write_pixels (at + v * LANES * step, step, bytes);
    else if (v % 2)
      ((global Bytes *) at)[v / 2] =
          cut_to_bytes (mixed[first][v - 1], mixed[first][v]);
  }
}

#define IS_READ(unscaled, lattice, c) \
  ((unscaled) && HAS (ALIKE[lattice], SRC_LATTICE[c]) && \
      HAS (USUAL_COMPONENTS (lattice), c))

INLINE void
mix_and_write (const Job *shared, int group, Index first, int cells, int y,
    Piece *pieces, bool unscaled)
{
  const Job job = *shared;
  const Value *lines[2][4];
  Rows rows[2][4];
  short weights[4][4], biases[4];

  EACH (n, 16) {
    biases[n / 4] = job.setup->bias[n / 4];
    weights[n / 4][n % 4] = job.setup->matrix[n / 4][n % 4];
  }
  EACH (n, 8) {
    const int lattice = n / 4, i = n % 4;

    lines[lattice][i] = pieces[lattice].lines[i];
    if (SAMPLES[group][lattice] && IS_READ (unscaled, lattice, i))
      rows[lattice][i] = find_rows (&job, 2 * lattice + SRC_LATTICE[i], y);
  }

#pragma nounroll
  for (Index block = 0; block < cells; block += BLOCK) {
    const Index cell = LEAST (block, cells - BLOCK);
    Shorts mixed[4][4];

    EACH (n, 8) {
      const int lattice = n / 4, i = n % 4, samples = SAMPLES[group][lattice];

      if (samples && SIBLINGS[i] && IS_READ (unscaled, lattice, i))
        prefetch_row (&job, i, rows[lattice][i].left + (first + cell) * samples,
            BLOCK * samples, rows[lattice][i].first + 1);
    }
    EACH (n, 16) {
      const int c = n % 4, v = n / 4, lattice = DST_LATTICE[c],
                samples = SAMPLES[group][lattice];
      const Index x = cell * samples + v * LANES;
      Shorts sum = biases[c];

      mixed[c][v] = sum >> (SHORT_MIXED_BITS - 8);
      EACH (i, 4) {
        if (v >= 2 * samples || !HAS (TERMS[c], i))
          continue;

        const Rows *row = &rows[lattice][i];
        const bool is_read = IS_READ (unscaled, lattice, i);
        const Shorts values = is_read
            ? AS (Shorts,
                  read_block (
                      &job, i, row->left + first * samples + x, row->first) >>
                      1)
            : *(const Shorts *) (lines[lattice][i] + x);

        /* Red, green and blue have one weight for luma. */
        sum += multiply_signed (
            values, weights[TERMS[0] == 5 && i == 0 ? 0 : c][i]);
        mixed[c][v] = !COPIES ? sum >> (SHORT_MIXED_BITS - 8)
            : is_read         ? values >> 7
                      : (values + (short) (8 * GST_CL_SHORT_ROUNDING)) >> 7;
      }
    }
    EACH (c, 4) {
      if (HAS (DST_FIRSTS, c))
        write_plane (&job, group, c, first + cell, y, mixed);
    }
  }
}

/* For at least BLOCK @cells, which are whole and have no border. */
INLINE void
take_shortcut (
    const Job *job, int group, Index first, int cells, int y, Piece *pieces)
{
  const bool unscaled = job->setup->is_unscaled &&
      ((SAMPLES[group][0] && ALIKE[0]) || (SAMPLES[group][1] && ALIKE[1]));

  EACH (lattice, 2) {
    const int samples = SAMPLES[group][lattice];

    if (samples)
      find_values (job, lattice, unscaled ? ~ALIKE[lattice] : ~0,
          first * samples, cells * samples, y, &pieces[lattice]);
  }
  if (unscaled)
    mix_and_write (job, group, first, cells, y, pieces, true);
  else
    mix_and_write (job, group, first, cells, y, pieces, false);
}
#endif
