/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclfiles.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>

/* Stops soon after @limit, whatever the file is. */
static GString *
read_file (const gchar *path, const gchar *kind, gsize limit, GError **error)
{
  g_autoptr (GString) content = g_string_new (NULL);
  FILE *file = g_fopen (path, "rbe");
  gint failure = file ? 0 : errno;
  gchar piece[BUFSIZ];

  while (!failure && !feof (file) && content->len <= limit) {
    g_string_append_len (
        content, piece, (gssize) fread (piece, 1, sizeof piece, file));
    failure = ferror (file) ? errno : 0;
  }
  if (file)
    (void) fclose (file);
  if (!failure)
    return g_steal_pointer (&content);

  g_autofree gchar *name = g_filename_display_name (path);
  g_set_error (error, GST_CL_ERROR, GST_CL_ERROR_SOURCE,
      "Cannot read the %s file \"%s\": %s", kind, name, g_strerror (failure));
  return NULL;
}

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

  if (g_str_has_prefix (text->str, "\xff\xfe") ||
      g_str_has_prefix (text->str, "\xfe\xff")) {
    g_autofree gchar *converted = g_convert (
        text->str, (gssize) text->len, "UTF-8", "UTF-16", NULL, NULL, NULL);

    if (!converted)
      return GST_CL_REFUSE (error, SOURCE,
          "The kernel file \"%s\" starts as UTF-16, but does not go on so",
          origin);
    g_string_assign (text, converted);
  }
  if (g_str_has_prefix (text->str, "\xef\xbb\xbf"))
    g_string_erase (text, 0, 3);

  if (strlen (text->str) != text->len)
    return GST_CL_REFUSE (error, SOURCE,
        "The kernel file \"%s\" is not text: it holds a zero byte. Save it as "
        "UTF-8",
        origin);

  gsize length = 0;
  for (const gchar *c = text->str; *c; c++) {
    if (c[0] != '\r' || c[1] != '\n')
      text->str[length++] = (gchar) (*c == '\r' ? '\n' : *c);
  }
  g_string_truncate (text, length);
  return TRUE;
}

GString *
gst_cl_read_source (const gchar *path, GError **error)
{
  g_autoptr (GString) text =
      read_file (path, "kernel", GST_CL_MAX_SOURCE_SIZE, error);
  g_autofree gchar *name = g_filename_display_name (path);

  return text && gst_cl_decode_source (text, name, error)
      ? g_steal_pointer (&text)
      : NULL;
}

GBytes *
gst_cl_read_table (const gchar *path, GError **error)
{
  g_autoptr (GString) table =
      read_file (path, "table", GST_CL_MAX_TABLE_SIZE, error);
  g_autofree gchar *name = g_filename_display_name (path);

  return table &&
          (table->len <= GST_CL_MAX_TABLE_SIZE ||
              GST_CL_REFUSE (error, SIZE,
                  "The table file \"%s\" is over the limit of %d bytes", name,
                  GST_CL_MAX_TABLE_SIZE))
      ? g_string_free_to_bytes (g_steal_pointer (&table))
      : NULL;
}
