/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <gst/gst.h>

#define GST_CL_ERROR (gst_cl_error_quark ())

/* Only GST_CL_ERROR_DEVICE counts against a device. The others belong to the
 * stream that met them. */
typedef enum
{
  GST_CL_ERROR_DEVICE, /* a driver call or a command failed */
  GST_CL_ERROR_NO_DEVICE, /* nothing is installed, or nothing matches */
  GST_CL_ERROR_SOURCE, /* the kernel's text cannot be had */
  GST_CL_ERROR_BUILD, /* the compiler refused it */
  GST_CL_ERROR_ARGUMENT, /* its arguments cannot be bound */
  GST_CL_ERROR_KERNEL, /* it fails or stalls wherever it runs */
  GST_CL_ERROR_SIZE, /* the work exceeds a device's limit */
  GST_CL_ERROR_FRAME, /* a buffer does not hold the frame that it should */
  GST_CL_ERROR_TIMEOUT, /* no device became usable in time */
  GST_CL_ERROR_SYSTEM, /* the process has no memory or thread to give */
  GST_CL_ERROR_CANCELLED, /* nobody wants the result any more */
  GST_CL_ERROR_SURFACE, /* a frame in a GPU's memory cannot be reached */
} GstClError;

/* Sets an error, and is FALSE. */
#define GST_CL_REFUSE(error, code, ...) \
  (g_set_error (error, GST_CL_ERROR, GST_CL_ERROR_##code, __VA_ARGS__), FALSE)

GQuark gst_cl_error_quark (void);

/* These post a message in the GStreamer domain that fits the code. */
void gst_cl_post (GstElement *element, GstMessageType type, GstClError code,
    const gchar *text);
void gst_cl_post_error (GstElement *element, const GError *error);
void gst_cl_post_warning (GstElement *element, const GError *error);
