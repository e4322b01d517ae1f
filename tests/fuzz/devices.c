/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The property "devices". */

#include "fuzz.h"
#include "policy/gstclselection.h"

void
fuzz (GString *text)
{
  static GstClDeviceInfo infos[] = {
    { 0, GST_CL_DEVICE_GPU, "A GPU 4090", "Ünïcode",
        .uuid = "01234567-89ab-cdef-0123-456789abcdef" },
    { 1, GST_CL_DEVICE_CPU, "cpu", "" },
  };
  g_autoptr (GPtrArray) devices = g_ptr_array_new ();
  g_autoptr (GString) unmatched = g_string_new (NULL);

  g_ptr_array_add (devices, &infos[0]);
  g_ptr_array_add (devices, &infos[1]);
  const guint64 selected =
      gst_cl_selection_parse (text->str, devices, unmatched);
  g_assert (selected < 4 && g_utf8_validate (unmatched->str, -1, NULL));
}
