/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What a slot needs to run a job once, and what comes of it. The slot's thread
 * has it meanwhile; others may read the activity and set @cancelled. */

#pragma once

#include "gstclprogram.h"
#include "model/gstcljob.h"

/* When a command ran, on the clock of gst_cl_now(). */
typedef struct
{
  GstClStage stage;
  guint pass; /* the first for an upload, and the last for a download */
  GstClockTime start, end;
} GstClSpan;

/* What a pass has written of its output. */
typedef enum
{
  GST_CL_COVERAGE_WHOLE, /* or nobody has looked */
  GST_CL_COVERAGE_CUT, /* all but the last rows or columns */
  GST_CL_COVERAGE_LITTLE, /* less than half */
  GST_CL_COVERAGE_PADDED, /* rows with padding, although they were to be packed
                           */
} GstClCoverage;

typedef struct
{
  GstClProgram *program; /* owned */
  gdouble row_time; /* in and out: see GstClBands */
  gboolean new_args; /* row_time was measured with other ones */
  GBytes *checked; /* the slot's: what a checked pass has written */
  GstClCoverage coverage; /* out */
} GstClRunPass;

typedef struct
{
  const GstClJob *job; /* borrowed until the slot has settled */
  GstClActivity activity;
  _Atomic gboolean cancelled;
  guint sharers; /* how many runs the device has, this one included */
  guint slot; /* out: a number for the trace */
  GArray *spans; /* filled with GstClSpan, unless NULL */
  GstBuffer *output; /* out */
  guint n_images;
  GstClInput **states; /* out: by image, not mapped; NULL if it has no state */
  GPtrArray
      *results; /* out: for each pass a GBytes or NULL; NULL if none has any */
  guint n_passes;
  GstClRunPass passes[];
} GstClRun;

/* The caller fills in the passes. */
GstClRun *gst_cl_run_new (const GstClJob *job);

/* Makes @buffer that of @image, which is its output or a state. */
void gst_cl_run_take_buffer (GstClRun *self, guint image, GstBuffer *buffer);

/* May call the driver. */
void gst_cl_run_free (GstClRun *self);

/* Whether it is waiting for a kernel that is not trusted. */
gboolean gst_cl_run_is_in_untrusted_kernel (const GstClRun *self);
