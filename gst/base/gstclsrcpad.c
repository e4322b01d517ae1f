/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclsrcpad.h"

#include "gstclallocation.h"
#include "gstclhandon.h"
#include "gstclinputsmeta.h"
#include "gstcllatency.h"
#include "gstclnegotiation.h"
#include "gstclrescue.h"
#include "video/gstclframes.h"

void
gst_cl_base_filter_follow_plan (GstClBaseFilter *self, GstClPlan *plan)
{
  g_clear_pointer (&self->priv->out_plan, gst_cl_plan_unref);
  self->priv->out_plan = plan;

  GST_OBJECT_LOCK (self);
  self->priv->downstream_changed = TRUE;
  GST_OBJECT_UNLOCK (self);
}

/* Before anything leaves under new caps or to a changed downstream: settles in
 * which caps it does, and asks what buffers are wanted. */
static void
agree_with_downstream (GstClBaseFilter *self)
{
  GstClBaseFilterPrivate *priv = self->priv;

  GST_OBJECT_LOCK (self);
  const gboolean changed = priv->downstream_changed;
  priv->downstream_changed = FALSE;
  GST_OBJECT_UNLOCK (self);
  if (!changed || !priv->out_plan)
    return;

  g_clear_pointer (&priv->rescue_plan, gst_cl_plan_unref);
  priv->outdated =
      !gst_cl_base_filter_downstream_takes (self, priv->out_plan->out_caps);
  if (priv->outdated)
    priv->rescue_plan = gst_cl_rescue_make_plan (self, priv->out_plan);

  const GstClPlan *plan =
      priv->rescue_plan ? priv->rescue_plan : priv->out_plan;
  g_autoptr (GstCaps) current = gst_pad_get_current_caps (priv->srcpad);
  if (!current || !gst_caps_is_equal (current, plan->out_caps))
    gst_pad_push_event (priv->srcpad, gst_event_new_caps (plan->out_caps));

  gst_cl_base_filter_ask_downstream (self, plan->out_caps);
  if (!gst_cl_base_filter_pool_suits (self, plan))
    gst_pad_mark_reconfigure (priv->srcpad);
}

/* Takes @owned, which the passes have made of @input. */
static GstBuffer *
complete_output (
    GstClPlan *plan, GstBuffer *owned, GstBuffer *input, GError **error)
{
  g_autoptr (GstBuffer) made = owned;
  GstBuffer *output;

  if (plan->pack) {
    gst_buffer_copy_into (made, input, GST_BUFFER_COPY_FLAGS, 0, -1);
    output = gst_cl_host_step_run (plan->pack, made, error);
  } else {
    output = g_steal_pointer (&made);
  }
  if (!output)
    return NULL;

  gst_cl_frame_copy_metadata (output, &plan->out, input, &plan->in);
  GstMeta *applied = plan->crop.width
      ? gst_buffer_get_meta (output, GST_VIDEO_CROP_META_API_TYPE)
      : NULL;
  if (applied)
    gst_buffer_remove_meta (output, applied);
  return output;
}

static GstFlowReturn
finish_frame (GstClBaseFilter *self, GstClResult *result, GstBuffer **output,
    GError **error)
{
  GstClBaseFilterPrivate *priv = self->priv;
  GstClPlan *plan = priv->rescue_plan ? priv->rescue_plan : priv->out_plan;
  GstFlowReturn flow = priv->rescue_plan
      ? gst_cl_rescue (self, priv->out_plan, plan, result, error)
      : GST_FLOW_OK;

  if (flow != GST_FLOW_OK)
    return flow;

  g_autoptr (GstBuffer) input =
      GST_BUFFER_CAST (g_steal_pointer (&result->item));
  /* Of a chain that ends in a pass with no output, the input has just been
   * made. */
  if (result->job &&
      result->job->task->images[GST_CL_INPUT].role == GST_CL_IMAGE_OUTPUT)
    gst_buffer_copy_into (*output = g_steal_pointer (&result->output), input,
        GST_BUFFER_COPY_METADATA, 0, -1);
  else if (result->output)
    *output =
        complete_output (plan, g_steal_pointer (&result->output), input, error);
  else
    *output = gst_cl_hand_on (self, plan, g_steal_pointer (&input), error);
  if (!*output)
    return GST_FLOW_ERROR;
  if (plan->holds_inputs)
    *output = gst_cl_inputs_meta_remove (*output);

  if (result->results) {
    *output = gst_buffer_make_writable (*output);
    if (!GST_CL_BASE_FILTER_GET_CLASS (self)->add_results (
            self, *output, result, &priv->out_segment, error)) {
      gst_clear_buffer (output);
      return GST_FLOW_ERROR;
    }
  }
  return GST_FLOW_OK;
}

