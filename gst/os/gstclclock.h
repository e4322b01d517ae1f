/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <gst/gst.h>

/* The monotonic clock of g_cond_wait_until(), in nanoseconds. */
GstClockTime gst_cl_now (void);
