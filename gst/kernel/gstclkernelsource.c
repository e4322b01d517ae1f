/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclkernelsource.h"

#include <errno.h>
#include <glib/gstdio.h>

#include "gstclkernels.h"
#include "gstclshipped.h"

/* Reads one byte past the limit at most, whatever the file is. */
static gboolean
read_file (
    const gchar *location, const gchar *origin, GString *text, GError **error)
{
  FILE *file = g_fopen (location, "rbe");
  gint failure = file ? 0 : errno;

  if (file) {
    g_string_set_size (text, GST_CL_MAX_SOURCE_SIZE + 1);
    gsize size = fread (text->str, 1, text->len, file);

    failure = ferror (file) ? errno : 0;
    g_string_truncate (text, size);
    (void) fclose (file);
  }
  return !failure ||
      GST_CL_REFUSE (error, SOURCE, "Cannot read the kernel file \"%s\": %s",
          origin, g_strerror (failure));
}

/* Compilers take any line ends and any bytes in comments, but no byte order
 * mark after the start, and no UTF-16. */
static gboolean
decode (GString *text, const gchar *origin, GError **error)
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
  return TRUE;
}

static gboolean
find_text (GstClSource *source, const gchar *location, const gchar *given,
    GString *text, GError **error)
{
  const GstClShipped *ours = gst_cl_shipped_find (source->kernel);

  if (location && given)
    return GST_CL_REFUSE (
        error, ARGUMENT, "Both location and source are set; set only one");

  if (location) {
    source->origin = g_filename_display_name (location);
    return read_file (location, source->origin, text, error);
  }
  if (given || ours) {
    source->origin =
        given ? g_strdup ("source") : g_strconcat (source->kernel, ".cl", NULL);
    g_string_assign (text, given ? given : gst_cl_shipped_get_text (ours));
    return TRUE;
  }

  gst_cl_shipped_list (text);
  if (source->kernel)
    return GST_CL_REFUSE (error, SOURCE,
        "No shipped kernel is called \"%s\"; there are: %s. For one of your "
        "own, set location or source",
        source->kernel, text->str);
  return GST_CL_REFUSE (error, SOURCE,
      "No kernel is given. Set location to a file, source to its text, or "
      "kernel to one of: %s",
      text->str);
}

/* Our catalog and some drivers' caches know a program by its text, and would
 * miss that an included file has changed. So such a text differs on each load.
 */
static gchar *
make_stamp (const gchar *text, const gchar *options)
{
  return strstr (text, "include") ||
          (options &&
              (strstr (options, "-include") || strstr (options, "-imacros")))
      ? g_uuid_string_random ()
      : g_strdup ("");
}

gboolean
gst_cl_source_load (GstClSource *source, const gchar *location,
    const gchar *text, GError **error)
{
  g_autoptr (GString) own = g_string_new (NULL);

  if (!find_text (source, location, text, own, error) ||
      !decode (own, source->origin, error))
    return FALSE;

  g_autofree gchar *name = g_strescape (source->origin, NULL);
  g_autofree gchar *stamp = make_stamp (own->str, source->options);
  source->text = g_strdup_printf (
      "/* %s */\n#line 1 \"pixels.cl\"\n%s#line 1 \"%s\"\n%s\n", stamp,
      GST_CL_KERNEL_PIXELS, name, own->str);
  source->shape = GST_CL_LAUNCH_PER_PIXEL;
  return TRUE;
}
