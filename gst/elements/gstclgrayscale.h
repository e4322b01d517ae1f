/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "filter/gstclbasefilter.h"

#define GST_TYPE_CL_GRAYSCALE (gst_cl_grayscale_get_type ())
G_DECLARE_FINAL_TYPE (
    GstClGrayscale, gst_cl_grayscale, GST, CL_GRAYSCALE, GstClBaseFilter)

GST_ELEMENT_REGISTER_DECLARE (clgrayscale);
