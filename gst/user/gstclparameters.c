/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclparameters.h"

#include <string.h>

#include "gstclfiles.h"

#define FILE_PREFIX "file:"

void
gst_cl_structure_merge (GstStructure *structure, const GstStructure *changes)
{
  for (gint i = 0; changes && i < gst_structure_n_fields (changes); i++) {
    const gchar *name = gst_structure_nth_field_name (changes, i);

    gst_structure_set_value (
        structure, name, gst_structure_get_value (changes, name));
  }
}

static GstClParameters *
copy (const GstClParameters *base)
{
  GstClParameters *self = g_atomic_rc_box_new (GstClParameters);

  self->given = base ? gst_structure_copy (base->given)
                     : gst_structure_new_empty ("parameters");
  self->values = gst_structure_copy (base ? base->values : self->given);
  return self;
}

GstClParameters *
gst_cl_parameters_new (
    const GstClParameters *base, const GstStructure *changes, GError **error)
{
  g_autoptr (GstClParameters) self = copy (base);

  gst_cl_structure_merge (self->given, changes);
  gst_cl_structure_merge (self->values, changes);
  for (gint i = 0; changes && i < gst_structure_n_fields (changes); i++) {
    const gchar *name = gst_structure_nth_field_name (changes, i),
                *text = gst_structure_get_string (changes, name);

    if (!text || !g_str_has_prefix (text, FILE_PREFIX))
      continue;

    g_autoptr (GBytes) table =
        gst_cl_read_table (text + strlen (FILE_PREFIX), error);
    if (!table)
      return NULL;
    gst_structure_set (self->values, name, G_TYPE_BYTES, table, NULL);
  }
  return g_steal_pointer (&self);
}

GstClParameters *
gst_cl_parameters_select (const GstClParameters *base,
    gboolean (*keeps) (gconstpointer data, const gchar *name),
    gconstpointer data, const GstClParameters *changes)
{
  GstClParameters *self = copy (base);

  for (gint i = 0; i < gst_structure_n_fields (base->given); i++) {
    const gchar *name = gst_structure_nth_field_name (base->given, i);

    if (!keeps (data, name)) {
      gst_structure_remove_field (self->given, name);
      gst_structure_remove_field (self->values, name);
    }
  }
  if (changes) {
    gst_cl_structure_merge (self->given, changes->given);
    gst_cl_structure_merge (self->values, changes->values);
  }
  return self;
}

GstClParameters *
gst_cl_parameters_ref (GstClParameters *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
parameters_clear (gpointer data)
{
  gst_structure_free (((GstClParameters *) data)->given);
  gst_structure_free (((GstClParameters *) data)->values);
}

void
gst_cl_parameters_unref (GstClParameters *self)
{
  g_atomic_rc_box_release_full (self, parameters_clear);
}
