/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The tuned forms of the shipped kernels give the bytes of the short ones, for
 * an output of the input's format.
 *
 * A program is the short form as a plain function, this file, the file of its
 * family, and entries.cl. TUNED_BLUR, say, tells which kernel it is. The family
 * defines SETTINGS and VALUES, and then:
 *
 * - filter_rows, for a CPU, where GST_CL_ROWS is defined. It has the rows from
 *   `top` to `bottom`, and each step is a plain loop along a line, which the
 *   compiler vectorises.
 * - filter_pixel, for a GPU. The whole work group calls it, also past the right
 *   edge, with SHARED uint4s of local memory.
 */

#pragma clang diagnostic ignored "-Wpass-failed"

#define INLINE static inline __attribute__ ((always_inline))

#if defined(TUNED_HISTOGRAM) || defined(TUNED_HISTOGRAM3D)
#define FRAMES global const uchar *src, int src_stride, global uint *results
#define FRAME_ARGS src, src_stride, results
#else
#define FRAMES \
  global const uchar *src, global uchar *dst, int src_stride, int dst_stride
#define FRAME_ARGS src, dst, src_stride, dst_stride
#endif
#define PARAMS FRAMES, int width, int height SETTINGS
#define ARGS FRAME_ARGS, width, height VALUES

/* The arguments that most short forms start with. */
#define SHORT_ARGS src, dst, width, height, src_stride, dst_stride

#ifdef GST_CL_ROWS
#pragma clang diagnostic ignored "-Wpsabi"

/* A line is the samples of a row, which may start at any address. */
#if SRC_PIXEL_SIZE == 2
typedef ushort __attribute__ ((aligned (1))) Sample;
typedef uint Sum;
#define CHANNELS 1
#else
typedef uchar Sample;
typedef ushort Sum; /* of 257 samples at most */
#define CHANNELS SRC_PIXEL_SIZE
#endif
typedef uint __attribute__ ((aligned (1))) Word;
typedef ptrdiff_t Index;

#define MAX_RADIUS 100
#define PAD 448
#define LINE (MAX_SIDE * CHANNELS + 2 * PAD)
#define SAMPLES ((Index) width * CHANNELS)
#define FOURTH (6 - SRC_R - SRC_G - SRC_B)
#define ALIGNED __attribute__ ((aligned (64)))

#define LEAST(a, b) ((a) < (b) ? (a) : (b))
#define MOST(a, b) ((a) > (b) ? (a) : (b))
#define LIMIT(value, least, most) LEAST (MOST (value, least), most)

#define VECTORISE \
  _Pragma ("clang loop vectorize(assume_safety) vectorize_width(64)")
#define EACH(c, count) _Pragma ("unroll") for (int c = 0; c < (count); c++)
#define ALONG(i, count) \
  VECTORISE \
  for (Index i = 0; i < (count); i++)

/* The samples from a pixel to its neighbour. The compiler must not know the
 * number, or it carries samples over to the next round and cannot vectorise. */
#define NEXT_PIXEL ((Index) LEAST (height, 1) * CHANNELS)

/* The border's rows repeat outwards. */
#define SRC_ROW(y) \
  ((global const Sample *) (src + \
      (Index) LIMIT (y, 0, height - 1) * src_stride))
#define DST_ROW(y) ((global Sample *) (dst + (Index) (y) *dst_stride))

/* And so do its columns, in a line of pixels with @channels samples. */
#define PAD_LINE(line, channels, radius) \
  for (int x = 1; x <= (radius); x++) { \
    EACH (c, channels) { \
      (line)[c - x * (channels)] = (line)[c]; \
      (line)[(width - 1 + x) * (channels) + c] = \
          (line)[(width - 1) * (channels) + c]; \
    } \
  }

INLINE void
load_line (Sample *line, global const Sample *row, int width, int radius)
{
  ALONG (i, SAMPLES)
    line[i] = row[i];
  PAD_LINE (line, CHANNELS, radius);
}

/* Filters treat all samples alike, and this puts the fourth bytes back. */
INLINE void
keep_fourth (global Sample *out, global const Sample *in, int width)
{
#if CHANNELS == 4
  const uint mask = 255u << 8 * FOURTH;

  ALONG (x, width)
    ((global Word *) out)[x] = (((global Word *) out)[x] & ~mask) |
        (((global const Word *) in)[x] & mask);
#endif
}

