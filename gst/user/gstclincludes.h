/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Puts the files that a kernel includes into its text. So no driver has to find
 * them, a change in one is seen, and all that the kernel uses can be scanned.
 * Keeps no state. */

#pragma once

#include "gstclnames.h"

/* What lies between the braces of a function. */
typedef struct
{
  const GstClName *function;
  gsize start;
  gsize end; /* 0 if a condition or a macro hides it, or it has a block */
} GstClBody;

typedef struct
{
  GString *text; /* the compiler counts its lines as their files do */
  GstClNames *names; /* resolved */
  GArray *bodies; /* of GstClBody, in order */
  gchar *options; /* for the compiler, or NULL */
  gboolean incomplete; /* a file may be left to the driver */
} GstClExpansion;

/* Takes @text, which is called @name and comes from the file @path. Files are
 * looked for beside the one that includes them, and in the -I folders of
 * @options. @path and @options may be NULL. Clear @self after a failure too. */
gboolean gst_cl_expansion_init (GstClExpansion *self, GString *text,
    const gchar *name, const gchar *path, const gchar *options, GError **error);
void gst_cl_expansion_clear (GstClExpansion *self);
