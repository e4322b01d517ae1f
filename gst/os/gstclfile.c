/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclfile.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>

GString *
gst_cl_file_read (
    const gchar *path, const gchar *kind, gsize limit, GError **error)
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

gboolean
gst_cl_file_decode (
    GString *text, const gchar *kind, const gchar *origin, GError **error)
{
  if (g_str_has_prefix (text->str, "\xff\xfe") ||
      g_str_has_prefix (text->str, "\xfe\xff")) {
    g_autofree gchar *converted = g_convert (
        text->str, (gssize) text->len, "UTF-8", "UTF-16", NULL, NULL, NULL);

    if (!converted)
      return GST_CL_REFUSE (error, SOURCE,
          "The %s file \"%s\" starts as UTF-16, but does not go on so", kind,
          origin);
    g_string_assign (text, converted);
  }
  if (g_str_has_prefix (text->str, "\xef\xbb\xbf"))
    g_string_erase (text, 0, 3);

  if (strlen (text->str) != text->len)
    return GST_CL_REFUSE (error, SOURCE,
        "The %s file \"%s\" is not text: it holds a zero byte. Save it as "
        "UTF-8",
        kind, origin);

  gsize length = 0;
  for (const gchar *c = text->str; *c; c++) {
    if (c[0] != '\r' || c[1] != '\n')
      text->str[length++] = (gchar) (*c == '\r' ? '\n' : *c);
  }
  g_string_truncate (text, length);
  return TRUE;
}
