/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Where each of a kernel's arguments comes from. Reference counted, and
 * immutable once shared, so any thread may use it. */

#pragma once

#include <glib.h>
#include "gstcltag.h"

typedef enum
{
  GST_CL_ARG_VALUE,
  GST_CL_ARG_TABLE,
  GST_CL_ARG_CONSTANT_TABLE,
  GST_CL_ARG_PLANE, /* a pointer to it */
  GST_CL_ARG_IMAGE, /* a plane as an image2d_t */
  GST_CL_ARG_STRIDE, /* of a plane, as the device has it */
  GST_CL_ARG_WIDTH, /* of an image */
  GST_CL_ARG_HEIGHT,
  GST_CL_ARG_RESULTS,
  GST_CL_ARG_FRAME,
  GST_CL_ARG_SHORT_FRAME, /* its low 32 bits */
  GST_CL_ARG_PTS,
  GST_CL_ARG_AGE,
  GST_CL_ARG_INPUTS,
  GST_CL_ARG_SAMPLER,
  GST_CL_ARG_LOCAL,
} GstClArgKind;

typedef struct
{
  GstClArgKind kind;
  guint use; /* which of the pass's images, in the order of its uses */
  guint plane;
  GBytes *bytes; /* owned: of a value or a table */
  gsize size; /* of local memory */
  GstClTag *tag; /* owned: of a table */
  gboolean costs_nothing; /* the kernel takes as long with any value */
} GstClArg;

typedef struct
{
  gsize results_size; /* in bytes; 0 by default */
  guint results_back; /* it shares the results of the pass that many before it;
                         0 by default */
  guint64 local_size; /* that the kernel declares, beside its arguments; 0 by
                         default */
  guint alignment; /* that the kernel needs of an input's rows; 1 by default */
  gboolean
      light; /* with these, a banded pass needs no bands; FALSE by default */
  guint n_args;
  GstClArg args[];
} GstClArgs;

GstClArgs *gst_cl_args_new (guint n_args);
/* For (src, dst, src_stride, dst_stride), of the first planes of a pass's first
 * two images. The caller fills in @more after those. */
GstClArgs *gst_cl_args_new_for_planes (guint more);
GstClArgs *gst_cl_args_ref (GstClArgs *self);
void gst_cl_args_unref (GstClArgs *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstClArgs, gst_cl_args_unref)
