/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclchain.h"

/* Where the frame between the two lies in the joined task. */
static guint
get_between (const GstClChain *self)
{
  return self->image == GST_CL_INPUT ? self->second->n_images : self->image;
}

static void
swap_images (GstClTask *task, guint a, guint b)
{
  const GstClImage image = task->images[a];

  task->images[a] = task->images[b];
  task->images[b] = image;
  for (guint i = 0; i < task->n_passes; i++) {
    for (guint j = 0; j < task->passes[i].uses->len; j++) {
      guint *used = &g_array_index (task->passes[i].uses, GstClUse, j).image;

      *used = *used == a ? b : *used == b ? a : *used;
    }
  }
}

static GstClTask *
join_tasks (const GstClChain *self)
{
  const GstClTask *first = self->first, *second = self->second;
  const gboolean goes_on = self->is_inner || gst_cl_task_get_output (second);
  GstClTask *task = gst_cl_task_new ();

  task->n_images = second->n_images;
  task->images =
      g_memdup2 (second->images, second->n_images * sizeof *second->images);
  gst_cl_task_append (task, first, self->image);
  for (guint i = 0; i < second->n_passes; i++)
    gst_cl_task_copy_pass (task, &second->passes[i]);

  task->pool = gst_object_ref ((goes_on ? second : first)->pool);
  if (self->image == GST_CL_NO_IMAGE)
    return task;

  const GstClImage *taken = &second->images[self->image];
  GstClImage *between = &task->images[self->image];
  *between = *gst_cl_task_get_output (first);
  between->role = goes_on ? GST_CL_IMAGE_SCRATCH : GST_CL_IMAGE_OUTPUT;
  between->planes |= taken->planes;
  between->packed |= taken->packed;
  between->padded |= taken->padded;
  swap_images (task, self->image, get_between (self));
  return task;
}

void
gst_cl_chain_clear (GstClChain *self)
{
  g_clear_pointer (&self->first, gst_cl_task_unref);
  g_clear_pointer (&self->second, gst_cl_task_unref);
  g_clear_pointer (&self->task, gst_cl_task_unref);
}

gboolean
gst_cl_chain_set_tasks (
    GstClChain *self, GstClTask *first, GstClTask *second, guint image)
{
  if (self->first == first && self->second == second && self->image == image)
    return FALSE;

  gst_cl_chain_clear (self);
  *self = (GstClChain){ gst_cl_task_ref (first), gst_cl_task_ref (second),
    image, self->is_inner };
  self->task = join_tasks (self);
  return TRUE;
}

gboolean
gst_cl_chain_agrees (const GstClChain *self)
{
  const GstClImage *between = &self->task->images[get_between (self)];

  return !between->packed || !between->padded;
}

GstClJob *
gst_cl_chain_join (
    const GstClChain *self, const GstClJob *first, const GstClJob *second)
{
  GstClJob *job = gst_cl_job_new (self->task, second->frame, 0);

  gst_cl_job_take_over (job, first, second->task->n_images, 0);
  gst_cl_job_take_over (job, second, 0, first->task->n_passes);
  if (self->image == GST_CL_INPUT)
    job->inputs[self->image] =
        g_steal_pointer (&job->inputs[get_between (self)]);
  return job;
}

GstClJob *
gst_cl_chain_link (GstClChain *self, const GstClJob *first,
    const GstClJob *second, guint image)
{
  self->is_inner = TRUE;
  gst_cl_chain_set_tasks (self, first->task, second->task, image);
  return gst_cl_chain_join (self, first, second);
}
