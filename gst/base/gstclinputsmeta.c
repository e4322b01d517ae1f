/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclinputsmeta.h"

#define META_NAME "GstClInputsMeta"

/* The tag keeps it from the output. */
void
gst_cl_inputs_meta_register (void)
{
  static const gchar *tags[] = { GST_META_TAG_MEMORY_STR, NULL };

  gst_meta_register_custom (META_NAME, tags, NULL, NULL, NULL);
}

void
gst_cl_inputs_meta_add (
    GstBuffer *buffer, GstSample *first, GstSample *const *others)
{
  GstStructure *fields = gst_custom_meta_get_structure (
      gst_buffer_add_custom_meta (buffer, META_NAME));

  gst_structure_set (fields, "src", GST_TYPE_SAMPLE, first, NULL);
  for (guint i = 0; i < GST_CL_MAX_OTHERS; i++) {
    g_autofree gchar *name =
        others[i] ? g_strdup_printf ("src%u", i + 1) : NULL;

    if (name)
      gst_structure_set (fields, name, GST_TYPE_SAMPLE, others[i], NULL);
  }
}

void
gst_cl_inputs_meta_get (
    GstBuffer *buffer, GstSample **first, GstSample **others)
{
  GstCustomMeta *meta = gst_buffer_get_custom_meta (buffer, META_NAME);
  const GstStructure *fields =
      meta ? gst_custom_meta_get_structure (meta) : NULL;

  for (gint i = 0; fields && i < gst_structure_n_fields (fields); i++) {
    const gchar *name = gst_structure_nth_field_name (fields, i), *rest;
    const gint role = gst_cl_role_from_name (name, &rest);

    *(role < 0 ? first : &others[role - GST_CL_ROLE_OTHER]) =
        g_value_dup_boxed (gst_structure_get_value (fields, name));
  }
}

GstBuffer *
gst_cl_inputs_meta_remove (GstBuffer *buffer)
{
  if (gst_buffer_get_custom_meta (buffer, META_NAME)) {
    buffer = gst_buffer_make_writable (buffer);
    gst_buffer_remove_meta (
        buffer, &gst_buffer_get_custom_meta (buffer, META_NAME)->meta);
  }
  return buffer;
}
