/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclhistory.h"

#include "gstclsupply.h"

void
gst_cl_history_clear (GstClHistory *self)
{
  for (guint i = 0; i < GST_CL_MAX_PREVIOUS; i++)
    gst_clear_buffer (&self->frames[i]);
  gst_clear_caps (&self->caps);
}

static GstBuffer *
keep (GstClPlan *plan, GstBuffer *buffer, GError **error)
{
  const GstClImage *image = &plan->task->images[GST_CL_INPUT];

  if (gst_cl_supply_of (buffer, NULL) == GST_CL_SUPPLY_ENDLESS)
    return gst_buffer_ref (buffer);

  g_autoptr (GstClInput) input = gst_cl_frame_map (
      buffer, &plan->in, &image->layout, image->planes, error);
  return input ? gst_cl_copy_input (input, &image->layout, image->planes,
                     gst_cl_plan_get_input_pool (plan), error)
               : NULL;
}

gboolean
gst_cl_history_advance (GstClHistory *self, GstClPlan *plan, GstBuffer *buffer,
    guint count, GstBuffer **previous, GError **error)
{
  if (self->caps &&
      (count == 0 || GST_BUFFER_IS_DISCONT (buffer) ||
          !gst_caps_is_equal (self->caps, plan->in_caps)))
    gst_cl_history_clear (self);
  if (count == 0)
    return TRUE;

  GstBuffer *latest = keep (plan, buffer, error), *earliest = latest;
  if (!latest)
    return FALSE;

  for (guint i = 0; i < count; i++) {
    earliest = self->frames[i] ? self->frames[i] : earliest;
    previous[i] = gst_buffer_ref (earliest);
  }
  for (guint i = count - 1; i < GST_CL_MAX_PREVIOUS; i++)
    gst_clear_buffer (&self->frames[i]);
  for (guint i = count - 1; i > 0; i--)
    self->frames[i] = self->frames[i - 1];
  self->frames[0] = latest;
  gst_caps_replace (&self->caps, plan->in_caps);
  return TRUE;
}
