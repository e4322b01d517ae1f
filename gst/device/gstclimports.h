/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* OpenCL's side of memory that another API has made and shares by a file
 * descriptor. For the device layer, and for one thread. */

#pragma once

#include "gstclcommands.h"

/* The imported buffers that a run uses. The owner lends the array, empty. */
typedef struct
{
  GArray *handles; /* of cl_mem */
  guint acquired; /* that many of them are */
} GstClImports;

/* The buffer owns @fd, which is closed if there is none. */
cl_mem gst_cl_import (GstClContext *context, gint fd, gsize size,
    GstClActivity *activity, GError **error);

void gst_cl_imports_add (GstClImports *self, cl_mem handle);

/* Before any command uses those that were added. */
gboolean gst_cl_imports_acquire (GstClImports *self,
    const GstClContext *context, GstClCommands *commands, GError **error);

/* Behind the last such command. It forgets them all. */
gboolean gst_cl_imports_release (GstClImports *self,
    const GstClContext *context, GstClCommands *commands, GError **error);
