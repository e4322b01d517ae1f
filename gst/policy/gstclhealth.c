/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclhealth.h"

#define FIRST_BACKOFF (50 * GST_MSECOND)
#define LAST_BACKOFF (5 * GST_SECOND)
#define STREAK_TO_FORGIVE 16

#define HOPELESS_AFTER (10 * GST_SECOND)
#define HOPELESS_IN_TIMEOUTS 10

/* A build that takes longer may itself be stuck, behind a kernel that hangs. */
#define COMPILE_PATIENCE (20 * GST_SECOND)

#define SILENT_AFTER (3 * GST_SECOND)

/* Progress inside a frame wakes nobody, so a stalled device is looked at. */
#define STALLED_CHECK_INTERVAL (100 * GST_MSECOND)

const gchar *
gst_cl_state_name (GstClState state)
{
  static const gchar *const names[] = { "starting", "ready", "stalled",
    "failed" };

  return names[state];
}

void
gst_cl_health_start (GstClHealth *self)
{
  if (self->state != GST_CL_STATE_STALLED)
    self->state = GST_CL_STATE_READY;
}

void
gst_cl_health_note_progress (GstClHealth *self, GstClockTime when)
{
  self->progress = MAX (self->progress, when);
}

void
gst_cl_health_note_frame (GstClHealth *self)
{
  if (self->streak < STREAK_TO_FORGIVE)
    self->streak++;
  else
    self->backoff = 0;
}

void
gst_cl_health_note_compiling (
    GstClHealth *self, GstClockTime compiling_since, GstClockTime now)
{
  const GstClockTime from = MAX (self->excused_from, self->progress),
                     until = MIN (self->excused_until, now);

  if (self->state == GST_CL_STATE_READY && until > from)
    self->progress += until - from;
  self->excused_from = now;
  self->excused_until =
      compiling_since ? compiling_since + COMPILE_PATIENCE : 0;
}

void
gst_cl_health_fail (GstClHealth *self, GstClockTime now)
{
  self->state = GST_CL_STATE_FAILED;
  self->streak = 0;
  self->backoff = CLAMP (2 * self->backoff, FIRST_BACKOFF, LAST_BACKOFF);
  self->retry_at = now + self->backoff;
}

GstClVerdict
gst_cl_health_check (GstClHealth *self, gboolean busy, GstClockTime timeout,
    GstClockTime now, GstClockTime *next)
{
  GstClVerdict verdict = GST_CL_VERDICT_NONE;

  if (self->state == GST_CL_STATE_STALLED &&
      (!busy || self->progress > self->stalled_at)) {
    self->state = GST_CL_STATE_READY;
    verdict = GST_CL_VERDICT_ANSWERED;
  } else if (self->state == GST_CL_STATE_READY && busy && timeout &&
      now >= self->progress + timeout) {
    self->state = GST_CL_STATE_STALLED;
    self->stalled_at = self->progress;
    verdict = GST_CL_VERDICT_STALLED;
  } else if (self->state == GST_CL_STATE_STALLED && timeout &&
      now >= self->stalled_at +
              MAX (HOPELESS_AFTER, HOPELESS_IN_TIMEOUTS * timeout)) {
    verdict = GST_CL_VERDICT_HOPELESS;
  }

  self->silent = busy && now >= self->progress + SILENT_AFTER;
  if (busy && !self->silent)
    *next = MIN (*next, self->progress + SILENT_AFTER);

  if (self->state == GST_CL_STATE_STALLED || self->silent)
    *next = MIN (*next, now + STALLED_CHECK_INTERVAL);
  else if (self->state == GST_CL_STATE_READY && busy && timeout)
    *next = MIN (*next, self->progress + timeout);
  return verdict;
}
