/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The table that tells the conversion kernel its geometry and its colours: a
 * GstClSetup, and the weights that follow it. Keeps no state. */

#pragma once

#include "gstclconversion.h"

/* What the passes that take a table must be like. */
typedef struct
{
  guint src_planes, dst_planes; /* the others are not read, or are blank */

  /* Both are 0 with one pass. */
  guint filtered_rows; /* that the first pass makes, of the largest component */
  guint scratch_rows; /* of all components */
} GstClSetupNeeds;

/* @heavy is set if a small GPU may take a good part of a second for a frame. */
GBytes *gst_cl_setup_new (
    const GstClConversion *conversion, GstClSetupNeeds *needs, gboolean *heavy);
