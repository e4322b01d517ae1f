/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A kernel's name and arguments, as its compiler saw them. Immutable and
 * reference counted, so any thread may use it. */

#pragma once

#include <glib.h>

typedef enum
{
  GST_CL_SCALAR_OTHER, /* a struct, a typedef, void, an image */
  GST_CL_SCALAR_SIGNED,
  GST_CL_SCALAR_UNSIGNED,
  GST_CL_SCALAR_FLOAT,
} GstClScalar;

typedef enum
{
  GST_CL_SPACE_VALUE,
  GST_CL_SPACE_GLOBAL,
  GST_CL_SPACE_CONSTANT,
  GST_CL_SPACE_LOCAL,
  GST_CL_SPACE_IMAGE, /* an image2d_t; it is const if it is read_only */
  GST_CL_SPACE_SAMPLER,
} GstClSpace;

/* For a pointer, the type's fields describe what it points to. */
typedef struct
{
  gchar *name;
  gchar *type; /* "uchar4" */
  gchar *declaration; /* "global const uchar4 *" */
  GstClSpace space;
  gboolean is_const;
  gboolean is_pointer;
  GstClScalar scalar;
  guint scalar_size;
  guint lanes;
  guint size; /* 0 if unknown; three lanes take the room of four */
} GstClParam;

typedef struct
{
  gchar *kernel;
  guint n_params;
  GstClParam *params;
  guint group[2]; /* the size that it requires, or 0 */
  guint64 local_size; /* the bytes of local memory that it declares */
} GstClSignature;

/* The parameters start empty: fill each with gst_cl_param_init(). */
GstClSignature *gst_cl_signature_new (const gchar *kernel, guint n_params);
GstClSignature *gst_cl_signature_ref (GstClSignature *self);
void gst_cl_signature_unref (GstClSignature *self);

/* Keeps the first @n_params. Before it is shared. */
void gst_cl_signature_truncate (GstClSignature *self, guint n_params);

/* @type is the driver's spelling, such as "uchar*". */
void gst_cl_param_init (GstClParam *self, const gchar *name, const gchar *type,
    GstClSpace space, gboolean is_const);

/* NULL if it has none of that name. */
const GstClParam *gst_cl_signature_find (
    const GstClSignature *self, const gchar *name);

/* "gain (global const uchar *src, ...)" */
gchar *gst_cl_signature_to_string (const GstClSignature *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstClSignature, gst_cl_signature_unref)
