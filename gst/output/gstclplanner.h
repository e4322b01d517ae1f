/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Turns input caps into a plan, and changes from one plan to the next. For the
 * streaming thread, unless a function says otherwise. */

#pragma once

#include "gstcloutput.h"

/* The plan of the frames that come, or NULL before any. Borrowed. */
GstClPlan *gst_cl_output_get_plan (GstClOutput *self);

/* A plan for frames of @in, which is the current one if nothing changes. NULL
 * if downstream takes nothing that can be made of them. */
GstClPlan *gst_cl_output_make_plan (GstClOutput *self, GstClVideo *in);

/* The frames to come are of @plan. Those of the old one stay in flight, and the
 * output thread changes to the new one after them. */
GstFlowReturn gst_cl_output_adopt_plan (GstClOutput *self, GstClPlan *plan);

/* Call it when the current plan cannot be made again. Downstream may have asked
 * for another input, which upstream has not heard of yet. Then this tells it,
 * and returns TRUE for the next @allowed frames, which go on by the current
 * plan and are reprocessed. */
gboolean gst_cl_output_await_upstream (GstClOutput *self, guint allowed);

/* For the output thread. The plan by which the frames of @plan are reprocessed,
 * or NULL if downstream takes nothing that can be made of them. */
GstClPlan *gst_cl_output_make_second_plan (
    GstClOutput *self, const GstClPlan *plan);
