/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Joins two jobs, of which the second reads the first's output, into one. The
 * frame between them becomes a scratch image. One thread at a time. */

#pragma once

#include "gstcljob.h"

/* For two jobs that only run together. The first has no output. */
#define GST_CL_NO_IMAGE G_MAXUINT

/* It starts zeroed, and keeps the joined task for the next pair of jobs. */
typedef struct
{
  GstClTask *first, *second;
  guint image; /* of the second, which is the first's output */
  gboolean is_inner; /* that frame is never the output of the whole */

  /* The second's images keep their indices, and the first's follow. But if
   * @image is the second's main input, the first's takes that index. If the
   * second then has no output, the first's output is that of the whole. */
  GstClTask *task;
} GstClChain;

void gst_cl_chain_clear (GstClChain *self);

/* Returns TRUE if that makes a new task. */
gboolean gst_cl_chain_set_tasks (
    GstClChain *self, GstClTask *first, GstClTask *second, guint image);

/* FALSE if the two tasks need different strides for the frame between them. */
gboolean gst_cl_chain_agrees (const GstClChain *self);

/* The jobs are of those tasks. */
GstClJob *gst_cl_chain_join (
    const GstClChain *self, const GstClJob *first, const GstClJob *second);

/* Sets the tasks to those of two jobs of one element, and joins these. */
GstClJob *gst_cl_chain_link (GstClChain *self, const GstClJob *first,
    const GstClJob *second, guint image);
