/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What a matrix cannot do to colours: tone mapping, other transfers and
 * primaries, and a LUT. Signals have 27 bits after the point, and light has 30.
 *
 * A GPU works on one colour. A CPU works on BATCH vectors of them, and finishes
 * each step for all before the next, so that its lookups overlap. */

#ifdef GST_CL_ROWS
typedef Ints Number;
#define BATCH 8
#define TIMES multiply_wide
#define FETCH gather
typedef Sums TwoNumbers;
#define FETCH_TWO gather_pairs
#define LOOP(i, count) _Pragma ("nounroll") for (int i = 0; i < (count); i++)
#define FLOAT_BITS(number) AS (Ints, CONVERT (float8, number))
#else
typedef int Number;
#define BATCH 1
#define TIMES mul_hi

/* Mesa 22 gets the whole kernel wrong if the values have to lie in memory. */
#define LOOP EACH
#define FETCH(table, index) (table)[index]
typedef int2 TwoNumbers;
#define FETCH_TWO(table, index) (int2) ((table)[index], (table)[(index) + 1])
#define FLOAT_BITS(number) as_int ((float) (number))
#endif

/* @signal has 27 bits, of which the lowest @fraction lie between two entries.
 */
INLINE Number
interpolate (global const int *table, Number signal, int fraction)
{
  const TwoNumbers ends = FETCH_TWO (table, signal >> fraction);

  return ends.even +
      2 *
      TIMES (ends.odd - ends.even,
          (signal & ((1 << fraction) - 1)) << (31 - fraction));
}

/* In 27 bits. The float holds the number exactly, and only finds its octave. */
INLINE Number
bend (global const int *table, Number light)
{
  const Number exact = light < 1 << 24 ? MOST (light, 1) : light & ~127;
  const Number bits = FLOAT_BITS (exact) - (127 << 23),
               entry = FETCH (table, bits >> 17);

  return (entry >> 4 & 0x0ffffc00) +
      ((entry & 0x3fff) - 0x2000) * (bits >> 7 & 1023);
}

INLINE void
apply_gain (global const int *tables, GstClBend gains, Number key, Number *rgb)
{
  const Number gain = bend (tables + gains.table, key) << 3;

  EACH (c, 3) {
    const Number product = TIMES (rgb[c], gain);

    rgb[c] = LEAST (product, 1 << (28 - gains.shift)) << (2 + gains.shift);
  }
}

INLINE Number
get_largest (const Number *rgb)
{
  return MOST (MOST (rgb[0], rgb[1]), rgb[2]);
}

/* With the weights of BT.2100. */
INLINE Number
get_luminance (const Number *rgb)
{
  return (TIMES (rgb[0], (Number) 282071977) +
             TIMES (rgb[1], (Number) 727996956) +
             TIMES (rgb[2], (Number) 63672890))
      << 2;
}

INLINE void
multiply (global const int (*matrix)[3], const Number *bias, int most,
    int shift, Number *rgb)
{
  Number sums[3];

  EACH (c, 3) {
    sums[c] = bias[c];
    EACH (i, 3)
      sums[c] += TIMES (rgb[i], (Number) matrix[c][i]);
  }
  EACH (c, 3)
    rgb[c] = LIMIT (sums[c], 0, most) << shift;
}

INLINE void
map_light (global const GstClCurves *curves, Number *colors)
{
  global const int *tables = (global const int *) curves;
  const Number none[3] = { 0 };

  LOOP (i, 3 * BATCH)
    colors[i] = interpolate (tables + curves->decode, colors[i], 16);
  if (curves->to_display.table) {
    LOOP (n, BATCH)
      apply_gain (tables, curves->to_display, get_luminance (colors + 3 * n),
          colors + 3 * n);
  }
  if (curves->tone.table) {
    LOOP (n, BATCH)
      apply_gain (
          tables, curves->tone, get_largest (colors + 3 * n), colors + 3 * n);
  }
  LOOP (n, BATCH)
    multiply (curves->gamut, none, 1 << 30 >> curves->gamut_shift,
        curves->gamut_shift, colors + 3 * n);
  if (curves->to_scene.table) {
    LOOP (n, BATCH)
      apply_gain (tables, curves->to_scene, get_luminance (colors + 3 * n),
          colors + 3 * n);
  }
  LOOP (i, 3 * BATCH)
    colors[i] = bend (tables + curves->encode.table, colors[i]);
}

/* Goes from the cell's first corner to its last, by the axis of the largest
 * fraction first. */
INLINE void
look_up_in_cube (global const int *cube, int size, Number *rgb)
{
  const int red = 3, green = 3 * size, blue = 3 * size * size;
  Number corner = 0, parts[3];

  EACH (c, 3) {
    const Number cell = LIMIT (rgb[c] >> 21, 0, size - 2);

    corner += cell * (c == 0 ? red : c == 1 ? green : blue);
    parts[c] = (rgb[c] - (cell << 21)) << 9;
  }

  const Number most = get_largest (parts),
               least = LEAST (LEAST (parts[0], parts[1]), parts[2]),
               middle = (parts[0] ^ parts[1] ^ parts[2]) ^ most ^ least;
  const Number last = corner + (red + green + blue),
               second = corner +
      (most == parts[0]          ? (Number) red
              : most == parts[1] ? (Number) green
                                 : (Number) blue),
               third = last -
      (least == parts[2]          ? (Number) blue
              : least == parts[1] ? (Number) green
                                  : (Number) red);

  LOOP (c, 3) {
    const Number a = FETCH (cube + c, corner), b = FETCH (cube + c, second),
                 d = FETCH (cube + c, third), e = FETCH (cube + c, last);

    rgb[c] = a +
        4 *
            (TIMES (b - a, most) + TIMES (d - b, middle) +
                TIMES (e - d, least));
  }
}

INLINE void
apply_lut (global const GstClCurves *curves, Number *colors)
{
  global const int *tables = (global const int *) curves;

  LOOP (i, 3 * BATCH)
    colors[i] = interpolate (tables + curves->shapers[i % 3], colors[i], 15);
  if (curves->cube_size) {
    LOOP (n, BATCH)
      look_up_in_cube (
          tables + curves->cube, curves->cube_size, colors + 3 * n);
  }
  LOOP (i, 3 * BATCH)
    colors[i] = LIMIT (colors[i], 0, 1 << 24) << 3;
}

/* @colors has the three values of each. They become those of full-range RGB. */
INLINE void
apply_curves (global const GstClCurves *curves, Number *colors)
{
  const Number bias[3] = { curves->bias[0], curves->bias[1], curves->bias[2] };

  LOOP (n, BATCH) {
    Number *rgb = colors + 3 * n;

    EACH (c, 3)
      rgb[c] = LIMIT (rgb[c], 0, WHITE) << (WIDE ? 2 : 16);
    multiply (curves->matrix, bias, 1 << 27, 0, rgb);
  }
  if (curves->decode)
    map_light (curves, colors);
  if (curves->shapers[0])
    apply_lut (curves, colors);

  LOOP (i, 3 * BATCH)
#if WIDE
    colors[i] = TIMES (colors[i] << 3, (Number) (WHITE << 2));
#else
    colors[i] = ((colors[i] >> 11) * WHITE + (1 << 15)) >> 16;
#endif
}
