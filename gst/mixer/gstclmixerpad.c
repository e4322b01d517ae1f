/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclmixerpad.h"

#include "video/gstclhold.h"
#include "video/gstclsurfaces.h"

#define PICTURE_KEY g_quark_from_static_string ("gst-cl-picture")

/* The picture that it may have to repeat. */
#define RESERVED_BUFFERS 1

G_DEFINE_TYPE (GstClMixerPad, gst_cl_mixer_pad, GST_TYPE_VIDEO_AGGREGATOR_PAD)

static gint
compare_pads (gconstpointer a, gconstpointer b)
{
  return (gint) (*(GstClMixerPad *const *) a)->index -
      (gint) (*(GstClMixerPad *const *) b)->index;
}

GPtrArray *
gst_cl_mixer_pads_of (gpointer mixer)
{
  GPtrArray *pads = g_ptr_array_new_with_free_func (gst_object_unref);

  GST_OBJECT_LOCK (mixer);
  for (GList *link = GST_ELEMENT (mixer)->sinkpads; link; link = link->next)
    g_ptr_array_add (pads, gst_object_ref (link->data));
  GST_OBJECT_UNLOCK (mixer);
  if (pads->len > 0 && !GST_CL_MIXER_PAD (pads->pdata[0])->is_layer)
    g_ptr_array_sort (pads, compare_pads);
  return pads;
}

GstClPicture *
gst_cl_mixer_pad_get_picture (GstClMixerPad *self)
{
  GST_OBJECT_LOCK (self);
  GstClPicture *picture = self->selected ? self->selected : self->used;
  if (picture)
    gst_cl_picture_ref (picture);
  GST_OBJECT_UNLOCK (self);
  return picture;
}

GstClVideo *
gst_cl_mixer_pad_get_video (GstClMixerPad *self)
{
  GST_OBJECT_LOCK (self);
  const GstClPicture *picture = self->selected ? self->selected : self->used;
  GstClVideo *video = picture ? picture->video : self->video;
  if (video)
    gst_cl_video_ref (video);
  GST_OBJECT_UNLOCK (self);
  return video;
}

static void
drop_pictures (GstClMixerPad *self)
{
  GST_OBJECT_LOCK (self);
  GstClPicture *selected = g_steal_pointer (&self->selected),
               *used = g_steal_pointer (&self->used);
  GST_OBJECT_UNLOCK (self);
  gst_cl_picture_unref (selected);
  gst_cl_picture_unref (used);
}

static void
set_clearing (GstClMixerPad *self, gboolean clearing)
{
  GST_OBJECT_LOCK (self);
  self->clearing = clearing;
  self->fault = NULL;
  GST_OBJECT_UNLOCK (self);
  drop_pictures (self);
}

/* Takes @video, which may be NULL. */
static void
set_video (GstClMixerPad *self, GstClVideo *video)
{
  GST_OBJECT_LOCK (self);
  g_clear_pointer (&self->video, gst_cl_video_unref);
  self->video = video;
  GST_OBJECT_UNLOCK (self);
}

void
gst_cl_mixer_pad_reset (GstClMixerPad *self, gboolean released)
{
  set_clearing (self, released);
  if (released)
    return;

  set_video (self, NULL);
  self->had_gap = FALSE;
  self->asked_for = NULL;
}

/* Gaps before any caps would keep a pad ready for ever. */
gboolean
gst_cl_mixer_pads_skip_gaps (const GPtrArray *pads)
{
  gboolean all_ended = pads->len > 0;

  for (guint i = 0; i < pads->len; i++) {
    g_autoptr (GstClVideo) video = gst_cl_mixer_pad_get_video (pads->pdata[i]);

    if (!video)
      gst_aggregator_pad_drop_buffer (pads->pdata[i]);
    all_ended &= gst_aggregator_pad_is_eos (pads->pdata[i]);
  }
  return all_ended;
}

/* With every field that the caps leave to its default, as an aggregator has
 * them. */
