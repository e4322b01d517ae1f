/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A mixer's events and queries. What GstAggregator sends downstream itself has
 * to wait for the frames in flight. */

#pragma once

#include "gstclbasemixer-private.h"

void gst_cl_base_mixer_install_events (GstAggregatorClass *klass);

/* Call it once for each element. */
void gst_cl_base_mixer_follow_flushes (GstClBaseMixer *self);
