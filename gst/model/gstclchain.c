/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclchain.h"

/* Where @image of @first is in a chain with @second. */
static guint
renumber (const GstClTask *first, const GstClTask *second, guint image)
{
  return &first->images[image] == gst_cl_task_get_output (first)
      ? 0
      : second->n_images + image;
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
  return copy->uses = g_array_copy (pass->uses);
}

GstClTask *
gst_cl_chain_tasks (const GstClTask *first, const GstClTask *second)
{
  const GstClImage *between = gst_cl_task_get_output (first);
  const gboolean goes_on = gst_cl_task_get_output (second) != NULL;
  GstClTask *task = gst_cl_task_new ();

  task->n_images = second->n_images + first->n_images;
  task->images = g_new (GstClImage, task->n_images);
  for (guint i = 0; i < second->n_images; i++)
    task->images[i] = second->images[i];
  for (guint i = 0; i < first->n_images; i++)
    task->images[second->n_images + i] = renumber (first, second, i)
        ? first->images[i]
        : (GstClImage){ GST_CL_IMAGE_SCRATCH };

  task->images[0] = *between;
  task->images[0].role = goes_on ? GST_CL_IMAGE_SCRATCH : GST_CL_IMAGE_OUTPUT;
  task->images[0].planes |= second->images[0].planes;
  task->images[0].packed |= second->images[0].packed;
  task->pool = gst_object_ref ((goes_on ? second : first)->pool);

  task->passes = g_new (GstClPass, first->n_passes + second->n_passes);
  for (guint i = 0; i < first->n_passes; i++) {
    GArray *uses = append_pass (task, &first->passes[i]);

    for (guint j = 0; j < uses->len; j++) {
      GstClUse *use = &g_array_index (uses, GstClUse, j);

      use->image = renumber (first, second, use->image);
    }
  }
  for (guint i = 0; i < second->n_passes; i++)
    append_pass (task, &second->passes[i]);
  return task;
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
gst_cl_chain_jobs (
    GstClTask *task, const GstClJob *first, const GstClJob *second)
{
  GstClJob *job = gst_cl_job_new (task, second->frame, 0);

  if (second->state)
    gst_cl_job_set_state (
        job, g_atomic_rc_box_acquire (second->state), second->clear_state);
  take_over (job, first, second->task->n_images, 0);
  take_over (job, second, 0, first->task->n_passes);
  return job;
}
