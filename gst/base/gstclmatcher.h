/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The front of a mixer: an element that matches the frames of its request pads
 * by time, as any GstVideoAggregator does. It pushes those of sink_0, at their
 * rate, and each carries the others in a meta. An input that has ended, or has
 * a gap, stays at its last frame. */

#pragma once

#include <gst/video/gstvideoaggregator.h>

#define GST_TYPE_CL_MATCHER (gst_cl_matcher_get_type ())
G_DECLARE_FINAL_TYPE (
    GstClMatcher, gst_cl_matcher, GST, CL_MATCHER, GstVideoAggregator)
