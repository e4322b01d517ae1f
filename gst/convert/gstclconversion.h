/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What is converted into what. A plain value. */

#pragma once

#include <gst/video/video.h>

#include "gstcltaps.h"

typedef struct
{
  const GstVideoInfo *in, *out; /* in formats that have accessors */
  const gchar *bayer; /* the order, if @in is GRAY8 that holds such a mosaic */
  GstVideoRectangle from; /* the part of the input that is used */
  GstVideoRectangle to; /* where it goes; the rest is black */
  GstClMethod method;
  gboolean gray; /* see gst_cl_color_matrix_init() */
  GstVideoColorMatrix gray_weights;
} GstClConversion;

/* Of the input, as the kernel reads it. A mosaic gives sums of four samples. */
static inline gint
gst_cl_conversion_get_depth (const GstClConversion *self)
{
  return (gint) GST_VIDEO_INFO_COMP_DEPTH (self->in, 0) + (self->bayer ? 2 : 0);
}

/* kernels/internal/convert/samples.cl describes the kinds of arithmetic. */
static inline gboolean
gst_cl_conversion_is_wide (const GstClConversion *self)
{
  return GST_VIDEO_INFO_COMP_DEPTH (self->out, 0) > 10;
}

static inline gboolean
gst_cl_conversion_may_be_short (const GstClConversion *self)
{
  return GST_VIDEO_INFO_COMP_DEPTH (self->out, 0) == 8 &&
      gst_cl_conversion_get_depth (self) <= 10;
}

/* 1 if @component of @format has fewer samples than there are pixels, else 0.
 */
static inline gint
gst_cl_lattice_of (const GstVideoFormatInfo *format, guint component)
{
  return format->w_sub[component] + format->h_sub[component] > 0;
}
