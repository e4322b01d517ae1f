/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "filter/gstclbasefilter.h"

#define GST_TYPE_CL_FILTER (gst_cl_filter_get_type ())
G_DECLARE_FINAL_TYPE (
    GstClFilter, gst_cl_filter, GST, CL_FILTER, GstClBaseFilter)

GST_ELEMENT_REGISTER_DECLARE (clfilter);
