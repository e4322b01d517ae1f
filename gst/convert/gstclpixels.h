/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Describes pixel formats to a kernel. */

#pragma once

#include <gst/video/video.h>

/* Appends the macros SRC_PIXEL_SIZE, SRC_R and so on to a kernel's text. */
void gst_cl_pixels_define (
    GString *text, const GstVideoInfo *in, const GstVideoInfo *out);

/* Appends what gst_write() needs for a gray output that is not full-range
 * BT.601 of its pixel. */
void gst_cl_pixels_define_gray (
    GString *text, const GstVideoInfo *in, const GstVideoInfo *out);
