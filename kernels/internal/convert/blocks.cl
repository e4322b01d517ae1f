/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* read_block (job, c, x, y) gives LANES samples of a component from the column
 * @x on, each in the upper bits of a ushort. They must all lie in the row. */

#ifdef GST_CL_ROWS
#if BAYER || V210
STEP Ushorts
read_one_by_one (const Job *job, int c, Index x, int y)
{
  ushort samples[LANES];

#pragma clang loop vectorize_width(8) unroll(disable)
  for (Index i = 0; i < LANES; i++)
    samples[i] = read (job, c, x + i, y) << (16 - SRC_DEPTH);
  return *(const Ushorts *) samples;
}
#endif

#if BAYER
INLINE Sums
read_mosaic_block (const Job *job, Index x, int y)
{
  global const uchar *at = get_row (job, 0, y) + x * SRC_SIZE;
  const Sums words = SRC_SIZE == 1
      ? CONVERT (Sums, *(global const Half *) at)
      : CONVERT (Sums, *(global const Ushorts *) at);

  return MOSAIC_SAMPLE (words);
}

/* It is long, so it is compiled once. */
STEP Ushorts
read_block (const Job *job, int c, Index x, int y)
{
  if (x == 0 || x + LANES == job->src_width)
    return read_one_by_one (job, c, x, y);

  const int above = BEFORE (y, job->src_height),
            below = AFTER (y, job->src_height);
  const Sums columns = CONVERT (Sums, AS (Shorts, (Ints) 0x10000)) + (int) x;

#define AT(row, offset) read_mosaic_block (job, x + (offset), row)
  const Sums sums = TO_DEPTH (DEMOSAIC (c, columns, y, AT (y, 0),
      AT (y, -1) + AT (y, 1), AT (above, 0) + AT (below, 0),
      AT (above, -1) + AT (above, 1) + AT (below, -1) + AT (below, 1)));
  return narrow (sums.lo, sums.hi) << (16 - SRC_DEPTH);
}

#elif V210
#define read_block read_one_by_one

#else
/* Of pixels of three or four bytes. The last four are loaded from their end, so
 * that nothing past them is read. */
INLINE Ushorts
read_bytes (global const uchar *at, int step, int offset)
{
#define FOUR_PIXELS(offset) *(global const Half *) (at + (offset))
#define ALIKE_BYTES(i, step) i, i + step, i + 2 * step, i + 3 * step
#define SORTED_HALF(i, step) \
  ALIKE_BYTES (i, step), ALIKE_BYTES (i + 1, step), ALIKE_BYTES (i + 2, step), \
      ALIKE_BYTES (i + step - 1, step)
#define SORTED(bytes, i, step) \
  AS (int8, \
      SHUFFLE ( \
          bytes, bytes, SORTED_HALF (i, step), SORTED_HALF (i + 16, step)))
  const Bytes a = join_halves (FOUR_PIXELS (0), FOUR_PIXELS (8 * step)),
              b = join_halves (
                  FOUR_PIXELS (8 * step - 16), FOUR_PIXELS (16 * step - 16));
  const int8 first = step == 3 ? SORTED (a, 0, 3) : SORTED (a, 0, 4),
             second = step == 3 ? SORTED (b, 4, 3) : SORTED (b, 0, 4);
  const Bytes two = AS (Bytes,
      offset < 2 ? SHUFFLE (first, second, 0, 8, 1, 9, 4, 12, 5, 13)
                 : SHUFFLE (first, second, 2, 10, 3, 11, 6, 14, 7, 15));

#define RAISED(i) 32, i, 32, i + 1, 32, i + 2, 32, i + 3
#define EIGHT_RAISED(i) RAISED (i), RAISED (i + 4)
  return AS (Ushorts,
      offset % 2
          ? SHUFFLE (two, (Bytes) 0, EIGHT_RAISED (8), EIGHT_RAISED (24))
          : SHUFFLE (two, (Bytes) 0, EIGHT_RAISED (0), EIGHT_RAISED (16)));
}

/* Of pixels of four or eight bytes, the 16 bits at @offset. */
INLINE Ushorts
read_parts (global const uchar *at, int step, int offset)
{
  Ints words[2];

  EACH (i, 2) {
    words[i] = step == 4 ? ((global const Ints *) at)[i]
        : offset < 4     ? ((global const Sums *) at)[i].even
                         : ((global const Sums *) at)[i].odd;
    words[i] = words[i] >> 8 * (offset & 2) & 0xffff;
  }
  return narrow (words[0], words[1]);
}

/* @at is the first pixel's. */
INLINE Ushorts
read_block_at (global const uchar *at, int c)
{
  if (SRC_SIZE == 1 && SRC_STEP[c] > 2 && SRC_STEP[c] <= 4)
    return read_bytes (at, SRC_STEP[c], SRC_OFFSET[c]);

  const Ushorts parts = SRC_STEP[c] == 1
      ? CONVERT (Ushorts, *(global const Half *) at)
      : SRC_STEP[c] == 2 ? *(global const Ushorts *) at
                         : read_parts (at, SRC_STEP[c], SRC_OFFSET[c]);
  if (SRC_SIZE == 1)
    return SRC_OFFSET[c] & 1 ? parts & (ushort) 0xff00 : parts << 8;
  return (SRC_SWAPS ? parts << 8 | parts >> 8 : parts) >> SRC_SHIFT
      << (16 - SRC_DEPTH);
}

INLINE Ushorts
read_block (const Job *job, int c, Index x, Index y)
{
  return read_block_at (get_row (job, c, y) + x * SRC_STEP[c], c);
}
#endif
#endif
