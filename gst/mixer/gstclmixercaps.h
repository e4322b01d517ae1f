/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The caps of a mixer's pads. */

#pragma once

#include "gstclbasemixer-private.h"

/* The answer to a caps query on a sink pad. @filter may be NULL. Any thread. */
GstCaps *gst_cl_base_mixer_get_sink_caps (
    GstClBaseMixer *self, GstClMixerPad *pad, GstCaps *filter);

/* The rest is for the aggregator's thread. */

/* Makes sure that there is a plan for the frames that follow @lead. */
GstFlowReturn gst_cl_base_mixer_update_plan (
    GstClBaseMixer *self, GstClVideo *lead);

/* An input may have chosen its format before the lead did. */
void gst_cl_base_mixer_ask_to_follow (
    GstClBaseMixer *self, GstClMixerPad *pad, const GstClPicture *picture);
