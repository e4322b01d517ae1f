/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A frame or an event on its way through a stream. The window holds one
 * reference, and each attempt another. */

#pragma once

#include "gstcllock.h"
#include "gstclstream.h"
#include "gstcltaskstate.h"
#include "policy/gstclblame.h"
#include "policy/gstclwindow.h"

typedef struct
{
  GstClEntry entry;
  guint refs;
  GstClResult result;

  /* The rest is for a frame that needs a device. */
  GstClJob *job;
  GstClTaskState *task; /* valid until the stream is closed */
  GstClProfile *profile;
  guint64 footprint;
  guint64 unfit; /* devices that it is too large for */
  GSList *attempts; /* that may still read its inputs */
  guint starts; /* probes left out */
  GstClFrameRecord record;
  GstClUpdate detach;
} GstClFrame;

/* Takes @item. */
GstClFrame *gst_cl_frame_new (GstMiniObject *item);
GstClFrame *gst_cl_frame_ref (GstClFrame *self);
void gst_cl_frame_unref (GstClFrame *self);

/* Takes @job. */
void gst_cl_frame_set_job (
    GstClFrame *self, GstClJob *job, GstClTaskState *task);

/* What it is expected to cost on @device. */
static inline GstClTiming
gst_cl_frame_get_timing (const GstClFrame *self, guint device)
{
  return gst_cl_profile_get_timing (self->profile, device, self->footprint);
}

/* Lets a frame with a job leave; with no result if it is @lost. */
void gst_cl_frame_close (GstClFrame *self, gboolean lost, GstClockTime now);
