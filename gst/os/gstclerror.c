/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclerror.h"

GQuark
gst_cl_error_quark (void)
{
  return g_quark_from_static_string ("gst-cl-error-quark");
}

void
gst_cl_post (GstElement *element, GstMessageType type, GstClError code,
    const gchar *text)
{
  static const struct
  {
    GQuark (*domain) (void);
    gint code;
  } kinds[] = {
    [GST_CL_ERROR_DEVICE] = { gst_resource_error_quark,
        GST_RESOURCE_ERROR_FAILED },
    [GST_CL_ERROR_NO_DEVICE] = { gst_resource_error_quark,
        GST_RESOURCE_ERROR_NOT_FOUND },
    [GST_CL_ERROR_SOURCE] = { gst_resource_error_quark,
        GST_RESOURCE_ERROR_OPEN_READ },
    [GST_CL_ERROR_BUILD] = { gst_library_error_quark, GST_LIBRARY_ERROR_INIT },
    [GST_CL_ERROR_ARGUMENT] = { gst_library_error_quark,
        GST_LIBRARY_ERROR_SETTINGS },
    [GST_CL_ERROR_KERNEL] = { gst_stream_error_quark, GST_STREAM_ERROR_FAILED },
    [GST_CL_ERROR_SIZE] = { gst_resource_error_quark,
        GST_RESOURCE_ERROR_NO_SPACE_LEFT },
    [GST_CL_ERROR_FRAME] = { gst_stream_error_quark, GST_STREAM_ERROR_FORMAT },
    [GST_CL_ERROR_TIMEOUT] = { gst_resource_error_quark,
        GST_RESOURCE_ERROR_BUSY },
    [GST_CL_ERROR_SYSTEM] = { gst_resource_error_quark,
        GST_RESOURCE_ERROR_NO_SPACE_LEFT },
    [GST_CL_ERROR_SURFACE] = { gst_resource_error_quark,
        GST_RESOURCE_ERROR_FAILED },
    [GST_CL_ERROR_CANCELLED] = { gst_core_error_quark, GST_CORE_ERROR_FAILED },
  };

  gst_element_message_full (element, type, kinds[code].domain (),
      kinds[code].code, g_utf8_make_valid (text, -1), NULL, __FILE__,
      GST_FUNCTION, __LINE__);
}

void
gst_cl_post_error (GstElement *element, const GError *error)
{
  gst_cl_post (element, GST_MESSAGE_ERROR, error->code, error->message);
}

void
gst_cl_post_warning (GstElement *element, const GError *error)
{
  gst_cl_post (element, GST_MESSAGE_WARNING, error->code, error->message);
}
