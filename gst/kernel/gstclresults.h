/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* How a kernel's results reach the application. Any thread. */

#pragma once

#include <gst/gst.h>

/* A message's "values" takes six times the memory of its "data". */
#define GST_CL_MAX_POSTED_VALUES 65536

void gst_cl_results_register_meta (void);
void gst_cl_results_add_meta (GstBuffer *buffer, guint64 frame, GBytes *data);
void gst_cl_results_post (GstElement *element, GstBuffer *buffer,
    const GstSegment *segment, guint64 frame, GBytes *data);
