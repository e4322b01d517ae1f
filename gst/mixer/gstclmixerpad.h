/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A mixer's sink pad. GstVideoAggregator only gets empty buffers with the
 * frames' times, and the pad holds the picture that those select. So it alone
 * decides for how long upstream's buffer is held. */

#pragma once

#include <gst/video/gstvideoaggregator.h>

#include "video/gstclpicture.h"

#define GST_TYPE_CL_MIXER_PAD (gst_cl_mixer_pad_get_type ())
#define GST_CL_MIXER_PAD(object) \
  G_TYPE_CHECK_INSTANCE_CAST (object, GST_TYPE_CL_MIXER_PAD, GstClMixerPad)

typedef struct
{
  GstVideoAggregatorPad parent;
  guint index; /* as in its name */
  GstClLoans *loans;

  /* Set by a subclass whose caps have no bearing on the other pads'. It repeats
   * a picture only as the parent class does. */
  gboolean is_layer;

  /* Object lock. */
  GstClVideo *video; /* of the buffers to come; NULL before any caps */
  GstClPicture *selected; /* for the next output, or NULL */
  GstClPicture
      *used; /* by the last one, and repeated if none is selected; or NULL */
  gboolean has_repeated; /* for the last output */
  gboolean clearing; /* the parent class is dropping its buffer */
  const gchar *fault; /* what is wrong with its buffers, or NULL */

  /* Aggregator's thread. */
  gboolean had_gap;
  const GstVideoFormatInfo
      *asked_for; /* the format that upstream is to follow */
} GstClMixerPad;

typedef struct
{
  GstVideoAggregatorPadClass parent_class;
} GstClMixerPadClass;

GType gst_cl_mixer_pad_get_type (void);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstClMixerPad, gst_object_unref)

/* References to the sink pads of @mixer, in the order of their numbers, or from
 * the bottom up if they are layers. Any thread. */
GPtrArray *gst_cl_mixer_pads_of (gpointer mixer);

/* Any thread. Each returns a reference, or NULL. */
GstClPicture *gst_cl_mixer_pad_get_picture (GstClMixerPad *self);

/* That of its picture, or else of its caps. */
GstClVideo *gst_cl_mixer_pad_get_video (GstClMixerPad *self);

gboolean gst_cl_mixer_pad_set_caps (GstClMixerPad *self, GstCaps *caps);

/* Forgets all. Call it while nothing streams, or before the pad is @released.
 */
void gst_cl_mixer_pad_reset (GstClMixerPad *self, gboolean released);

/* The rest is for the aggregator's thread. */

/* For while no frame can be made. Returns TRUE if all @pads have ended. */
gboolean gst_cl_mixer_pads_skip_gaps (const GPtrArray *pads);

/* Takes @buffer, and returns the one for the parent class. If @buffer is of no
 * use, the pad gets a fault, and the parent class will fail. */
GstBuffer *gst_cl_mixer_pad_wrap (GstClMixerPad *self, GstBuffer *buffer);

/* Follows the parent class's selection. */
void gst_cl_mixer_pad_update (GstClMixerPad *self);

/* As _get_picture(). @discont is set if upstream has marked it, and it is new.
 */
GstClPicture *gst_cl_mixer_pad_use_picture (
    GstClMixerPad *self, gboolean *discont);

/* Replaces its pictures with copies where upstream may be waiting for the
 * buffers. It may @keep 0 or 1. */
void gst_cl_mixer_pad_let_go (GstClMixerPad *self, guint keep);
