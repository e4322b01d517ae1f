/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Whether a device can be trusted with frames. A plain state machine that is
 * given the time; its owner does the locking. It starts zeroed. */

#pragma once

#include <gst/gst.h>

typedef enum
{
  GST_CL_STATE_STARTING,
  GST_CL_STATE_READY,
  GST_CL_STATE_STALLED,
  GST_CL_STATE_FAILED,
} GstClState;

typedef enum
{
  GST_CL_VERDICT_NONE,
  GST_CL_VERDICT_STALLED,
  GST_CL_VERDICT_ANSWERED,
  GST_CL_VERDICT_HOPELESS, /* stalled so long that a new context is worth a try
                            */
} GstClVerdict;

typedef struct
{
  GstClState state;
  GstClockTime progress; /* the last sign of life */
  GstClockTime stalled_at;
  GstClockTime retry_at;
  GstClockTime backoff;
  guint streak; /* frames since the last failure */
  gboolean silent; /* for long, whatever the timeout is */
  GstClockTime excused_from, excused_until; /* while its driver compiles */
} GstClHealth;

const gchar *gst_cl_state_name (GstClState state);

/* The device has built a program in a new context. */
void gst_cl_health_start (GstClHealth *self);

/* It showed life at @when, or was idle until then. */
void gst_cl_health_note_progress (GstClHealth *self, GstClockTime when);

void gst_cl_health_note_frame (GstClHealth *self);

/* Call before each check, and whenever the answer changes. A driver that
 * compiles may hold up all its kernels, so that time does not count as silence.
 * @compiling_since is when it last began or ended a build, or 0 if it has none
 * under way. */
void gst_cl_health_note_compiling (
    GstClHealth *self, GstClockTime compiling_since, GstClockTime now);

/* Its context is lost; self->retry_at says when to make the next. */
void gst_cl_health_fail (GstClHealth *self, GstClockTime now);

/* Judges a device that is @busy or not; a @timeout of 0 is off. Lowers @next
 * to the time at which the verdict could differ. */
GstClVerdict gst_cl_health_check (GstClHealth *self, gboolean busy,
    GstClockTime timeout, GstClockTime now, GstClockTime *next);
