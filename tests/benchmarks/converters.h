/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* libyuv's and libswscale's conversions, between frames in their usual layout.
 */

#pragma once

#include <gst/video/video.h>

/* These end the process at a pair that the library has no call for. */
void convert_with_libyuv (const GstVideoInfo *in, const guint8 *from,
    const GstVideoInfo *out, guint8 *to);

/* @context starts as NULL, and serves one thread. */
void convert_with_swscale (gpointer *context, const GstVideoInfo *in,
    const guint8 *from, const GstVideoInfo *out, guint8 *to);
