/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Makes the buffer that leaves of what the window gives back. For the output
 * thread. */

#pragma once

#include "gstcloutput.h"

/* The frame was flushed from the window or lost, and has been counted. */
#define GST_CL_FLOW_GONE_AND_COUNTED GST_FLOW_CUSTOM_SUCCESS

/* If downstream has changed its caps since the frame went in, it is reprocessed
 * first. GST_FLOW_ERROR comes with @error, unless the stream has told of it. */
GstFlowReturn gst_cl_output_finish_frame (
    GstClOutput *self, GstClResult *result, GstBuffer **output, GError **error);
