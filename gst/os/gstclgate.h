/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* exit() destroys a driver's globals under whatever thread is still using
 * them. So our threads pass this gate for the calls that may outlast a stream:
 * those that load, compile, pin or free. */

#pragma once

#include <glib.h>

/* Never returns once the gate is closed, so no lock may be held. */
void gst_cl_gate_enter (void);
void gst_cl_gate_leave (void);

/* For good. FALSE if it was closed already. */
gboolean gst_cl_gate_close (void);

/* Whether each thread that has entered has left. */
gboolean gst_cl_gate_is_clear (void);
