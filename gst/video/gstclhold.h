/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The one way to hold upstream's buffer for longer than a device needs it.
 * Upstream may have only a few, as a camera does. So a buffer is lent while
 * upstream can spare it, and copied otherwise. */

#pragma once

#include "gstclpicture.h"

/* The type of a memory that holds a job in place of pixels. */
#define GST_CL_RECIPE_MEMORY_TYPE "OpenCLRecipe"

/* Who holds the buffer. */
typedef enum
{
  GST_CL_HOLD_JOB, /* which runs at once, and lets go even if its device hangs
                    */
  GST_CL_HOLD_RECIPE, /* which may wait in a queue */
  GST_CL_HOLD_LIVE_RECIPE, /* the same, where upstream cannot wait */
  GST_CL_HOLD_DOWNSTREAM, /* for any time */
  GST_CL_HOLD_ELEMENT, /* until upstream has sent more */
  GST_CL_HOLD_HISTORY, /* for two more frames, or until upstream asks for it */
} GstClHold;

/* Any thread. */
gboolean gst_cl_picture_may_lend (const GstClPicture *self, GstClHold hold);

/* The loans among which it counts if downstream gets its buffer. NULL if
 * upstream has no end of them. Borrowed. */
GstClLoans *gst_cl_picture_get_loans (const GstClPicture *self);

/* Returns a loan if there may be one, and else a copy with the set of @planes.
 * For the thread that makes the jobs. */
GstClPicture *gst_cl_picture_hold (
    GstClPicture *self, GstClHold hold, guint planes, GError **error);
