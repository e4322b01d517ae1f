/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* read_block (job, c, x, y) gives LANES samples of a component from the column
 * @x on, each in the upper bits of a ushort. They must all lie in the row. */

#ifdef GST_CL_ROWS
#if BAYER || V210
INLINE Ushorts
read_one_by_one (const Job *job, int c, Index x, int y)
{
  ushort samples[LANES];

#pragma clang loop vectorize_width(WORDS) unroll(disable)
  for (Index i = 0; i < LANES; i++)
    samples[i] = read (job, c, x + i, y) << (16 - SRC_DEPTH);
  return *(const Ushorts *) samples;
}
#endif

#if BAYER
INLINE Ushorts
read_block (const Job *job, int c, Index x, int y)
{
  if (x == 0 || x + LANES == job->src_width)
    return read_one_by_one (job, c, x, y);

  global const uchar *above = get_row (job, 0, BEFORE (y, job->src_height)) + x,
                     *row = get_row (job, 0, y) + x,
                     *below = get_row (job, 0, AFTER (y, job->src_height)) + x;
  const Sums columns = CONVERT (Sums, AS (Shorts, (Ints) 0x10000)) + (int) x;

#define AT(row, offset) CONVERT (Sums, *(global const Bytes *) (row + offset))
  const Sums sums = DEMOSAIC (c, columns, y, AT (row, 0),
      AT (row, -1) + AT (row, 1), AT (above, 0) + AT (below, 0),
      AT (above, -1) + AT (above, 1) + AT (below, -1) + AT (below, 1));
  return narrow (sums.lo, sums.hi) << (16 - SRC_DEPTH);
}

#elif V210
#define read_block read_one_by_one

#else
/* Of each of WORDS pixels of three bytes or more, the 16 bits that hold the
 * component. */
INLINE Ints
read_parts (global const uchar *at, int c)
{
  Ints words;

  if (SRC_STEP[c] == 3) {
    typedef VECTOR (uchar, 3 * WORDS) Triples;
    const Triples bytes = *(global const Triples *) at;

#define ONE(i) i, i + 1, i + 2, i + 2
#define FOUR(i) ONE (i), ONE (i + 3), ONE (i + 6), ONE (i + 9)
#if WORDS == 16
    words = AS (Ints,
        __builtin_shufflevector (
            bytes, bytes, FOUR (0), FOUR (12), FOUR (24), FOUR (36)));
#else
    words =
        AS (Ints, __builtin_shufflevector (bytes, bytes, FOUR (0), FOUR (12)));
#endif
  } else if (SRC_STEP[c] == 4) {
    words = *(global const Ints *) at;
  } else {
    const Sums both = *(global const Sums *) at;

    words = SRC_OFFSET[c] < 4 ? both.even : both.odd;
  }
  return SRC_OFFSET[c] & 2 ? AS (Ints, AS (Uints, words) >> 16)
                           : words & 0xffff;
}

INLINE Ushorts
read_block (const Job *job, int c, Index x, int y)
{
  global const uchar *at = get_row (job, c, y) + x * SRC_STEP[c];
  const Ushorts parts = SRC_STEP[c] == 1
      ? CONVERT (Ushorts, *(global const Bytes *) at)
      : SRC_STEP[c] == 2
      ? *(global const Ushorts *) at
      : narrow (read_parts (at, c), read_parts (at + WORDS * SRC_STEP[c], c));

  if (SRC_SIZE == 1)
    return SRC_OFFSET[c] & 1 ? parts & (ushort) 0xff00 : parts << 8;
  return (SRC_SWAPS ? parts << 8 | parts >> 8 : parts) >> SRC_SHIFT
      << (16 - SRC_DEPTH);
}
#endif
#endif
