/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The conversion kernel makes any format and size of any other. Its text
 * depends on the two formats alone: gst/convert/gstclprogramtext.c describes
 * them in constants, and joins these files.
 *
 *   setup.h      all else that a job needs
 *   input.cl     the job, and single samples of its input
 *   samples.cl   the arithmetic, sample by sample
 *   alpha.cl     colours that are weighted by alpha
 *   layers.cl    pictures that are blended into a part of a canvas
 *   vectors.cl   what a CPU's vector unit does
 *   curves.cl    tone mapping and LUTs
 *   unscaled.cl  the usual conversion on a GPU
 *   cells.cl     the entry point for GPUs
 *   blocks.cl    vectors of the input's samples
 *   resample.cl  lines of filtered values
 *   pieces.cl    all the values for a piece of a row, turned and mapped
 *   shortcut.cl  the matrix and the output in one loop, for the usual formats
 *   lines.cl     the entry point for CPUs
 *
 * Loops over constants are unrolled and folded away. */

#pragma clang diagnostic ignored "-Wpass-failed"
#pragma clang diagnostic ignored "-Wconstant-logical-operand"

#define INLINE static inline __attribute__ ((always_inline))
#define EACH(i, count) _Pragma ("unroll") for (int i = 0; i < (count); i++)
#define HAS(set, i) ((set) >> (i) &1)
#define LEAST(a, b) ((a) < (b) ? (a) : (b))
#define MOST(a, b) ((a) > (b) ? (a) : (b))
#define LIMIT(value, least, most) LEAST (MOST (value, least), most)

/* A CPU's compiler vectorises only with indices as wide as a pointer. */
#ifdef GST_CL_ROWS
typedef ptrdiff_t Index;
#else
typedef int Index;
#endif

typedef struct
{
  global const GstClSetup *setup;
  global const GstClCurves *curves;
  int left, top; /* the input's pixel from which the setup counts */
  int field; /* which of a resampler's two tables holds */
  bool makes_columns; /* this is the first of two passes */
  int blend, opacity; /* of a layer */
  int src_width, src_height;
  global const uchar *src[4];
  int src_stride[4];
  global uchar *dst[4];
  int dst_stride[4];
  global uchar *scratch;
  int scratch_stride;
} Job;

#define PLANES(type, name) \
  type *restrict name##0, type *restrict name##1, type *restrict name##2, \
      type *restrict name##3, int name##_stride0, int name##_stride1, \
      int name##_stride2, int name##_stride3
#define JOB_PARAMS \
  global const int *restrict setup, global const int *restrict curves, \
      int8 place, int src_width, int src_height, \
      PLANES (global const uchar, src), PLANES (global uchar, dst), \
      global uchar *scratch, int scratch_stride
#define ALL_FOUR(name) \
  { \
    name##0, name##1, name##2, name##3 \
  }

/* The output's planes start at the pixel (place.s6, place.s7) of a canvas. */
#define IN_WINDOW(p) \
  dst##p + \
      (BLENDS ? (size_t) (place.s7 >> DST_PLANE_Y[p]) * dst_stride##p + \
                  place.s6 / CELL_WIDTH * DST_CELL_SIZE[p] \
              : 0)
#define JOB \
  { \
    (global const GstClSetup *) setup, (global const GstClCurves *) curves, \
        place.s0, place.s1, place.s2, place.s3, place.s4, place.s5, src_width, \
        src_height, ALL_FOUR (src), ALL_FOUR (src_stride), \
        { IN_WINDOW (0), IN_WINDOW (1), IN_WINDOW (2), IN_WINDOW (3) }, \
        ALL_FOUR (dst_stride), scratch, scratch_stride \
  }

INLINE global const uchar *
get_row (const Job *job, int c, Index y)
{
  return job->src[SRC_PLANE[c]] + (ptrdiff_t) y * job->src_stride[SRC_PLANE[c]];
}

#if BAYER
/* The mean of the nearest samples of the colour @c, times four, from the sums
 * of a pixel's neighbours. For numbers and for vectors. */
#define DEMOSAIC(c, x, y, centre, beside, upright, corners) \
  ((c) == 1 ? ((((x) ^ (y) ^ RED_X ^ RED_Y) & 1) != 0 ? 4 * (centre) \
                                                      : (beside) + (upright)) \
          : ((y) ^ RED_Y ^ (c) / 2) & 1 \
          ? ((((x) ^ RED_X ^ (c) / 2) & 1) != 0 ? (corners) : 2 * (upright)) \
          : ((((x) ^ RED_X ^ (c) / 2) & 1) != 0 ? 2 * (beside) \
                                                : 4 * (centre)))

/* At the frame's edge the neighbour on the other side stands in, which has the
 * same colour. */
#define BEFORE(at, count) ((at) > 0 ? (at) -1 : (count) > 1)
#define AFTER(at, count) ((at) + 1 < (count) ? (at) + 1 : BEFORE (at, count))

/* For numbers and for vectors. Bits above the depth count as white. */
#define MOSAIC_SAMPLE(word) \
  (SRC_SIZE == 1 \
          ? (word) \
          : LEAST (SRC_SWAPS ? ((word) << 8 | (word) >> 8) & 0xffff : (word), \
                (1 << MOSAIC_DEPTH) - 1))
#define EXCESS_BITS (MOSAIC_DEPTH + 2 - SRC_DEPTH)
#define TO_DEPTH(sum) (((sum) + (1 << EXCESS_BITS >> 1)) >> EXCESS_BITS)

INLINE int
read_mosaic (const Job *job, Index x, int y)
{
  global const uchar *row = get_row (job, 0, y);
  const int word = SRC_SIZE == 1 ? row[x] : ((global const ushort *) row)[x];

  return MOSAIC_SAMPLE (word);
}

INLINE int
read (const Job *job, int c, Index x, int y)
{
  const int above = BEFORE (y, job->src_height),
            below = AFTER (y, job->src_height);
  const Index left = BEFORE (x, job->src_width),
              right = AFTER (x, job->src_width);
  const int centre = read_mosaic (job, x, y),
            beside = read_mosaic (job, left, y) + read_mosaic (job, right, y),
            upright = read_mosaic (job, x, above) + read_mosaic (job, x, below),
            corners = read_mosaic (job, left, above) +
      read_mosaic (job, right, above) + read_mosaic (job, left, below) +
      read_mosaic (job, right, below);

  return TO_DEPTH (DEMOSAIC (c, (int) x, y, centre, beside, upright, corners));
}

#elif V210
/* Each 32-bit word has three samples, in the order of UYVY. */
INLINE int
read (const Job *job, int c, Index x, int y)
{
  const uint i = c ? 4 * x + 2 * (c - 1) : 2 * x + 1;

  return ((global const uint *) get_row (job, c, y))[i / 3] >> i % 3 * 10 &
      1023;
}

#else
INLINE int
read (const Job *job, int c, Index x, int y)
{
  global const uchar *at =
      get_row (job, c, y) + x * SRC_STEP[c] + SRC_OFFSET[c];
  const int word = SRC_SIZE == 1 ? *at : *(global const ushort *) at;

  return (SRC_SWAPS ? word << 8 | word >> 8 : word) >> SRC_SHIFT &
      ((1 << SRC_DEPTH) - 1);
}
#endif
