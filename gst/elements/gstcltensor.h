/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "filter/gstclbaseconvert.h"

#define GST_TYPE_CL_TENSOR (gst_cl_tensor_get_type ())
G_DECLARE_FINAL_TYPE (
    GstClTensor, gst_cl_tensor, GST, CL_TENSOR, GstClBaseConvert)

GST_ELEMENT_REGISTER_DECLARE (cltensor);
