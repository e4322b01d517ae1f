/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Makes the job for one frame set, and joins it to upstream's recipe. For the
 * thread that binds the plan. */

#pragma once

#include "gstcloutput.h"

/* Checks the first picture, and waits until a device can run @plan. @job stays
 * NULL if the frame passes through. GST_FLOW_ERROR comes with @error, unless
 * the stream has told of it. */
GstFlowReturn gst_cl_output_build_job (GstClOutput *self, GstClPlan *plan,
    GstClFrameSet *frames, GstClJob **job, GError **error);
