/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclload.h"

/* A frame is overdue after twice its expected wait, and this much more. */
#define OVERDUE_MARGIN (25 * GST_MSECOND)
#define OVERDUE_UNMEASURED (250 * GST_MSECOND)

/* The first frames meet cold memory, so the best of them counts. */
#define COLD_SAMPLES 3
#define AVERAGE_OVER 8
#define MAX_OUTLIER 4

/* Pauses between probes double from the first figure to the last, and keep
 * the device idle for most of the time. */
#define FIRST_PROBE_GAP (10 * GST_MSECOND)
#define LAST_PROBE_GAP (4 * GST_SECOND)
#define FIRST_PROBE_GAP_IN_COSTS 4
#define LAST_PROBE_GAP_IN_COSTS 64

#define TICK (GST_SECOND / (GST_CL_LOAD_TICKS - 1))

static void
advance_share (GstClLoad *self, GstClockTime now)
{
  const guint64 last = now / TICK;

  for (guint64 tick = MAX (
           self->share_at / TICK + 1, last - MIN (last, GST_CL_LOAD_TICKS - 1));
       tick <= last; tick++)
    self->busy_at_tick[tick % GST_CL_LOAD_TICKS] =
        self->busy + (self->running > 0 ? tick * TICK - self->share_at : 0);

  if (self->running > 0) {
    self->share += (now - self->share_at) / self->running;
    self->busy += now - self->share_at;
  }
  self->share_at = now;
}

gdouble
gst_cl_load_get_busy (GstClLoad *self, GstClockTime now)
{
  advance_share (self, now);
  return (gdouble) (self->busy -
             self->busy_at_tick[(now / TICK + 1) % GST_CL_LOAD_TICKS]) /
      (gdouble) (GST_SECOND + now % TICK);
}

void
gst_cl_load_start (GstClLoad *self, GstClLoadItem *item,
    const GstClTiming *timing, GstClockTime now)
{
  advance_share (self, now);
  self->running++;
  self->expected += timing->cost;
  self->free_at = MAX (self->free_at, now) + timing->cost;

  *item = (GstClLoadItem){ timing->cost, self->share, now,
    now + 2 * self->expected };
  item->due += timing->samples && !timing->estimated ? OVERDUE_MARGIN
                                                     : OVERDUE_UNMEASURED;
}

GstClockTime
gst_cl_load_finish (
    GstClLoad *self, const GstClLoadItem *item, GstClockTime now)
{
  advance_share (self, now);
  self->running--;
  self->expected -= item->cost;
  self->free_at = now + self->expected;
  return MAX (self->share - item->share, 1);
}

void
gst_cl_timing_add (
    GstClTiming *self, GstClockTime sample, gboolean probe, GstClockTime now)
{
  if (self->samples == 0)
    self->cost = sample;
  else if (self->samples < COLD_SAMPLES || (probe && sample < self->cost))
    self->cost = MIN (self->cost, sample);
  else if (sample * MAX_OUTLIER < self->cost)
    self->cost = (self->cost + sample) / 2;
  else
    self->cost = (self->cost * (AVERAGE_OVER - 1) +
                     MIN (sample, self->cost * MAX_OUTLIER)) /
        AVERAGE_OVER;

  self->samples = MIN (self->samples + 1, COLD_SAMPLES);
  self->probes = probe ? MIN (self->probes + 1, 10) : 0;
  self->measured_at = now;
}

gboolean
gst_cl_timing_is_stale (const GstClTiming *self, GstClockTime now)
{
  const GstClockTime first =
      MAX (FIRST_PROBE_GAP, self->cost * FIRST_PROBE_GAP_IN_COSTS);
  const GstClockTime last =
      MAX (LAST_PROBE_GAP, self->cost * LAST_PROBE_GAP_IN_COSTS);

  return self->samples == 0 ||
      now >= self->measured_at + MIN (first << self->probes, last);
}
