/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The base class's streaming thread: frames, events and queries go into the
 * stream's window. */

#pragma once

#include "gstclbasefilter-private.h"

void gst_cl_base_filter_setup_sinkpad (GstPad *pad);

/* Clears what a flush or a start makes void. The pads must be idle. */
void gst_cl_base_filter_reset_flow (GstClBaseFilter *self);
