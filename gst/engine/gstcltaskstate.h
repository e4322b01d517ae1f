/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What a stream knows about one of its tasks: the kernels, where they run, and
 * what they cost. It lasts while anything else holds the task. */

#pragma once

#include "gstclcatalog.h"
#include "gstclprofile.h"

/* What a banded pass last measured on a device. */
typedef struct
{
  gdouble row_time;
  GstClArgs *args;
} GstClBandTime;

typedef struct
{
  GstClTask *task;
  GstClKernel **kernels; /* by pass */
  guint64 key; /* of the kernels */
  GstClBandTime *band_times; /* GST_CL_MAX_DEVICES for each pass */
  gboolean trusted;

  gboolean tentative; /* it has only been polled, so its refusal ends nothing */
  guint undone; /* frames */
  guint preparing; /* threads that wait for a device to build it */
  guint64 unfit; /* devices that it is too large for */
  guint64 told; /* devices whose refusal the user has been told */
} GstClTaskState;

/* @previous is the stream's task before this one, or NULL. */
GstClTaskState *gst_cl_task_state_new (
    GstClTask *task, const GstClTaskState *previous);
void gst_cl_task_state_free (GstClTaskState *self);

gboolean gst_cl_task_state_is_built (const GstClTaskState *self, guint device);
gboolean gst_cl_task_state_is_proven (const GstClTaskState *self);

/* The first of its kernels that @device has refused to build, or NULL. */
GstClKernel *gst_cl_task_state_find_refused (
    const GstClTaskState *self, guint device);

/* Its kernels, for a message. */
gchar *gst_cl_task_state_describe (const GstClTaskState *self);

/* The profile of @job, which is one of this task. Returns a reference. */
GstClProfile *gst_cl_task_state_get_profile (
    const GstClTaskState *self, const GstClJob *job);

/* A run of @job with the programs of @device, which must have built them. */
GstClRun *gst_cl_task_state_new_run (
    const GstClTaskState *self, const GstClJob *job, guint device);

/* Learns from such a run that has succeeded. */
void gst_cl_task_state_note_run (
    GstClTaskState *self, const GstClRun *run, guint device);
