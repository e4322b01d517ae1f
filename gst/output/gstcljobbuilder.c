/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstcljobbuilder.h"

#include "gstcloutput-private.h"
#include "gstclpassthrough.h"
#include "gstclrecipe.h"
#include "convert/gstclcolor.h"
#include "os/gstcldebug.h"
#include "video/gstclmetas.h"
#include "device/gstclsurface.h"

GST_CL_DEFINE_DEBUG_CATEGORY ("clchain", "Chains of OpenCL elements");

/* What upstream does for the frames to come, the host does for the few that
 * came in outdated caps. */
static gboolean
adapt_first_picture (GstClPlan *plan, GstClFrameSet *frames, GError **error)
{
  const GstClPicture *picture = gst_cl_frame_set_get (frames, 0);
  const GstVideoInfo *wanted = &plan->in->stored;

  if (picture->video == plan->in ||
      (gst_cl_picture_has_shape (picture, wanted) &&
          gst_cl_color_is_alike (&picture->info, wanted)))
    return TRUE;

  GstBuffer *buffer = gst_cl_host_step_run (
      gst_cl_host_step_ensure (&plan->adapter, &picture->info, wanted),
      picture->buffer, error);
  if (!buffer)
    return FALSE;

  const GstClPlacement placement =
      gst_cl_placement_fill (&picture->info, wanted);
  gst_cl_metas_copy (buffer, picture->buffer, &placement);
  gst_cl_frame_set_put (frames, 0, gst_cl_picture_new (buffer, plan->in, NULL));
  return TRUE;
}

static gboolean
check_passing_frame (
    const GstClPlan *plan, const GstClPicture *picture, GError **error)
{
  return gst_cl_planes_check (picture->buffer, &picture->info,
      gst_cl_pass_through_get_planes (plan), error);
}

/* NULL if no device can run both as one. */
static GstClJob *
join (GstClOutput *self, GstClPlan *plan, GstBuffer *recipe,
    const GstClJob *before, const GstClJob *own)
{
  if (gst_cl_chain_set_tasks (
          &plan->chain, before->task, own->task, GST_CL_INPUT)) {
    plan->chain_fits = gst_cl_chain_agrees (&plan->chain) &&
        gst_cl_stream_can_run (self->stream, plan->chain.task);
    GST_DEBUG_OBJECT (self->element, "upstream's %u passes %s",
        before->task->n_passes,
        plan->chain_fits
            ? "run in one job with ours"
            : "run apart, as their strides differ or no device can run all");
  }
  if (!plan->chain_fits)
    return NULL;

  GstClJob *job = gst_cl_chain_join (&plan->chain, before, own);
  job->shares_inputs = before->shares_inputs ||
      !gst_buffer_is_writable (recipe) ||
      !gst_buffer_is_all_memory_writable (recipe);
  return job;
}

static GstFlowReturn
build_job (GstClOutput *self, GstClPlan *plan, GstClFrameSet *frames,
    GstClJob **result, GError **error)
{
  g_autoptr (GstClJob) job = NULL;

  frames->placement = gst_cl_placement_fill (&plan->in->info, &plan->out->info);
  if (plan->foreign)
    return GST_FLOW_OK;
  if (!gst_cl_frame_set_get (frames, 0))
    return plan->funcs->bind (plan, frames, result, error);
  if (!adapt_first_picture (plan, frames, error))
    return GST_FLOW_ERROR;

  /* A bad buffer is refused before any wait for a device. */
  GstClPicture *picture = gst_cl_frame_set_get (frames, 0);
  if (!(plan->crops && gst_buffer_get_video_crop_meta (picture->buffer)) &&
      !gst_cl_planes_check (
          picture->buffer, &picture->info, GST_CL_PLANE_BIT (0), error))
    return GST_FLOW_ERROR;

  /* A plane that could pass through is copied only where that keeps a chain
   * whole. */
  g_autoptr (GstClJob) before = plan->needs_pixels
      ? NULL
      : gst_cl_recipe_get_job (
            picture->buffer, self->recipe_api, &picture->info);
  if (plan->funcs &&
      (before || plan->passes_through != GST_CL_PASS_THROUGH_PLANE)) {
    const GstFlowReturn flow = plan->funcs->bind (plan, frames, &job, error);

    if (flow != GST_FLOW_OK)
      return flow;
  }
  if (!job)
    return check_passing_frame (plan, picture, error) ? GST_FLOW_OK
                                                      : GST_FLOW_ERROR;

  if (before && !job->inputs[GST_CL_INPUT] &&
      (*result = join (self, plan, picture->buffer, before, job)))
    return GST_FLOW_OK;
  if (!gst_cl_frame_set_map (frames, picture, job, GST_CL_INPUT, error))
    return GST_FLOW_ERROR;
  *result = g_steal_pointer (&job);
  return GST_FLOW_OK;
}

static const GstClGpu *
find_gpu (const GstClJob *job)
{
  for (guint i = 0; i < job->task->n_images; i++) {
    if (job->inputs[i] && job->inputs[i]->surface)
      return gst_cl_surface_get_gpu (job->inputs[i]->surface);
  }
  return job->outlet ? gst_cl_outlet_get_gpu (job->outlet) : NULL;
}

GstFlowReturn
gst_cl_output_build_job (GstClOutput *self, GstClPlan *plan,
    GstClFrameSet *frames, GstClJob **job, GError **error)
{
  const GstFlowReturn flow = build_job (self, plan, frames, job, error);

  if (*job) {
    g_set_object (&(*job)->outlet, plan->outlet);
    (*job)->gpu = find_gpu (*job);
  }
  return flow;
}
