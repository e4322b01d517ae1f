/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A user's kernel as it was loaded: from a file, a string, or the plugin.
 * Reference counted and immutable. */

#pragma once

#include "gstclincludes.h"
#include "gstclshipped.h"

#define GST_CL_MAX_PREVIOUS 8

typedef struct _GstClKernelSource GstClKernelSource;

struct _GstClKernelSource
{
  GstClExpansion expansion;
  gchar *kernel; /* NULL: the only one */
  gchar *origin; /* for messages */
  const GstClShipped *shipped; /* or NULL */
  guint n_previous; /* it takes no earlier frames than that many back */
  gboolean rounds_width; /* its text works a padded stride out */
  GstClKernelSource
      *first; /* which owns the expansion, if that is shared; or NULL */
};

/* From the file @location, from @text, or else the shipped kernel @kernel. Each
 * may be NULL. */
GstClKernelSource *gst_cl_kernel_source_load (const gchar *location,
    const gchar *text, const gchar *kernel, const gchar *options,
    GError **error);

/* Another @kernel of the same text. */
GstClKernelSource *gst_cl_kernel_source_new_beside (
    GstClKernelSource *first, const gchar *kernel);
void gst_cl_kernel_source_unref (GstClKernelSource *self);

/* What is put into each definition of a @function. */
typedef struct
{
  const gchar *function;
  const gchar *first; /* starts it */
  const gchar *before, *after; /* enclose the rest, if its end is known */
} GstClInsertion;

/* Appends the text, with the @insertion unless that is NULL. */
void gst_cl_kernel_source_append (const GstClKernelSource *self, GString *text,
    const GstClInsertion *insertion);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstClKernelSource, gst_cl_kernel_source_unref)
