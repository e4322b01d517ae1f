/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Buffers that a slot keeps from run to run. Each run asks for them in the same
 * order as the last of its task, and so gets those that it had. For the device
 * layer, and for one thread. */

#pragma once

#include "gstclcommands.h"

/* The owner sets the first two members, and the rest start zeroed. */
typedef struct
{
  GstClContext *context;
  gboolean staging; /* they are pinned host memory, not the device's */

  GArray *entries;
  guint taken; /* by this run */
} GstClBufferCache;

void gst_cl_buffer_cache_clear (GstClBufferCache *self);

/* A new run begins. Lets go of those that no run has asked for in a while. */
void gst_cl_buffer_cache_begin (GstClBufferCache *self);

/* The next one, of at least @size bytes: a cl_mem, or for staging its bytes. */
gpointer gst_cl_buffer_cache_take (GstClBufferCache *self, gsize size,
    GstClCommands *commands, GError **error);
