/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Any format and size to any other. gst/convert/gstclconversion.c puts the
 * formats' accessors and the constants in front of this.
 *
 * The output's samples lie on one or two lattices: that of its pixels, and that
 * of its chroma if it has less. Each component of the input is resampled onto
 * the lattices that need it, first down its columns and then along its rows,
 * and a matrix makes the output's components of those values. The input has up
 * to two lattices as well, so there are up to four filters: filter 2 * to +
 * from.
 *
 * The output is written in cells, the smallest blocks that hold all components.
 * Group 0 is the components that each row has, and group 1 the rest.
 *
 * Loops over constants are unrolled and folded away. A compiler optimises each
 * function before it is inlined too, so their bounds are as tight as they can
 * be. The arithmetic is integer, and the same in each entry point, so that
 * every device gives the same bytes.
 */

#pragma clang diagnostic ignored "-Wpass-failed"
#pragma clang diagnostic ignored "-Wconstant-logical-operand"

#define UNROLL _Pragma ("unroll")
#define EACH(i, count) UNROLL for (int i = 0; i < (count); i++)
#define HAS(set, i) ((set) >> (i) &1)
#define LIMIT(value, least, most) \
  ((value) < (least) ? (least) : (value) > (most) ? (most) : (value))

#define GEOMETRY(f, field) geometry[(f) *N_FIELDS + (field)]
#define FILTER_OF(lattice, c) (2 * (lattice) + SRC_LATTICE[c])
#define IS_IDENTITY(f) \
  (PERIOD[f] == 1 && STEP[f] == 1 && H_TAPS[f] == 1 && PHASES[f][0][0] == 0)

/* Values are fractions with SCALE bits, and there are three kinds of
 * arithmetic. WIDE, for more than 10 bits out, takes the upper half of each
 * 32-bit product. SHORT does the same in 16 bits, which is enough for 8 bits
 * out of few weights with none below zero. The third takes whole products. */
#if WIDE
#if defined(GST_CL_ROWS) && !defined(__EMBEDDED_PROFILE__)
#define UPPER(a, b) (int) ((long) (a) * (b) >> 32)
#else
#define UPPER(a, b) mul_hi (a, b)
#endif
#define SCALE 28
#define WEIGH(value, bits, weight) \
  UPPER ((value) * (1 << (30 - (bits))), weight)
#define NORMALISE(sum, bits) (sum)
#define MIX(value, weight) UPPER (4 * (value), weight)
#define RESCALE(sample, bits) ((sample) << (SCALE - (bits)))
typedef int Value;
#elif SHORT
#define SCALE 15
#define WEIGH(value, bits, weight) \
  ((uint) (ushort) RESCALE (value, bits) * \
          (ushort) ((weight) < ONE ? 4 * (weight) : 65535) >> \
      16)
#define NORMALISE(sum, bits) (sum)
#define RESCALE(sample, bits) ((sample) << (SCALE - (bits)))
typedef short Value;
#else
#define SCALE 14
#define WEIGH(value, bits, weight) ((value) * (short) (weight))
#define NORMALISE(sum, bits) (((sum) + (1 << (bits) >> 1)) >> (bits))
#define MIX(value, weight) ((short) (value) * (weight))
#define RESCALE(sample, bits) NORMALISE ((sample) << SCALE, bits)
typedef short Value;
#endif
#define MIXED_BITS 27

/* It makes up for what that many products lose. */
#define START(taps) (SHORT ? (taps) / 2 : 0)

/* The rows of the input that make one row of a lattice. */
typedef struct
{
  int y, left;
  int row[MOST_V_TAPS], weight[MOST_V_TAPS];
} Rows;

/* An entry is the first row, the last that may be read, and the weights. */
INLINE global const int *
vertical_entry (global const int *geometry, int f, int y)
{
  return geometry + GEOMETRY (f, V_TABLE) + y * (2 + GEOMETRY (f, V_COUNT));
}

INLINE void
find_rows (global const int *geometry, int f, int y, Rows *rows)
{
  global const int *entry = vertical_entry (geometry, f, y);

  rows->y = y;
  rows->left = GEOMETRY (f, LEFT);
  EACH (t, MOST_V_TAPS) {
    if (t < V_TAPS[f] && !TWO_PASSES) {
      rows->row[t] = LIMIT (entry[0] + t * GEOMETRY (f, ROW_STEP), 0, entry[1]);
      rows->weight[t] = entry[2 + t];
    }
  }
}

