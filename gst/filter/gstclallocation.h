/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What a filter tells upstream about the buffers that it wants. For the
 * streaming thread. */

#pragma once

#include "gstclbasefilter-private.h"

gboolean gst_cl_base_filter_propose_allocation (
    GstClBaseFilter *self, GstQuery *query);

/* Has upstream ask again, if a new plan for the same caps has changed the
 * answer. */
void gst_cl_base_filter_revise_allocation (GstClBaseFilter *self);
