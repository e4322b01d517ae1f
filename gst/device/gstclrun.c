/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclrun.h"

GstClRun *
gst_cl_run_new (const GstClJob *job)
{
  GstClRun *self =
      g_malloc0 (sizeof *self + job->task->n_passes * sizeof (GstClRunPass));

  self->job = job;
  self->n_passes = job->task->n_passes;
  gst_cl_activity_enter (&self->activity, GST_CL_STAGE_UPLOAD);
  return self;
}

void
gst_cl_run_free (GstClRun *self)
{
  for (guint i = 0; i < self->n_passes; i++) {
    gst_cl_program_unref (self->passes[i].program);
    g_clear_pointer (&self->passes[i].checked, g_bytes_unref);
  }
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
