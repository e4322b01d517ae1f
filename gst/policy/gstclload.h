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

/* The work of all streams on one device. Starts zeroed. */
typedef struct
{
  guint running;
  GstClockTime expected; /* the sum of their costs */
  GstClockTime free_at;
  GstClockTime share; /* grows by the time passed over the number running */
  GstClockTime share_at;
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

void gst_cl_timing_add (
    GstClTiming *self, GstClockTime sample, gboolean probe, GstClockTime now);

/* Whether an idle device should be measured again. */
gboolean gst_cl_timing_is_stale (const GstClTiming *self, GstClockTime now);
