/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The one calculator of colour: how the components of one format follow from
 * those of another. Keeps no state. */

#pragma once

#include <gst/video/video.h>

/* Samples count as fractions: each over 2 to the power of its depth. Then
 * out[i] = black_out[i] + the sum of weights[i][j] * (in[j] - black_in[j]). */
typedef struct
{
  gdouble weights[4][4];
  gdouble black_in[4], black_out[4]; /* opaque, and with neutral chroma */
} GstClColorMatrix;

/* By the matrices and ranges of both. The input's samples have @depth bits.
 * With
 * @gray the output has the input's luma and no colour, and RGB input is
 * weighted by @gray_weights. */
void gst_cl_color_matrix_init (GstClColorMatrix *self, const GstVideoInfo *in,
    guint depth, const GstVideoInfo *out, gboolean gray,
    GstVideoColorMatrix gray_weights);

/* The sample of @component that shows the colour @argb. */
gint gst_cl_color_get_sample (
    const GstVideoInfo *info, guint component, guint32 argb);

/* To red, green and blue from 0 to 1. */
GstClColorMatrix gst_cl_color_matrix_to_signals (
    const GstVideoInfo *in, guint depth);

/* Its luma row in fixed point, for kernels that make 8-bit gray of whole
 * pixels: gray = (red * R + green * G + blue * B + bias) >> 15, clamped. For
 * luma input all the weight is on green. */
typedef struct
{
  gint red, green, blue, bias;
  gboolean changes_range;
} GstClLuma;

/* With the weights of @matrix, or those of BT.601 if it names none. */
GstClLuma gst_cl_color_get_luma (const GstVideoInfo *in,
    const GstVideoInfo *out, GstVideoColorMatrix matrix);

/* The same for any depths, from the input's samples to the output's. For an RGB
 * output all the weight is on green, and holds for each channel. The weights
 * have 22 bits after the point, and the bias 14. */
GstClLuma gst_cl_color_get_levels (const GstVideoInfo *in,
    const GstVideoInfo *out, GstVideoColorMatrix matrix);

/* Whether the same samples of one format mean the same colour in both. */
gboolean gst_cl_color_is_alike (const GstVideoInfo *a, const GstVideoInfo *b);

gboolean gst_cl_matrix_names_weights (GstVideoColorMatrix matrix);
gboolean gst_cl_has_limited_range (const GstVideoInfo *info);
