/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclkernellist.h"

#include "gstclvalues.h"

GStrv
gst_cl_kernel_list_split (const gchar *kernels)
{
  g_auto (GStrv) words =
      g_strsplit_set (kernels ? kernels : "", ", \t\r\n", -1);
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();

  for (gchar **word = words; *word; word++) {
    if (**word)
      g_strv_builder_add (names, *word);
  }
  return g_strv_builder_end (names);
}

/* One of that name is replaced. */
static gboolean
add_buffer (
    GstClKernelList *self, const gchar *name, guint pixel_size, GError **error)
{
  GstClNamedBuffer *buffer = self->buffers;

  while (buffer->name && !g_str_equal (buffer->name, name))
    buffer++;
  if (buffer == &self->buffers[GST_CL_MAX_BUFFERS])
    return GST_CL_REFUSE (
        error, ARGUMENT, "There are more than %d buffers", GST_CL_MAX_BUFFERS);
  *buffer = (GstClNamedBuffer){ g_intern_string (name), pixel_size };
  return TRUE;
}

static gboolean
read_buffers (
    GstClKernelList *self, const GstStructure *buffers, GError **error)
{
  for (gint i = 0; buffers && i < gst_structure_n_fields (buffers); i++) {
    const gchar *name = gst_structure_nth_field_name (buffers, i);
    gdouble size;

    if (!gst_cl_value_to_double (
            gst_structure_get_value (buffers, name), &size) ||
        !(size >= 1 && size <= GST_CL_MAX_BUFFER_PIXEL) || size != (guint) size)
      return GST_CL_REFUSE (error, ARGUMENT,
          "The buffer \"%s\" must have a whole number of bytes for each pixel, "
          "from 1 to %d, as in buffers=\"b,%s=4\"",
          name, GST_CL_MAX_BUFFER_PIXEL, name);
    if (!add_buffer (self, name, (guint) size, error))
      return FALSE;
  }
  return TRUE;
}

static gboolean
provide_for_shipped (GstClKernelList *self, GError **error)
{
  const gchar *counter = NULL;

  for (guint i = 0; i < self->n_kernels && self->kernels[i]->shipped; i++) {
    const GstClShipped *shipped = self->kernels[i]->shipped;

    if (shipped->results && counter)
      return GST_CL_REFUSE (error, ARGUMENT,
          "The kernels \"%s\" and \"%s\" both have results, and an element has "
          "one set of those. Give each an element of its own",
          counter, shipped->name);
    counter = shipped->results ? shipped->name : counter;
    if (shipped->state &&
        !add_buffer (self, shipped->state, sizeof (guint32), error))
      return FALSE;
  }
  return TRUE;
}

GstClKernelList *
gst_cl_kernel_list_load (const gchar *location, const gchar *text,
    const gchar *kernels, const gchar *options, const GstStructure *buffers,
    GError **error)
{
  g_autoptr (GstClKernelList) self = g_atomic_rc_box_new0 (GstClKernelList);
  g_auto (GStrv) names = gst_cl_kernel_list_split (kernels);
  const guint count = MAX (g_strv_length (names), 1);

  if (count > GST_CL_MAX_KERNELS) {
    g_set_error (error, GST_CL_ERROR, GST_CL_ERROR_ARGUMENT,
        "kernel has %u names, and the limit is %d", count, GST_CL_MAX_KERNELS);
    return NULL;
  }
  for (; self->n_kernels < count; self->n_kernels++) {
    const guint i = self->n_kernels;

    self->kernels[i] = i > 0 && !self->kernels[0]->shipped
        ? gst_cl_kernel_source_new_beside (self->kernels[0], names[i])
        : gst_cl_kernel_source_load (location, text, names[i], options, error);
    if (!self->kernels[i])
      return NULL;
  }
  return read_buffers (self, buffers, error) &&
          provide_for_shipped (self, error)
      ? g_steal_pointer (&self)
      : NULL;
}

GstClKernelList *
gst_cl_kernel_list_ref (GstClKernelList *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
kernel_list_clear (gpointer data)
{
  GstClKernelList *self = data;

  for (guint i = 0; i < self->n_kernels; i++)
    gst_cl_kernel_source_unref (self->kernels[i]);
}

void
gst_cl_kernel_list_unref (GstClKernelList *self)
{
  g_atomic_rc_box_release_full (self, kernel_list_clear);
}

guint
gst_cl_kernel_list_count_previous (const GstClKernelList *self)
{
  guint count = 0;

  for (guint i = 0; i < self->n_kernels; i++)
    count = MAX (count, self->kernels[i]->n_previous);
  return count;
}
