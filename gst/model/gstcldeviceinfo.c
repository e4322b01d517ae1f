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

gchar *
gst_cl_format_uuid (const guint8 uuid[GST_CL_UUID_SIZE])
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < GST_CL_UUID_SIZE; i++)
    g_string_append_printf (
        text, "%s%02x", i >= 4 && i <= 10 && i % 2 == 0 ? "-" : "", uuid[i]);
  return g_string_free (text, FALSE);
}
