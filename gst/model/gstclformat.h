/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The one description of where a video format keeps its samples. Layouts, and
 * all OpenCL C that reads or writes pixels, are derived from it. Any thread. */

#pragma once

#include <gst/video/video.h>

/* Each sample has a byte or a 16-bit word to itself. */
typedef struct
{
  guint plane;
  guint offset, step; /* in bytes, of the first sample and to the next */
  guint size; /* 1 or 2 */
  guint depth, shift; /* in bits */
  gboolean big_endian;
} GstClComponent;

typedef struct
{
  const GstVideoFormatInfo *info;
  /* FALSE if it is tiled or paletted, or if samples share a word. The
   * components then mean nothing. */
  gboolean plain;
  /* Kernels can read and write it. Other formats go through the host. */
  gboolean has_accessor;
  GstClComponent components[GST_VIDEO_MAX_COMPONENTS];
} GstClFormat;

/* The result lasts as long as the process. */
const GstClFormat *gst_cl_format_get (const GstVideoFormatInfo *info);

/* Whether the first plane holds luma and nothing else. */
gboolean gst_cl_format_has_luma_plane (const GstClFormat *self);

/* GStreamer does not flag the alpha of Y410, Y412 or, in 1.22, AV12. Its flag
 * decides which caps are chosen, and this what happens to the pixels. */
static inline gboolean
gst_cl_has_alpha (const GstVideoInfo *info)
{
  return GST_VIDEO_INFO_HAS_ALPHA (info) ||
      GST_VIDEO_INFO_N_COMPONENTS (info) == 4;
}

/* The format of @info, with the flag where it has an alpha. */
GstVideoFormatInfo gst_cl_format_flag_alpha (const GstVideoInfo *info);

/* 0 for the same format. What @to lacks counts far more than what it has to
 * spare. */
guint gst_cl_format_rate_loss (
    const GstVideoFormatInfo *from, const GstVideoFormatInfo *to);

/* The bytes of a sample with @value, twice if it has one, in memory's order. */
guint16 gst_cl_component_encode (const GstClComponent *self, guint value);
