/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Latency and QoS. The latency is a frame's duration at first, and more once
 * frames are seen to take longer. Any thread. */

#pragma once

#include "gstcloutput.h"

/* Adds the element's own latency to upstream's answer in @query. */
void gst_cl_output_add_latency (GstClOutput *self, GstQuery *query);

void gst_cl_output_note_frame_rate (
    GstClOutput *self, const GstVideoInfo *info);

/* An element that sends recipes leaves latency and QoS to the last of its
 * chain. */
void gst_cl_output_note_recipes (GstClOutput *self, gboolean sends);

/* @run_time may be NONE. */
void gst_cl_output_note_run_time (GstClOutput *self, GstClockTime run_time);

/* If @frames would be too late downstream, it counts them as dropped, posts a
 * QoS message and returns TRUE. */
gboolean gst_cl_output_drop_if_late (
    GstClOutput *self, const GstClFrameSet *frames);
