/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Which samples of a conversion's input make each of its output's, and with
 * what weights. Keeps no state. */

#pragma once

#include "gstclconversion.h"

/* More taps than these are too many for short arithmetic. */
#define GST_CL_MAX_SHORT_TAPS 16

/* What makes one sample. */
typedef struct
{
  gint first, count;
  guint offset; /* of its weights */
} GstClSpanOfTaps;

/* What makes each sample in one direction. */
typedef struct
{
  GArray *spans; /* of GstClSpanOfTaps */
  GArray
      *weights; /* of gint, which add up to 2^14, or to 2^30 if they are wide */
  gint taps; /* no span has more, and short arithmetic rounds for that many */
  gint bits; /* those that any weight has; negative if one overshoots */
  gint stride; /* from one tap to the next */

  /* After that many samples the weights repeat, @advance columns further on.
   * Spans then reach past the edges. Both are 0 if they don't repeat. */
  gint period, advance;
} GstClTaps;

/* From one lattice of the input to one of the output. Across and down are the
 * input's, so they change places in the output if that is transposed. */
typedef struct
{
  gint left,
      columns; /* those that are used; the spans across count from there */
  GstClTaps across;

  /* The second is for an interlaced frame among progressive ones, and for a
   * bottom field. It is all zeros where there are none. */
  GstClTaps down[2];
} GstClGeometry;

void gst_cl_geometry_init (GstClGeometry *self,
    const GstClConversion *conversion, guint from, guint to);

/* It may be all zeros. */
void gst_cl_geometry_clear (GstClGeometry *self);

/* The samples of the output's @lattice that are no border. A layer's may lie
 * beyond it. */
GstVideoRectangle gst_cl_geometry_get_picture (
    const GstClConversion *conversion, guint lattice);
