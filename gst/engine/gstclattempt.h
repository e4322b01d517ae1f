/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* One run of a frame on one device. The first to succeed wins, and the others
 * are abandoned. */

#pragma once

#include "gstclstreamstate.h"

typedef struct
{
  GstClRun *run;
  GstClStream *stream;
  GstClFrame *frame;
  GstClDevice *device;
  GstClLoadItem item;
  GList link; /* its data is set while the device counts it */
  gboolean trusted;
  gboolean probe; /* a duplicate, only to time the device */
  gboolean overdue;
  gboolean brief; /* it is expected to end soon, and is not overdue */
  gboolean stalled; /* so its time says nothing of the device's speed */
} GstClAttempt;

void gst_cl_attempt_start (GstClStream *stream, GstClFrame *frame, guint device,
    gboolean probe, GstClockTime now);

/* Whether its result would be used. */
static inline gboolean
gst_cl_attempt_is_wanted (const GstClAttempt *self)
{
  return self->link.data && !self->frame->entry.done;
}

/* Takes it off its device, because it has ended or its context is lost. Returns
 * what it cost. */
GstClockTime gst_cl_attempt_settle (GstClAttempt *self, GstClockTime now);

/* Its run has ended, and @error, if any, is not the device's. */
void gst_cl_attempt_finish (GstClAttempt *self, const GError *error);

/* The device has let go of the job. */
void gst_cl_attempt_free (GstClAttempt *self);

/* Stops all attempts of @stream at their next launch. */
void gst_cl_attempts_cancel (const GstClStream *stream);

/* How many on @device have passes of the element of @stream. */
guint gst_cl_attempts_count (const GstClStream *stream, guint device);
