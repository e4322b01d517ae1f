/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Turns an input buffer into a job. Either streaming thread. */

#pragma once

#include "gstclbasefilter-private.h"

/* Checks the buffer, and waits until a device can run @plan. @job stays NULL if
 * the plan has no passes. @earlier is the job that the frame had, if it is made
 * anew. GST_FLOW_ERROR comes with @error, or else the stream has told of it. */
GstFlowReturn gst_cl_base_filter_make_job (GstClBaseFilter *self,
    GstClPlan *plan, GstBuffer *buffer, guint64 frame, const GstClJob *earlier,
    GstClJob **job, GError **error);
