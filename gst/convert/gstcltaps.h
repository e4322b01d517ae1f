/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The weights that resample a component in one direction. Keeps no state. */

#pragma once

#include <glib.h>

typedef enum
{
  GST_CL_METHOD_NEAREST,
  GST_CL_METHOD_BILINEAR,
  GST_CL_METHOD_BICUBIC,
  GST_CL_METHOD_LANCZOS,
  /* The rest of videoconvertscale's. */
  GST_CL_METHOD_BILINEAR2,
  GST_CL_METHOD_SINC,
  GST_CL_METHOD_HERMITE,
  GST_CL_METHOD_SPLINE,
  GST_CL_METHOD_CATROM,
  GST_CL_METHOD_MITCHELL,
  /* For chroma where the size stays: linear up, and the mean of the area down.
   */
  GST_CL_METHOD_CHROMA,
} GstClMethod;

/* One side of a resampling. */
typedef struct
{
  gint start, length; /* of the picture, in pixels */
  gint pixels; /* for each sample: 1, 2 or 4 */
  gboolean cosited; /* a sample lies on its first pixel, not amid them */
} GstClAxis;

typedef struct
{
  GstClMethod method;
  GstClAxis from, to;
  gint one; /* what the weights add up to */
  gboolean mirrors;
  gboolean stays_narrow; /* when it shrinks */
  gboolean trims; /* samples beyond the edges are left out */
} GstClResampling;

/* The samples that have a part in the picture. */
gint gst_cl_axis_get_first (const GstClAxis *self);
gint gst_cl_axis_get_end (const GstClAxis *self);

/* Where output sample @index lies, counted in the input's samples. */
gdouble gst_cl_resampling_locate (const GstClResampling *self, gint index);

/* Replaces @weights (of gint) with those of the samples around @position, of
 * which it returns the first. Samples beyond @least and @most count as those,
 * unless it trims.
 */
gint gst_cl_resampling_weigh (const GstClResampling *self, gdouble position,
    gint least, gint most, GArray *weights);
