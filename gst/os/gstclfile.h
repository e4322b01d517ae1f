/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Reads files as users save them. @kind says in an error what the file is for.
 * Keeps no state. */

#pragma once

#include "gstclerror.h"

/* Stops soon after @limit, whatever the file is. The caller refuses a longer
 * result. */
GString *gst_cl_file_read (
    const gchar *path, const gchar *kind, gsize limit, GError **error);

/* Makes UTF-8, or text in any 8-bit encoding, with line feeds and with no byte
 * order mark. @origin names the file. */
gboolean gst_cl_file_decode (
    GString *text, const gchar *kind, const gchar *origin, GError **error);
