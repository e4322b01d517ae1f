/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The values of "parameters", for arguments of each kind and for each shipped
 * kernel; and the other properties that are parsed. */

#include "fuzz.h"
#include "user/gstclgrid.h"
#include "user/gstclkernelcaps.h"
#include "user/gstclshipped.h"
#include "user/gstclvalues.h"

/* GStreamer's own parser gets no more than a launch line would hold. */
#define MAX_STRUCTURE 4096

/* GLib leaks its table of names each time that outgrows it. */
const char *
__lsan_default_options (
    void) /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
{
  return "detect_leaks=0";
}

static gboolean
convert_value (GQuark name, const GValue *value, gpointer unused)
{
  static const gchar *const types[] = { "char", "uint", "long", "ulong",
    "float", "double", "uchar3", "short3*", "float*", "S*" };
  g_autoptr (GstClSignature) signature =
      gst_cl_signature_new ("k", G_N_ELEMENTS (types));

  for (guint i = 0; i < G_N_ELEMENTS (types); i++) {
    GstClParam *param = &signature->params[i];
    g_autoptr (GError) error = NULL;

    gst_cl_param_init (param, "a", types[i], GST_CL_SPACE_VALUE, TRUE);
    g_autoptr (GBytes) bytes = gst_cl_value_to_bytes (value, param, &error);
    g_assert ((bytes == NULL) == (error != NULL));
    g_assert (!bytes ||
        (param->is_pointer
                ? g_bytes_get_size (bytes) % MAX (param->size, 1) == 0
                : g_bytes_get_size (bytes) == param->size));
  }
  return TRUE;
}

static void
complete_shipped (const GstStructure *given)
{
  g_autoptr (GString) list = g_string_new (NULL);
  GstVideoInfo out;

  gst_video_info_set_format (&out, GST_VIDEO_FORMAT_RGB, 2, 2);
  gst_cl_shipped_list (list, FALSE);
  g_auto (GStrv) names = g_strsplit (list->str, ", ", -1);
  for (gchar **name = names; *name; name++) {
    g_autoptr (GstStructure) parameters = gst_structure_copy (given);
    g_autoptr (GError) error = NULL;
    const gboolean fits = gst_cl_shipped_complete (gst_cl_shipped_find (*name),
        &out, parameters, &(guint){ 0 }, &(gboolean){ FALSE }, &error);

    g_assert (fits == (error == NULL));
  }
}

void
fuzz (GString *text)
{
  if (!g_utf8_validate (text->str, -1, NULL))
    return;

  /* That parser has CRITICALs of its own. */
  const GLogLevelFlags fatal = g_log_set_always_fatal (G_LOG_LEVEL_ERROR);
  g_autoptr (GstStructure) parameters = text->len <= MAX_STRUCTURE
      ? gst_structure_new_from_string (text->str)
      : NULL;
  g_log_set_always_fatal (fatal);
  if (!parameters)
    parameters =
        gst_structure_new ("p", "radius", G_TYPE_STRING, text->str, NULL);

  gst_structure_foreach (parameters, convert_value, NULL);
  complete_shipped (parameters);
  g_free (gst_cl_kernel_parse_formats (text->str, NULL));
  gst_cl_grid_parse_group (&(GstClGridSettings){ 0 }, text->str, NULL);
}
