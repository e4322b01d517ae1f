/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Writes a Chrome trace: a process for each device, a thread for each of its
 * slots, and an event for each command. One thread at a time. */

#pragma once

#include "engine/gstclstream.h"

typedef struct _GstClTrace GstClTrace;

GstClTrace *gst_cl_trace_open (
    const gchar *path, const gchar *element, GError **error);
void gst_cl_trace_add (GstClTrace *self, const GstClNotice *notice);

gboolean gst_cl_trace_has_failed (const GstClTrace *self);

/* Makes the file whole as it stands. Fails if any write so far has. */
gboolean gst_cl_trace_sync (GstClTrace *self, GError **error);
void gst_cl_trace_close (GstClTrace *self);