#if TWO_PASSES
/* Where many rows make one, a pass of its own filters the columns. */
INLINE global int *
scratch_row (PARAMS, int f, int c, int y)
{
  return (global int *) (scratch +
      (size_t) (LINE_OF[f][c] * GEOMETRY (0, HEIGHT) + y) * scratch_stride);
}
#endif

INLINE int
filter_column (PARAMS, int f, int c, const Rows *rows, Index x)
{
#if TWO_PASSES
  return scratch_row (ARGS, f, c, rows->y)[x];
#else
  const bool whole = SHORT && V_ZEROS[f] >= SRC_DEPTH[c] - 1;
  int sum = START (V_TAPS[f]);
  short small = 0;

  if (V_TAPS[f] == 1)
    return RESCALE (read (ARGS, c, rows->left + x, rows->row[0]), SRC_DEPTH[c]);

  EACH (t, MOST_V_TAPS) {
    if (t >= V_TAPS[f])
      continue;

    /* Halves and quarters give products that fit as they are. */
    const int value = read (ARGS, c, rows->left + x, rows->row[t]);
    if (whole)
      small += (short) ((short) value *
          (short) (rows->weight[t] >> (SRC_DEPTH[c] - 1)));
    else
      sum += WEIGH (value, SRC_DEPTH[c], rows->weight[t]);
  }
  return whole ? small : NORMALISE (sum, SRC_DEPTH[c]);
#endif
}

/* Lobes below zero overshoot, and that is cut off before the matrix. */
INLINE int
cut_off (int value, int c)
{

  return OVERSHOOTS
      ? LIMIT (value, 0, RESCALE ((1 << SRC_DEPTH[c]) - 1, SRC_DEPTH[c]))
      : value;
}

/* An entry is the first column, and the weights. */
INLINE int
sample (PARAMS, int f, int c, const Rows *rows, Index x)
{
  const int count = H_TAPS[f] ? H_TAPS[f] : GEOMETRY (f, H_COUNT),
            last = GEOMETRY (f, COLUMNS) - 1;
  global const int *entry = geometry + GEOMETRY (f, H_TABLE) + x * (1 + count);
  int sum = START (count);

  if (IS_IDENTITY (f))
    return cut_off (filter_column (ARGS, f, c, rows, LIMIT (x, 0, last)), c);

#if defined(GST_CL_ROWS) || MOST_H_TAPS > 4
#pragma nounroll
#endif
  for (int t = 0; t < count; t++)
    sum +=
        WEIGH (filter_column (ARGS, f, c, rows, LIMIT (entry[0] + t, 0, last)),
            SCALE, entry[1 + t]);
  return cut_off (NORMALISE (sum, SCALE), c);
}

#if BY_ALPHA
/* Runs the statement for each tap of a sample that has a weight, with its
 * column, row, weight and alpha. */
#define FOR_EACH_TAP(f, x, y, ...) \
  { \
    global const int *down = vertical_entry (geometry, f, y); \
    global const int *across = \
        geometry + GEOMETRY (f, H_TABLE) + x * (1 + GEOMETRY (f, H_COUNT)); \
    for (int t = 0; t < GEOMETRY (f, V_COUNT); t++) { \
      const int row = \
          LIMIT (down[0] + t * GEOMETRY (f, ROW_STEP), 0, down[1]); \
      for (int u = 0; down[2 + t] && u < GEOMETRY (f, H_COUNT); u++) { \
        const int column = GEOMETRY (f, LEFT) + \
            LIMIT (across[0] + u, 0, GEOMETRY (f, COLUMNS) - 1); \
        const int alpha = read ( \
            ARGS, 3, column << (f % 2 * CHROMA_X), row << (f % 2 * CHROMA_Y)); \
        const int weight = \
            (long) down[2 + t] * across[1 + u] >> (WIDE ? 32 : 0); \
        if (weight) { \
          __VA_ARGS__; \
        } \
      } \
    } \
  }

INLINE bool
has_even_alpha (PARAMS, int f, int x, int y)
{
  int any = 0, all = -1;

  FOR_EACH_TAP (f, x, y, any |= alpha; all &= alpha);
  return any == all;
}

