/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The base class's allocation queries, in both directions, and its pools. */

#pragma once

#include "gstclbasefilter-private.h"

/* Asks downstream, and keeps the answer. The query is serialized, so no frame
 * may be leaving. */
void gst_cl_base_filter_ask_downstream (GstClBaseFilter *self, GstCaps *caps);

/* These go by the last answer. Any thread. */
gboolean gst_cl_base_filter_downstream_has_video_meta (GstClBaseFilter *self);
void gst_cl_base_filter_add_pool (GstClBaseFilter *self, GstClPlan *plan);
gboolean gst_cl_base_filter_pool_suits (
    GstClBaseFilter *self, const GstClPlan *plan);

/* Streaming thread. */
gboolean gst_cl_base_filter_propose_allocation (
    GstClBaseFilter *self, GstQuery *query);
