/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A stream's update: all that it does when it or one of its devices has
 * changed. It looks at no other stream. */

#pragma once

#include "gstclstreamstate.h"

/* The function of the stream's GstClUpdate. */
void gst_cl_update_stream (gpointer stream, GstClockTime now);

/* Stops its attempts, and lets the frames that are not done leave as lost. */
void gst_cl_stream_lose_undone_frames (GstClStream *self, GstClockTime now);
