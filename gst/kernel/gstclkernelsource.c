/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclkernelsource.h"

#include <errno.h>
#include <glib/gstdio.h>

#include "gstclkernels.h"
#include "gstclvalues.h"

typedef struct
{
  const gchar *name;
  gint usual, least, most;
} Setting;

struct _GstClShipped
{
  const gchar *name;
  const gchar *text;
  Setting settings[2];
  guint results; /* 0 for a kernel with an output */
  gboolean per_cell; /* there are that many for each of settings[0]^3 cells */
};

static const GstClShipped shipped[] = {
  { "invert", GST_CL_KERNEL_INVERT },
  { "threshold", GST_CL_KERNEL_THRESHOLD, { { "level", 128, 0, 255 } } },
  { "sobel", GST_CL_KERNEL_SOBEL },
  { "blur", GST_CL_KERNEL_BLUR, { { "radius", 2, 0, 100 } } },
  { "denoise", GST_CL_KERNEL_DENOISE,
      { { "radius", 5, 0, 15 }, { "strength", 40, 1, 255 } } },
  { "histogram", GST_CL_KERNEL_HISTOGRAM, .results = 256 },
  { "histogram3d", GST_CL_KERNEL_HISTOGRAM3D, { { "bins", 16, 1, 256 } },
      .results = 2, .per_cell = TRUE },
};

const GstClShipped *
gst_cl_shipped_find (const gchar *name)
{
  for (guint i = 0; i < G_N_ELEMENTS (shipped); i++) {
    if (g_strcmp0 (name, shipped[i].name) == 0)
      return &shipped[i];
  }
  return NULL;
}

gboolean
gst_cl_shipped_has_output (const GstClShipped *self)
{
  return self->results == 0;
}

static gboolean
complete_setting (const GstClShipped *self, const Setting *setting,
    GstStructure *parameters, gint *number, GError **error)
{
  static const GstClParam as_int = {
    .scalar = GST_CL_SCALAR_SIGNED, .scalar_size = sizeof (gint), .lanes = 1
  };

  if (!gst_structure_has_field (parameters, setting->name))
    gst_structure_set (
        parameters, setting->name, G_TYPE_INT, setting->usual, NULL);

  g_autoptr (GBytes) bytes = gst_cl_value_to_bytes (
      gst_structure_get_value (parameters, setting->name), &as_int, NULL);
  if (bytes)
    *number = *(const gint *) g_bytes_get_data (bytes, NULL);
  if (bytes && *number >= setting->least && *number <= setting->most)
    return TRUE;

  return GST_CL_REFUSE (error, ARGUMENT,
      "The parameter \"%s\" of the kernel \"%s\" must be a whole number from "
      "%d to %d",
      setting->name, self->name, setting->least, setting->most);
}

gboolean
gst_cl_shipped_complete (const GstClShipped *self, GstStructure *parameters,
    guint *results_size, GError **error)
{
  static const gchar *const layout[] = { "width", "height", "src_stride",
    "dst_stride" };
  gint numbers[G_N_ELEMENTS (self->settings)] = { 0 };

  /* With a wrong one of these the kernel would overrun the frame. */
  for (guint i = 0; i < G_N_ELEMENTS (layout); i++) {
    if (gst_structure_has_field (parameters, layout[i]))
      return GST_CL_REFUSE (error, ARGUMENT,
          "The kernel \"%s\" takes \"%s\" from the frame, not from parameters",
          self->name, layout[i]);
  }

  for (guint i = 0; i < G_N_ELEMENTS (numbers) && self->settings[i].name; i++) {
    if (!complete_setting (
            self, &self->settings[i], parameters, &numbers[i], error))
      return FALSE;
  }

  guint needed = self->results *
      (self->per_cell ? numbers[0] * numbers[0] * numbers[0] : 1);
  if (*results_size == 0)
    *results_size = needed;
  if (*results_size < needed)
    return GST_CL_REFUSE (error, ARGUMENT,
        "The kernel \"%s\" writes %u results, but results-size is %u; leave it "
        "at 0",
        self->name, needed, *results_size);
  return TRUE;
}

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
        given ? g_strdup ("source") : g_strconcat (ours->name, ".cl", NULL);
    g_string_assign (text, given ? given : ours->text);
    return TRUE;
  }

  for (guint i = 0; i < G_N_ELEMENTS (shipped); i++)
    g_string_append_printf (text, "%s%s", i ? ", " : "", shipped[i].name);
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
