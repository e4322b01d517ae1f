/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The input that a mixer's output follows. That is sink_0. If a live one has no
 * frame, black stands in for it. For the aggregator's thread, with the mixer's
 * @pads. */

#pragma once

#include "gstclbasemixer-private.h"

/* A reference to what the next plan is to be made for. NULL if that is not
 * known yet. */
GstClVideo *gst_cl_lead_find (GstClBaseMixer *self, const GPtrArray *pads);

/* Call it in place of making a frame while there is no lead. It posts an error
 * if none can come. */
GstFlowReturn gst_cl_lead_await (
    GstClBaseMixer *self, const GPtrArray *pads, gboolean timeout);

/* Gives @frames, which have no picture of sink_0, the one that stands in, if
 * any does. */
gboolean gst_cl_lead_stand_in (GstClBaseMixer *self, const GPtrArray *pads,
    GstClFrameSet *frames, GError **error);
