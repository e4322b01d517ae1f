/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstcltimer.h"

static GSequence *timers;
static GstClCond changed;

static gint
compare_times (gconstpointer first, gconstpointer second, gpointer unused)
{
  const GstClUpdate *a = first, *b = second;

  return (a->at > b->at) - (a->at < b->at);
}

void
gst_cl_update_request_at (GstClUpdate *self, GstClockTime time)
{
  if (!GST_CLOCK_TIME_IS_VALID (time) || (self->timer && self->at <= time))
    return;

  gst_cl_update_stop_timer (self);
  timers = timers ? timers : g_sequence_new (NULL);
  self->at = time;
  self->timer = g_sequence_insert_sorted (timers, self, compare_times, NULL);
  if (g_sequence_iter_is_begin (self->timer))
    gst_cl_wake (&changed);
}

void
gst_cl_update_stop_timer (GstClUpdate *self)
{
  g_clear_pointer (&self->timer, g_sequence_remove);
}

GstClockTime
gst_cl_timer_fire (GstClockTime now)
{
  while (timers && !g_sequence_is_empty (timers)) {
    GstClUpdate *first = g_sequence_get (g_sequence_get_begin_iter (timers));

    if (first->at > now)
      return first->at;
    gst_cl_update_stop_timer (first);
    gst_cl_update_request (first);
  }
  return GST_CLOCK_TIME_NONE;
}

gpointer
gst_cl_timer_run (gpointer unused)
{
  gst_cl_lock ();
  for (;;)
    gst_cl_wait (&changed, gst_cl_timer_fire (gst_cl_now ()));
  return NULL;
}
