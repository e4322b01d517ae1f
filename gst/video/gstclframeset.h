/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* All that one output frame is made of. It goes through the element's window,
 * so that the frame can be made again if downstream changes its caps. One
 * thread has it at a time. */

#pragma once

#include "gstclhold.h"
#include "model/gstcljob.h"
#include "gstclmetas.h"

typedef struct
{
  GstMiniObject parent;

  /* Of GstClPicture, one or NULL for each input. The output gets the flags and
   * metas of the first. If there is none, the plan makes the whole job. */
  GPtrArray *pictures;
  guint64 number; /* as the element counts its inputs */
  GstClockTime pts, duration, stream_time, running_time;
  gboolean retimed; /* the times are not those of the first picture */
  gboolean discont; /* upstream has said so */
  gboolean follows_drop;
  gboolean
      stands_in; /* the first picture is black, for an input that has none */
  GstClHold hold; /* who will hold the inputs of its job */

  /* Set when it is bound. */
  GstClPlacement placement; /* of the first picture */
  gboolean cropped; /* the first picture's crop meta has been applied */
  gpointer values; /* what the element's properties were then, or NULL */
  GDestroyNotify free_values;
} GstClFrameSet;

/* With no pictures, and the times of @buffer in @segment. */
GstClFrameSet *gst_cl_frame_set_new (
    GstBuffer *buffer, const GstSegment *segment);
void gst_cl_frame_set_unref (GstClFrameSet *self);

/* Borrowed. NULL if that input has none. */
GstClPicture *gst_cl_frame_set_get (const GstClFrameSet *self, guint index);

/* Takes @picture, which may be NULL. */
void gst_cl_frame_set_put (
    GstClFrameSet *self, guint index, GstClPicture *picture);

/* Makes @picture the input @image of @job, whose arguments are set, unless the
 * job has that input already. */
gboolean gst_cl_frame_set_map (const GstClFrameSet *self, GstClPicture *picture,
    GstClJob *job, guint image, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstClFrameSet, gst_cl_frame_set_unref)
