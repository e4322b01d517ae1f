/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Joins jobs that write parts of one output, one after the other, into one. One
 * thread at a time. */

#pragma once

#include "gstcljob.h"

/* It starts zeroed, and keeps the joined task for the next jobs. */
typedef struct
{
  GPtrArray *parts; /* of GstClTask */
  GstClTask *task;
} GstClStack;

void gst_cl_stack_clear (GstClStack *self);

/* @jobs are at least one, and have the same image GST_CL_OUTPUT. @is_new is set
 * if the result has a new task. */
GstClJob *gst_cl_stack_join (
    GstClStack *self, const GPtrArray *jobs, gboolean *is_new);
