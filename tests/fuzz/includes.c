/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Files that include each other. The input holds a.h, b.h and c.h with form
 * feeds between them. They are written to the current folder. */

#include "fuzz.h"
#include "user/gstclkernelsource.h"

void
fuzz (GString *text)
{
  g_auto (GStrv) parts = g_strsplit (text->str, "\f", 3);
  gchar name[] = "a.h";

  /* No file outside that folder is to be included. */
  if (strstr (text->str, "\"/") || strstr (text->str, "</") ||
      strstr (text->str, ".."))
    return;

  for (guint i = 0; i < 3; i++, name[0]++) {
    const gboolean written = g_file_set_contents_full (name,
        i < g_strv_length (parts) ? parts[i] : "", -1, G_FILE_SET_CONTENTS_NONE,
        0600, NULL);

    g_assert (written);
  }

  g_autoptr (GError) error = NULL;
  g_autoptr (GstClKernelSource) source =
      gst_cl_kernel_source_load ("a.h", NULL, NULL, "-I \".\"", &error);
  g_assert ((source == NULL) == (error != NULL));
}
