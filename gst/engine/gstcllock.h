/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The one lock of the engine, and the work that is left for when it is
 * released.
 *
 * The lock guards everything in this folder, and each function of the private
 * headers is called with it unless it says otherwise. It is never held across a
 * driver call, nor while a buffer is released, which may run anyone's code. */

#pragma once

#include "os/gstclclock.h"

/* Makes an object act on what has changed. Code that changes an object requests
 * its update and goes on, so it needs to know nothing of the layers above. The
 * owner sets the first two members, and the rest start zeroed. */
typedef struct
{
  void (*func) (gpointer data, GstClockTime now);
  gpointer data;

  GList link; /* its data is set while it is pending */
  GSequenceIter *timer;
  GstClockTime at; /* while there is a timer */
} GstClUpdate;

/* A GCond makes a system call for each signal, and with thousands of sleeping
 * threads the kernel takes long over it. This knows when nobody sleeps. It
 * starts zeroed. */
typedef struct
{
  GCond
      *sleepers; /* reference counted; NULL if none came since the last wake */
} GstClCond;

void gst_cl_cond_clear (GstClCond *cond);

void gst_cl_lock (void);

/* First runs the pending updates, and then what was deferred. */
void gst_cl_unlock (void);

/* Returns FALSE at @deadline, which may be NONE. It may wake early. */
gboolean gst_cl_wait (GstClCond *cond, GstClockTime deadline);

/* Wakes all that wait, once the lock is released. Any earlier, they would only
 * go back to sleep on the lock. */
void gst_cl_wake (GstClCond *cond);

/* Calls @destroy once the lock is released, unless @data is NULL. */
void gst_cl_defer (gpointer data, GDestroyNotify destroy);

/* Runs the update, once, before the lock is released. */
void gst_cl_update_request (GstClUpdate *self);