static GstCaps *
complete_caps (const GstClVideo *given)
{
  GstVideoInfo info;

  gst_video_info_from_caps (&info, given->caps);
  info.chroma_site = given->info.chroma_site;
  GstCaps *caps = gst_video_info_to_caps (&info);
  if (given->is_surface)
    gst_caps_set_features (
        caps, 0, gst_caps_features_new_single (GST_CL_SURFACE_FEATURE));
  return caps;
}

/* Or it would not be mapped onto a canvas in HDR. */
static GstCaps *
state_transfer (const GstClVideo *given)
{
  GstVideoColorimetry colorimetry = given->info.colorimetry;
  GstCaps *caps = gst_caps_copy (given->caps);

  if (colorimetry.transfer == GST_VIDEO_TRANSFER_UNKNOWN)
    colorimetry.transfer = GST_VIDEO_TRANSFER_BT709;

  g_autofree gchar *text = gst_video_colorimetry_to_string (&colorimetry);
  g_autofree gchar *site =
      gst_video_chroma_site_to_string (given->info.chroma_site);
  gst_caps_set_simple (caps, "colorimetry", G_TYPE_STRING, text, NULL);

  /* GStreamer guesses it only in caps with no colorimetry. */
  if (site)
    gst_caps_set_simple (caps, "chroma-site", G_TYPE_STRING, site, NULL);
  return caps;
}

gboolean
gst_cl_mixer_pad_set_caps (GstClMixerPad *self, GstCaps *caps)
{
  g_autoptr (GstClVideo) given = gst_cl_video_new (caps);

  if (!given)
    return FALSE;

  g_autoptr (GstCaps) complete =
      self->is_layer ? state_transfer (given) : complete_caps (given);
  set_video (self, gst_cl_video_new (complete));
  return TRUE;
}

static const gchar *
find_fault (GstClMixerPad *self, GstBuffer *buffer)
{
  if (GST_AGGREGATOR_PAD (self)->segment.format != GST_FORMAT_TIME)
    return "before any segment";
  if (!self->video)
    return "before any caps";
  if (!GST_BUFFER_PTS_IS_VALID (buffer))
    return "with no timestamp, by which it could be matched. Set "
           "do-timestamp=true on its source, or put a parser or a videorate "
           "behind that";
  return NULL;
}

GstBuffer *
gst_cl_mixer_pad_wrap (GstClMixerPad *self, GstBuffer *owned)
{
  if (gst_buffer_get_size (owned) == 0)
    return owned;

  g_autoptr (GstBuffer) buffer = owned;
  GstBuffer *times = gst_buffer_new ();

  GST_OBJECT_LOCK (self);
  self->fault = find_fault (self, buffer);
  if (!self->fault) {
    gst_buffer_copy_into (times, buffer, GST_BUFFER_COPY_TIMESTAMPS, 0, -1);
    gst_mini_object_set_qdata (GST_MINI_OBJECT_CAST (times), PICTURE_KEY,
        gst_cl_picture_new (
            gst_cl_surfaces_wrap (g_steal_pointer (&buffer), self->video),
            self->video, self->loans),
        (GDestroyNotify) gst_cl_picture_unref);
  }
  GST_OBJECT_UNLOCK (self);
  return times;
}

void
gst_cl_mixer_pad_update (GstClMixerPad *self)
{
  const gboolean ended = gst_aggregator_pad_is_eos (GST_AGGREGATOR_PAD (self));
  GstClPicture *old = NULL;

  GST_OBJECT_LOCK (self);
  GstBuffer *selected = self->clearing
      ? NULL
      : gst_video_aggregator_pad_get_current_buffer (&self->parent);
  GstClPicture *picture = selected
      ? gst_mini_object_steal_qdata (
            GST_MINI_OBJECT_CAST (selected), PICTURE_KEY)
      : NULL;

  GstClPicture *last = self->selected ? self->selected : self->used;
  if (picture && last && gst_cl_picture_repeats (picture, last)) {
    gst_cl_picture_expect_again (last);
    gst_cl_picture_share_tag (picture, last);
  }
  const gboolean has_none =
      !selected || GST_BUFFER_FLAG_IS_SET (selected, GST_BUFFER_FLAG_GAP);
  if (picture || has_none) {
    old = self->selected;
    self->selected = picture;
  }
  GST_OBJECT_UNLOCK (self);
  gst_cl_picture_unref (old);

  /* Before the end, only max-last-buffer-repeat takes the selection away. */
  if (self->is_layer ? has_none : !selected && !ended)
    drop_pictures (self);
}

