/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Which samples of a conversion's input make each of its output's, as the table
 * and the constants that kernels/internal/convert.cl takes. For the kernel
 * layer. */

#pragma once

#include "gstclconversion.h"

/* Up to these, taps and periods are constants of the kernel. So a few kernels
 * serve all sizes. */
#define GST_CL_MAX_TAPS 16
#define GST_CL_MAX_PERIOD 4

#define GST_CL_N_FILTERS 4

/* The table starts with these for each filter. */
#define GST_CL_GEOMETRY_FIELDS \
  LEFT, COLUMNS, WIDTH, HEIGHT, H_COUNT, H_TABLE, V_COUNT, V_TABLE, ROW_STEP, \
      PICTURE_LEFT, PICTURE_RIGHT, PICTURE_TOP, PICTURE_BOTTOM, UNIT, N_FIELDS

typedef struct
{
  gint components[GST_CL_N_FILTERS]; /* given: the set of the input's that each
                                        filters */
  gboolean wide; /* given: weights have 30 bits, not 14 */

  gint v_taps[GST_CL_N_FILTERS], h_taps[GST_CL_N_FILTERS];
  gint v_zeros[GST_CL_N_FILTERS]; /* low bits that are 0 in every vertical
                                     weight: 0, 7 or 9 */
  gint period[GST_CL_N_FILTERS]; /* outputs after which weights repeat, or 0 */
  gint step[GST_CL_N_FILTERS]; /* inputs for that many */
  gint phases[GST_CL_N_FILTERS][GST_CL_MAX_PERIOD][1 + GST_CL_MAX_TAPS];
  gboolean overshoots;
  gint most_columns;
  gdouble work; /* in taps */
  GBytes *tables[2]; /* owned; as the arguments of a conversion */
} GstClGeometry;

void gst_cl_geometry_init (
    GstClGeometry *self, const GstClConversion *conversion);

/* 1 if @component of @format has fewer samples than there are pixels, else 0.
 */
static inline gint
gst_cl_lattice_of (const GstVideoFormatInfo *format, guint component)
{
  return format->w_sub[component] + format->h_sub[component] > 0;
}
