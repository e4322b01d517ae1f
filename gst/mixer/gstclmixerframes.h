/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* How a mixer's thread turns what GstVideoAggregator selects into frame sets.
 */

#pragma once

#include "gstclbasemixer-private.h"

void gst_cl_base_mixer_install_frames (GstVideoAggregatorClass *klass);
