/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclselection.h"

#include <string.h>

static gboolean
contains (const gchar *text, const gchar *folded_part)
{
  g_autofree gchar *folded = g_utf8_casefold (text, -1);

  return strstr (folded, folded_part) != NULL;
}

static gboolean
matches_name (const GstClDeviceInfo *device, const gchar *part)
{
  return *part &&
      (contains (device->name, part) || contains (device->platform, part));
}

/* Dashes don't count, nor does the prefix that nvidia-smi prints. */
static gboolean
matches_uuid (const GstClDeviceInfo *device, const gchar *item)
{
  const gchar *uuid = device->uuid;

  if (!uuid)
    return FALSE;
  if (g_str_has_prefix (item, "gpu-"))
    item += strlen ("gpu-");

  do {
    item += strspn (item, "-");
    uuid += strspn (uuid, "-");
  } while (*uuid && *item == *uuid && (item++, uuid++));
  return !*uuid && !*item;
}

static gboolean
matches (const GstClDeviceInfo *device, const gchar *item)
{
  guint64 index;

  if (g_str_equal (item, "all") || matches_uuid (device, item))
    return TRUE;
  if (g_str_has_prefix (item, "name:")) {
    item += strlen ("name:");
    return matches_name (device, item + strspn (item, " \t"));
  }
  if (item[strspn (item, "0123456789")] == '\0')
    return g_ascii_string_to_unsigned (item, 10, 0, G_MAXUINT, &index, NULL) &&
        index == device->index;

  for (GstClDeviceType type = GST_CL_DEVICE_GPU;
       type <= GST_CL_DEVICE_ACCELERATOR; type++) {
    if (g_str_equal (item, gst_cl_device_type_name (type)))
      return device->type == type;
  }
  return matches_name (device, item);
}

guint64
gst_cl_selection_parse (
    const gchar *spec, const GPtrArray *devices, GString *unmatched)
{
  g_autofree gchar *valid = g_utf8_make_valid (spec, -1);
  g_auto (GStrv) items = g_strsplit (valid, ",", -1);
  guint64 selected = 0;

  for (gchar **item = items; *item; item++) {
    g_autofree gchar *folded = g_utf8_casefold (g_strstrip (*item), -1);
    guint64 found = 0;

    if (!*folded)
      continue;

    for (guint i = 0; i < devices->len; i++) {
      if (matches (devices->pdata[i], folded))
        found |= GST_CL_DEVICE_BIT (i);
    }
    if (!found)
      g_string_append_printf (
          unmatched, "%s\"%s\"", unmatched->len ? ", " : "", *item);
    selected |= found;
  }
  return selected;
}

gchar *
gst_cl_selection_list (const GPtrArray *devices)
{
  GString *list = g_string_new (NULL);

  for (guint i = 0; i < devices->len; i++) {
    const GstClDeviceInfo *device = devices->pdata[i];

    g_string_append_printf (list, "%s%u: %s (%s, %s)", i ? "; " : "", i,
        device->name, gst_cl_device_type_name (device->type), device->platform);
  }
  return g_string_free (list, FALSE);
}
