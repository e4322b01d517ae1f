/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* An element's part in a chain: it takes recipes from upstream, and makes them
 * for downstream. */

#pragma once

#include "gstclbasefilter.h"

/* Whether upstream may send recipes for frames of @plan. Streaming thread. */
gboolean gst_cl_fusion_takes_recipes (
    GstClBaseFilter *self, const GstClPlan *plan);

/* Whether the element wants to send recipes, and downstream takes them. Any
 * thread. */
gboolean gst_cl_fusion_sends_recipes (GstClBaseFilter *self);

/* @own after @before, the job of the recipe @buffer, as one job. NULL if no
 * device can run that. */
GstClJob *gst_cl_fusion_join (GstClBaseFilter *self, GstClPlan *plan,
    GstBuffer *buffer, const GstClJob *before, const GstClJob *own);

/* Streaming thread. Puts @buffer into the window: to be run by @job, or to
 * leave as its recipe, or, if that is NULL, to be handed on. Takes both.
 * GST_FLOW_ERROR may come with @error. */
GstFlowReturn gst_cl_fusion_submit (
    GstClBaseFilter *self, GstBuffer *buffer, GstClJob *job, GError **error);
