/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The matrix between the components of two formats. Keeps no state. */

#pragma once

#include <gst/video/video.h>

/* Samples count as fractions: each over 2 to the power of its depth. Then
 * out[i] = black_out[i] + the sum of weights[i][j] * (in[j] - black_in[j]). */
typedef struct
{
  gdouble weights[4][4];
  gdouble black_in[4], black_out[4]; /* opaque, and with neutral chroma */
} GstClColorMatrix;

/* By the matrices and ranges of both. With @gray the output has the input's
 * luma and no colour, and RGB input is weighted by @gray_weights. */
void gst_cl_color_matrix_init (GstClColorMatrix *self, const GstVideoInfo *in,
    const GstVideoInfo *out, gboolean gray, GstVideoColorMatrix gray_weights);
