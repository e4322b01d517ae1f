/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Finds the devices of all OpenCL platforms. */

#pragma once

#include "gstclactivity.h"
#include "model/gstcldeviceinfo.h"

/* Returns an array of GstClDeviceInfo that is not empty, or NULL with
 * GST_CL_ERROR_NO_DEVICE or GST_CL_ERROR_SYSTEM. @warning is set if a platform
 * had to be left out. May block for ever. One thread at a time: PoCL tells a
 * second one that there are no devices. */
GPtrArray *gst_cl_discover (
    GstClActivity *activity, gchar **warning, GError **error);
