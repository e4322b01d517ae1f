/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What is converted into what. A plain value. */

#pragma once

#include "gstclconvertsettings.h"
#include "internal/convert/setup.h"
#include "video/gstclvideo.h"

/* How a picture is drawn onto a canvas. */
typedef struct
{
  const GstVideoInfo *canvas;
  GstVideoRectangle to; /* which may reach beyond that */
  GstVideoRectangle window; /* all that is drawn; it starts and ends with cells,
                               or at the canvas's edge */
  GstClBlend blend;
  gint opacity; /* a fraction of GST_CL_OPAQUE */
} GstClStroke;

typedef struct
{
  const GstClVideo *video; /* the input, as its caps have it */
  const GstVideoInfo *in,
      *out; /* in formats that have accessors; gray for a mosaic */
  GstVideoRectangle from; /* the part of the input that is used */
  GstVideoRectangle to; /* where it goes; the rest is border */
  GstClConvertSettings *settings;
  const GstClStroke
      *stroke; /* or NULL. @out and @to are then those of its window. */
} GstClConversion;

static inline GstClDirection
gst_cl_conversion_get_direction (const GstClConversion *self)
{
  return gst_cl_direction_get (self->settings->direction);
}

/* What the input's components mean, once the kernel has read them. */
static inline GstVideoInfo
gst_cl_conversion_get_colors (const GstClConversion *self)
{
  GstVideoInfo info = *self->in;

  if (self->video->bayer)
    gst_video_info_set_format (&info, GST_VIDEO_FORMAT_RGB, 1, 1);
  return info;
}

static inline guint
gst_cl_conversion_get_sample_depth (const GstClConversion *self)
{
  return self->video->bayer ? self->video->depth
                            : GST_VIDEO_INFO_COMP_DEPTH (self->in, 0);
}

/* Of the input, as the kernel reads it. A mosaic gives sums of four samples. */
static inline gint
gst_cl_conversion_get_depth (const GstClConversion *self)
{
  return MIN ((gint) gst_cl_conversion_get_sample_depth (self) +
          (self->video->bayer ? 2 : 0),
      16);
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

/* The set of the input's lattices that are subsampled as the output's @lattice
 * is. */
static inline guint
gst_cl_conversion_get_alike_lattices (
    const GstClConversion *self, guint lattice)
{
  const GstVideoFormatInfo *in = self->in->finfo, *out = self->out->finfo;

  if (lattice == 0)
    return 1;
  return in->w_sub[1] == out->w_sub[1] && in->h_sub[1] == out->h_sub[1] ? 2 : 0;
}

/* The set of the input's components that make the output's @component, where
 * the colours stay as they are. */
static inline guint
gst_cl_conversion_get_usual_terms (const GstClConversion *self, guint component)
{
  static const guint of_yuv[] = { 0x5, 0x7, 0x3 };
  const gboolean from_rgb =
                     self->video->bayer || GST_VIDEO_INFO_IS_RGB (self->in),
                 to_rgb = GST_VIDEO_INFO_IS_RGB (self->out);
  const guint all =
      self->video->bayer ? 0x7 : (1U << self->in->finfo->n_components) - 1;

  if (component >= GST_VIDEO_INFO_N_COMPONENTS (self->out))
    return 0;
  if (component == GST_VIDEO_COMP_A || from_rgb == to_rgb)
    return all & 1U << component;
  return all & (from_rgb ? 0x7 : of_yuv[component]);
}

/* Whether the output's samples usually mean what the input's do. */
static inline gboolean
gst_cl_conversion_may_copy (const GstClConversion *self)
{
  return gst_cl_conversion_get_depth (self) == 8 &&
      GST_VIDEO_INFO_IS_RGB (self->in) == GST_VIDEO_INFO_IS_RGB (self->out);
}
