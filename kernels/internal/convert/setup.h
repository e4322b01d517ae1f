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

/* How a resampler steps along a row. Its table holds for all of them, and the
 * others are shortcuts. */
typedef enum
{
  GST_CL_STEP_ANY,
  GST_CL_STEP_SAME, /* each value is its column's */
  GST_CL_STEP_HALF, /* one phase of four taps, for every two columns */
  GST_CL_STEP_DOUBLE, /* two phases of two taps, for each column */
} GstClStep;

/* Tables follow the setup, and are found by their offset from its start, in
 * ints. A word is an int that holds two weights or values of 16 bits, or one
 * with wide arithmetic. */
typedef struct
{
  int components; /* the set of the input's that it takes */
  int left, columns; /* of the input's lattice */
  int lines[4]; /* where each component lies in the scratch image */

  /* For each row of the output: the first row of the input, the number of rows,
   * and their weights. There is a table for each of two kinds of field. */
  int down[2], down_pitch, row_step[2];
  int down_start; /* what a sum starts with */

  /* A line with the first word of columns for each sample of the output, and
   * then a line for each word of weights. */
  int across, across_pitch, words;
  int across_start;
  int step; /* a GstClStep */
  int phase_columns[2], phase_words[2];
} GstClResampler;

typedef struct
{
  int width, height;
  int left, right, top, bottom; /* of the picture; the rest is border */
} GstClLattice;

typedef struct
{
  int is_short; /* see samples.cl */
  int by_alpha;
  int two_passes; /* on a GPU, the columns have a pass of their own */
  GstClLattice lattices[2];
  GstClResampler resamplers[4];
  int matrix[4][4], bias[4], border[4];
} GstClSetup;

#endif