GstClPicture *
gst_cl_mixer_pad_use_picture (GstClMixerPad *self, gboolean *discont)
{
  GstClPicture *old = NULL;

  GST_OBJECT_LOCK (self);
  *discont = self->selected && GST_BUFFER_IS_DISCONT (self->selected->buffer);
  /* A picture is likely to be repeated if the one before it was. */
  const gboolean repeats = !self->selected;
  const gboolean likely = repeats || self->has_repeated || !self->used;
  self->has_repeated = repeats;
  if (self->selected) {
    old = self->used;
    self->used = g_steal_pointer (&self->selected);
  }
  if (self->used && likely)
    gst_cl_picture_expect_again (self->used);
  GST_OBJECT_UNLOCK (self);
  gst_cl_picture_unref (old);
  return gst_cl_mixer_pad_get_picture (self);
}

static void
let_go (GstClMixerPad *self, GstClPicture **place)
{
  GST_OBJECT_LOCK (self);
  g_autoptr (GstClPicture) picture =
      *place && (*place)->loans && !(*place)->lent ? gst_cl_picture_ref (*place)
                                                   : NULL;
  GST_OBJECT_UNLOCK (self);

  GstClPicture *other = picture
      ? gst_cl_picture_hold (
            picture, GST_CL_HOLD_ELEMENT, GST_CL_ALL_PLANES, NULL)
      : NULL;
  GST_OBJECT_LOCK (self);
  if (other && *place == picture) {
    *place = other;
    other = picture;
  }
  GST_OBJECT_UNLOCK (self);
  gst_cl_picture_unref (other);
}

void
gst_cl_mixer_pad_let_go (GstClMixerPad *self, guint keep)
{
  GST_OBJECT_LOCK (self);
  const gboolean has_two = self->selected && self->used;
  GST_OBJECT_UNLOCK (self);

  if (keep == 0 || has_two)
    let_go (self, &self->used);
  if (keep == 0)
    let_go (self, &self->selected);
}

static GstFlowReturn
gst_cl_mixer_pad_flush (GstAggregatorPad *pad, GstAggregator *aggregator)
{
  set_clearing (GST_CL_MIXER_PAD (pad), TRUE);
  const GstFlowReturn flow =
      GST_AGGREGATOR_PAD_CLASS (gst_cl_mixer_pad_parent_class)
          ->flush (pad, aggregator);
  set_clearing (GST_CL_MIXER_PAD (pad), FALSE);

  /* GstAggregator may have dropped caps that were waiting. */
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (GST_PAD (pad));
  if (caps)
    gst_cl_mixer_pad_set_caps (GST_CL_MIXER_PAD (pad), caps);
  return flow;
}

static void
gst_cl_mixer_pad_finalize (GObject *object)
{
  gst_cl_mixer_pad_reset (GST_CL_MIXER_PAD (object), FALSE);
  gst_cl_loans_unref (GST_CL_MIXER_PAD (object)->loans);
  G_OBJECT_CLASS (gst_cl_mixer_pad_parent_class)->finalize (object);
}

static void
gst_cl_mixer_pad_init (GstClMixerPad *self)
{
  self->loans = gst_cl_loans_new (RESERVED_BUFFERS);
}

static void
gst_cl_mixer_pad_class_init (GstClMixerPadClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = gst_cl_mixer_pad_finalize;
  GST_AGGREGATOR_PAD_CLASS (klass)->flush = gst_cl_mixer_pad_flush;
  GST_VIDEO_AGGREGATOR_PAD_CLASS (klass)->prepare_frame = NULL;
  GST_VIDEO_AGGREGATOR_PAD_CLASS (klass)->clean_frame = NULL;
  gst_type_mark_as_plugin_api (GST_TYPE_CL_MIXER_PAD, 0);
}
