/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A user's kernel as it was loaded: from a file, a string, or the plugin.
 * Immutable and reference counted. */

#pragma once

#include "gstclshipped.h"

#define GST_CL_MAX_PREVIOUS 8

typedef struct
{
  gchar *text; /* with what it includes; the compiler counts lines as its files
                  do */
  gchar *kernel; /* NULL: the only one */
  gchar *options; /* or NULL */
  gchar *origin; /* for messages */
  const GstClShipped *shipped; /* or NULL */
  guint n_previous; /* it takes no earlier frames than that many back */
  gboolean has_images; /* perhaps */
} GstClKernelSource;

/* From the file @location, from @text, or else the shipped kernel @kernel. Each
 * may be NULL. */
GstClKernelSource *gst_cl_kernel_source_load (const gchar *location,
    const gchar *text, const gchar *kernel, const gchar *options,
    GError **error);
GstClKernelSource *gst_cl_kernel_source_ref (GstClKernelSource *self);
void gst_cl_kernel_source_unref (GstClKernelSource *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstClKernelSource, gst_cl_kernel_source_unref)
