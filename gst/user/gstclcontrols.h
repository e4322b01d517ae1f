/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* An object with a controllable property, a double, for each numeric parameter
 * of a kernel. It keeps no values: it asks its parent for them, and tells it of
 * changes. Any thread. */

#pragma once

#include <gst/gst.h>

typedef struct
{
  GstStructure *(*get) (
      GstObject *parent); /* all parameters; the caller frees them */
  void (*set) (GstObject *parent, const gchar *name, gdouble value);
} GstClControlsCallbacks;

/* The type with the properties for @parameters. Each set of names has its own.
 */
GType gst_cl_controls_get_type (const GstStructure *parameters);

/* Called "parameters", and a child of @parent. */
GstObject *gst_cl_controls_new (
    GType type, GstObject *parent, const GstClControlsCallbacks *callbacks);
