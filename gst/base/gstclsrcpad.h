/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The base class's output task, which pushes each frame as soon as it and all
 * before it are done; and the events and queries that come from downstream. */

#pragma once

#include "gstclbasefilter-private.h"

void gst_cl_base_filter_setup_srcpad (GstPad *pad);
gboolean gst_cl_base_filter_start_output (GstClBaseFilter *self);

/* Drops all frames, and wakes both streaming threads. */
void gst_cl_base_filter_interrupt (GstClBaseFilter *self);

/* Output task, or while it rests. The frames to leave are of @plan, which it
 * takes. */
void gst_cl_base_filter_follow_plan (GstClBaseFilter *self, GstClPlan *plan);
