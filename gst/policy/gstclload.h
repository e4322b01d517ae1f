/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* How busy a device is, and what a frame costs on it. Plain state machines
 * that are given the time; their owner does the locking. */

#pragma once

#include <gst/gst.h>

/* The cost of one job on one device: the time between
 * two frames when the device is kept busy. Starts zeroed. */
typedef struct
{
  GstClockTime cost;
  guint samples;
  gboolean estimated; /* from other work, not measured */
  GstClockTime measured_at;
  guint probes; /* in a row, with no real frame between them */
} GstClTiming;

#define GST_CL_LOAD_TICKS 11

/* The work of all streams on one device. Starts zeroed. */
typedef struct
{
  guint running;
  GstClockTime expected; /* the sum of their costs */
  GstClockTime free_at;
  GstClockTime share; /* grows by the time passed over the number running */
  GstClockTime share_at;
  GstClockTime busy; /* in all */
  GstClockTime
      busy_at_tick[GST_CL_LOAD_TICKS]; /* a ring, a tenth of a second apart */
} GstClLoad;

/* One frame's part of a load. */
typedef struct
{
  GstClockTime cost;
  GstClockTime share;
  GstClockTime started;
  GstClockTime due; /* when to run the frame elsewhere too */
} GstClLoadItem;

void gst_cl_load_start (GstClLoad *self, GstClLoadItem *item,
    const GstClTiming *timing, GstClockTime now);

/* Returns the frame's share of the time that the device was busy. */
GstClockTime gst_cl_load_finish (
    GstClLoad *self, const GstClLoadItem *item, GstClockTime now);

/* The part of the last second in which it had work, from 0 to 1. */
gdouble gst_cl_load_get_busy (GstClLoad *self, GstClockTime now);

void gst_cl_timing_add (
    GstClTiming *self, GstClockTime sample, gboolean probe, GstClockTime now);

/* Whether an idle device should be measured again. */
gboolean gst_cl_timing_is_stale (const GstClTiming *self, GstClockTime now);
