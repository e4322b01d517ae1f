/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* All that the conversion kernel knows of sizes, rectangles, the method and the
 * colours. The host fills it in, and the kernel gets it as a table. This file
 * is both C and OpenCL C.
 *
 * The output's samples lie on one or two lattices: that of its pixels, and that
 * of its chroma if it has less. Each component of the input is resampled onto
 * the lattices that need it, first down its columns and then along its rows,
 * and a matrix makes the output's components of those values. The input has up
 * to two lattices as well, so there are up to four resamplers: number 2 * to +
 * from. */

#ifndef GST_CL_SETUP_H
#define GST_CL_SETUP_H

/* The bias of short arithmetic, where a sample keeps its value. */
#define GST_CL_SHORT_ROUNDING 9

/* How a resampler steps along a row. Its tables hold for all of them, and the
 * others are quicker ways. */
typedef enum
{
  GST_CL_STEP_ANY,
  GST_CL_STEP_SAME, /* each value is its column's */
  GST_CL_STEP_HALF, /* one phase of four taps, for every two columns */
  GST_CL_STEP_DOUBLE, /* two phases of two taps, for each column */
} GstClStep;

/* How a layer goes onto what its canvas has; see layers.cl. */
typedef enum
{
  GST_CL_BLEND_REPLACE,
  GST_CL_BLEND_ONTO_OPAQUE, /* whatever alpha the canvas has */
  GST_CL_BLEND_OVER,
  GST_CL_BLEND_ADD, /* the same, but the two alphas are added */
} GstClBlend;

#define GST_CL_OPAQUE (1 << 15)

/* Tables follow the setup, and are found by their offset from its start, in
 * ints. */
typedef struct
{
  int components; /* the set of the input's that it takes */
  int left, columns; /* of the input's lattice */
  int scratch_rows[4]; /* where each component starts in the scratch image */

  /* For each row of the output: the first row of the input, the number of rows,
   * and their weights. There is a table for each of two kinds of field. */
  int down[2], down_pitch, row_step[2];
  int rows_ahead; /* a CPU fetches the row that lies so far on */
  int down_start; /* what a sum starts with */
  int has_exact_rows; /* their short products lose nothing */

  int step; /* a GstClStep */
  int phase_columns[2], phase_weights[2]; /* two weights of 16 bits each */
  int firsts; /* for each sample, the first column that it takes */
  int taps; /* and how many, of which the last may weigh nothing */
  int across_start;

  /* A CPU weighs a group of 1, 2, 4 or 8 taps of several samples at once. It
   * picks them from a window of 16 bytes of values, which moves on for the next
   * group. @windows has the first column of each. @picks has a line with the
   * bytes to pick, and then one with the weights for each group. Those have the
   * size of values, and a line has @across_pitch of them. */
  int group_shift;
  int windows, picks, across_pitch;
} GstClResampler;

typedef struct
{
  int width, height;
  int left, right, top, bottom; /* of the picture; the rest is border */
} GstClLattice;

typedef struct
{
  int is_short; /* see samples.cl */
  int has_shortcut, is_unscaled; /* see shortcut.cl */
  int needs_no_loop; /* see unscaled.cl */
  int transposes; /* so the input's columns make the output's rows */
  int has_curves, dithers;
  int by_alpha;
  int two_passes; /* on a GPU, the columns have a pass of their own */
  GstClLattice lattices[2];
  GstClResampler resamplers[4];
  int matrix[4][4], bias[4], border[4];
} GstClSetup;

/* The steps of the tables that follow the curves. */
#define GST_CL_DECODE_STEPS 2048
#define GST_CL_OCTAVES 30
#define GST_CL_OCTAVE_STEPS 64
#define GST_CL_SHAPER_STEPS 4096

/* A function of light, whose steps grow with the light. Each entry has its
 * value in the upper 18 bits, and in the rest the rise to the next plus 2^13.
 */
typedef struct
{
  int table; /* 0 if there is none */
  int shift; /* 2^17 in the table stands for 2 to this power */
} GstClBend;

/* A second table, for what comes between the resamplers and the matrix; see
 * curves.cl. Offsets count from its start, and 0 leaves a step out. */
typedef struct
{
  int matrix[3][3], bias[3]; /* to red, green and blue; of 29 and 27 bits */

  int decode; /* from signals to light */
  GstClBend to_display,
      tone; /* gains by luminance, and by the largest channel */
  int gamut[3][3], gamut_shift; /* the weights have 32 bits less the shift */
  GstClBend to_scene, encode;

  /* A LUT. The shapers give its results in 24 bits, or a place in its cube with
   * 21 bits after the point. */
  int shapers[3];
  int cube, cube_size;
} GstClCurves;

#endif
