/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* How a kernel's results reach the application. Any thread. */

#pragma once

#include "video/gstclframeset.h"

/* A message's "values" takes six times the memory of its "data". */
#define GST_CL_MAX_POSTED_VALUES 65536

void gst_cl_results_register_meta (void);
/* The sum of the @results of a run's passes, of which one at least has some. A
 * kernel has several passes where it runs plane by plane. */
GBytes *gst_cl_results_add_up (const GPtrArray *results);

void gst_cl_results_add_meta (
    GstBuffer *buffer, GstElement *element, guint64 frame, GBytes *data);
void gst_cl_results_post (
    GstElement *element, const GstClFrameSet *frames, GBytes *data);
