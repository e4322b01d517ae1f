/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "mixer/gstclbasemixer.h"

#define GST_TYPE_CL_COMPOSITOR (gst_cl_compositor_get_type ())
G_DECLARE_FINAL_TYPE (
    GstClCompositor, gst_cl_compositor, GST, CL_COMPOSITOR, GstClBaseMixer)

GST_ELEMENT_REGISTER_DECLARE (clcompositor);
