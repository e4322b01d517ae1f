/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclfiles.h"

#include "os/gstclfile.h"

/* Compilers take any bytes in comments, but no byte order
 * mark after the start, and no UTF-16. */
gboolean
gst_cl_decode_source (GString *text, const gchar *origin, GError **error)
{
  if (text->len > GST_CL_MAX_SOURCE_SIZE)
    return GST_CL_REFUSE (error, SIZE,
        "The kernel's text (%s) is over the limit of %d bytes; pass large "
        "tables as parameters",
        origin, GST_CL_MAX_SOURCE_SIZE);

  return gst_cl_file_decode (text, "kernel", origin, error);
}

GString *
gst_cl_read_source (const gchar *path, GError **error)
{
  g_autoptr (GString) text =
      gst_cl_file_read (path, "kernel", GST_CL_MAX_SOURCE_SIZE, error);
  g_autofree gchar *name = g_filename_display_name (path);

  return text && gst_cl_decode_source (text, name, error)
      ? g_steal_pointer (&text)
      : NULL;
}

GBytes *
gst_cl_read_table (const gchar *path, GError **error)
{
  g_autoptr (GString) table =
      gst_cl_file_read (path, "table", GST_CL_MAX_TABLE_SIZE, error);
  g_autofree gchar *name = g_filename_display_name (path);

  return table &&
          (table->len <= GST_CL_MAX_TABLE_SIZE ||
              GST_CL_REFUSE (error, SIZE,
                  "The table file \"%s\" is over the limit of %d bytes", name,
                  GST_CL_MAX_TABLE_SIZE))
      ? g_string_free_to_bytes (g_steal_pointer (&table))
      : NULL;
}
