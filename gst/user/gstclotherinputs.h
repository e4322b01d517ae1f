/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Brings a mixer's further inputs into the format and the colours of its first.
 * For the thread that binds. */

#pragma once

#include "gstclcall.h"
#include "convert/gstclconverter.h"

/* What one plan keeps for one input. It starts zeroed. */
typedef struct
{
  GstClHostStep *step; /* for another format */
  GstClConverter *converter; /* for another matrix or range */
  GstClChain chain; /* of its task and the kernel's */
} GstClOtherInput;

void gst_cl_other_input_clear (GstClOtherInput *self);

/* Gives *@job, of @call, the frame with @role. If that needs passes of its own,
 * the job is replaced with one that has them first. Returns what a plan's bind
 * does. */
GstFlowReturn gst_cl_other_input_bind (GstClOtherInput *self, GstClPlan *plan,
    GstClFrameSet *frames, const GstClCall *call, guint role, GstClJob **job,
    GError **error);
