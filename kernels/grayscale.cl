/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* clgrayscale. The element defines the layout (SRC_PIXEL_SIZE, SRC_R and so
 * on), and the weights and bias in units of 1/32768. For luma input all the
 * weight is on SRC_G, which then names the luma byte.
 *
 * The arithmetic is integer, so that every device gives the same bytes. */

static inline void
convert (global const uchar *in, global uchar *out)
{
  int sum = WEIGHT_R * in[SRC_R] + WEIGHT_G * in[SRC_G] + WEIGHT_B * in[SRC_B];
  int gray = (sum + BIAS) >> 15;

#if NEEDS_CLAMP
  gray = gray < 0 ? 0 : gray > 255 ? 255 : gray;
#endif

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
    int src_stride, int dst_stride, int width, int top)
{
  int x = get_global_id (0);
  size_t y = get_global_id (1) + top;

  if (x < width)
    convert (src + y * src_stride + x * SRC_PIXEL_SIZE,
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
#define WEIGH(bytes, a, b, weights) \
  __builtin_ia32_pmaddwd256 ( \
      (Words) __builtin_ia32_pshufb256 (bytes, PAIRS (a, b)), \
      __builtin_astype ((int8) (weights), Words))

static inline int8
convert_eight (global const uchar *in)
{
  int8 both = (int8) (((global const Loose16 *) in)->value,
      ((global const Loose16 *) (in + 8 * SRC_PIXEL_SIZE - 16))->value);
  Bytes bytes = __builtin_astype (both, Bytes);
  int8 red_green = WEIGH (bytes, SRC_R, SRC_G, WEIGHT_R | WEIGHT_G << 16);
  int8 blue = WEIGH (bytes, SRC_B, SRC_B, WEIGHT_B);

  return (red_green + blue + BIAS) >> 15;
}

/* The packing clamps. */
static inline void
convert_block (global const uchar *in, global uchar *out)
{
  Words first = __builtin_ia32_packssdw256 (
      convert_eight (in), convert_eight (in + 8 * SRC_PIXEL_SIZE));
  Words second =
      __builtin_ia32_packssdw256 (convert_eight (in + 16 * SRC_PIXEL_SIZE),
          convert_eight (in + 24 * SRC_PIXEL_SIZE));
  int8 packed =
      __builtin_astype (__builtin_ia32_packuswb256 (first, second), int8);

  /* The hardware's own prefetching stops at each page's end. */
  __builtin_prefetch ((const void *) (size_t) (in + PREFETCH));
  __builtin_prefetch ((const void *) (size_t) (in + PREFETCH + 64));
  ((global Loose32 *) out)->value = packed.s04152637;
}
#endif

/* For CPUs, at any width and stride. */
kernel void
gst_cl_rows (global const uchar *restrict src, global uchar *restrict dst,
    int src_stride, int dst_stride, int width, int top)
{
  size_t y = get_global_id (1) + top;

  src += y * src_stride;
  dst += y * dst_stride;

#ifdef BLOCK
  if (width >= BLOCK) {
    for (long x = 0; x < width - BLOCK; x += BLOCK)
      convert_block (src + x * SRC_PIXEL_SIZE, dst + x);
    /* The last block overlaps the one before. */
    convert_block (
        src + (long) (width - BLOCK) * SRC_PIXEL_SIZE, dst + width - BLOCK);
    return;
  }
#endif

  for (long x = 0; x < width; x++)
    convert (src + x * SRC_PIXEL_SIZE, dst + x * DST_PIXEL_SIZE);
}
#endif
