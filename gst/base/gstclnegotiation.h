/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The base class's caps, and the plans that follow from them. Any thread. */

#pragma once

#include "gstclbasefilter-private.h"

gboolean gst_cl_base_filter_query_caps (
    GstClBaseFilter *self, GstPad *pad, GstQuery *query);

gboolean gst_cl_base_filter_accept_caps (
    GstClBaseFilter *self, GstPad *pad, GstQuery *query);
gboolean gst_cl_base_filter_downstream_takes (
    GstClBaseFilter *self, GstCaps *caps);

/* The plan for @in_caps and what downstream wants now, or NULL if there is
 * none. If that changes nothing it is @current, which may be NULL. */
GstClPlan *gst_cl_base_filter_make_plan (GstClBaseFilter *self,
    GstCaps *in_caps, const GstClCrop *crop, GstClPlan *current);

/* Tells the user that there is none. */
void gst_cl_base_filter_warn_of_caps (GstClBaseFilter *self, GstCaps *in_caps);

/* The input nearest to that of @plan which downstream allows now, or NULL. */
GstCaps *gst_cl_base_filter_find_other_input (
    GstClBaseFilter *self, const GstClPlan *plan);
