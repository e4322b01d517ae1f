/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclkernelcaps.h"

#include "gstcluserkernel-private.h"

gchar *
gst_cl_kernel_parse_formats (const gchar *text, GError **error)
{
  g_auto (GStrv) known = g_strsplit (GST_CL_KERNEL_FORMATS, ", ", -1);
  g_auto (GStrv) names = g_strsplit_set (text ? text : "", ", \t{}\"", -1);
  g_autoptr (GString) formats = g_string_new (NULL);

  for (gchar **name = names; *name; name++) {
    gchar **match = known;

    while (*match && g_ascii_strcasecmp (*match, *name) != 0)
      match++;
    if (*match) {
      g_string_append_printf (
          formats, "%s%s", formats->len ? ", " : "", *match);
    } else if (**name) {
      g_set_error (error, GST_CL_ERROR, GST_CL_ERROR_ARGUMENT,
          "formats names \"%s\", which no kernel can be given. There are: %s",
          *name, GST_CL_KERNEL_FORMATS);
      return NULL;
    }
  }
  return g_strdup (formats->len ? formats->str : GST_CL_USUAL_KERNEL_FORMATS);
}

static GstClOutputKind
get_output (GstElement *element)
{
  GstClUserKernel *self = gst_cl_user_kernel_of (element);
  GST_CL_LOCKED (&self->lock);

  return self->started ? self->settings.output : self->output;
}

/* A list with a mistake is left to the start, which can tell of it. */
static gchar *
get_formats (GstElement *element, GstPadDirection direction)
{
  GstClUserKernel *self = gst_cl_user_kernel_of (element);

  if (direction == GST_PAD_SRC && get_output (element) == GST_CL_OUTPUT_GRAY8)
    return g_strdup ("GRAY8");

  GST_CL_LOCKED (&self->lock);
  gchar *formats = self->started
      ? g_strdup (self->used_formats)
      : gst_cl_kernel_parse_formats (self->formats, NULL);
  return formats ? formats : g_strdup (GST_CL_KERNEL_FORMATS);
}

static gboolean
keeps_caps (GstElement *element)
{
  const GstClOutputKind output = get_output (element);

  return output == GST_CL_OUTPUT_SAME || output == GST_CL_OUTPUT_PASSTHROUGH;
}

/* For any output, the first choice is the input's caps. */
static gboolean
transform (GstElement *element, GstPadDirection direction, GstClChoice choice,
    GstStructure *fields)
{
  if (get_output (element) == GST_CL_OUTPUT_GRAY8) {
    gst_cl_fields_set_formats (fields, NULL);
    return choice == GST_CL_CHOICE_FIRST;
  }
  if (choice == GST_CL_CHOICE_SECOND)
    gst_cl_fields_open (fields);
  return TRUE;
}

static gboolean
fixate (GstElement *element, const GstVideoInfo *in, GstStructure *fields)
{
  if (get_output (element) == GST_CL_OUTPUT_ANY)
    gst_cl_fields_follow (fields, in);
  return TRUE;
}

static gboolean
claims_scaling (GstElement *element)
{
  return get_output (element) == GST_CL_OUTPUT_ANY;
}

/* The first choice is the input's caps, or gray for a gray output. */
static gboolean
transform_widely (GstElement *element, GstPadDirection direction,
    GstClChoice choice, GstStructure *fields)
{
  const GstClOutputKind output = get_output (element);

  if (choice == GST_CL_CHOICE_SECOND && output == GST_CL_OUTPUT_ANY) {
    gst_cl_fields_open (fields);
  } else if (choice == GST_CL_CHOICE_SECOND) {
    gst_cl_fields_set_formats (fields, NULL);
  } else if (output == GST_CL_OUTPUT_GRAY8) {
    if (direction == GST_PAD_SRC && !gst_cl_fields_allow (fields, "GRAY8"))
      return FALSE;
    gst_cl_fields_set_formats (
        fields, direction == GST_PAD_SINK ? "GRAY8" : NULL);
  }
  return TRUE;
}

static gboolean
fixate_widely (
    GstElement *element, const GstVideoInfo *in, GstStructure *fields)
{
  gst_cl_fields_follow (fields, in);
  return TRUE;
}

GstClCapsRules
gst_cl_kernel_get_caps_rules (void)
{
  static const GstClCapsRules wider = { transform_widely, fixate_widely,
    .claims_scaling = claims_scaling };

  return (GstClCapsRules){ transform, fixate, keeps_caps, get_formats,
    .claims_scaling = claims_scaling, .wider = &wider };
}
