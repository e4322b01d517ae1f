/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* exit() closes the gate (os/gstclgate.h), and waits for the threads that have
 * passed it while their driver is working, and not while it hangs. */

#pragma once

#include <glib.h>

/* What nobody waits for, but is still in a driver: an abandoned attempt, or a
 * thread of a device that has failed. */
typedef enum
{
  GST_CL_STRAYS_NONE,
  GST_CL_STRAYS_SOME,
  GST_CL_STRAYS_LOOPING, /* a user's kernel among them has stalled its device */
} GstClStrays;

/* Called on the application's threads, in case one is the main thread. Without
 * the lock: it takes the dynamic loader's, which a driver may be holding.
 * @find_strays is called with the lock.
 * Returns FALSE in a fork of the process that called it first. */
gboolean gst_cl_exit_watch (GstClStrays (*find_strays) (void));

/* Release the lock and pass the gate, around driver calls.
 * @n_devices is how many are known. */
void gst_cl_exit_begin_setup (void);
void gst_cl_exit_end_setup (guint n_devices);
