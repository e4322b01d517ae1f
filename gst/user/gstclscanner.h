/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The one pass over a file of OpenCL C. It notes the names, and marks the
 * places at which the text may have to be changed. It evaluates no condition,
 * and takes time in proportion to the text. */

#pragma once

#include "gstclnames.h"

typedef enum
{
  GST_CL_MARK_BODY, /* just inside the brace that starts the body of @name */
  GST_CL_MARK_END, /* just before the one that ends it, in the same branch */
  GST_CL_MARK_INCLUDE, /* of @file, or of the macro @name, or of neither */
  GST_CL_MARK_DEFINE, /* of @name, perhaps as the quoted @file */
  GST_CL_MARK_UNDEF,
  GST_CL_MARK_ONCE,
  GST_CL_MARK_IF, /* with @name, it asks whether that is undefined */
  GST_CL_MARK_ELSE, /* or #elif */
  GST_CL_MARK_ENDIF,
} GstClMarkKind;

typedef struct
{
  GstClMarkKind kind;
  gsize start, end; /* of a directive, with its line feed */
  guint next_line; /* the number of the line at @end */
  GstClName *name;
  gchar *file; /* with its opening quote or angle bracket */
  GstClName *within; /* the declaration that an include is part of, or NULL */
} GstClMark;

typedef struct
{
  GString *text;
  GArray *marks; /* of GstClMark, in order */
  GstClName *whole; /* uses all that the file does */
  const GstClName *guard; /* leaves the file empty if it is defined, or NULL */
  gboolean once; /* it has #pragma once */
  gboolean balanced; /* it closes as many brackets as it opens */
} GstClScan;

/* Takes @text, whose lines end in a line feed. No-break spaces in its code
 * become plain ones, since code that is copied from a web page has them. */
GstClScan *gst_cl_scan_new (GString *text, GstClNames *names);
void gst_cl_scan_free (GstClScan *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstClScan, gst_cl_scan_free)
