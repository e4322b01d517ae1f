/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The last inputs of an element, on the host. For the streaming thread. */

#pragma once

#include "gstclkernelsource.h"
#include "video/gstclframeset.h"

/* It starts zeroed. */
typedef struct
{
  GstClPicture *pictures[GST_CL_MAX_PREVIOUS]; /* the latest first, or NULL */
} GstClHistory;

void gst_cl_history_clear (GstClHistory *self);

/* Replaces the buffers that upstream may be waiting for with copies. */
void gst_cl_history_let_go (GstClHistory *self);

/* Sets the first @count of @previous to references to the inputs before the
 * first picture of @frames, which it then keeps as the latest. Where there are
 * fewer, the earliest stands in. Upstream's discontinuities and new caps start
 * anew. */
gboolean gst_cl_history_advance (GstClHistory *self,
    const GstClFrameSet *frames, guint count, GstClPicture **previous,
    GError **error);
