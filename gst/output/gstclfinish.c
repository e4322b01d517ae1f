/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclfinish.h"

#include "gstcldownstream.h"
#include "gstcljobbuilder.h"
#include "gstcloutput-private.h"
#include "gstclpassthrough.h"
#include "video/gstclmetas.h"

/* Replaces @result with one that is made by @plan. */
static GstFlowReturn
reprocess (
    GstClOutput *self, GstClPlan *plan, GstClResult *result, GError **error)
{
  GstMiniObject *item = g_steal_pointer (&result->item);
  GstClFrameSet *frames = (GstClFrameSet *) item;
  GstClJob *job = NULL;

  gst_cl_result_clear (result);
  frames->hold = GST_CL_HOLD_JOB;
  GstFlowReturn flow =
      gst_cl_output_build_job (self, plan, frames, &job, error);
  if (!job) {
    result->item = item;
    return flow;
  }

  flow = gst_cl_stream_submit_first (self->stream, item, job);
  if (flow != GST_FLOW_OK)
    return flow;
  if (!gst_cl_stream_pop (self->stream, result))
    return GST_CL_FLOW_GONE_AND_COUNTED;
  if (!result->lost)
    return GST_FLOW_OK;

  /* The stream has told why, and has ended if it has to. */
  gst_cl_output_count_loss (self, GST_FLOW_OK);
  return GST_CL_FLOW_GONE_AND_COUNTED;
}

/* The streaming thread may be binding @plan, so another like it does that here.
 */
static GstFlowReturn
confirm (
    GstClOutput *self, GstClPlan *plan, GstClResult *result, GError **error)
{
  if (!plan->funcs || !plan->funcs->confirm ||
      plan->funcs->confirm (plan, (GstClFrameSet *) result->item, result))
    return GST_FLOW_OK;

  g_autoptr (GstClPlan) other =
      gst_cl_plan_new (self->stream, plan->in, plan->out, &plan->params);
  g_set_object (&other->outlet, plan->outlet);
  self->setup.hooks->build_plan (self->element, other);
  return reprocess (self, other, result, error);
}

/* Takes @owned, which the passes have written. */
static GstBuffer *
complete_output (GstClPlan *plan, const GstClFrameSet *frames, GstBuffer *owned,
    GError **error)
{
  const GstClPicture *input = gst_cl_frame_set_get (frames, 0);
  GstBuffer *output = owned;

  if (plan->pack) {
    if (input)
      gst_buffer_copy_into (owned, input->buffer, GST_BUFFER_COPY_FLAGS, 0, -1);
    output = gst_cl_host_step_run (plan->pack, owned, error);
    gst_buffer_unref (owned);
  }
  if (!output || !input)
    return output;

  gst_cl_metas_copy (output, input->buffer, &frames->placement);
  if (plan->funcs->add_metas)
    plan->funcs->add_metas (frames, output);
  GstMeta *applied = frames->cropped
      ? gst_buffer_get_meta (output, GST_VIDEO_CROP_META_API_TYPE)
      : NULL;
  if (applied)
    gst_buffer_remove_meta (output, applied);
  return output;
}

static GstBuffer *
make_output (
    GstClOutput *self, GstClPlan *plan, GstClResult *result, GError **error)
{
  GstClFrameSet *frames = (GstClFrameSet *) result->item;
  GstBuffer *made = g_steal_pointer (&result->output);

  /* A chain that ends in a pass with no output has just made this element's
   * input. */
  const gboolean is_input =
      made && result->job && !result->job->task->images[GST_CL_OUTPUT].planes;

  /* The job holds the input too, which is then not writable. */
  g_clear_pointer (&result->job, gst_cl_job_unref);
  if (!made)
    return gst_cl_pass_through (plan, frames,
        gst_cl_output_get_downstream (self).takes_video_meta, error);
  if (!is_input)
    return complete_output (plan, frames, made, error);

  gst_buffer_copy_into (made, gst_cl_frame_set_get (frames, 0)->buffer,
      GST_BUFFER_COPY_METADATA, 0, -1);
  return made;
}

/* Takes @output. */
static GstBuffer *
set_times (GstBuffer *output, const GstClFrameSet *frames)
{
  if (!frames->retimed && !frames->follows_drop)
    return output;

  output = gst_buffer_make_writable (output);
  if (frames->retimed) {
    GST_BUFFER_PTS (output) = frames->pts;
    GST_BUFFER_DTS (output) = GST_CLOCK_TIME_NONE;
    GST_BUFFER_DURATION (output) = frames->duration;
    GST_BUFFER_FLAG_UNSET (output, GST_BUFFER_FLAG_DISCONT);
  }
  if (frames->discont || frames->follows_drop)
    GST_BUFFER_FLAG_SET (output, GST_BUFFER_FLAG_DISCONT);
  return output;
}

GstFlowReturn
gst_cl_output_finish_frame (GstClOutput *self, GstClResult *result,
    GstBuffer **finished, GError **error)
{
  GstClPlan *plan = self->second_plan ? self->second_plan : self->out_plan;
  GstFlowReturn flow =
      self->second_plan ? reprocess (self, plan, result, error) : GST_FLOW_OK;

  if (flow == GST_FLOW_OK)
    flow = confirm (self, plan, result, error);

  if (flow != GST_FLOW_OK)
    return flow;

  const GstClFrameSet *frames = (GstClFrameSet *) result->item;
  g_autoptr (GstBuffer) output = make_output (self, plan, result, error);
  if (!output)
    return GST_FLOW_ERROR;

  g_mutex_lock (&self->lock);
  self->placement = frames->placement;
  g_mutex_unlock (&self->lock);

  output = set_times (output, frames);
  if (result->results) {
    output = gst_buffer_make_writable (output);
    if (!plan->funcs->add_results (
            plan, frames, result->results, output, error))
      return GST_FLOW_ERROR;
  }
  *finished = g_steal_pointer (&output);
  return GST_FLOW_OK;
}