/* Replaces the @values of a filter's colours with their means by alpha, so that
 * the colour of a transparent pixel does not show. */
INLINE void
weigh_by_alpha (PARAMS, int f, int x, int y, int *values)
{
  long sums[3] = { 0 }, total = 0;

  if (!(COMPONENTS[f] & 7) || has_even_alpha (ARGS, f, x, y))
    return;

  FOR_EACH_TAP (
      f, x, y, total += (long) weight * alpha; EACH (c, 3) {
        if (HAS (COMPONENTS[f], c))
          sums[c] += (long) weight * alpha * read (ARGS, c, column, row);
      });
  EACH (c, 3) {
    if (!HAS (COMPONENTS[f], c) || total <= 0)
      continue;

    /* In two steps, so that nothing overflows. */
    const long sum = LIMIT (sums[c], 0, total * ((1 << SRC_DEPTH[c]) - 1));
    values[c] = ((sum / total << 16) + (sum % total << 16) / total) << SCALE >>
        (16 + SRC_DEPTH[c]);
  }
}
#endif

INLINE int
mix_components (const int *values, int c)
{
#if SHORT
  const short most = 4095;
  short sum =
      (BIAS[c] >> 15) + 1 + (MATRIX[c][0] && MATRIX[c][1] && MATRIX[c][2]);

  EACH (i, 4) {
    if (MATRIX[c][i])
      sum += (short) values[i] * MATRIX[c][i] >> 16;
  }
#else
  const int most = (1 << MIXED_BITS) - 1;
  int sum = BIAS[c];

  EACH (i, 4) {
    if (MATRIX[c][i])
      sum += MIX (values[i], MATRIX[c][i]);
  }
#endif
  sum = sum > 0 ? sum : 0;
  sum = sum < most ? sum : most;
  return sum >> ((SHORT ? 12 : MIXED_BITS) - DST_DEPTH[c]);
}

#define PAD 32
#define LINE (MAX_SIDE + 2 * PAD + 16)

/* With @lines, filters that are no identity have left their results there. */
INLINE void
convert_cell (
    PARAMS, const Value *lines, const Rows *rows, int group, Index cell, int y)
{
  int out[4][6];

  EACH (lattice, 2) {
    EACH (i, MOST_SAMPLES) {
      if (i >= SAMPLES[group][lattice])
        continue;

      Index x = cell * SAMPLES[group][lattice] + i;
      int values[4];
      if (!lines)
        x = LIMIT (x, 0, GEOMETRY (2 * lattice, WIDTH) - 1);

      EACH (c, 4) {
        const int f = FILTER_OF (lattice, c);

        if (!HAS (COMPONENTS[f], c))
          values[c] = 0;
        else if (!lines)
          values[c] = sample (ARGS, f, c, &rows[f], x);
        else if (!IS_IDENTITY (f))
          values[c] = lines[LINE_OF[f][c] * LINE + x];
        else
          values[c] = cut_off (filter_column (ARGS, f, c, &rows[f], x), c);
      }

#if BY_ALPHA
      if (!lines) {
        weigh_by_alpha (ARGS, 2 * lattice, x, y, values);
        weigh_by_alpha (ARGS, 2 * lattice + 1, x, y, values);
      }
#endif

      const bool border = BORDERS &&
          ((x < GEOMETRY (2 * lattice, PICTURE_LEFT)) |
              (x >= GEOMETRY (2 * lattice, PICTURE_RIGHT)) |
              (y < GEOMETRY (2 * lattice, PICTURE_TOP)) |
              (y >= GEOMETRY (2 * lattice, PICTURE_BOTTOM)));
      EACH (c, 4) {
        if (DST_DEPTH[c] && DST_LATTICE[c] == lattice)
          out[c][i] = border ? BLACK[c] : mix_components (values, c);
      }
    }
  }
  write_cell (ARGS, group, cell, y, out);
}

#define IS_USED(f, group) (COMPONENTS[f] && SAMPLES[group][(f) / 2])

INLINE void
find_all_rows (global const int *geometry, int group, int y, Rows *rows)
{
  EACH (f, 4) {
    if (IS_USED (f, group))
      find_rows (geometry, f, y, &rows[f]);
  }
}

