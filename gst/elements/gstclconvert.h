/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "filter/gstclbaseconvert.h"

#define GST_TYPE_CL_CONVERT (gst_cl_convert_get_type ())
G_DECLARE_FINAL_TYPE (
    GstClConvert, gst_cl_convert, GST, CL_CONVERT, GstClBaseConvert)

GST_ELEMENT_REGISTER_DECLARE (clconvert);
