/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclkernelsource.h"

#include <string.h>

#include "gstclfiles.h"
#include "gstclincludes.h"
#include "model/gstclscan.h"

static gboolean
refuse_name (const gchar *kernel, GError **error)
{
  g_autoptr (GString) names = g_string_new (NULL);

  gst_cl_shipped_list (names);
  if (kernel)
    return GST_CL_REFUSE (error, SOURCE,
        "No shipped kernel is called \"%s\"; there are: %s. For one of your "
        "own, set location or source",
        kernel, names->str);
  return GST_CL_REFUSE (error, SOURCE,
      "No kernel is given. Set location to a file, source to its text, or "
      "kernel to one of: %s",
      names->str);
}

static gboolean
find_text (GstClKernelSource *self, const gchar *location, const gchar *given,
    GString **text, GError **error)
{
  if (location && given)
    return GST_CL_REFUSE (
        error, ARGUMENT, "Both location and source are set; set only one");
  if (location) {
    self->origin = g_filename_display_name (location);
    return (*text = gst_cl_read_source (location, error)) != NULL;
  }
  if (!given && !(self->shipped = gst_cl_shipped_find (self->kernel)))
    return refuse_name (self->kernel, error);

  self->origin =
      given ? g_strdup ("source") : g_strconcat (self->kernel, ".cl", NULL);
  *text =
      g_string_new (given ? given : gst_cl_shipped_get_text (self->shipped));
  return gst_cl_decode_source (*text, self->origin, error);
}

static void
look_at_names (GstClKernelSource *self, GString *text)
{
  g_autoptr (GHashTable) names = gst_cl_scan_reach (text->str, NULL);

  for (guint i = 1; i <= GST_CL_MAX_PREVIOUS; i++) {
    g_autofree gchar *name = g_strdup_printf ("previous%u", i);

    self->n_previous =
        g_hash_table_contains (names, name) ? i : self->n_previous;
  }
  self->has_images = g_hash_table_contains (names, "image2d_t");

  /* Our catalog and some drivers' caches know a program by its text, and would
   * miss a change in a file that is left to the driver. So such a text differs
   * on each load. */
  if (g_hash_table_contains (names, "include") ||
      (self->options &&
          (strstr (self->options, "-include") ||
              strstr (self->options, "-imacros")))) {
    g_autofree gchar *stamp = g_uuid_string_random ();

    g_string_append_printf (text, "/* %s */\n", stamp);
  }
}

GstClKernelSource *
gst_cl_kernel_source_load (const gchar *location, const gchar *text,
    const gchar *kernel, const gchar *options, GError **error)
{
  g_autoptr (GstClKernelSource) self = g_atomic_rc_box_new0 (GstClKernelSource);
  g_autoptr (GString) whole = g_string_new (NULL);
  g_autoptr (GString) own = NULL;

  self->kernel = g_strdup (kernel);
  self->options = gst_cl_includes_clean_options (options);
  if (!find_text (self, location, text, &own, error) ||
      !gst_cl_includes_expand (
          whole, own->str, self->origin, location, options, error))
    return NULL;

  look_at_names (self, whole);
  self->text = g_string_free (g_steal_pointer (&whole), FALSE);
  return g_steal_pointer (&self);
}

GstClKernelSource *
gst_cl_kernel_source_ref (GstClKernelSource *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
kernel_source_clear (gpointer data)
{
  GstClKernelSource *self = data;

  g_free (self->text);
  g_free (self->kernel);
  g_free (self->options);
  g_free (self->origin);
}

void
gst_cl_kernel_source_unref (GstClKernelSource *self)
{
  g_atomic_rc_box_release_full (self, kernel_source_clear);
}
