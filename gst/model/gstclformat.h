/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Where each component of a video format lies. Any thread. */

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

/* Fills in a GstClComponent for each component of @format. FALSE if it is tiled
 * or paletted, or packs its bits in another way. */
gboolean gst_cl_format_describe (
    const GstVideoFormatInfo *format, GstClComponent *components);

/* Whether kernels can read and write it. Others go through the host. */
gboolean gst_cl_format_has_accessor (const GstVideoFormatInfo *format);

/* 0 for the same format. What @to lacks counts far more than what it has to
 * spare. */
guint gst_cl_format_rate_loss (
    const GstVideoFormatInfo *from, const GstVideoFormatInfo *to);

/* The bytes of a sample with @value, twice if it has one, in memory's order. */
guint16 gst_cl_component_encode (const GstClComponent *self, guint value);
