/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the host works out for the shipped kernels, so that those need only
 * integers. Keeps no state. */

#pragma once

#include <gst/video/video.h>

#include "os/gstclerror.h"

typedef struct
{
  const gdouble *values; /* of the kernel's settings, which are in range */
  const GstVideoInfo *out;
  GstStructure *parameters; /* they become the kernel's arguments */
} GstClDerivation;

/* Returns the taps of a pixel, or 0 with an error. */
typedef guint GstClDerive (const GstClDerivation *self, GError **error);

/* These leave the parameters as they are. */
GstClDerive gst_cl_count_separable, gst_cl_count_window, gst_cl_count_median,
    gst_cl_count_cells;

GstClDerive gst_cl_derive_gaussian, gst_cl_derive_convolve,
    gst_cl_derive_balance, gst_cl_derive_remap, gst_cl_derive_background;
