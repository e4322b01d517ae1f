/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The sums of each frame's results. Thread-safe. */

#pragma once

#include <gst/gst.h>

/* It starts zeroed. */
typedef struct
{
  GMutex lock;
  guint64 frames;
  guint64 *sums;
  gsize count;
} GstClTotals;

void gst_cl_totals_clear (GstClTotals *self);
void gst_cl_totals_reset (GstClTotals *self);

/* Results of another number start the totals anew. Fails for lack of memory. */
gboolean gst_cl_totals_add (GstClTotals *self, GBytes *results, GError **error);

/* With the fields "frames" and "data". */
GstStructure *gst_cl_totals_get (GstClTotals *self);
