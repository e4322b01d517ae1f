/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclrun.h"

GstClRun *
gst_cl_run_new (const GstClJob *job)
{
  GstClRun *self =
      g_malloc0 (sizeof *self + job->task->n_passes * sizeof (GstClRunPass));

  self->job = job;
  self->n_images = job->task->n_images;
  self->n_passes = job->task->n_passes;
  gst_cl_activity_enter (&self->activity, GST_CL_STAGE_UPLOAD);
  return self;
}

/* Devices may round differently, so each run's state has a tag of its own. */
void
gst_cl_run_take_buffer (GstClRun *self, guint image, GstBuffer *buffer)
{
  if (self->job->task->images[image].role == GST_CL_IMAGE_OUTPUT) {
    self->output = buffer;
    return;
  }
  if (!self->states)
    self->states = g_new0 (GstClInput *, self->n_images);
  self->states[image] = gst_cl_input_new (buffer);
  self->states[image]->tag = gst_cl_tag_new ();
  gst_buffer_unref (buffer);
}

void
gst_cl_run_free (GstClRun *self)
{
  for (guint i = 0; i < self->n_passes; i++) {
    gst_cl_program_unref (self->passes[i].program);
    g_clear_pointer (&self->passes[i].checked, g_bytes_unref);
  }
  for (guint i = 0; self->states && i < self->n_images; i++)
    g_clear_pointer (&self->states[i], gst_cl_input_unref);
  g_free (self->states);
  gst_clear_buffer (&self->output);
  g_clear_pointer (&self->results, g_ptr_array_unref);
  g_clear_pointer (&self->spans, g_array_unref);
  g_free (self);
}

gboolean
gst_cl_run_is_in_untrusted_kernel (const GstClRun *self)
{
  return self->activity.stage == GST_CL_STAGE_KERNEL &&
      !self->job->task->passes[atomic_load (&self->activity.pass)].trusted;
}
