/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The values that a user has given a kernel. Immutable and reference counted.
 */

#pragma once

#include <gst/gst.h>

typedef struct
{
  GstStructure *given;
  GstStructure
      *values; /* the same, with the bytes of each file that is named */
} GstClParameters;

/* Those of @base with @changes on top. Either may be NULL. The files that
 * @changes names are read now. */
GstClParameters *gst_cl_parameters_new (
    const GstClParameters *base, const GstStructure *changes, GError **error);

/* Those of @base that @keeps, with @changes, unless NULL, on top. */
GstClParameters *gst_cl_parameters_select (const GstClParameters *base,
    gboolean (*keeps) (gconstpointer data, const gchar *name),
    gconstpointer data, const GstClParameters *changes);

GstClParameters *gst_cl_parameters_ref (GstClParameters *self);
void gst_cl_parameters_unref (GstClParameters *self);

/* Sets each field of @changes in @structure. */
void gst_cl_structure_merge (
    GstStructure *structure, const GstStructure *changes);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstClParameters, gst_cl_parameters_unref)