static void
count_frame (GstClBaseFilter *self, guint64 *counter)
{
  GST_OBJECT_LOCK (self);
  (*counter)++;
  GST_OBJECT_UNLOCK (self);
}

static GstFlowReturn
push_output (GstClBaseFilter *self, GstBuffer *output)
{
  GstClBaseFilterPrivate *priv = self->priv;

  /* Before, so that whoever gets the frame finds it counted. */
  count_frame (self, &priv->frames_out);
  GstFlowReturn flow = gst_pad_push (priv->srcpad, output);
  if (flow == GST_FLOW_NOT_NEGOTIATED) {
    GST_OBJECT_LOCK (self);
    priv->frames_out--;
    priv->frames_dropped++;
    GST_OBJECT_UNLOCK (self);
  }
  return flow;
}

static void
push_frame (GstClBaseFilter *self, GstClResult *result)
{
  GstClBaseFilterPrivate *priv = self->priv;
  g_autoptr (GError) error = NULL;
  GstBuffer *output = NULL;

  GST_OBJECT_LOCK (self);
  const gboolean dropped =
      result->lost || priv->flow <= GST_FLOW_NOT_NEGOTIATED;
  priv->frames_dropped += dropped;
  GST_OBJECT_UNLOCK (self);
  if (dropped)
    return;

  gst_cl_base_filter_note_run_time (self, result->run_time);
  agree_with_downstream (self);

  GstFlowReturn flow = finish_frame (self, result, &output, &error);
  /* It holds the inputs, and downstream may block. */
  g_clear_pointer (&result->job, gst_cl_job_unref);
  if (flow == GST_FLOW_CUSTOM_SUCCESS)
    return;
  if (flow == GST_FLOW_OK)
    flow = push_output (self, output);
  else
    count_frame (self,
        flow == GST_FLOW_FLUSHING ? &priv->frames_flushed
                                  : &priv->frames_dropped);
  if (error)
    gst_cl_post_error (GST_ELEMENT (self), error);

  GST_OBJECT_LOCK (self);
  /* Downstream has changed its mind. If upstream cannot follow, the streaming
   * thread finds that out. */
  if (flow == GST_FLOW_NOT_NEGOTIATED &&
      (priv->downstream_changed || (priv->outdated && !priv->rescue_plan)))
    flow = GST_FLOW_OK;

  /* An EOS that a waiting segment will undo is not upstream's business. */
  priv->flow =
      flow == GST_FLOW_EOS && priv->segments_waiting > 0 ? GST_FLOW_OK : flow;
  GST_OBJECT_UNLOCK (self);
}

static void
push_event (GstClBaseFilter *self, GstEvent *event)
{
  GstClBaseFilterPrivate *priv = self->priv;
  const GstEventType type = GST_EVENT_TYPE (event);

  if (type == GST_EVENT_CAPS)
    gst_cl_base_filter_follow_plan (self, gst_cl_plan_take_from_event (event));
  if (type == GST_EVENT_CAPS ||
      (type == GST_EVENT_SEGMENT && !gst_pad_has_current_caps (priv->srcpad)))
    agree_with_downstream (self);
  if (type == GST_EVENT_CAPS) {
    gst_event_unref (event);
    return;
  }

  GST_OBJECT_LOCK (self);
  const GstFlowReturn unreported =
      priv->flow_reported ? GST_FLOW_OK : priv->flow;
  if (type == GST_EVENT_SEGMENT || type == GST_EVENT_STREAM_START)
    priv->segments_waiting--;
  GST_OBJECT_UNLOCK (self);

  if (type == GST_EVENT_SEGMENT)
    gst_event_copy_segment (event, &priv->out_segment);

  if (type == GST_EVENT_EOS) {
    gst_cl_messenger_flush (priv->messenger);
    /* Upstream ended before it could hear of this. */
    if (unreported == GST_FLOW_NOT_LINKED ||
        unreported <= GST_FLOW_NOT_NEGOTIATED)
      GST_ELEMENT_FLOW_ERROR (self, unreported);
  }
  gst_pad_push_event (priv->srcpad, event);
}

static void
gst_cl_base_filter_loop (gpointer data)
{
  GstClBaseFilter *self = data;
  GstClBaseFilterPrivate *priv = self->priv;
  GstClResult result;

  if (!gst_cl_stream_pop (priv->stream, &result)) {
    gst_pad_pause_task (priv->srcpad);
    return;
  }

  if (GST_IS_EVENT (result.item))
    push_event (self, GST_EVENT_CAST (g_steal_pointer (&result.item)));
  else
    push_frame (self, &result);
  gst_cl_result_clear (&result);
}

