/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstcloutputthread.h"

#include "gstcldownstream.h"
#include "gstclfinish.h"
#include "gstcloutput-private.h"
#include "gstclplanner.h"
#include "gstcltiming.h"
#include "os/gstcldebug.h"

GST_CL_DEFINE_DEBUG_CATEGORY ("cloutput", "The output thread");

/* The frames to leave are of @plan, which it takes. */
static void
follow_plan (GstClOutput *self, GstClPlan *plan)
{
  g_clear_pointer (&self->out_plan, gst_cl_plan_unref);
  self->out_plan = plan;

  GST_CL_LOCKED (&self->lock);
  self->downstream_changed = TRUE;
  self->placement = gst_cl_placement_fill (&plan->in->info, &plan->out->info);
}

/* Before anything leaves under new caps or to a changed downstream, this
 * settles in which caps it does, and asks what buffers are wanted. */
static void
agree_with_downstream (GstClOutput *self)
{
  GstPad *srcpad = self->setup.srcpad;

  g_mutex_lock (&self->lock);
  const gboolean changed = self->downstream_changed;
  self->downstream_changed = FALSE;
  g_mutex_unlock (&self->lock);
  if (!changed || !self->out_plan)
    return;

  g_clear_pointer (&self->second_plan, gst_cl_plan_unref);
  self->outdated = !gst_cl_negotiator_downstream_takes (
      &self->negotiator, self->out_plan->out->caps);
  if (self->outdated) {
    GST_DEBUG_OBJECT (self->element,
        "downstream no longer takes the caps of the frames in flight");
    self->second_plan = gst_cl_output_make_second_plan (self, self->out_plan);
  }

  const GstClPlan *plan =
      self->second_plan ? self->second_plan : self->out_plan;
  g_autoptr (GstCaps) current = gst_pad_get_current_caps (srcpad);
  if (!current || !gst_caps_is_equal (current, plan->out->caps))
    gst_pad_push_event (srcpad, gst_event_new_caps (plan->out->caps));

  gst_cl_output_ask_downstream (self, plan->out->caps);
  if (!gst_cl_output_pool_suits (self, plan))
    gst_pad_mark_reconfigure (srcpad);
}

static GstFlowReturn
push_buffer (GstClOutput *self, GstBuffer *output)
{
  /* Before, so that whoever gets the frame finds it counted. */
  g_mutex_lock (&self->lock);
  self->frames_out++;
  g_mutex_unlock (&self->lock);

  const GstFlowReturn flow = self->setup.push (self->element, output);
  if (flow == GST_FLOW_NOT_NEGOTIATED) {
    GST_CL_LOCKED (&self->lock);

    self->frames_out--;
    self->frames_dropped++;
  }
  return flow;
}

static void
note_flow (GstClOutput *self, GstFlowReturn flow)
{
  GST_CL_LOCKED (&self->lock);

  /* Downstream has changed its mind. If upstream cannot follow, the streaming
   * thread finds that out. */
  if (flow == GST_FLOW_NOT_NEGOTIATED &&
      (self->downstream_changed || (self->outdated && !self->second_plan)))
    flow = GST_FLOW_OK;

  /* Downstream may say EOS only once. One that a waiting segment will undo is
   * not upstream's business. */
  self->downstream_ended = flow == GST_FLOW_EOS;
  self->flow =
      flow == GST_FLOW_EOS && self->segments_waiting > 0 ? GST_FLOW_OK : flow;
}

static void
push_frame (GstClOutput *self, GstClResult *result)
{
  g_autoptr (GError) error = NULL;
  GstBuffer *output = NULL;

  g_mutex_lock (&self->lock);
  const gboolean dropped = result->lost || self->downstream_ended ||
      self->flow <= GST_FLOW_NOT_NEGOTIATED;
  self->frames_dropped += dropped;
  g_mutex_unlock (&self->lock);
  if (dropped)
    return;

  gst_cl_output_note_run_time (self, result->run_time);
  agree_with_downstream (self);
  GstFlowReturn flow =
      gst_cl_output_finish_frame (self, result, &output, &error);

  /* It holds upstream's buffers, and downstream may block. */
  gst_cl_result_clear (result);
  if (flow == GST_CL_FLOW_GONE_AND_COUNTED)
    return;
  if (flow == GST_FLOW_OK)
    flow = push_buffer (self, output);
  else
    gst_cl_output_count_loss (self, flow);
  if (error)
    gst_cl_post_error (self->element, error);
  note_flow (self, flow);
}

