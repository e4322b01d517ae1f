/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Where clfilter's kernel comes from: a file, a string, or the plugin. These
 * functions keep no state. */

#pragma once

#include "model/gstcljob.h"

#define GST_CL_MAX_SOURCE_SIZE (4 << 20)

/* Fills in the text and the origin of @source: from the file @location, from
 * @text, or from the shipped kernel that source->kernel names. The text starts
 * with the pixel helpers, and the compiler counts lines from after them. */
gboolean gst_cl_source_load (GstClSource *source, const gchar *location,
    const gchar *text, GError **error);
