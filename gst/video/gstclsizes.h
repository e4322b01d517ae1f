/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Sizes that keep a picture's display aspect ratio. Keeps no state. */

#pragma once

#include <gst/video/video.h>

/* Fixates the size and pixel aspect ratio of @fields, and returns that size. It
 * keeps the size of
 * @in if it can, else its height, else its width. */
GstVideoRectangle gst_cl_size_fixate (
    const GstVideoInfo *in, GstStructure *fields);

/* The largest area in the middle of @out that shows @in undistorted. */
GstVideoRectangle gst_cl_size_fit (
    const GstVideoInfo *in, const GstVideoInfo *out);

/* The smallest such area that covers @out, and so may reach beyond it. */
GstVideoRectangle gst_cl_size_cover (
    const GstVideoInfo *in, const GstVideoInfo *out);
