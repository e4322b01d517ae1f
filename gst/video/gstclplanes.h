/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The one check that a buffer holds the frame that its caps and its
 * GstVideoMeta describe, and the mapping of its planes. Keeps no state. */

#pragma once

#include "model/gstclinput.h"

#define GST_CL_ALL_PLANES (GST_CL_PLANE_BIT (GST_CL_MAX_PLANES) - 1)

/* For the set of @planes, in any format. Fails with GST_CL_ERROR_FRAME. */
gboolean gst_cl_planes_check (
    GstBuffer *buffer, const GstVideoInfo *info, guint planes, GError **error);

/* Checks and maps them, in a format that has an accessor. A frame whose rows
 * run upwards, or whose meta has a map function of its own, is copied. */
GstClInput *gst_cl_planes_map (
    GstBuffer *buffer, const GstVideoInfo *info, guint planes, GError **error);

/* Whether they lie where someone who ignores the GstVideoMeta looks for them.
 */
gboolean gst_cl_planes_lie_as_usual (
    GstBuffer *buffer, const GstVideoInfo *info);