#if defined(COLUMNS_PASS)
/* A work item has the columns from @x to @end, in one row. */
INLINE void
filter_columns (PARAMS, int x, int end, int y)
{
  EACH (f, 4) {
    EACH (c, 4) {
      if (!HAS (COMPONENTS[f], c) || y >= GEOMETRY (f, HEIGHT))
        continue;

      global const int *entry = vertical_entry (geometry, f, y);
      global int *sums = scratch_row (ARGS, f, c, y);
      const int left = GEOMETRY (f, LEFT),
                stop = LIMIT (end, 0, GEOMETRY (f, COLUMNS));

      for (Index i = x; i < stop; i++)
        sums[i] = 0;
      for (int t = 0; t < GEOMETRY (f, V_COUNT); t++) {
        const int row = LIMIT (
                      entry[0] + t * GEOMETRY (f, ROW_STEP), 0, entry[1]),
                  weight = entry[2 + t];

        for (Index i = x; i < stop; i++)
          sums[i] +=
              WEIGH (read (ARGS, c, left + i, row), SRC_DEPTH[c], weight);
      }
      for (Index i = x; i < stop; i++)
        sums[i] = NORMALISE (sums[i], SRC_DEPTH[c]);
    }
  }
}

#ifdef GST_CL_ROWS
kernel void
gst_cl_rows (DECLARE (restrict), int width, int top)
{
  if (width > 0)
    filter_columns (ARGS, 0, width, get_global_id (1) + top);
}
#else
kernel void
gst_cl_pixels (DECLARE (restrict), int width, int top)
{
  const int x = get_global_id (0);

  if (x < width)
    filter_columns (ARGS, x, x + 1, get_global_id (1) + top);
}
#endif

#elif !defined(GST_CL_ROWS)
/* For GPUs: a work item has a cell. */
kernel void
gst_cl_pixels (DECLARE (restrict), int width, int top)
{
  const int cell = get_global_id (0), cell_row = get_global_id (1) + top;
  const int across = CELL_WIDTH / SAMPLES[0][0];
  Rows rows[4];

  if (cell >= width)
    return;

  for (int y = cell_row * CELL_HEIGHT;
       y < (cell_row + 1) * CELL_HEIGHT && y < GEOMETRY (0, HEIGHT); y++) {
    find_all_rows (geometry, 0, y, rows);
    for (int x = cell * across;
         x < (cell + 1) * across && x * SAMPLES[0][0] < GEOMETRY (0, WIDTH);
         x++)
      convert_cell (ARGS, 0, rows, 0, x, y);
  }
  if (SAMPLES[1][1]) {
    find_all_rows (geometry, 1, cell_row, rows);
    convert_cell (ARGS, 0, rows, 1, cell, cell_row);
  }
}

#else
/* For CPUs: a work item has a row of cells, and each step is a plain loop along
 * it, which the compiler vectorises. */
#define VECTORISE \
  _Pragma ("clang loop vectorize(assume_safety) vectorize_width(32)")

/* Sizes in a simple ratio repeat their weights, which are then constants. The
 * compiler must not know that @one is 1, or it carries a sample over to the
 * next round and cannot vectorise. */
INLINE void
filter_line_periodic (
    int f, int c, const Value *in, Value *out, int width, int one)
{
  VECTORISE
  for (Index k = 0; k < (width + PERIOD[f] - 1) / PERIOD[f]; k++) {
    EACH (p, MOST_PERIOD) {
      int sum = START (H_TAPS[f]);

      if (p >= PERIOD[f])
        continue;
      EACH (t, MOST_PHASE_TAPS) {
        if (t < H_TAPS[f] && PHASES[f][p][1 + t])
          sum += WEIGH (
              in[k * STEP[f] +
                  (Index) (PHASES[f][p][0] + t) * (STEP[f] == 1 ? one : 1)],
              SCALE, PHASES[f][p][1 + t]);
      }
      out[k * PERIOD[f] + p] = cut_off (NORMALISE (sum, SCALE), c);
    }
  }
}

