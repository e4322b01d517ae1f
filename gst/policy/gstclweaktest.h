/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Finds out whether a stream's weakest device is worth having. Devices that
 * share a memory bus can slow each other by more than the weak one adds, and
 * only running without it shows that. So now and then the choice is reversed
 * for a short while, and the faster way stays. A plain state machine that is
 * given the time; it starts zeroed. */

#pragma once

#include <gst/gst.h>

typedef struct
{
  gboolean left_out; /* the weakest device is to be left idle */
  gboolean trying;
  gdouble rate; /* of the epoch before the try */
  guint patience; /* tries in a row that changed nothing */
  guint epochs; /* since the last try */
  guint frames;
  guint saturated;
  GstClockTime epoch_start;
} GstClWeakTest;

/* A frame is done. @saturated: others are waiting for a device, and there is a
 * weak device to try without. */
void gst_cl_weak_test_count (
    GstClWeakTest *self, gboolean saturated, GstClockTime now);
