/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Updates that are requested for a time to come. */

#pragma once

#include "gstcllock.h"

/* Requests the update at @time, which may be NONE, or leaves it at an earlier
 * time. As it is never put off, a busy object wakes the timer only rarely; its
 * update must ask again for whatever has not come yet. */
void gst_cl_update_request_at (GstClUpdate *self, GstClockTime time);

/* Before its object is freed. */
void gst_cl_update_stop_timer (GstClUpdate *self);

/* Requests the updates that are due. Returns the time of the next, or NONE. */
GstClockTime gst_cl_timer_fire (GstClockTime now);

/* A thread's function that does so for ever. It takes the lock itself. */
gpointer gst_cl_timer_run (gpointer unused);
