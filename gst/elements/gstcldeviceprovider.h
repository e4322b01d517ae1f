/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <gst/gst.h>

#define GST_TYPE_CL_COMPUTE_DEVICE (gst_cl_compute_device_get_type ())
G_DECLARE_FINAL_TYPE (GstClComputeDevice, gst_cl_compute_device, GST,
    CL_COMPUTE_DEVICE, GstDevice)

#define GST_TYPE_CL_DEVICE_PROVIDER (gst_cl_device_provider_get_type ())
G_DECLARE_FINAL_TYPE (GstClDeviceProvider, gst_cl_device_provider, GST,
    CL_DEVICE_PROVIDER, GstDeviceProvider)

GST_DEVICE_PROVIDER_REGISTER_DECLARE (cldeviceprovider);
