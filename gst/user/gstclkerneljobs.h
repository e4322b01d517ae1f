/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Makes the jobs of an element that runs a user's kernel, and hands their
 * results to the application. */

#pragma once

#include "video/gstclplan.h"

/* The hook of that name. */
void gst_cl_user_kernel_build_plan (GstElement *element, GstClPlan *plan);
