/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Puts the files that a kernel includes into its text. So no driver has to find
 * them, a change in one is seen, and all that the kernel uses can be read.
 * Keeps no state. */

#pragma once

#include "os/gstclerror.h"

/* Appends @text, which is called @name and comes from the file @path, unless
 * that is NULL. Files are looked for beside the one that includes them, and in
 * the -I folders of @options; others are left to the driver. */
gboolean gst_cl_includes_expand (GString *result, const gchar *text,
    const gchar *name, const gchar *path, const gchar *options, GError **error);

/* @options without the -I folders that are in quotes, which drivers split at
 * their spaces. NULL for NULL. */
gchar *gst_cl_includes_clean_options (const gchar *options);
