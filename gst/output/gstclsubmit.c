/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclsubmit.h"

#include "gstcldownstream.h"
#include "gstcljobbuilder.h"
#include "gstcloutput-private.h"
#include "gstclrecipe.h"
#include "gstcltiming.h"

static GstClHold
choose_hold (GstClOutput *self, gboolean sends_recipes)
{
  if (!sends_recipes || gst_cl_recipe_runner_is_busy (self->runner))
    return GST_CL_HOLD_JOB;

  GST_CL_LOCKED (&self->lock);
  return self->live ? GST_CL_HOLD_LIVE_RECIPE : GST_CL_HOLD_RECIPE;
}

GstFlowReturn
gst_cl_output_fail (GstClOutput *self, const GError *error)
{
  if (gst_cl_stream_drain (self->stream) != GST_FLOW_OK)
    return GST_FLOW_FLUSHING;

  gst_cl_post_error (self->element, error);
  return GST_FLOW_ERROR;
}

static gboolean
has_interrupted_recipe (const GstClFrameSet *frames)
{
  gboolean found = FALSE;

  for (guint i = 0; i < frames->pictures->len; i++) {
    const GstClPicture *picture = gst_cl_frame_set_get (frames, i);

    found |= picture && gst_cl_recipe_was_interrupted (picture->buffer);
  }
  return found;
}

/* Takes @frames. */
static GstFlowReturn
process (GstClOutput *self, GstClFrameSet *frames)
{
  const gboolean sends_recipes = !self->plan->pack && !self->plan->outlet &&
      gst_cl_output_get_downstream (self).takes_recipes;
  g_autoptr (GError) error = NULL;
  GstClJob *job = NULL;

  frames->hold = choose_hold (self, sends_recipes);
  const GstFlowReturn flow =
      gst_cl_output_build_job (self, self->plan, frames, &job, &error);
  if (flow != GST_FLOW_OK) {
    const gboolean interrupted = has_interrupted_recipe (frames);

    gst_cl_frame_set_unref (frames);
    if (interrupted)
      return GST_FLOW_FLUSHING;
    return error ? gst_cl_output_fail (self, error) : flow;
  }

  if (self->plan->outdated)
    gst_pad_mark_reconfigure (self->setup.srcpad);
  gst_cl_output_note_recipes (
      self, sends_recipes && !(job && gst_cl_job_is_due (job)));

  if (!job)
    return gst_cl_stream_append (self->stream, &frames->parent);
  if (frames->hold == GST_CL_HOLD_JOB || !gst_cl_job_can_be_recipe (job))
    return gst_cl_stream_submit (self->stream, &frames->parent, job);
  return gst_cl_stream_append_done (self->stream, &frames->parent, job,
      gst_cl_recipe_new (job, self->recipe_api, self->runner));
}

/* Counts a frame in, and returns downstream's last answer. */
static GstFlowReturn
count_frame (GstClOutput *self, guint64 *number)
{
  GST_CL_LOCKED (&self->lock);

  *number = self->frames_in++;
  self->flow_reported = self->flow != GST_FLOW_OK;
  return self->flow;
}

static GstFlowReturn
lose_frame (GstClOutput *self, GstFlowReturn flow)
{
  gst_cl_output_count_loss (self, flow);

  /* The cause is on the bus before upstream adds its own error. */
  if (flow == GST_FLOW_ERROR)
    gst_cl_messenger_flush (self->messenger);
  return flow;
}

GstFlowReturn
gst_cl_output_submit (GstClOutput *self, GstClFrameSet *owned)
{
  g_autoptr (GstClFrameSet) frames = owned;
  const GstFlowReturn downstream = count_frame (self, &frames->number);

  if (downstream != GST_FLOW_OK && downstream != GST_FLOW_NOT_LINKED) {
    gst_cl_output_count_loss (self, GST_FLOW_OK);
    return downstream;
  }

  frames->discont |= self->dropped_discont;
  frames->follows_drop = self->dropped;
  self->dropped = gst_cl_output_drop_if_late (self, frames);
  self->dropped_discont = self->dropped && frames->discont;
  if (self->dropped)
    return downstream;

  const GstFlowReturn flow = process (self, g_steal_pointer (&frames));
  return flow == GST_FLOW_OK ? downstream : lose_frame (self, flow);
}

GstFlowReturn
gst_cl_output_submit_nothing (GstClOutput *self, GstFlowReturn flow)
{
  guint64 number;
  const GstFlowReturn downstream = count_frame (self, &number);

  return lose_frame (self, flow) == GST_FLOW_OK ? downstream : flow;
}

GstFlowReturn
gst_cl_output_submit_event (GstClOutput *self, GstEvent *event)
{
  /* What downstream said of one segment does not hold for the next. */
  if (GST_EVENT_TYPE (event) == GST_EVENT_SEGMENT ||
      GST_EVENT_TYPE (event) == GST_EVENT_STREAM_START) {
    GST_CL_LOCKED (&self->lock);

    self->segments_waiting++;
    if (self->flow == GST_FLOW_EOS)
      self->flow = GST_FLOW_OK;
  }
  return gst_cl_stream_append (self->stream, GST_MINI_OBJECT_CAST (event));
}

GstFlowReturn
gst_cl_output_drain (GstClOutput *self)
{
  return gst_cl_stream_drain (self->stream);
}

gboolean
gst_cl_output_note_query (
    GstClOutput *self, GstQuery *query, const GstClLoans *loans)
{
  if (GST_QUERY_TYPE (query) != GST_QUERY_ALLOCATION &&
      GST_QUERY_TYPE (query) != GST_QUERY_DRAIN)
    return FALSE;

  if (self->setup.hooks->let_go)
    self->setup.hooks->let_go (self->element);

  /* Recipes may hold them, in a queue that keeps some back until a query comes.
   */
  if (GST_QUERY_TYPE (query) == GST_QUERY_ALLOCATION &&
      gst_cl_loans_count (loans) > 0 && self->plan &&
      !self->plan->passes_through &&
      gst_cl_output_get_downstream (self).takes_recipes &&
      gst_cl_output_drain (self) == GST_FLOW_OK)
    gst_cl_output_ask_downstream (self, self->plan->out->caps);
  return TRUE;
}
