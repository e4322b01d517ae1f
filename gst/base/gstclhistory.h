/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The last inputs of an element, on the host. It keeps upstream's buffers only
 * where upstream has no end of them, and copies otherwise. Streaming thread. */

#pragma once

#include "gstclplan.h"
#include "user/gstclkernelsource.h"

/* It starts zeroed. */
typedef struct
{
  GstBuffer *frames[GST_CL_MAX_PREVIOUS]; /* the latest first; NULL where there
                                             is none */
  GstCaps *caps; /* of those */
} GstClHistory;

void gst_cl_history_clear (GstClHistory *self);

/* Sets the first @count of @previous to references to the inputs before
 * @buffer, which it then keeps as the latest. Where there are fewer, the
 * earliest stands in. A discontinuity and new caps start anew. */
gboolean gst_cl_history_advance (GstClHistory *self, GstClPlan *plan,
    GstBuffer *buffer, guint count, GstBuffer **previous, GError **error);
