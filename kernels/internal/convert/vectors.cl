/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Vectors of the size that a CPU has, and the few operations on them that
 * compilers do not find by themselves. A vector has WORDS ints or LANES shorts,
 * and may lie at any address. */

#ifdef GST_CL_ROWS
#pragma clang diagnostic ignored "-Wpsabi"

#if defined(__AVX512BW__)
#define WORDS 16
#define X86(name) __builtin_ia32_##name##512
#elif defined(__AVX2__)
#define WORDS 8
#define X86(name) __builtin_ia32_##name##256
#else
#define WORDS 8
#endif
#define LANES (2 * WORDS)

#define VECTOR(type, count) \
  type __attribute__ ((ext_vector_type (count), aligned (1), may_alias))
typedef VECTOR (uchar, LANES) Bytes;
typedef VECTOR (ushort, LANES) Ushorts;
typedef VECTOR (short, LANES) Shorts;
typedef VECTOR (Value, LANES) Values;
typedef VECTOR (int, LANES) Sums;
typedef VECTOR (int, WORDS) Ints;
typedef VECTOR (uint, WORDS) Uints;

#define AS(type, vector) __builtin_astype (vector, type)
#define CONVERT(type, vector) __builtin_convertvector(vector, type)

/* Each step of a line is a function of its own, so that it is compiled once. */
#define STEP static __attribute__ ((noinline, min_vector_width (512)))

INLINE Sums
join (Ints low, Ints high)
{
  Sums both;

  both.lo = low;
  both.hi = high;
  return both;
}

#if WIDE
typedef VECTOR (long, LANES) Products;
#define UPPER_HALVES(a, b) \
  CONVERT (Sums, CONVERT (Products, a) * CONVERT (Products, (Sums) (b)) >> 32)
#endif

#ifdef X86
typedef short X86Shorts __attribute__ ((vector_size (4 * WORDS)));
typedef int X86Ints __attribute__ ((vector_size (4 * WORDS)));
typedef VECTOR (long, WORDS / 2) Longs;
#define ON_SHORTS(name, type, a, b) \
  AS (type, X86 (name) (AS (X86Shorts, a), AS (X86Shorts, b)))
#endif

/* The upper halves of the products. */
INLINE Ushorts
multiply_unsigned (Ushorts a, Ushorts b)
{
#ifdef X86
  return ON_SHORTS (pmulhuw, Ushorts, a, b);
#else
  typedef VECTOR (uint, LANES) Unsigned;
  return CONVERT (Ushorts, CONVERT (Unsigned, a) * CONVERT (Unsigned, b) >> 16);
#endif
}

INLINE Shorts
multiply_signed (Shorts a, Shorts b)
{
#ifdef X86
  return ON_SHORTS (pmulhw, Shorts, a, b);
#else
  return CONVERT (Shorts, CONVERT (Sums, a) * CONVERT (Sums, b) >> 16);
#endif
}

/* For each word, the sum of the products of its two shorts. */
INLINE Ints
multiply_pairs (Ints a, Ints b)
{
#ifdef X86
  return ON_SHORTS (pmaddwd, Ints, a, b);
#else
  return (a << 16 >> 16) * (b << 16 >> 16) + (a >> 16) * (b >> 16);
#endif
}

/* Both in a row. They are below 65536, and what is below 0 becomes 0. */
INLINE Ushorts
narrow (Ints low, Ints high)
{
#ifdef X86
  const Longs packed =
      AS (Longs, X86 (packusdw) (AS (X86Ints, low), AS (X86Ints, high)));
  Longs ordered;

  ordered.lo = packed.even;
  ordered.hi = packed.odd;
  return AS (Ushorts, ordered);
#else
  return CONVERT (Ushorts, MOST (join (low, high), 0));
#endif
}

typedef int __attribute__ ((may_alias)) Word;

/* words[at], for each index. They are @near if all lie from 0 to 2 * WORDS - 1.
 */
INLINE Ints
gather (const Word *words, Ints at, bool near)
{
#ifdef X86
  const X86Ints low = AS (X86Ints, *(const Ints *) words),
                high = AS (X86Ints, *(const Ints *) (words + WORDS));
  const X86Ints index = AS (X86Ints, at);
#endif
#if defined(__AVX512BW__)
  return AS (Ints,
      near ? __builtin_ia32_vpermi2vard512 (low, index, high)
           : __builtin_ia32_gathersiv16si (index, words, index, 0xffff, 4));
#elif defined(__AVX2__)
  if (!near)
    return AS (Ints,
        __builtin_ia32_gatherd_d256 (
            index, words, index, AS (X86Ints, (Ints) -1), 4));
  return at < WORDS ? AS (Ints, __builtin_ia32_permvarsi256 (low, index))
                    : AS (Ints, __builtin_ia32_permvarsi256 (high, index));
#else
  Ints found;

  EACH (i, WORDS)
    found[i] = words[at[i]];
  return found;
#endif
}

/* Asks for the cache line at any address, which need not be mapped. */
#define PREFETCH(address, writes) \
  __builtin_prefetch ((const void *) (size_t) (address), writes, LOCALITY)
#ifndef LOCALITY
#define LOCALITY 2
#endif
#endif
