/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What one kind of work costs on one device, at any size. A size that it has
 * not seen is estimated from the nearest that it has. A plain state machine
 * that is given the time; it starts zeroed. */

#pragma once

#include "gstclload.h"

#define GST_CL_SIZE_CLASSES 40

/* For each power of two, the last size that was measured. */
typedef struct
{
  guint64 sizes[GST_CL_SIZE_CLASSES];
  GstClTiming timings[GST_CL_SIZE_CLASSES];
} GstClCosts;

/* @size is in any unit that grows with the work, and is not 0. */
GstClTiming gst_cl_costs_get (const GstClCosts *self, guint64 size);
void gst_cl_costs_add (GstClCosts *self, guint64 size, GstClockTime sample,
    gboolean probe, GstClockTime now);
