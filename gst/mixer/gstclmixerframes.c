/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclmixerframes.h"

#include "gstclmixercaps.h"
#include "output/gstcloutputthread.h"
#include "output/gstclsubmit.h"

static GstBuffer *
gst_cl_base_mixer_clip (
    GstAggregator *aggregator, GstAggregatorPad *pad, GstBuffer *buffer)
{
  return gst_cl_mixer_pad_wrap (GST_CL_MIXER_PAD (pad), buffer);
}

static GstSample *
gst_cl_base_mixer_peek_next_sample (
    GstAggregator *aggregator, GstAggregatorPad *pad)
{
  g_autoptr (GstClPicture) picture =
      gst_cl_mixer_pad_get_picture (GST_CL_MIXER_PAD (pad));

  return picture ? gst_sample_new (picture->buffer, picture->video->caps,
                       &pad->segment, NULL)
                 : NULL;
}

/* The plan is made in aggregate, which can return a flow. */
static gboolean
gst_cl_base_mixer_negotiate (GstAggregator *aggregator)
{
  GST_CL_MIXER_PRIV (aggregator)->needs_plan = TRUE;
  return TRUE;
}

static GPtrArray *
update_pads (gpointer self)
{
  GPtrArray *pads = gst_cl_mixer_pads_of (self);

  for (guint i = 0; i < pads->len; i++)
    gst_cl_mixer_pad_update (pads->pdata[i]);
  return pads;
}

/* The buffer only carries the times. The parent class holds its lock here, so
 * nothing may wait. */
static GstFlowReturn
gst_cl_base_mixer_create_output_buffer (
    GstVideoAggregator *aggregator, GstBuffer **output)
{
  g_autoptr (GPtrArray) pads = update_pads (aggregator);
  g_autoptr (GstClVideo) lead =
      GST_CL_BASE_MIXER_GET_CLASS (aggregator)
          ->find_lead (GST_CL_BASE_MIXER_CAST (aggregator), pads);

  if (!gst_cl_video_equal (lead, GST_CL_MIXER_PRIV (aggregator)->lead))
    return GST_AGGREGATOR_FLOW_NEED_DATA;
  *output = gst_buffer_new ();
  return GST_FLOW_OK;
}

static GstFlowReturn
gst_cl_base_mixer_aggregate_frames (
    GstVideoAggregator *aggregator, GstBuffer *output)
{
  return GST_FLOW_OK;
}

static GstClFrameSet *
start_frames (GstClBaseMixer *self, GstBuffer *times)
{
  GST_OBJECT_LOCK (self);
  GstClFrameSet *frames = gst_cl_frame_set_new (
      times, &GST_AGGREGATOR_PAD (GST_AGGREGATOR_SRC_PAD (self))->segment);
  GST_OBJECT_UNLOCK (self);

  frames->retimed = TRUE;
  if (GST_CLOCK_TIME_IS_VALID (frames->stream_time))
    gst_object_sync_values (GST_OBJECT (self), frames->stream_time);
  return frames;
}

/* It only queues the frame. The output thread calls the parent class's. */
static GstFlowReturn
gst_cl_base_mixer_finish_buffer (GstAggregator *aggregator, GstBuffer *owned)
{
  GstClBaseMixer *self = GST_CL_BASE_MIXER_CAST (aggregator);
  g_autoptr (GstBuffer) times = owned;
  g_autoptr (GPtrArray) pads = gst_cl_mixer_pads_of (self);
  g_autoptr (GstClFrameSet) frames = start_frames (self, times);
  g_autoptr (GError) error = NULL;

  if (!GST_CL_BASE_MIXER_GET_CLASS (self)->gather (
          self, pads, frames, &error)) {
    if (error)
      gst_cl_post_error (GST_ELEMENT (self), error);
    return error ? GST_FLOW_ERROR : GST_FLOW_OK;
  }

  const GstFlowReturn flow =
      gst_cl_output_submit (self->priv->output, g_steal_pointer (&frames));
  if (flow != GST_FLOW_OK || self->priv->segment_sent)
    return flow;

  /* The parent class sends the segment with the first frame, and moves its
   * position once this returns. */
  self->priv->segment_sent = TRUE;
  return gst_cl_output_drain (self->priv->output);
}

static GstFlowReturn
report_faults (GstClBaseMixer *self, const GPtrArray *pads, GstFlowReturn flow)
{
  for (guint i = 0; i < pads->len; i++) {
    GstClMixerPad *pad = pads->pdata[i];

    GST_OBJECT_LOCK (pad);
    const gchar *fault = pad->fault;
    GST_OBJECT_UNLOCK (pad);
    if (fault) {
      GST_ELEMENT_ERROR (self, STREAM, FORMAT,
          ("sink_%u has got a buffer %s", pad->index, fault), (NULL));
      return GST_FLOW_ERROR;
    }
  }
  return flow;
}

static GstFlowReturn
make_frame (GstClBaseMixer *self, gboolean timeout)
{
  g_autoptr (GPtrArray) pads = gst_cl_mixer_pads_of (self);
  const GstClBaseMixerClass *klass = GST_CL_BASE_MIXER_GET_CLASS (self);
  g_autoptr (GstClVideo) lead = klass->find_lead (self, pads);
  GstFlowReturn flow = lead ? gst_cl_base_mixer_update_plan (self, lead)
                            : klass->await_lead (self, pads, timeout);

  if (flow != GST_FLOW_OK)
    return flow;
  flow = GST_CL_MIXER_PARENT_CLASS->aggregate (GST_AGGREGATOR (self), timeout);

  /* A pad may now have to wait for upstream, with a picture that came too early
   * to be used. */
  g_autoptr (GPtrArray) updated = update_pads (self);
  for (guint i = 0; i < updated->len; i++)
    gst_cl_mixer_pad_let_go (updated->pdata[i], 1);
  return report_faults (self, updated, flow);
}

static GstFlowReturn
gst_cl_base_mixer_aggregate (GstAggregator *aggregator, gboolean timeout)
{
  GstClBaseMixer *self = GST_CL_BASE_MIXER_CAST (aggregator);
  const GstFlowReturn flow = g_atomic_int_get (&self->priv->ending)
      ? GST_FLOW_EOS
      : make_frame (self, timeout);

  if (flow != GST_FLOW_EOS && flow != GST_FLOW_ERROR)
    return flow;

  /* The parent class sends EOS after these. */
  if (gst_cl_output_drain (self->priv->output) == GST_FLOW_FLUSHING)
    return GST_FLOW_FLUSHING;
  gst_cl_output_prepare_for_eos (self->priv->output);
  return flow;
}

void
gst_cl_base_mixer_install_frames (GstVideoAggregatorClass *klass)
{
  GstAggregatorClass *aggregator_class = GST_AGGREGATOR_CLASS (klass);

  aggregator_class->clip = gst_cl_base_mixer_clip;
  aggregator_class->peek_next_sample = gst_cl_base_mixer_peek_next_sample;
  aggregator_class->negotiate = gst_cl_base_mixer_negotiate;
  aggregator_class->aggregate = gst_cl_base_mixer_aggregate;
  aggregator_class->finish_buffer = gst_cl_base_mixer_finish_buffer;
  klass->create_output_buffer = gst_cl_base_mixer_create_output_buffer;
  klass->aggregate_frames = gst_cl_base_mixer_aggregate_frames;
}
