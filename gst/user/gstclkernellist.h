/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The kernels that an element runs on each frame, and the buffers between them.
 * Reference counted, and immutable but for @rows. */

#pragma once

#include "gstclkernelsource.h"

#define GST_CL_MAX_KERNELS 64
#define GST_CL_MAX_BUFFERS 32
#define GST_CL_MAX_BUFFER_PIXEL 65536

/* How a kernel that takes no stride finds its rows. */
typedef enum
{
  GST_CL_ROWS_UNKNOWN,
  GST_CL_ROWS_PACKED,
  GST_CL_ROWS_PADDED, /* to four bytes, as GStreamer pads them */
} GstClRows;

typedef struct
{
  const gchar *name; /* interned; NULL after the last */
  guint pixel_size; /* in bytes */
} GstClNamedBuffer;

typedef struct
{
  guint n_kernels;
  GstClKernelSource
      *kernels[GST_CL_MAX_KERNELS]; /* all are shipped, or all have one text */
  GstClNamedBuffer buffers[GST_CL_MAX_BUFFERS + 1];
  gint rows; /* atomic: the GstClRows that its first output has shown */
} GstClKernelList;

/* The names in a "kernel" property, which may be NULL. */
GStrv gst_cl_kernel_list_split (const gchar *kernels);

/* From the properties of those names. Each may be NULL. */
GstClKernelList *gst_cl_kernel_list_load (const gchar *location,
    const gchar *text, const gchar *kernels, const gchar *options,
    const GstStructure *buffers, GError **error);
GstClKernelList *gst_cl_kernel_list_ref (GstClKernelList *self);
void gst_cl_kernel_list_unref (GstClKernelList *self);

/* None of its kernels takes earlier frames than that many back. */
guint gst_cl_kernel_list_count_previous (const GstClKernelList *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstClKernelList, gst_cl_kernel_list_unref)
