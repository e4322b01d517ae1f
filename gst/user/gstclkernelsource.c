/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclkernelsource.h"

#include <string.h>

#include "gstclfiles.h"

/* As in (width * 3 + 3) & ~3, or (width + 3) / 4 * 4. */
#define ROUNDED_WIDTH \
  "width[^;]{0,24}\\+ ?3u? ?\\) ?(& ?\\(?(~ ?3|-4)|/ ?4u?\\)? ?\\* ?4|>> " \
  "?2\\)? ?<< ?2)"

static gboolean
refuse_name (const gchar *kernel, GError **error)
{
  g_autoptr (GString) names = g_string_new (NULL);

  gst_cl_shipped_list (names, FALSE);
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
  *text = g_string_new (given ? given : self->shipped->text);
  return gst_cl_decode_source (*text, self->origin, error);
}

static guint
count_previous (const GstClNames *names)
{
  for (guint count = GST_CL_MAX_PREVIOUS; count > 0; count--) {
    g_autofree gchar *name = g_strdup_printf ("previous%u", count);

    if (gst_cl_names_find (names, name))
      return count;
  }
  return 0;
}

GstClKernelSource *
gst_cl_kernel_source_load (const gchar *location, const gchar *text,
    const gchar *kernel, const gchar *options, GError **error)
{
  g_autoptr (GstClKernelSource) self = g_atomic_rc_box_new0 (GstClKernelSource);
  g_autoptr (GString) own = NULL;

  self->kernel = g_strdup (kernel);
  if (!find_text (self, location, text, &own, error) ||
      !gst_cl_expansion_init (&self->expansion, g_steal_pointer (&own),
          self->origin, location, options, error))
    return NULL;
  self->rounds_width = g_regex_match_simple (
      ROUNDED_WIDTH, self->expansion.text->str, G_REGEX_RAW, 0);
  self->n_previous = count_previous (self->expansion.names);

  /* Our catalog and some drivers' caches know a program by its text, and would
   * miss a change in a file that is left to the driver. So such a text differs
   * on each load. */
  if (self->expansion.incomplete) {
    g_autofree gchar *stamp = g_uuid_string_random ();

    g_string_append_printf (self->expansion.text, "/* %s */\n", stamp);
  }
  return g_steal_pointer (&self);
}

GstClKernelSource *
gst_cl_kernel_source_new_beside (GstClKernelSource *first, const gchar *kernel)
{
  GstClKernelSource *self = g_atomic_rc_box_dup (sizeof *first, first);

  self->kernel = g_strdup (kernel);
  self->origin = g_strdup (first->origin);
  self->first = g_atomic_rc_box_acquire (first);
  return self;
}

static void
kernel_source_clear (gpointer data)
{
  GstClKernelSource *self = data;

  if (self->first)
    gst_cl_kernel_source_unref (self->first);
  else
    gst_cl_expansion_clear (&self->expansion);
  g_free (self->kernel);
  g_free (self->origin);
}

void
gst_cl_kernel_source_unref (GstClKernelSource *self)
{
  g_atomic_rc_box_release_full (self, kernel_source_clear);
}

void
gst_cl_kernel_source_append (const GstClKernelSource *self, GString *text,
    const GstClInsertion *insertion)
{
  const GstClExpansion *expansion = &self->expansion;
  gsize done = 0;

  for (guint i = 0; insertion && i < expansion->bodies->len; i++) {
    const GstClBody *body = &g_array_index (expansion->bodies, GstClBody, i);

    if (!g_str_equal (body->function->text, insertion->function))
      continue;
    g_string_append_len (
        text, expansion->text->str + done, (gssize) (body->start - done));
    g_string_append (text, insertion->first);
    done = body->start;
    if (body->end) {
      g_string_append (text, insertion->before);
      g_string_append_len (
          text, expansion->text->str + done, (gssize) (body->end - done));
      g_string_append (text, insertion->after);
      done = body->end;
    }
  }
  g_string_append (text, expansion->text->str + done);
}
