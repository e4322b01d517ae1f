/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* One device's OpenCL context, with its cache.
 * Reference counted and thread-safe. Every function but _ref() may call the
 * driver, and so block for ever. */

#pragma once

#include "gstcldiscovery.h"

typedef struct _GstClContext GstClContext;

/* @info must outlive the context. */
GstClContext *gst_cl_context_new (
    const GstClDeviceInfo *info, GstClActivity *activity, GError **error);
GstClContext *gst_cl_context_ref (GstClContext *self);
void gst_cl_context_unref (GstClContext *self);

/* Calls no driver. */
gboolean gst_cl_context_keeps_anything (GstClContext *self);

/* Drops what its cache has kept for owners that are closed. */
void gst_cl_context_tidy (GstClContext *self);
