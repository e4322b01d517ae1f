/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The names in a kernel's text and its includes, and which of them uses which.
 * From that follows what a kernel needs of its launch, which no driver tells.
 * One thread at a time, until it is resolved. */

#pragma once

#include <glib.h>

typedef enum
{
  GST_CL_USES_SIZE = 1 << 0, /* it asks how large its launch is */
  GST_CL_USES_GROUPS = 1 << 1, /* anything about work groups */
  GST_CL_USES_LOCAL = 1 << 2, /* memory */
  GST_CL_USES_IMAGES = 1 << 3,
  GST_CL_USES_IMAGE_SIZE = 1 << 4,
} GstClUses;

typedef struct _GstClNames GstClNames;

typedef struct
{
  const gchar *text; /* NULL for a nameless piece of text */
  gboolean defined; /* as a macro or a function */
  gboolean is_kernel;
  GstClUses uses; /* once resolved, also through other names */
  GSList *users; /* of GstClName */
} GstClName;

GstClNames *gst_cl_names_new (void);
void gst_cl_names_free (GstClNames *self);

/* These two return a name that lasts as long as @self. */
GstClName *gst_cl_names_add (GstClNames *self, const gchar *text, gsize length);
GstClName *gst_cl_names_add_nameless (GstClNames *self);

/* The definition of @user mentions @self. */
void gst_cl_name_add_user (GstClName *self, GstClName *user);

/* Call once, after all text has been scanned. */
void gst_cl_names_resolve (GstClNames *self);

/* NULL if the text does not have it. */
const GstClName *gst_cl_names_find (const GstClNames *self, const gchar *text);

/* What @kernel uses, or any kernel if that is NULL. If no definition is found,
 * it is what the whole text uses. */
GstClUses gst_cl_names_get_uses (const GstClNames *self, const gchar *kernel);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstClNames, gst_cl_names_free)
