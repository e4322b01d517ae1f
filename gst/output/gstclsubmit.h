/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Puts frames and events into the window, from which they leave in that order.
 * For the streaming thread. */

#pragma once

#include "gstcloutput.h"

/* Takes @frames, which are of the current plan. It posts any error, and returns
 * what upstream is to be told, which may be downstream's answer to an earlier
 * frame. */
GstFlowReturn gst_cl_output_submit (GstClOutput *self, GstClFrameSet *frames);

/* The same for a frame that the base class has dropped, because of @flow unless
 * that is GST_FLOW_OK. */
GstFlowReturn gst_cl_output_submit_nothing (
    GstClOutput *self, GstFlowReturn flow);

/* Takes @event, which is serialized and has no caps. */
GstFlowReturn gst_cl_output_submit_event (GstClOutput *self, GstEvent *event);

/* Waits until all has left. */
GstFlowReturn gst_cl_output_drain (GstClOutput *self);

/* Posts @error once the frames in flight have left. */
GstFlowReturn gst_cl_output_fail (GstClOutput *self, const GError *error);

/* Streaming thread. Takes note of a query from upstream, and returns whether
 * upstream may wait for all of its buffers after it. @loans are those of its
 * pad. */
gboolean gst_cl_output_note_query (
    GstClOutput *self, GstQuery *query, const GstClLoans *loans);
