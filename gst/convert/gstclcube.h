/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A colour lookup table from a .cube file: a curve for each channel, a cube, or
 * the curves and then the cube. Immutable and reference counted. */

#pragma once

#include "os/gstclerror.h"

#define GST_CL_CUBE_MAX_FILE_SIZE (128 << 20)
#define GST_CL_CUBE_MAX_1D_SIZE 65536
#define GST_CL_CUBE_MAX_3D_SIZE 144

typedef struct
{
  guint size; /* along each axis; 0 if the file has no such table */
  gdouble least[3], most[3]; /* the inputs at its ends */
  const gfloat (*entries)[3]; /* in a cube, red changes fastest */
} GstClCubeTable;

typedef struct
{
  GstClCubeTable curves, cube;
  GArray *entries; /* of both */
} GstClCube;

GstClCube *gst_cl_cube_load (const gchar *path, GError **error);

/* Of a file's content, which it changes. @origin names the file. */
GstClCube *gst_cl_cube_parse (
    GString *text, const gchar *origin, GError **error);

GstClCube *gst_cl_cube_ref (GstClCube *self);
void gst_cl_cube_unref (GstClCube *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstClCube, gst_cl_cube_unref)
