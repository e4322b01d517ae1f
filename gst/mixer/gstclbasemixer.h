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
} GstClBaseMixerClass;

GType gst_cl_base_mixer_get_type (void);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstClBaseMixer, gst_object_unref)
