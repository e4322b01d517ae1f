/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclchain.h"

/* Where an @image of the first task is in the joined one. */
static guint
renumber (const GstClChain *self, guint image)
{
  return &self->first->images[image] == gst_cl_task_get_output (self->first)
      ? self->image
      : self->second->n_images + image;
}

/* Its uses are left as they are, and are a copy. */
static GArray *
append_pass (GstClTask *task, const GstClPass *pass)
{
  GstClPass *copy = &task->passes[task->n_passes++];

  *copy = *pass;
  gst_cl_source_copy (&copy->source, &pass->source);
  gst_cl_owner_ref (copy->owner);
  copy->unwritten_warning = g_strdup (pass->unwritten_warning);
  copy->cut_warning = g_strdup (pass->cut_warning);
  return copy->uses = g_array_copy (pass->uses);
}

static GstClTask *
join_tasks (const GstClChain *self)
{
  const GstClTask *first = self->first, *second = self->second;
  const GstClImage *between = gst_cl_task_get_output (first);
  const gboolean goes_on =
      self->image != GST_CL_INPUT || gst_cl_task_get_output (second);
  GstClTask *task = gst_cl_task_new ();

  task->n_images = second->n_images + first->n_images;
  task->images = g_new (GstClImage, task->n_images);
  for (guint i = 0; i < second->n_images; i++)
    task->images[i] = second->images[i];
  for (guint i = 0; i < first->n_images; i++)
    task->images[second->n_images + i] = renumber (self, i) != self->image
        ? first->images[i]
        : (GstClImage){ GST_CL_IMAGE_SCRATCH };

  task->images[self->image] = *between;
  task->images[self->image].role =
      goes_on ? GST_CL_IMAGE_SCRATCH : GST_CL_IMAGE_OUTPUT;
  task->images[self->image].planes |= second->images[self->image].planes;
  task->images[self->image].packed |= second->images[self->image].packed;
  task->images[self->image].padded |= second->images[self->image].padded;
  task->pool = gst_object_ref ((goes_on ? second : first)->pool);

  task->passes = g_new (GstClPass, first->n_passes + second->n_passes);
  for (guint i = 0; i < first->n_passes; i++) {
    GArray *uses = append_pass (task, &first->passes[i]);

    for (guint j = 0; j < uses->len; j++) {
      GstClUse *use = &g_array_index (uses, GstClUse, j);

      use->image = renumber (self, use->image);
    }
  }
  for (guint i = 0; i < second->n_passes; i++)
    append_pass (task, &second->passes[i]);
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
  *self =
      (GstClChain){ gst_cl_task_ref (first), gst_cl_task_ref (second), image };
  self->task = join_tasks (self);
  return TRUE;
}

gboolean
gst_cl_chain_agrees (const GstClChain *self)
{
  const GstClImage *between = &self->task->images[self->image];

  return !between->packed || !between->padded;
}

static void
take_over (
    GstClJob *job, const GstClJob *part, guint first_image, guint first_pass)
{
  for (guint i = 0; i < part->task->n_images; i++) {
    if (part->inputs[i])
      job->inputs[first_image + i] = gst_cl_input_ref (part->inputs[i]);
  }
  for (guint i = 0; i < part->task->n_passes; i++) {
    job->args[first_pass + i] = gst_cl_args_ref (part->args[i]);
    job->stamps[first_pass + i] = part->stamps[i];
  }
}

GstClJob *
gst_cl_chain_join (
    const GstClChain *self, const GstClJob *first, const GstClJob *second)
{
  GstClJob *job = gst_cl_job_new (self->task, second->frame, 0);

  take_over (job, first, second->task->n_images, 0);
  take_over (job, second, 0, first->task->n_passes);
  return job;
}
