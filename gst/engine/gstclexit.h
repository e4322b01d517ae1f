/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* exit() destroys a driver's globals under whatever thread is still using
 * them, such as one that compiles for a device which started late. That
 * crashes a program whose work is done. So exit waits for a driver that is
 * working, and not for one that hangs. */

#pragma once

#include <glib.h>

/* Called on the application's threads, in case one is the main thread. Without
 * the lock: it takes the dynamic loader's, which a driver may be holding.
 * @has_strays says, with the lock, whether a device runs an abandoned attempt.
 * Returns FALSE in a fork of the process that called it first. */
gboolean gst_cl_exit_watch (gboolean (*has_strays) (void));

/* Release the lock around driver calls that load, compile or tear down.
 * @n_devices is how many are known. */
void gst_cl_exit_begin_setup (void);
void gst_cl_exit_end_setup (guint n_devices);
