/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* How 8-bit pixels become gray of a given matrix and range. */

#pragma once

#include <gst/video/video.h>

/* gray = (red * R + green * G + blue * B + bias) >> 15, clamped. For luma input
 * all the weight is on green. */
typedef struct
{
  gint red, green, blue, bias;
  gboolean changes_range;
} GstClLuma;

gboolean gst_cl_matrix_names_weights (GstVideoColorMatrix matrix);
gboolean gst_cl_has_limited_range (const GstVideoInfo *info);

/* With the weights of @matrix, or those of BT.601 if it names none. */
GstClLuma gst_cl_luma_find (const GstVideoInfo *in, const GstVideoInfo *out,
    GstVideoColorMatrix matrix);