/* Channel 0 is red. */
INLINE uint
channel_at (global const Sample *row, Index x, int channel)
{
  const int offset = channel == 0 ? SRC_R : channel == 1 ? SRC_G : SRC_B;

#if CHANNELS == 4
  return ((global const Word *) row)[x] >> 8 * offset & 255;
#else
  return row[x * CHANNELS + offset];
#endif
}

#if CHANNELS == 3
typedef uchar16 __attribute__ ((aligned (1))) Block;
typedef uchar __attribute__ ((ext_vector_type (64))) Quads;

/* Compilers take pixels of three bytes apart with many shuffles. This makes
 * words of 16 with few. */
INLINE uint16
load_block (global const Sample *row, Index x)
{
  global const Block *in = (global const Block *) (row + 3 * x);

  /* The hardware's own prefetching stops at each page's end. */
  __builtin_prefetch ((const void *) (size_t) (row + 3 * x + 2048));
#define FOUR(at) \
  at, at + 1, at + 2, -1, at + 3, at + 4, at + 5, -1, at + 6, at + 7, at + 8, \
      -1, at + 9, at + 10, at + 11, -1
#define SIXTEEN(at) \
  at, at + 1, at + 2, at + 3, at + 4, at + 5, at + 6, at + 7, at + 8, at + 9, \
      at + 10, at + 11, at + 12, at + 13, at + 14, at + 15
#define JOIN(a, b) __builtin_shufflevector (a, b, SIXTEEN (0), SIXTEEN (16))
  const Quads quads = __builtin_shufflevector (JOIN (in[0], in[1]),
      JOIN (in[2], in[2]), FOUR (0), FOUR (12), FOUR (24), FOUR (36));

  return __builtin_astype (quads, uint16);
}
#endif

/* Sets each item of @line to MAKE (red, green, blue), of numbers or of vectors.
 */
#if CHANNELS == 3
#define BYTE(words, offset) ((words) >> 8 * (offset) &255)
#define MAP_PIXELS(type, line, row, MAKE) \
  { \
    Index x = 0; \
    for (; x + 16 <= width; x += 16) { \
      const uint16 words = load_block (row, x); \
      *(type##16 *) ((line) + x) = __builtin_convertvector( \
          MAKE ( \
              BYTE (words, SRC_R), BYTE (words, SRC_G), BYTE (words, SRC_B)), \
          type##16); \
    } \
    for (; x < width; x++) \
      (line)[x] = MAKE (channel_at (row, x, 0), channel_at (row, x, 1), \
          channel_at (row, x, 2)); \
  }
#else
#define MAP_PIXELS(type, line, row, MAKE) \
  ALONG (x, width) \
  (line)[x] = MAKE ( \
      channel_at (row, x, 0), channel_at (row, x, 1), channel_at (row, x, 2))
#endif

/* @lumas is aligned. */
INLINE void
load_lumas (Sample *lumas, global const Sample *row, int width)
{
  MAP_PIXELS (uchar, lumas, row, GST_LUMA);
}

/* The fourth bytes are those of @in. */
INLINE void
store_grays (
    global Sample *out, const Sample *grays, global const Sample *in, int width)
{
#if CHANNELS == 4
  const uint mask = 255u << 8 * FOURTH;

  ALONG (x, width)
    ((global Word *) out)[x] = (grays[x] * 0x01010101u & ~mask) |
        (((global const Word *) in)[x] & mask);
#elif CHANNELS == 3
  Index x = 0;

  for (; x + 16 <= width; x += 16) {
    const uchar16 gray = *(const uchar16 *) (grays + x);
    global Block *blocks = (global Block *) (out + 3 * x);

    blocks[0] = gray.s0001112223334445;
    blocks[1] = gray.s55666777888999aa;
    blocks[2] = gray.sabbbcccdddeeefff;
  }
  for (Index i = 3 * x; i < SAMPLES; i++)
    out[i] = grays[i / 3];
#else
  ALONG (x, width)
    out[x] = grays[x];
#endif
}

/* The exact quotient, if it is below 2^16. @inverse is about 1 / @divisor. */
INLINE uint
divide (uint number, uint divisor, float inverse)
{
  const int guess = (int) ((float) number * inverse);
  const int rest = number - guess * divisor;

  return guess + (rest >= (int) divisor) - (rest < 0);
}
#endif
