/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* clgrayscale. The element defines the layout (SRC_PIXEL_SIZE, SRC_R and so
 * on). The weights are those of red, green and blue, and the bias, in units of
 * 1/32768. For luma input all the weight is on SRC_G, which then names the luma
 * byte.
 *
 * The arithmetic is integer, so that every device gives the same bytes. */

static inline void
convert (int4 weights, global const uchar *in, global uchar *out)
{
  int sum =
      weights.x * in[SRC_R] + weights.y * in[SRC_G] + weights.z * in[SRC_B];
  int gray = (sum + weights.w) >> 15;

  gray = gray < 0 ? 0 : gray > 255 ? 255 : gray;

#if DST_PIXEL_SIZE == 1
  out[0] = gray;
#else
  out[DST_R] = gray;
  out[DST_G] = gray;
  out[DST_B] = gray;
#endif
#if DST_PIXEL_SIZE == 4
  out[6 - DST_R - DST_G - DST_B] = in[6 - SRC_R - SRC_G - SRC_B];
#endif
}

#ifndef GST_CL_ROWS
/* For GPUs. */
kernel void
gst_cl_pixels (global const uchar *restrict src, global uchar *restrict dst,
    int src_stride, int dst_stride, int4 weights, int width, int top)
{
  int x = get_global_id (0);
  size_t y = get_global_id (1) + top;

  if (x < width)
    convert (weights, src + y * src_stride + x * SRC_PIXEL_SIZE,
        dst + y * dst_stride + x * DST_PIXEL_SIZE);
}

#else
/* Compilers vectorise convert() with 32-bit multiplications and many shuffles.
 * With x86's multiply-add of pairs, memory is the only limit. */
#if defined(__AVX2__) && SRC_PIXEL_SIZE >= 3 && DST_PIXEL_SIZE == 1
#define BLOCK 32
#define PREFETCH 2048

typedef char Bytes __attribute__ ((vector_size (32)));
typedef short Words __attribute__ ((vector_size (32)));
typedef struct __attribute__ ((packed))
{
  int4 value;
} Loose16;
typedef struct __attribute__ ((packed))
{
  int8 value;
} Loose32;

/* Shuffles that widen channels a and b of four pixels to a pair of words each.
 * The second four are loaded from the end, so nothing past them is read. */
#define PAIR(at, a, b) (at) + (a), -1, (at) + (b), -1
#define FOUR_PAIRS(at, a, b) \
  PAIR (at, a, b), PAIR ((at) + SRC_PIXEL_SIZE, a, b), \
      PAIR ((at) + 2 * SRC_PIXEL_SIZE, a, b), \
      PAIR ((at) + 3 * SRC_PIXEL_SIZE, a, b)
#define PAIRS(a, b) \
  (Bytes) { FOUR_PAIRS (0, a, b), FOUR_PAIRS (16 - 4 * SRC_PIXEL_SIZE, a, b) }
#define WEIGH(bytes, a, b, pair) \
  __builtin_ia32_pmaddwd256 ( \
      (Words) __builtin_ia32_pshufb256 (bytes, PAIRS (a, b)), \
      __builtin_astype ((int8) (pair), Words))

static inline int8
convert_eight (int4 weights, global const uchar *in)
{
  int8 both = (int8) (((global const Loose16 *) in)->value,
      ((global const Loose16 *) (in + 8 * SRC_PIXEL_SIZE - 16))->value);
  Bytes bytes = __builtin_astype (both, Bytes);
  int8 red_green = WEIGH (bytes, SRC_R, SRC_G, weights.x | weights.y << 16);
  int8 blue = WEIGH (bytes, SRC_B, SRC_B, weights.z);

  return (red_green + blue + weights.w) >> 15;
}

/* The packing clamps. */
static inline void
convert_block (int4 weights, global const uchar *in, global uchar *out)
{
  Words first = __builtin_ia32_packssdw256 (convert_eight (weights, in),
      convert_eight (weights, in + 8 * SRC_PIXEL_SIZE));
  Words second = __builtin_ia32_packssdw256 (
      convert_eight (weights, in + 16 * SRC_PIXEL_SIZE),
      convert_eight (weights, in + 24 * SRC_PIXEL_SIZE));
  int8 packed =
      __builtin_astype (__builtin_ia32_packuswb256 (first, second), int8);

  /* The hardware's own prefetching stops at each page's end. */
  __builtin_prefetch ((const void *) (size_t) (in + PREFETCH));
  __builtin_prefetch ((const void *) (size_t) (in + PREFETCH + 64));
  ((global Loose32 *) out)->value = packed.s04152637;
}

#elif defined(__clang__) && SRC_PIXEL_SIZE >= 3 && DST_PIXEL_SIZE == 1
/* Elsewhere one shuffle makes a word of each pixel, whatever the compiler would
 * make of a loop. */
#define BLOCK 16

typedef uchar16 __attribute__ ((aligned (1))) Loose;

#define FOUR(at) at, at + 1, at + 2, at + 3
#define SIXTEEN(at) FOUR (at), FOUR (at + 4), FOUR (at + 8), FOUR (at + 12)
#define JOIN(a, b) __builtin_shufflevector (a, b, SIXTEEN (0), SIXTEEN (16))
#define WORD(at) FOUR ((at) *SRC_PIXEL_SIZE)
#define WORDS(at) WORD (at), WORD (at + 1), WORD (at + 2), WORD (at + 3)

static inline void
convert_block (int4 weights, global const uchar *in, global uchar *out)
{
  global const Loose *parts = (global const Loose *) in;
  const uint16 words =
      __builtin_astype (__builtin_shufflevector (JOIN (parts[0], parts[1]),
                            JOIN (parts[2], parts[SRC_PIXEL_SIZE - 1]),
                            WORDS (0), WORDS (4), WORDS (8), WORDS (12)),
          uint16);
  const int16 sum =
      __builtin_astype ((uint) weights.x * (words >> 8 * SRC_R & 255) +
              (uint) weights.y * (words >> 8 * SRC_G & 255) +
              (uint) weights.z * (words >> 8 * SRC_B & 255),
          int16) +
      weights.w;

  __builtin_prefetch ((const void *) (size_t) (in + 2048));
  *(global Loose *) out =
      __builtin_convertvector(clamp (sum >> 15, 0, 255), uchar16);
}
#endif

static inline void
convert_row (global const uchar *restrict src, global uchar *restrict dst,
    int4 weights, int width)
{
#ifdef BLOCK
  if (width >= BLOCK) {
    for (ptrdiff_t x = 0; x < width - BLOCK; x += BLOCK)
      convert_block (weights, src + x * SRC_PIXEL_SIZE, dst + x);
    /* The last block overlaps the one before. */
    convert_block (weights, src + (ptrdiff_t) (width - BLOCK) * SRC_PIXEL_SIZE,
        dst + width - BLOCK);
    return;
  }
#endif

  for (ptrdiff_t x = 0; x < width; x++)
    convert (weights, src + x * SRC_PIXEL_SIZE, dst + x * DST_PIXEL_SIZE);
}

/* For CPUs, at any width and stride. A work item has a strip of the rows. */
ROWS_KERNEL void
gst_cl_rows (global const uchar *restrict src, global uchar *restrict dst,
    int src_stride, int dst_stride, int4 weights, int width, int top, int rows)
{
  const int strip = get_global_id (1), strips = get_global_size (1),
            bottom = top + rows * (strip + 1) / strips;

  for (ptrdiff_t y = top + rows * strip / strips; y < bottom; y++)
    convert_row (src + y * src_stride, dst + y * dst_stride, weights, width);
}
#endif
