/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstcllead.h"

#include "gstclmixercaps.h"

/* A camera on sink_0 may be slow to start, and then still sets the caps. The
 * parent class times out 25 times a second meanwhile. */
#define PATIENCE_SECONDS 5
#define PATIENCE (25 * PATIENCE_SECONDS)

static GstClMixerPad *
get_first (const GPtrArray *pads)
{
  GstClMixerPad *lowest = pads->len ? pads->pdata[0] : NULL;

  return lowest && lowest->index == 0 ? lowest : NULL;
}

static gboolean
has_ended (GstClMixerPad *pad)
{
  return gst_aggregator_pad_is_eos (GST_AGGREGATOR_PAD (pad));
}

static gboolean
is_awaited (GstClBaseMixer *self, GstClMixerPad *first)
{
  return first && !self->priv->lead && gst_pad_is_linked (GST_PAD (first)) &&
      !has_ended (first) && !first->had_gap && self->priv->waited < PATIENCE;
}

static GstClVideo *
find_lead (GstClBaseMixer *self, const GPtrArray *pads)
{
  GstClMixerPad *first = get_first (pads);
  GstClVideo *video = first ? gst_cl_mixer_pad_get_video (first) : NULL;

  if (!video && !is_awaited (self, first) && gst_cl_base_mixer_is_live (self)) {
    for (guint i = 0; !video && i < pads->len; i++)
      video = gst_cl_mixer_pad_get_video (pads->pdata[i]);
  }
  return !video && self->priv->lead ? gst_cl_video_ref (self->priv->lead)
                                    : video;
}

/* It posts an error if none can come. */
static GstFlowReturn
await_lead (GstClBaseMixer *self, const GPtrArray *pads, gboolean timeout)
{
  GstClMixerPad *first = get_first (pads);
  const gboolean all_ended = gst_cl_mixer_pads_skip_gaps (pads);

  if (timeout && is_awaited (self, first) && ++self->priv->waited == PATIENCE)
    GST_ELEMENT_WARNING (self, STREAM, FAILED,
        ("sink_0 has sent nothing for %d seconds, so black stands in for it",
            PATIENCE_SECONDS),
        (NULL));
  if ((first && !has_ended (first)) ||
      (gst_cl_base_mixer_is_live (self) && !all_ended))
    return GST_FLOW_OK;

  GST_ELEMENT_ERROR (self, STREAM, FORMAT,
      ("sink_0 %s, and it sets the output's size and rate%s",
          first ? "has ended before its first frame" : "has not been requested",
          first ? "" : ". In gst-launch, put a queue behind each decodebin"),
      (NULL));
  return GST_FLOW_NOT_NEGOTIATED;
}

static gboolean
stand_in (GstClBaseMixer *self, const GPtrArray *pads, GstClFrameSet *frames,
    GError **error)
{
  GstClBaseMixerPrivate *priv = self->priv;
  const gboolean wanted = frames->pictures->len > 0 ||
      gst_aggregator_get_force_live (GST_AGGREGATOR (self));

  if (!gst_cl_base_mixer_is_live (self)) {
    if (!get_first (pads) && !priv->told_of_loss)
      GST_ELEMENT_WARNING (self, STREAM, FAILED,
          ("sink_0 has been released, so no frames leave until it is requested "
           "again"),
          (NULL));
    priv->told_of_loss = !get_first (pads);
    return FALSE;
  }
  if (!wanted)
    return FALSE;

  if (priv->black && priv->black->video != priv->lead)
    g_clear_pointer (&priv->black, gst_cl_picture_unref);
  if (!priv->black &&
      !(priv->black = gst_cl_picture_new_black (priv->lead, error)))
    return FALSE;
  gst_cl_frame_set_put (frames, 0, gst_cl_picture_ref (priv->black));
  frames->stands_in = TRUE;
  return TRUE;
}

static gboolean
gather (GstClBaseMixer *self, const GPtrArray *pads, GstClFrameSet *frames,
    GError **error)
{
  for (guint i = 0; i < pads->len; i++) {
    GstClMixerPad *pad = pads->pdata[i];
    gboolean discont;
    GstClPicture *picture = gst_cl_mixer_pad_use_picture (pad, &discont);

    if (!picture)
      continue;
    gst_cl_base_mixer_ask_to_follow (self, pad, picture);
    gst_cl_frame_set_put (frames, pad->index, picture);
    frames->discont |= discont && pad->index == 0;
  }
  return gst_cl_frame_set_get (frames, 0) ||
      stand_in (self, pads, frames, error);
}

void
gst_cl_base_mixer_install_lead (GstClBaseMixerClass *klass)
{
  klass->get_sink_caps = gst_cl_base_mixer_get_sink_caps;
  klass->find_lead = find_lead;
  klass->await_lead = await_lead;
  klass->gather = gather;
}
