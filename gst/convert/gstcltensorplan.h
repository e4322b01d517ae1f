/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Makes the jobs of a tensor: a conversion, and then a pass that looks each
 * sample's value up. */

#pragma once

#include "gstclconverter.h"

/* Has @plan make its output, which is a tensor. It borrows @properties. */
void gst_cl_plan_make_tensor (
    GstClPlan *plan, GstClConvertProperties *properties);
