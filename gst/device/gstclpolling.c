/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclpolling.h"

#define MIN_PAUSE_US 20
#define MAX_PAUSE_US 10000

GstClPolling
gst_cl_polling_begin (GstClWaitEstimate *estimate, gboolean overlapped)
{
  const GstClPolling self = { estimate, overlapped, gst_cl_now () };

  if (estimate->length > MIN_PAUSE_US * GST_USECOND)
    g_usleep (estimate->length / GST_USECOND);
  return self;
}

/* Waking late costs an overlapped device nothing, and a lone frame its time. */
void
gst_cl_polling_pause (GstClPolling *self)
{
  const gulong waited_us = (gst_cl_now () - self->start) / GST_USECOND;

  g_usleep (CLAMP (
      waited_us / (self->overlapped ? 8 : 64), MIN_PAUSE_US, MAX_PAUSE_US));
  self->paused = TRUE;
}

/* The estimate grows by steps: after one slow frame, a long sleep in each slot
 * would leave the device idle for many. */
void
gst_cl_polling_end (const GstClPolling *self)
{
  GstClWaitEstimate *estimate = self->estimate;

  if (self->paused) {
    const GstClockTime waited = gst_cl_now () - self->start;

    estimate->length = MIN (MIN (waited - waited / (self->overlapped ? 8 : 4),
                                estimate->length + waited / 8),
        GST_CL_LONGEST_SLEEP);
    estimate->overslept = 0;
  } else {
    estimate->overslept = MIN (estimate->overslept + 1, 16);
    estimate->length -=
        estimate->length * estimate->overslept / (self->overlapped ? 32 : 16);
  }
}
