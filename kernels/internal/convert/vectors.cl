/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Vectors for a CPU, and the few operations on them that compilers do not find
 * by themselves. A vector has 8 ints or LANES shorts, in two halves of 16
 * bytes, and may lie at any address. */

#ifdef GST_CL_ROWS
#pragma clang diagnostic ignored "-Wpsabi"

#define LANES 16

#define VECTOR(type, count) \
  type __attribute__ ((ext_vector_type (count), aligned (1), may_alias))
typedef VECTOR (uchar, 16) Half;
typedef VECTOR (uchar, 32) Bytes;
typedef VECTOR (ushort, LANES) Ushorts;
typedef VECTOR (short, LANES) Shorts;
typedef VECTOR (Value, LANES) Values;
typedef VECTOR (int, LANES) Sums;
typedef VECTOR (int, 8) Ints;

#define AS(type, vector) __builtin_astype (vector, type)
#define CONVERT(type, vector) __builtin_convertvector(vector, type)
#define SHUFFLE __builtin_shufflevector

/* Each step of a line is a function of its own, so that it is compiled once. */
#define STEP static __attribute__ ((noinline))

/* Asks for the cache line at any address, which need not be mapped. */
#define PREFETCH(address) \
  __builtin_prefetch ((const void *) (size_t) (address), 0, 2)

#ifdef __AVX2__
typedef char X86Bytes __attribute__ ((vector_size (32)));
typedef short X86Shorts __attribute__ ((vector_size (32)));
typedef int X86Ints __attribute__ ((vector_size (32)));
#define X86(name, from, to, a, b) \
  AS (to, __builtin_ia32_##name##256(AS (from, a), AS (from, b)))

/* For what x86 does within each half. */
#define ACROSS_HALVES(name, from, to, a, b) \
  AS (to, X86 (name, from, long4, a, b).s0213)
#endif

INLINE Sums
join (Ints low, Ints high)
{
  return (int16) (low, high);
}

INLINE Bytes
join_halves (Half low, Half high)
{
  return AS (Bytes, (int8) (AS (int4, low), AS (int4, high)));
}

INLINE Sums
interleave (Ushorts even, Ushorts odd)
{
  typedef VECTOR (ushort, 2 * LANES) Both;
  Both both;

  both.even = even;
  both.odd = odd;
  return AS (Sums, both);
}

/* The bytes that @indices name, within each half. */
INLINE Bytes
look_up (Bytes bytes, Bytes indices)
{
#ifdef __AVX2__
  return X86 (pshufb, X86Bytes, Bytes, bytes, indices);
#else
  Bytes found;

  EACH (i, 32)
    found[i] = (i < 16 ? bytes.lo : bytes.hi)[indices[i]];
  return found;
#endif
}

/* x86's own instruction for this is slower on most processors. */
INLINE Ints
gather (global const int *table, Ints indices)
{
  Ints found;

  EACH (i, 8)
    found[i] = table[(uint) indices[i]];
  return found;
}

/* Each entry with the one after it. */
INLINE Sums
gather_pairs (global const int *table, Ints indices)
{
  typedef ulong __attribute__ ((aligned (4), may_alias)) Pair;
  ulong8 found;

  EACH (i, 8)
    found[i] = *(global const Pair *) (table + (uint) indices[i]);
  return AS (Sums, found);
}

/* The upper halves of the products. */
INLINE Ushorts
multiply_unsigned (Ushorts a, Ushorts b)
{
#ifdef __AVX2__
  return X86 (pmulhuw, X86Shorts, Ushorts, a, b);
#else
  return CONVERT (Ushorts, CONVERT (uint16, a) * CONVERT (uint16, b) >> 16);
#endif
}

INLINE Shorts
multiply_signed (Shorts a, Shorts b)
{
#ifdef __AVX2__
  return X86 (pmulhw, X86Shorts, Shorts, a, b);
#else
  return CONVERT (Shorts, CONVERT (Sums, a) * CONVERT (Sums, b) >> 16);
#endif
}

INLINE Ints
multiply_wide (Ints a, Ints b)
{
#ifdef __AVX2__
  const int8 even = X86 (pmuldq, X86Ints, int8, a, b),
             odd = X86 (pmuldq, X86Ints, int8, a.s11335577, b.s11335577);

  return SHUFFLE (even, odd, 1, 9, 3, 11, 5, 13, 7, 15);
#else
  return CONVERT (Ints, CONVERT (long8, a) * CONVERT (long8, b) >> 32);
#endif
}

INLINE Sums
multiply_both_wide (Sums a, int b)
{
  return join (multiply_wide (a.lo, b), multiply_wide (a.hi, b));
}

/* For each int, the sum of the products of its two shorts. */
INLINE Ints
multiply_pairs (Ints a, Ints b)
{
#ifdef __AVX2__
  return X86 (pmaddwd, X86Shorts, Ints, a, b);
#else
  return (a << 16 >> 16) * (b << 16 >> 16) + (a >> 16) * (b >> 16);
#endif
}

/* The sums of neighbours, which are shorts or ints. */
INLINE Ints
add_pairs (Ints low, Ints high, bool of_shorts)
{
#ifdef __AVX2__
  return of_shorts ? ACROSS_HALVES (phaddw, X86Shorts, Ints, low, high)
                   : ACROSS_HALVES (phaddd, X86Ints, Ints, low, high);
#else
  const Sums both = join (low, high);

  return of_shorts ? AS (Ints, CONVERT (Ushorts, both + (both >> 16)))
                   : both.even + both.odd;
#endif
}

/* Both in a row. They are below 65536, and what is below 0 becomes 0. */
INLINE Ushorts
narrow (Ints low, Ints high)
{
#ifdef __AVX2__
  return ACROSS_HALVES (packusdw, X86Ints, Ushorts, low, high);
#else
  return CONVERT (Ushorts, MOST (join (low, high), 0));
#endif
}

/* Both in a row, as bytes. They are cut off at 0 and 255. */
INLINE Bytes
cut_to_bytes (Shorts low, Shorts high)
{
#ifdef __AVX2__
  return ACROSS_HALVES (packuswb, X86Shorts, Bytes, low, high);
#else
  return join_halves (CONVERT (Half, LIMIT (low, (short) 0, (short) 255)),
      CONVERT (Half, LIMIT (high, (short) 0, (short) 255)));
#endif
}

/* The same for two, which take turns. */
INLINE Ushorts
cut_to_pairs (Shorts even, Shorts odd)
{
#ifdef __AVX2__
#define TURNS(i) i, i + 8, i + 1, i + 9, i + 2, i + 10, i + 3, i + 11
  const Bytes both = X86 (packuswb, X86Shorts, Bytes, even, odd);

  return AS (Ushorts,
      SHUFFLE (both, both, TURNS (0), TURNS (4), TURNS (16), TURNS (20)));
#else
  const Bytes both = cut_to_bytes (even, odd);

  return CONVERT (Ushorts, both.lo) | CONVERT (Ushorts, both.hi) << 8;
#endif
}
#endif
