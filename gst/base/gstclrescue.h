/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Downstream may change its caps at once, while frames in the old ones are in
 * the window. Those are made again from their inputs. Output task. */

#pragma once

#include "gstclbasefilter-private.h"

/* The plan by which the frames of @plan are made again, or NULL if downstream
 * takes nothing that can be made of them. */
GstClPlan *gst_cl_rescue_make_plan (
    GstClBaseFilter *self, const GstClPlan *plan);

/* Replaces @result, which was made by @plan, with one that is made by @rescue.
 * Fails as gst_cl_base_filter_make_job() does, or gives GST_FLOW_CUSTOM_SUCCESS
 * if a flush has taken the frame from the window. */
GstFlowReturn gst_cl_rescue (GstClBaseFilter *self, const GstClPlan *plan,
    GstClPlan *rescue, GstClResult *result, GError **error);