void
gst_cl_output_prepare_for_eos (GstClOutput *self)
{
  g_mutex_lock (&self->lock);
  const GstFlowReturn unreported =
      self->flow_reported ? GST_FLOW_OK : self->flow;
  g_mutex_unlock (&self->lock);

  gst_cl_messenger_flush (self->messenger);

  /* Upstream has ended before it could hear of this. */
  if (unreported == GST_FLOW_NOT_LINKED ||
      unreported <= GST_FLOW_NOT_NEGOTIATED)
    GST_ELEMENT_FLOW_ERROR (self->element, unreported);
}

static void
push_event (GstClOutput *self, GstEvent *event)
{
  const GstEventType type = GST_EVENT_TYPE (event);

  if (type == GST_EVENT_CAPS) {
    follow_plan (self, gst_cl_plan_take_from_event (event));
    agree_with_downstream (self);
    gst_event_unref (event);
    return;
  }

  if (type == GST_EVENT_SEGMENT &&
      !gst_pad_has_current_caps (self->setup.srcpad))
    agree_with_downstream (self);
  if (type == GST_EVENT_SEGMENT || type == GST_EVENT_STREAM_START) {
    GST_CL_LOCKED (&self->lock);

    self->segments_waiting--;
    self->downstream_ended = FALSE;
  }
  if (type == GST_EVENT_EOS)
    gst_cl_output_prepare_for_eos (self);
  gst_pad_push_event (self->setup.srcpad, event);
}

static void
gst_cl_output_loop (gpointer data)
{
  GstClOutput *self = data;
  GstClResult result;

  if (!gst_cl_stream_pop (self->stream, &result)) {
    gst_pad_pause_task (self->setup.task_pad);
    return;
  }

  if (GST_IS_EVENT (result.item))
    push_event (self, GST_EVENT_CAST (g_steal_pointer (&result.item)));
  else
    push_frame (self, &result);
  gst_cl_result_clear (&result);
}

void
gst_cl_output_interrupt (GstClOutput *self)
{
  g_mutex_lock (&self->lock);
  g_autoptr (GstClStream) stream =
      self->stream ? gst_cl_stream_ref (self->stream) : NULL;
  g_mutex_unlock (&self->lock);

  if (stream)
    gst_cl_stream_set_flushing (stream, TRUE);
}

void
gst_cl_output_pause (GstClOutput *self)
{
  gst_cl_output_interrupt (self);
  gst_pad_pause_task (self->setup.task_pad);
}

static void
reset (GstClOutput *self)
{
  /* The plan still holds, though its event may have been flushed. */
  if (self->plan)
    follow_plan (self, gst_cl_plan_ref (self->plan));
  if (self->setup.hooks->flush)
    self->setup.hooks->flush (self->element);
  gst_cl_output_reset_flow (self);
}

static gboolean
start_thread (GstClOutput *self)
{
  if (gst_pad_start_task (self->setup.task_pad, gst_cl_output_loop, self, NULL))
    return TRUE;

  GST_ELEMENT_ERROR (self->element, RESOURCE, NO_SPACE_LEFT,
      ("No thread can be started for the output. Raise the limit on processes "
       "or on memory (ulimit -u, ulimit -v)"),
      (NULL));
  return FALSE;
}

void
gst_cl_output_restart (GstClOutput *self)
{
  reset (self);

  /* In this order, so that a deactivation meanwhile is not undone. */
  gst_cl_stream_set_flushing (self->stream, FALSE);
  if (gst_pad_is_active (self->setup.srcpad))
    start_thread (self);
  else
    gst_cl_stream_set_flushing (self->stream, TRUE);
}

gboolean
gst_cl_output_activate (GstClOutput *self, gboolean active)
{
  if (!active) {
    gst_cl_output_interrupt (self);
    return gst_pad_stop_task (self->setup.task_pad);
  }
  if (!self->messenger)
    return FALSE;

  gst_cl_stream_set_flushing (self->stream, FALSE);
  return start_thread (self);
}
