/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclhistory.h"

/* A longer one would take buffers that a decoder needs for itself. */
#define MAX_LENT_HISTORY 2

static void
keep_latest (GstClHistory *self, guint count)
{
  for (guint i = count; i < GST_CL_MAX_PREVIOUS; i++)
    g_clear_pointer (&self->pictures[i], gst_cl_picture_unref);
}

void
gst_cl_history_clear (GstClHistory *self)
{
  keep_latest (self, 0);
}

void
gst_cl_history_let_go (GstClHistory *self)
{
  for (guint i = 0; i < GST_CL_MAX_PREVIOUS && self->pictures[i]; i++) {
    GstClPicture *other = gst_cl_picture_hold (
        self->pictures[i], GST_CL_HOLD_ELEMENT, GST_CL_ALL_PLANES, NULL);

    if (other) {
      gst_cl_picture_unref (self->pictures[i]);
      self->pictures[i] = other;
    }
  }
}

gboolean
gst_cl_history_advance (GstClHistory *self, const GstClFrameSet *frames,
    guint count, GstClPicture **previous, GError **error)
{
  GstClPicture *input = gst_cl_frame_set_get (frames, 0);

  if (self->pictures[0] &&
      (count == 0 || frames->discont ||
          !gst_cl_video_equal (self->pictures[0]->video, input->video)))
    gst_cl_history_clear (self);
  if (count == 0)
    return TRUE;
  if (count > MAX_LENT_HISTORY)
    gst_cl_history_let_go (self);

  gst_cl_picture_expect_again (input);
  GstClPicture *latest = gst_cl_picture_hold (input,
                   count <= MAX_LENT_HISTORY ? GST_CL_HOLD_HISTORY
                                             : GST_CL_HOLD_ELEMENT,
                   GST_CL_ALL_PLANES, error),
               *earliest = latest;
  if (!latest)
    return FALSE;

  for (guint i = 0; i < count; i++) {
    earliest = self->pictures[i] ? self->pictures[i] : earliest;
    previous[i] = gst_cl_picture_ref (earliest);
  }
  keep_latest (self, count - 1);
  for (guint i = count - 1; i > 0; i--)
    self->pictures[i] = self->pictures[i - 1];
  self->pictures[0] = latest;
  return TRUE;
}
