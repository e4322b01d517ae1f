/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gstclcontext-private.h"
#include "gstclprogram.h"

/* A program's kernel objects. Setting arguments is not thread-safe, so each
 * thread borrows its own. */
typedef struct _GstClLauncher GstClLauncher;

/* The events of one band: whole work groups, then the right edge. */
typedef struct
{
  cl_event events[2];
  guint n_events;
} GstClLaunch;

GstClLauncher *gst_cl_launcher_acquire (
    GstClProgram *program, GstClActivity *activity, GError **error);
void gst_cl_launcher_release (GstClLauncher *self);

gboolean gst_cl_launcher_set_arg (GstClLauncher *self, guint index, gsize size,
    gconstpointer value, GError **error);

/* Enqueues @rows rows from @top, each @width pixels wide. The caller releases
 * the events in @launch, after a failure too. */
gboolean gst_cl_launcher_enqueue (GstClLauncher *self, cl_command_queue queue,
    guint width, guint top, guint rows, GstClLaunch *launch, GError **error);
