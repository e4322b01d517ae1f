/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Generates the OpenCL C that reads and writes a format. It expects the
 * kernel's PARAMS to hold src0, src_stride0, dst0 and so on for the planes in
 * use. */

#pragma once

#include <gst/video/video.h>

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
