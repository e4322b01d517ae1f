/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclnormalization.h"

#include <math.h>

#include "os/gstclerror.h"

#define SEPARATORS ",; \t\r\n()[]{}<>\"'"
#define MAX_FLOAT16 65504

/* A number, or a fraction such as 127.5/255. */
static gboolean
read_number (const gchar *word, gdouble *number)
{
  gchar *end;

  *number = g_ascii_strtod (word, &end);
  if (end > word && *end == '/')
    *number /= g_ascii_strtod (end + 1, &end);
  return !*end && isfinite (*number);
}

/* @numbers stay as they are if @text has none. */
static gboolean
read_numbers (const GstClTensorInfo *tensor, const gchar *name,
    const gchar *text, gdouble numbers[3], GError **error)
{
  g_autoptr (GRegex) slash = g_regex_new ("\\s*/\\s*", G_REGEX_RAW, 0, NULL);
  g_autofree gchar *tight =
      g_regex_replace_literal (slash, text ? text : "", -1, 0, "/", 0, NULL);
  g_auto (GStrv) words = g_strsplit_set (tight, SEPARATORS, -1);
  const guint channels = gst_cl_tensor_info_count_channels (tensor);
  guint count = 0;

  for (gchar **word = words; *word; word++) {
    if (**word && !read_number (*word, &numbers[MIN (count, 2)]))
      return GST_CL_REFUSE (error, ARGUMENT,
          "%s is \"%s\", and \"%s\" is no number", name, text, *word);
    count += **word != 0;
  }
  if (count > 1 && count != channels)
    return GST_CL_REFUSE (error, ARGUMENT,
        "%s is \"%s\", which has %u numbers, and channels=%s takes one%s", name,
        text, count, gst_cl_tensor_channels[tensor->channels].value_nick,
        channels > 1 ? " or three" : "");
  if (count == 1)
    numbers[1] = numbers[2] = numbers[0];
  return TRUE;
}

gboolean
gst_cl_normalization_read (GstClTensorInfo *tensor, const gchar *mean,
    const gchar *std, GError **error)
{
  const gdouble most =
      tensor->type == GST_CL_TENSOR_FLOAT16 ? MAX_FLOAT16 : G_MAXFLOAT;

  for (guint c = 0; c < 3; c++) {
    tensor->mean[c] = 0;
    tensor->std[c] = 1;
  }
  if (!read_numbers (tensor, "mean", mean, tensor->mean, error) ||
      !read_numbers (tensor, "std", std, tensor->std, error))
    return FALSE;

  for (guint c = 0; c < 3; c++) {
    if (tensor->std[c] == 0)
      return GST_CL_REFUSE (error, ARGUMENT,
          "std is \"%s\", and a value is (sample - mean) / std, so it cannot "
          "be 0",
          std);
    if (MAX (fabs (tensor->mean[c]), fabs (1 - tensor->mean[c])) /
            fabs (tensor->std[c]) >
        most)
      return GST_CL_REFUSE (error, ARGUMENT,
          "mean=%g and std=%g give values that are too large for data-type=%s",
          tensor->mean[c], tensor->std[c],
          gst_cl_tensor_types[tensor->type].value_nick);
  }
  return TRUE;
}

const gchar *
gst_cl_normalization_advise (const GstClTensorInfo *tensor)
{
  for (guint c = 0; c < 3; c++) {
    if (tensor->type == GST_CL_TENSOR_UINT8 &&
        (tensor->mean[c] != 0 || tensor->std[c] != 1))
      return "mean and std are not applied, since data-type=uint8 holds the "
             "samples";
    if (tensor->mean[c] > 1)
      return "mean is above 1, but samples run from 0 to 1. Divide a mean and "
             "a std for samples up to 255 by that, as in mean=127.5/255";
  }
  return NULL;
}
