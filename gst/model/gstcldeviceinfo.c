/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstcldeviceinfo.h"

const gchar *
gst_cl_device_type_name (GstClDeviceType type)
{
  static const gchar *const names[] = { "gpu", "cpu", "accelerator" };

  return names[type];
}

const gchar *
gst_cl_route_name (GstClRoute route)
{
  static const gchar *const names[] = { "write", "stage", "pin", "wrap" };

  return names[route];
}
