/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclstack.h"

#define JOB(jobs, index) ((const GstClJob *) (jobs)->pdata[index])

void
gst_cl_stack_clear (GstClStack *self)
{
  g_clear_pointer (&self->parts, g_ptr_array_unref);
  g_clear_pointer (&self->task, gst_cl_task_unref);
}

static gboolean
has_tasks_of (const GstClStack *self, const GPtrArray *jobs)
{
  gboolean same = self->parts && self->parts->len == jobs->len;

  for (guint i = 0; same && i < jobs->len; i++)
    same = self->parts->pdata[i] == JOB (jobs, i)->task;
  return same;
}

static void
join_tasks (GstClStack *self, const GPtrArray *jobs)
{
  gst_cl_stack_clear (self);
  self->parts =
      g_ptr_array_new_with_free_func ((GDestroyNotify) gst_cl_task_unref);
  self->task = gst_cl_task_new ();
  self->task->pool = gst_object_ref (JOB (jobs, 0)->task->pool);
  for (guint i = 0; i < jobs->len; i++) {
    g_ptr_array_add (self->parts, gst_cl_task_ref (JOB (jobs, i)->task));
    gst_cl_task_append (self->task, JOB (jobs, i)->task, GST_CL_OUTPUT);
  }
}

GstClJob *
gst_cl_stack_join (GstClStack *self, const GPtrArray *jobs, gboolean *is_new)
{
  *is_new = !has_tasks_of (self, jobs);
  if (*is_new)
    join_tasks (self, jobs);

  GstClJob *job = gst_cl_job_new (self->task, JOB (jobs, 0)->frame, 0);
  for (guint i = 0, images = 0, passes = 0; i < jobs->len; i++) {
    gst_cl_job_take_over (job, JOB (jobs, i), images, passes);
    images += JOB (jobs, i)->task->n_images;
    passes += JOB (jobs, i)->task->n_passes;
  }
  return job;
}
