/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclbayer.h"

#include <string.h>

#include "gstclcaps.h"

#define ORDER_LENGTH 4

gboolean
gst_cl_bayer_parse (GstClBayer *self, const GstStructure *fields)
{
  const gchar *name = gst_structure_get_string (fields, "format");
  gchar *ending;

  if (!name || strlen (name) < ORDER_LENGTH)
    return FALSE;

  g_autofree gchar *order = g_strndup (name, ORDER_LENGTH);
  gint depth = (gint) g_ascii_strtoll (name + ORDER_LENGTH, &ending, 10);
  *self = (GstClBayer){ g_intern_string (order), 8, GST_VIDEO_FORMAT_GRAY8 };
  if (depth == 0)
    return TRUE;

  /* Only cameras' own names have no byte order. */
  if (*ending == '\0')
    gst_structure_get_int (fields, "bpp", &depth);
  self->depth = (guint) depth;
  self->format = g_str_equal (ending, "be") ? GST_VIDEO_FORMAT_GRAY16_BE
                                            : GST_VIDEO_FORMAT_GRAY16_LE;
  return depth > 8 && depth <= 16;
}

gboolean
gst_cl_bayer_is_deep (const GstStructure *fields)
{
  return gst_structure_has_name (fields, "video/x-bayer") &&
      gst_structure_has_field (fields, "format") &&
      !gst_cl_fields_allow (fields, GST_CL_BAYER_FORMATS);
}

void
gst_cl_bayer_set_rows (GstVideoInfo *stored, GstBuffer *buffer)
{
  const gsize sample = GST_VIDEO_INFO_COMP_PSTRIDE (stored, 0),
              rows = GST_VIDEO_INFO_FIELD_HEIGHT (stored);
  gsize stride = GST_ROUND_UP_4 (stored->width) * sample;

  if (sample > 1 && buffer &&
      gst_buffer_get_size (buffer) == stored->width * sample * rows)
    stride = stored->width * sample;
  stored->stride[0] = (gint) stride;
  stored->size = stride * rows;
}