INLINE void
filter_line (global const int *geometry, int f, int c, Value *in, Value *out)
{
  const int width = GEOMETRY (f, WIDTH), last = GEOMETRY (f, COLUMNS) - 1;
  const int count = H_TAPS[f] ? H_TAPS[f] : GEOMETRY (f, H_COUNT);
  global const int *entry = geometry + GEOMETRY (f, H_TABLE);
  const int first_value = in[0], last_value = in[last];

  for (int i = 1; i <= PAD; i++) {
    in[-i] = first_value;
    in[last + i] = last_value;
  }

  if (PERIOD[f]) {
    filter_line_periodic (f, c, in, out, width, GEOMETRY (f, UNIT));
    return;
  }
  for (int x = 0; x < width; x++, entry += 1 + count) {
    int sum = START (count);

    for (int t = 0; t < count; t++)
      sum += WEIGH (in[entry[0] + t], SCALE, entry[1 + t]);
    out[x] = cut_off (NORMALISE (sum, SCALE), c);
  }
}

/* Whether the alpha differs anywhere in the rows that make this one. */
INLINE bool
is_uneven (PARAMS, int group, int y)
{
  int any = 0, all = -1;

#if BY_ALPHA
  EACH (f, 4) {
    if (!IS_USED (f, group))
      continue;

    global const int *down = vertical_entry (geometry, f, y);
    const int left = GEOMETRY (f, LEFT) << (f % 2 * CHROMA_X),
              count = ((GEOMETRY (f, COLUMNS) - 1) << (f % 2 * CHROMA_X)) + 1;
    for (int t = 0; t < GEOMETRY (f, V_COUNT); t++) {
      const int row = LIMIT (down[0] + t * GEOMETRY (f, ROW_STEP), 0, down[1])
          << (f % 2 * CHROMA_Y);

      for (Index x = 0; x < count; x++) {
        const int alpha = read (ARGS, 3, left + x, row);

        any |= alpha;
        all &= alpha;
      }
    }
  }
#endif
  return BY_ALPHA && any != all;
}

INLINE bool
cell_is_uneven (PARAMS, int group, int cell, int y)
{
  bool even = true;

#if BY_ALPHA
  EACH (f, 4) {
    for (int i = 0; IS_USED (f, group) && i < SAMPLES[group][f / 2]; i++)
      even &= has_even_alpha (ARGS, f, cell * SAMPLES[group][f / 2] + i, y);
  }
#endif
  return !even;
}

INLINE void
convert_row (PARAMS, Value *columns, Value *lines, int group, int y)
{
  const int lattice = group, samples = SAMPLES[group][lattice];
  const int width = GEOMETRY (2 * lattice, WIDTH);
  Rows rows[4];

  find_all_rows (geometry, group, y, rows);
  EACH (f, 4) {
    if (!IS_USED (f, group) || IS_IDENTITY (f))
      continue;

    const int count = GEOMETRY (f, COLUMNS);
    VECTORISE
    for (Index x = 0; x < count; x++) {
      EACH (c, 4) {
        if (HAS (COMPONENTS[f], c))
          columns[c * LINE + PAD + x] = filter_column (ARGS, f, c, &rows[f], x);
      }
    }
    EACH (c, 4) {
      if (HAS (COMPONENTS[f], c))
        filter_line (geometry, f, c, columns + c * LINE + PAD,
            lines + LINE_OF[f][c] * LINE);
    }
  }

  VECTORISE
  for (Index cell = 0; cell < width / samples; cell++)
    convert_cell (ARGS, lines, rows, group, cell, y);

  /* The last cell may be a part of one. Cells with uneven alpha are made again.
   */
  const int cells = (width + samples - 1) / samples;
  for (int cell = is_uneven (ARGS, group, y) ? 0 : width / samples;
       cell < cells; cell++) {
    if (cell >= width / samples || cell_is_uneven (ARGS, group, cell, y))
      convert_cell (ARGS, 0, rows, group, cell, y);
  }
}

kernel __attribute__ ((min_vector_width (512))) void
gst_cl_rows (DECLARE (restrict), int width, int top)
{
  const int cell_row = get_global_id (1) + top;
  Value columns[4 * LINE], lines[(N_LINES + 1) * LINE];

  if (width == 0)
    return;

  for (int y = cell_row * CELL_HEIGHT;
       y < (cell_row + 1) * CELL_HEIGHT && y < GEOMETRY (0, HEIGHT); y++)
    convert_row (ARGS, columns, lines, 0, y);
  if (SAMPLES[1][1])
    convert_row (ARGS, columns, lines, 1, cell_row);
}
#endif
