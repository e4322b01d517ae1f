/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The table for what a matrix cannot do to colours: tone mapping, other
 * transfers and primaries, and a LUT. It is a GstClCurves, and the curves that
 * follow it. Keeps no state. */

#pragma once

#include "gstclconversion.h"

gboolean gst_cl_curves_are_needed (const GstClColorOptions *options,
    const GstClVideo *in, const GstVideoColorimetry *out);

/* For a @conversion that needs them. They give full-range RGB. */
GBytes *gst_cl_curves_new (const GstClConversion *conversion);
