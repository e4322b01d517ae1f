/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Generates OpenCL C that tells a kernel where a format keeps its samples.
 * Keeps no state. */

#pragma once

#include <gst/video/video.h>

/* Appends the macros SRC_PIXEL_SIZE, SRC_R and so on, which describe the first
 * plane of each format to a kernel that works on whole pixels. */
void gst_cl_accessors_define_pixels (
    GString *text, const GstVideoInfo *in, const GstVideoInfo *out);

/* Appends write_cell (job, group, cell, y, out[component][sample]) for the
 * conversion kernel, and for the set of @planes.
 * kernels/internal/convert/cells.cl says what a cell is. */
void gst_cl_accessors_append_write (
    GString *text, const GstVideoFormatInfo *format, guint planes);

/* How many samples of @component a cell of its group has. */
guint gst_cl_cell_get_samples (
    const GstVideoFormatInfo *format, guint component);

/* In pixels. */
guint gst_cl_cell_get_width (const GstVideoFormatInfo *format);
