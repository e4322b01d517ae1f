/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* How a user's kernel is launched over a plane. Keeps no state. */

#pragma once

#include "gstclnames.h"
#include "model/gstcllayout.h"
#include "model/gstclsignature.h"
#include "os/gstclerror.h"

typedef enum
{
  GST_CL_GRID_2D,
  GST_CL_GRID_PIXELS,
  GST_CL_GRID_BYTES,
  GST_CL_GRID_TRANSPOSED,
  GST_CL_GRID_INPUT,
} GstClGridKind;

/* What the user has set. */
typedef struct
{
  GstClGridKind kind;
  guint group[2]; /* 0 if unset; the second also if one number is given */
} GstClGridSettings;

typedef struct
{
  guint width, height; /* as a pass has them */
  guint group[2]; /* 0 for a kernel that is launched per pixel */
  gboolean guessed; /* it has local memory, and nothing states its group size */
} GstClGrid;

static inline gboolean
gst_cl_grid_is_line (const GstClGridSettings *self)
{
  return self->kind == GST_CL_GRID_PIXELS || self->kind == GST_CL_GRID_BYTES;
}

/* Reads "16x16" or "64", or NULL. */
gboolean gst_cl_grid_parse_group (
    GstClGridSettings *self, const gchar *text, GError **error);

/* The grid may be rounded up for a kernel that @knows_size. Also appends what
 * the kernel's text needs before it, which for most is nothing. Fails with
 * GST_CL_ERROR_ARGUMENT, and a clause that says why. */
gboolean gst_cl_grid_init (GstClGrid *self, const GstClGridSettings *settings,
    const GstClSignature *signature, GstClUses uses, const GstClPlane *plane,
    gboolean knows_size, GString *text, GError **error);
