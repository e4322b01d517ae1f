/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Where a picture lies on a canvas, to the pixel as with compositor. Plain
 * values. */

#pragma once

#include <gst/video/video.h>

#define GST_CL_MAX_LAYER_SIDE (1 << 24)

typedef enum
{
  GST_CL_SIZING_NONE,
  GST_CL_SIZING_KEEP_ASPECT_RATIO,
} GstClSizingPolicy;

/* What a pad says. */
typedef struct
{
  GstVideoRectangle box; /* a side below 0 is the picture's */
  GstClSizingPolicy policy;
} GstClFraming;

/* What its element says. */
typedef struct
{
  gint par_n, par_d; /* of the canvas */
  gboolean zero_is_unscaled;
} GstClSizing;

/* It may be empty. */
GstVideoRectangle gst_cl_framing_place (const GstClFraming *self,
    const GstVideoInfo *picture, const GstClSizing *sizing);

/* The size of the canvas that it asks for, which is 0 if it is empty. */
GstVideoRectangle gst_cl_framing_measure (const GstClFraming *self,
    const GstVideoInfo *picture, const GstClSizing *sizing);
