/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Finds out what a pass writes of a plane: the plane is
 * filled with a pattern before, and read back after. For the device layer. */

#pragma once

#include "gstclroom.h"

gboolean gst_cl_coverage_begin (const GstClDevicePlane *target,
    const GstClPlane *plane, GstClCommands *commands, GError **error);

/* Enqueues the reading into @copy, which it sets unless the plane is tiny. That
 * must stay until the commands have ended. */
gboolean gst_cl_coverage_end (const GstClDevicePlane *target,
    const GstClPlane *plane, GBytes **copy, GstClCommands *commands,
    GError **error);

/* Once they have. */
GstClCoverage gst_cl_coverage_judge (
    const GstClDevicePlane *target, const GstClPlane *plane, GBytes *copy);
