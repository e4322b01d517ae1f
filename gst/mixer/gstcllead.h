/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* How a mixer's output follows sink_0. If a live one has no frame, black stands
 * in for it. */

#pragma once

#include "gstclbasemixer-private.h"

void gst_cl_base_mixer_install_lead (GstClBaseMixerClass *klass);
