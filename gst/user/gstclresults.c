/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclresults.h"

#define META_NAME "GstClResultsMeta"

void
gst_cl_results_register_meta (void)
{
  static const gchar *no_tags[] = { NULL };

  /* An application may have registered it, to be able to look for it. */
  if (!gst_meta_get_info (META_NAME))
    gst_meta_register_custom (META_NAME, no_tags, NULL, NULL, NULL);
}

GBytes *
gst_cl_results_add_up (const GPtrArray *results)
{
  GBytes *all = NULL;

  for (guint i = 0; i < results->len; i++) {
    if (!results->pdata[i])
      continue;
    if (!all) {
      all = g_bytes_ref (results->pdata[i]);
      continue;
    }

    gsize size;
    guint32 *sums = g_bytes_unref_to_data (all, &size);
    const guint32 *more = g_bytes_get_data (results->pdata[i], NULL);
    for (gsize j = 0; j < size / sizeof *sums; j++)
      sums[j] += more[j];
    all = g_bytes_new_take (sums, size);
  }
  return all;
}

void
gst_cl_results_add_meta (
    GstBuffer *buffer, GstElement *element, guint64 frame, GBytes *data)
{
  GstCustomMeta *meta = gst_buffer_add_custom_meta (buffer, META_NAME);
  g_autofree gchar *name = gst_element_get_name (element);

  gst_structure_set (gst_custom_meta_get_structure (meta), "frame",
      G_TYPE_UINT64, frame, "data", G_TYPE_BYTES, data, "element",
      G_TYPE_STRING, name, NULL);
}

/* GValueArray is deprecated, but plain PyGObject can read no other array. */
G_GNUC_BEGIN_IGNORE_DEPRECATIONS
static void
add_values (GstStructure *structure, const guint32 *numbers, guint count)
{
  GValueArray *array = g_value_array_new (count);
  GValue value = G_VALUE_INIT;

  for (guint i = 0; i < count; i++) {
    g_value_array_append (array, NULL);
    g_value_set_uint (
        g_value_init (g_value_array_get_nth (array, i), G_TYPE_UINT),
        numbers[i]);
  }
  g_value_take_boxed (g_value_init (&value, g_value_array_get_type ()), array);
  gst_structure_take_value (structure, "values", &value);
}
G_GNUC_END_IGNORE_DEPRECATIONS

void
gst_cl_results_post (
    GstElement *element, const GstClFrameSet *frames, GBytes *data)
{
  const gsize count = g_bytes_get_size (data) / sizeof (guint32);
  GstStructure *structure = gst_structure_new ("opencl-results", "frame",
      G_TYPE_UINT64, frames->number, "pts", G_TYPE_UINT64, frames->pts,
      "running-time", G_TYPE_UINT64, frames->running_time, "data", G_TYPE_BYTES,
      data, NULL);

  if (count <= GST_CL_MAX_POSTED_VALUES)
    add_values (structure, g_bytes_get_data (data, NULL), count);
  gst_element_post_message (
      element, gst_message_new_element (GST_OBJECT (element), structure));
}
