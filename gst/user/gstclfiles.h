/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Reads the files that a user names: a kernel's text, and tables. Keeps no
 * state. */

#pragma once

#include "os/gstclerror.h"

#define GST_CL_MAX_SOURCE_SIZE (4 << 20)
#define GST_CL_MAX_TABLE_SIZE (256 << 20)

/* Makes UTF-8, or text in any 8-bit encoding, with line feeds. @origin names
 * it. */
gboolean gst_cl_decode_source (
    GString *text, const gchar *origin, GError **error);

/* Such a text. */
GString *gst_cl_read_source (const gchar *path, GError **error);

GBytes *gst_cl_read_table (const gchar *path, GError **error);
