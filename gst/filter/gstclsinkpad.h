/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A filter's sink pad, which hands frames and events to the output. */

#pragma once

#include <gst/gst.h>

void gst_cl_base_filter_setup_sinkpad (GstPad *pad);
