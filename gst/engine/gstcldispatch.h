/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Decides which of a stream's frames need a device now, and starts them. */

#pragma once

#include "gstclstreamstate.h"

void gst_cl_dispatch (GstClStream *stream, GstClockTime now);
