/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* exit() closes the gate (os/gstclgate.h), and waits for the threads that have
 * passed it while their driver is working, and not while it hangs. */

#pragma once

#include <glib.h>

/* Called on the application's threads, in case one is the main thread. Without
 * the lock: it takes the dynamic loader's, which a driver may be holding.
 * @has_strays says, with the lock, whether a device runs an abandoned attempt.
 * Returns FALSE in a fork of the process that called it first. */
gboolean gst_cl_exit_watch (gboolean (*has_strays) (void));

/* Release the lock and pass the gate, around driver calls.
 * @n_devices is how many are known. */
void gst_cl_exit_begin_setup (void);
void gst_cl_exit_end_setup (guint n_devices);
