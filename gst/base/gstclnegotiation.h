/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The base class's caps and allocation. */

#pragma once

#include "gstclbasefilter-private.h"

gboolean gst_cl_base_filter_query_caps (
    GstClBaseFilter *self, GstPad *pad, GstQuery *query);

/* Lets all frames leave, and then settles the output for @in_caps. */
GstFlowReturn gst_cl_base_filter_negotiate (
    GstClBaseFilter *self, GstCaps *in_caps);
gboolean gst_cl_base_filter_propose_allocation (
    GstClBaseFilter *self, GstQuery *query);
void gst_cl_base_filter_forget_caps (GstClBaseFilter *self);
