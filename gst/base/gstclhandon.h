/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Outputs that no pass writes: the input itself, or its first plane. They are
 * lent to downstream where that cannot starve upstream, and copied otherwise.
 */

#pragma once

#include "gstclbasefilter-private.h"

/* The planes of the input that an output of @plan is made of. */
guint gst_cl_hand_on_get_planes (const GstClPlan *plan);

/* Output task. Takes @input, and returns the output with its metadata. */
GstBuffer *gst_cl_hand_on (
    GstClBaseFilter *self, GstClPlan *plan, GstBuffer *input, GError **error);
