/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Outputs that no pass writes: the first picture itself, or its first plane.
 * They are lent to downstream where that cannot starve upstream, and copied
 * otherwise. */

#pragma once

#include "video/gstclplan.h"

/* The planes of the picture that such an output is made of. */
guint gst_cl_pass_through_get_planes (const GstClPlan *plan);

/* Returns the output with its metadata, and may take the picture from @frames.
 * For the output thread. */
GstBuffer *gst_cl_pass_through (GstClPlan *plan, GstClFrameSet *frames,
    gboolean may_add_video_meta, GError **error);
