/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The base class of elements with several inputs. A subclass adds the pad
 * templates "sink_%u", for a GstClMixerPad, and "src", and fills in the class.
 */

#pragma once

#include "gstclmixerpad.h"
#include "video/gstclhooks.h"

#define GST_TYPE_CL_BASE_MIXER (gst_cl_base_mixer_get_type ())
#define GST_CL_BASE_MIXER_CAST(object) ((GstClBaseMixer *) (object))
#define GST_CL_BASE_MIXER_GET_CLASS(object) \
  ((GstClBaseMixerClass *) G_OBJECT_GET_CLASS (object))
#define GST_IS_CL_BASE_MIXER(object) \
  G_TYPE_CHECK_INSTANCE_TYPE (object, GST_TYPE_CL_BASE_MIXER)

typedef struct _GstClBaseMixerPrivate GstClBaseMixerPrivate;

typedef struct
{
  GstVideoAggregator parent;
  GstClBaseMixerPrivate *priv;
} GstClBaseMixer;

typedef struct
{
  GstVideoAggregatorClass parent_class;
  const GstClHooks *hooks;
  guint max_pads;

  /* Optional. A reference to a child that comes before the pads. */
  GObject *(*get_own_child) (GstElement *element);

  /* By default these make the output follow sink_0. */

  /* The answer to a caps query, for system memory. @filter may be NULL. Any
   * thread. */
  GstCaps *(*get_sink_caps) (
      GstClBaseMixer *self, GstClMixerPad *pad, GstCaps *filter);

  /* The rest is called in the aggregator's thread, with the mixer's @pads. */

  /* A reference to the lead, which is what the next plan takes as its input.
   * NULL if that is not known yet. It must not wait. */
  GstClVideo *(*find_lead) (GstClBaseMixer *self, const GPtrArray *pads);

  /* In place of making a frame while there is no lead. */
  GstFlowReturn (*await_lead) (
      GstClBaseMixer *self, const GPtrArray *pads, gboolean timeout);

  /* Fills in @frames. Where it returns FALSE with no @error, no frame is made.
   */
  gboolean (*gather) (GstClBaseMixer *self, const GPtrArray *pads,
      GstClFrameSet *frames, GError **error);
} GstClBaseMixerClass;

GType gst_cl_base_mixer_get_type (void);

static inline gboolean
gst_cl_base_mixer_is_live (GstClBaseMixer *self)
{
  return GST_CLOCK_TIME_IS_VALID (
      gst_aggregator_get_latency (GST_AGGREGATOR (self)));
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstClBaseMixer, gst_object_unref)
