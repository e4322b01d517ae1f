/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Paces a thread that asks a driver again and again whether it is done. Each
 * wake-up costs CPU, so the usual wait is slept through in one go, and the
 * pauses then grow with the time already waited. For one thread. */

#pragma once

#include "os/gstclclock.h"

#define GST_CL_LONGEST_SLEEP (4 * GST_MSECOND)

/* How long a kind of wait can be slept through. Starts zeroed; the owner keeps
 * it from wait to wait. */
typedef struct
{
  GstClockTime length;
  guint overslept; /* times in a row */
} GstClWaitEstimate;

typedef struct
{
  GstClWaitEstimate *estimate;
  gboolean overlapped; /* the device has other work to go on with */
  GstClockTime start;
  gboolean paused;
} GstClPolling;

/* Sleeps through the usual wait. */
GstClPolling gst_cl_polling_begin (
    GstClWaitEstimate *estimate, gboolean overlapped);

/* Between two questions. */
void gst_cl_polling_pause (GstClPolling *self);

/* The driver is done. */
void gst_cl_polling_end (const GstClPolling *self);
