/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The device's buffers for one run after another: it brings the planes of the
 * inputs there, and those of the output and the results back. For the device
 * layer, and for one thread. */

#pragma once

#include "gstclcommands.h"
#include "gstclpins.h"

typedef struct _GstClBuffers GstClBuffers;

/* A plane as the kernels see it. */
typedef struct
{
  cl_mem handle;
  gsize stride;
} GstClDevicePlane;

/* Borrows @context and @pins, which may be NULL. Calls no driver. */
GstClBuffers *gst_cl_buffers_new (GstClContext *context, GstClPins *pins);
void gst_cl_buffers_free (GstClBuffers *self);

/* Starts a run: finds room for all that its passes use, and enqueues the
 * uploads of what the device does not have yet. */
gboolean gst_cl_buffers_upload (
    GstClBuffers *self, GstClRun *run, GstClCommands *commands, GError **error);

const GstClDevicePlane *gst_cl_buffers_get_plane (
    GstClBuffers *self, guint image, guint plane);
cl_mem gst_cl_buffers_get_results (GstClBuffers *self, guint pass);
cl_mem gst_cl_buffers_get_table (
    GstClBuffers *self, guint pass, const GstClArg *arg, GError **error);

/* Enqueues the downloads. */
gboolean gst_cl_buffers_download (GstClBuffers *self, GError **error);

/* Once those have ended: makes the run's output whole. */
void gst_cl_buffers_complete (GstClBuffers *self);

/* Ends the run, when the device has let go of its memory. */
void gst_cl_buffers_release (GstClBuffers *self);
