/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* How a run reads and writes surfaces. For the device layer. Each function may
 * call a driver unless it says otherwise, and fails with GST_CL_ERROR_SURFACE
 * if the GPU does. */

#pragma once

#include "gstclrun.h"
#include "gstclcontext-private.h"
#include "gstclsurface.h"

/* Where a device finds a plane of a surface, for as long as that lives. */
typedef struct
{
  cl_mem imported; /* or else: */
  const guint8 *data;
  gsize stride;
} GstClSurfacePlane;

/* Copies it to where the device of @context can read it, unless it is there.
 * Several threads may do so at once, and none waits for another. */
gboolean gst_cl_surface_fetch (
    GstMemory *surface, GstClContext *context, GstClRun *run, GError **error);

/* After that. Calls no driver. */
GstClSurfacePlane gst_cl_surface_get_plane (
    GstMemory *surface, const GstClContext *context, guint index);

/* One run's output on its way to a surface. For one thread. */
typedef struct _GstClDelivery GstClDelivery;

/* For a @run whose job has an outlet. */
GstClDelivery *gst_cl_delivery_new (
    GstClContext *context, GstClRun *run, GError **error);

/* Calls no driver. */
void gst_cl_delivery_free (GstClDelivery *self);

/* The imported buffer that passes write a plane into. NULL for all planes if
 * the output goes through the host instead. */
cl_mem gst_cl_delivery_get_plane (const GstClDelivery *self, guint index);

/* Once the device has ended, makes a surface the run's output. @host is the
 * output so far, mapped for as long as the delivery lives, or NULL. */
gboolean gst_cl_delivery_finish (
    GstClDelivery *self, const guint8 *host, GError **error);
