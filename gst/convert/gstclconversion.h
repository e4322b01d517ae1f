/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Converts between any two formats that have accessors, and any two sizes, with
 * the kernel kernels/internal/convert.cl. Keeps no state. */

#pragma once

#include "gstcltaps.h"
#include "model/gstclargs.h"
#include "model/gstcltask.h"

typedef struct
{
  const GstVideoInfo *in, *out;
  const gchar *bayer; /* the order, if @in is GRAY8 that holds such a mosaic */
  GstVideoRectangle from; /* the part of the input that is used */
  GstVideoRectangle to; /* where it goes; the rest is black */
  GstClMethod method;
  gboolean gray; /* see gst_cl_color_matrix_init() */
  GstVideoColorMatrix gray_weights;
} GstClConversion;

/* Adds the passes from the input of @task to its output. They all
 * take args[0], or args[1] for an interlaced frame among progressive ones and
 * for the bottom one of alternate fields. */
void gst_cl_conversion_add_passes (const GstClConversion *self, GstClTask *task,
    GstClOwner *owner, GstClArgs *args[2]);
