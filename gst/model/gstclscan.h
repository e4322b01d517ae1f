/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What can be told of OpenCL C without a compiler. Lines end in a line feed.
 * Keeps no state. */

#pragma once

#include <glib.h>

/* A copy in which comments, and what is between quotes, are spaces. */
gchar *gst_cl_scan_blank (const gchar *text);

/* The set of the names that the function @name uses, itself or through other
 * functions and macros. If its definition cannot be found, or @name is NULL,
 * those of all the text. */
GHashTable *gst_cl_scan_reach (const gchar *text, const gchar *name);

/* Puts @statement at the start of each definition of the function @name. */
void gst_cl_scan_insert (
    GString *text, const gchar *name, const gchar *statement);
