/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "demo.h"

void
set_location (GstElement *pipeline, const gchar *name, const gchar *location)
{
  g_autoptr (GstElement) element =
      gst_bin_get_by_name (GST_BIN (pipeline), name);

  g_object_set (element, "location", location, NULL);
}

static guint64
get_number (const GstStructure *structure, const gchar *name)
{
  return g_value_get_uint64 (gst_structure_get_value (structure, name));
}

void
print_progress (GstElement *gray, gboolean with_devices)
{
  g_autoptr (GstStructure) stats = NULL;

  g_object_get (gray, "stats", &stats, NULL);
  g_print ("\r%" G_GUINT64_FORMAT " frames%s", get_number (stats, "frames-out"),
      with_devices ? "\n" : "");

  const GValueArray *devices =
      g_value_get_boxed (gst_structure_get_value (stats, "devices"));
  for (guint i = 0; with_devices && i < devices->n_values; i++) {
    const GstStructure *device = gst_value_get_structure (&devices->values[i]);

    g_print ("  device %u, %s: %" G_GUINT64_FORMAT
             " frames, %.2f ms each (%s)\n",
        g_value_get_uint (gst_structure_get_value (device, "index")),
        gst_structure_get_string (device, "name"),
        get_number (device, "frames"),
        (gdouble) get_number (device, "frame-time") / GST_MSECOND,
        gst_structure_get_string (device, "state"));
  }
}
