/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A queue and device buffers that take one frame at a time through upload,
 * kernel and download. Several slots of a device overlap. One thread owns a
 * slot, and each function may block for ever. */

#pragma once

#include "gstclpins.h"
#include "gstclprogram.h"

typedef struct _GstClSlot GstClSlot;

/* When a command ran, on the clock of gst_cl_now(). */
typedef struct
{
  GstClStage stage;
  GstClockTime start, end;
} GstClSpan;

/* One run of a job. Other threads may read the activity and set @cancelled. */
typedef struct
{
  GstClJob job;
  GstClProgram *program;
  GstClActivity activity;
  _Atomic gboolean cancelled;
  guint sharers; /* how many runs the device has, this one included */
  gdouble row_time; /* in and out: see GstClBands */
  gboolean new_args; /* row_time was measured with other ones */
  GArray *spans; /* filled with GstClSpan, unless NULL */
  GstBuffer *output; /* out */
  GBytes *results; /* out */
} GstClRun;

/* Calls no driver. @pins may be NULL. */
GstClSlot *gst_cl_slot_new (GstClContext *context, GstClPins *pins);
void gst_cl_slot_free (GstClSlot *self);

/* After a failure the device may still use the run's memory. Report it first,
 * and call gst_cl_slot_settle() before the run is cleared. */
gboolean gst_cl_slot_run (GstClSlot *self, GstClRun *run, GError **error);
void gst_cl_slot_settle (GstClSlot *self);

void gst_cl_run_clear (GstClRun *self);
