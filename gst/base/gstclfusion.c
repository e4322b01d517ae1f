/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclfusion.h"

#include "gstclbasefilter-private.h"
#include "gstclinputsmeta.h"
#include "gstcllatency.h"
#include "gstclsupply.h"
#include "model/gstclchain.h"
#include "os/gstcldebug.h"
#include "output/gstclrecipe.h"
#include "video/gstclframes.h"

GST_CL_DEFINE_DEBUG_CATEGORY ("clfusion", "Chains of OpenCL elements");

/* Of an upstream that does not say how many buffers it has. */
#define UNKNOWN_LOANS 2

gboolean
gst_cl_fusion_sends_recipes (GstClBaseFilter *self)
{
  GstClBaseFilterPrivate *priv = self->priv;

  GST_OBJECT_LOCK (self);
  const gboolean sends = priv->fuse && priv->allocation &&
      gst_query_find_allocation_meta (priv->allocation, priv->recipe_api, NULL);
  GST_OBJECT_UNLOCK (self);
  return sends;
}

gboolean
gst_cl_fusion_takes_recipes (GstClBaseFilter *self, const GstClPlan *plan)
{
  if (gst_cl_plan_has_passes (plan))
    return !plan->unpack && !plan->needs_pixels;
  return gst_cl_plan_hands_on_whole (plan) &&
      gst_cl_fusion_sends_recipes (self);
}

static void
link_tasks (
    GstClBaseFilter *self, GstClPlan *plan, GstClTask *first, GstClTask *second)
{
  g_clear_pointer (&plan->links[0], gst_cl_task_unref);
  g_clear_pointer (&plan->links[1], gst_cl_task_unref);
  g_clear_pointer (&plan->chain, gst_cl_task_unref);
  plan->links[0] = gst_cl_task_ref (first);
  plan->links[1] = gst_cl_task_ref (second);
  plan->chain = gst_cl_chain_tasks (first, second);
  if (!gst_cl_stream_can_run (self->priv->stream, plan->chain))
    g_clear_pointer (&plan->chain, gst_cl_task_unref);
  GST_DEBUG_OBJECT (self, "upstream's %u passes %s", first->n_passes,
      plan->chain ? "run in one job with ours"
                  : "run apart, as no device can run all");
}

GstClJob *
gst_cl_fusion_join (GstClBaseFilter *self, GstClPlan *plan, GstBuffer *buffer,
    const GstClJob *before, const GstClJob *own)
{
  if (plan->links[0] != before->task || plan->links[1] != own->task)
    link_tasks (self, plan, before->task, own->task);
  if (!plan->chain)
    return NULL;

  GstClJob *job = gst_cl_chain_jobs (plan->chain, before, own);
  job->shares_inputs = before->shares_inputs ||
      !gst_buffer_is_writable (buffer) ||
      !gst_buffer_is_all_memory_writable (buffer);
  return job;
}

/* A recipe may wait in a queue for any time, so upstream must be left enough.
 * Where nothing is live it is enough that one buffer is on its way back. */
static gboolean
may_lend (GstClBaseFilter *self, GstBuffer *buffer)
{
  GstClLoans *loans = self->priv->loans;
  guint count = 0;

  if (gst_cl_supply_of (buffer, &count) == GST_CL_SUPPLY_ENDLESS ||
      (guint) g_atomic_int_get (&loans->lent) <
          (count ? count / 2 : UNKNOWN_LOANS))
    return TRUE;

  GST_OBJECT_LOCK (self);
  const gboolean live = self->priv->live;
  GST_OBJECT_UNLOCK (self);
  return !live && g_atomic_int_get (&loans->running) > 0;
}

/* A mixer's inputs cannot be copied in place of a loan, and a buffer that comes
 * back may stay with its matcher. So the scarcest input sets a firm limit. */
static gboolean
may_lend_all (GstClBaseFilter *self, GstBuffer *buffer)
{
  GstSample *inputs[1 + GST_CL_MAX_OTHERS] = { NULL };
  guint limit = G_MAXUINT;

  gst_cl_inputs_meta_get (buffer, inputs, inputs + 1);
  for (guint i = 0; i < G_N_ELEMENTS (inputs); i++) {
    g_autoptr (GstSample) input = inputs[i];
    guint count = 0;

    if (input &&
        gst_cl_supply_of (gst_sample_get_buffer (input), &count) !=
            GST_CL_SUPPLY_ENDLESS)
      limit = MIN (limit, count ? count / 3 : UNKNOWN_LOANS);
  }
  return (guint) g_atomic_int_get (&self->priv->loans->lent) < limit;
}

static gboolean
can_defer (GstClBaseFilter *self, GstBuffer *buffer, const GstClJob *job)
{
  GstClBaseFilterPrivate *priv = self->priv;

  return gst_cl_task_get_output (job->task) ==
      &job->task->images[GST_CL_OUTPUT] &&
      (!priv->plan->holds_inputs || may_lend_all (self, buffer)) &&
      !gst_cl_recipe_runner_is_busy (priv->runner);
}

/* Lends the input of a job that starts a chain, or puts a copy in its place. */
static gboolean
secure_input (GstClBaseFilter *self, GstClJob *job, GError **error)
{
  GstClPlan *plan = self->priv->plan;
  GstClInput **input = &job->inputs[GST_CL_INPUT];
  const GstClImage *image = &job->task->images[GST_CL_INPUT];

  if (plan->holds_inputs || may_lend (self, (*input)->buffer)) {
    gst_cl_input_lend (*input, self->priv->loans);
    return TRUE;
  }

  GST_DEBUG_OBJECT (
      self, "copying a frame, as upstream may run out of buffers");
  g_autoptr (GstBuffer) copy = gst_cl_copy_input (*input, &image->layout,
      image->planes, gst_cl_plan_get_input_pool (plan), error);
  gst_cl_input_unref (*input);
  *input = copy ? gst_cl_frame_map (
                      copy, &plan->src, &image->layout, image->planes, error)
                : NULL;
  return *input != NULL;
}

GstFlowReturn
gst_cl_fusion_submit (GstClBaseFilter *self, GstBuffer *owned_buffer,
    GstClJob *owned_job, GError **error)
{
  GstClBaseFilterPrivate *priv = self->priv;
  g_autoptr (GstBuffer) buffer = owned_buffer;
  g_autoptr (GstClJob) job = owned_job;
  const gboolean defers = gst_cl_fusion_sends_recipes (self) &&
      !priv->plan->pack && (!job || !gst_cl_job_has_results (job));

  gst_cl_base_filter_set_defers (self, defers);
  if (!job)
    return gst_cl_stream_append (
        priv->stream, GST_MINI_OBJECT_CAST (g_steal_pointer (&buffer)));
  if (!defers || !can_defer (self, buffer, job))
    return gst_cl_stream_submit (
        priv->stream, g_steal_pointer (&buffer), g_steal_pointer (&job));

  if (job->inputs[GST_CL_INPUT] && !secure_input (self, job, error))
    return GST_FLOW_ERROR;
  return gst_cl_stream_append_done (priv->stream, g_steal_pointer (&buffer),
      gst_cl_job_ref (job),
      gst_cl_recipe_new (job, priv->recipe_api, priv->runner));
}
