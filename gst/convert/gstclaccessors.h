/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Generates all OpenCL C that tells a kernel where a format keeps its samples.
 * Keeps no state. */

#pragma once

#include <gst/video/video.h>

/* Appends the macros SRC_PIXEL_SIZE, SRC_R and so on, which describe the first
 * plane of each format to a kernel that works on whole pixels. */
void gst_cl_accessors_define_pixels (
    GString *text, const GstVideoInfo *in, const GstVideoInfo *out);

/* The next two are for the conversion kernel, whose PARAMS must hold src0,
 * src_stride0, dst0 and so on for the planes in use. */

/* Appends read (PARAMS, component, x, y), for the components in the set @used.
 * With the order @bayer, such as "bggr", the format is GRAY8 and is read as
 * RGB; the kernel then also has src_width and src_height. */
void gst_cl_accessors_append_read (GString *text,
    const GstVideoFormatInfo *format, const gchar *bayer, guint used);

/* Appends write_cell (PARAMS, group, cell, y, out[component][sample]), for the
 * set of @planes. See kernels/internal/convert.cl. */
void gst_cl_accessors_append_write (
    GString *text, const GstVideoFormatInfo *format, guint planes);

/* How many samples of @component a cell of its group has. */
guint gst_cl_cell_get_samples (
    const GstVideoFormatInfo *format, guint component);
