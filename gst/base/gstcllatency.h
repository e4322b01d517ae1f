/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The latency that the base class reports: a frame's duration at first, and
 * more once frames are seen to take longer. Any thread. */

#pragma once

#include "gstclbasefilter-private.h"

void gst_cl_base_filter_set_frame_duration (
    GstClBaseFilter *self, GstClockTime duration);

/* An element that defers its passes leaves their time to the last of its chain.
 */
void gst_cl_base_filter_set_defers (GstClBaseFilter *self, gboolean defers);

/* @run_time may be NONE. */
void gst_cl_base_filter_note_run_time (
    GstClBaseFilter *self, GstClockTime run_time);
gboolean gst_cl_base_filter_query_latency (
    GstClBaseFilter *self, GstQuery *query);