gboolean
gst_cl_base_filter_start_output (GstClBaseFilter *self)
{
  GstClBaseFilterPrivate *priv = self->priv;

  if (gst_pad_start_task (priv->srcpad, gst_cl_base_filter_loop, self, NULL))
    return TRUE;

  GST_ELEMENT_ERROR (self, RESOURCE, NO_SPACE_LEFT,
      ("No thread can be started for the output. Raise the limit on processes "
       "or on memory (ulimit -u, ulimit -v)"),
      (NULL));
  return FALSE;
}

static GstClStream *
ref_stream (GstClBaseFilter *self)
{
  GstClBaseFilterPrivate *priv = self->priv;

  GST_OBJECT_LOCK (self);
  GstClStream *stream = priv->stream ? gst_cl_stream_ref (priv->stream) : NULL;
  GST_OBJECT_UNLOCK (self);
  return stream;
}

void
gst_cl_base_filter_interrupt (GstClBaseFilter *self)
{
  g_autoptr (GstClStream) stream = ref_stream (self);

  if (stream)
    gst_cl_stream_set_flushing (stream, TRUE);
}

static gboolean
gst_cl_base_filter_src_activate_mode (
    GstPad *pad, GstObject *parent, GstPadMode mode, gboolean active)
{
  GstClBaseFilter *self = GST_CL_BASE_FILTER_CAST (parent);

  if (mode != GST_PAD_MODE_PUSH)
    return FALSE;
  if (active) {
    GstClBaseFilterPrivate *priv = self->priv;

    if (!priv->messenger)
      return FALSE;
    gst_cl_stream_set_flushing (priv->stream, FALSE);
    return gst_cl_base_filter_start_output (self);
  }

  if (self)
    gst_cl_base_filter_interrupt (self);
  return gst_pad_stop_task (pad);
}

static gboolean
gst_cl_base_filter_src_event (GstPad *pad, GstObject *parent, GstEvent *event)
{
  GstClBaseFilterPrivate *priv = GST_CL_BASE_FILTER_CAST (parent)->priv;
  GstClockTime timestamp;
  GstClockTimeDiff lateness;

  GST_OBJECT_LOCK (parent);
  if (GST_EVENT_TYPE (event) == GST_EVENT_QOS) {
    gst_event_parse_qos (event, NULL, &priv->proportion, &lateness, &timestamp);
    priv->earliest_time = GST_CLOCK_TIME_IS_VALID (timestamp)
        ? timestamp + lateness
        : GST_CLOCK_TIME_NONE;
  } else if (GST_EVENT_TYPE (event) == GST_EVENT_RECONFIGURE) {
    /* There may be a new peer, which has not answered yet. */
    g_atomic_int_inc (&priv->reconfigures);
    priv->downstream_changed = TRUE;
    if (priv->flow != GST_FLOW_ERROR)
      priv->flow = GST_FLOW_OK;
  }
  GST_OBJECT_UNLOCK (parent);
  return gst_pad_event_default (pad, parent, event);
}

static gboolean
gst_cl_base_filter_src_query (GstPad *pad, GstObject *parent, GstQuery *query)
{
  switch (GST_QUERY_TYPE (query)) {
    case GST_QUERY_CAPS:
      return gst_cl_base_filter_query_caps (
          GST_CL_BASE_FILTER_CAST (parent), pad, query);
    case GST_QUERY_ACCEPT_CAPS:
      return gst_cl_base_filter_accept_caps (
          GST_CL_BASE_FILTER_CAST (parent), pad, query);
    case GST_QUERY_LATENCY:
      return gst_cl_base_filter_query_latency (
          GST_CL_BASE_FILTER_CAST (parent), query);
    default:
      return gst_pad_query_default (pad, parent, query);
  }
}

/* The sink pad need not be among the element's. */
static GstIterator *
gst_cl_base_filter_src_links (GstPad *pad, GstObject *parent)
{
  g_auto (GValue) value = G_VALUE_INIT;

  g_value_set_object (g_value_init (&value, GST_TYPE_PAD),
      GST_CL_BASE_FILTER_CAST (parent)->priv->sinkpad);
  return gst_iterator_new_single (GST_TYPE_PAD, &value);
}

void
gst_cl_base_filter_setup_srcpad (GstPad *pad)
{
  gst_pad_set_iterate_internal_links_function (
      pad, gst_cl_base_filter_src_links);
  gst_pad_set_event_function (pad, gst_cl_base_filter_src_event);
  gst_pad_set_query_function (pad, gst_cl_base_filter_src_query);
  gst_pad_set_activatemode_function (pad, gst_cl_base_filter_src_activate_mode);
}
