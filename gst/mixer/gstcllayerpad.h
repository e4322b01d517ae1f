/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A compositor's sink pad: its properties, and where they put its picture. */

#pragma once

#include "gstclframing.h"
#include "gstclmixerpad.h"
#include "convert/gstclconvertproperties.h"
#include "convert/gstclpainter.h"

#define GST_TYPE_CL_LAYER_PAD (gst_cl_layer_pad_get_type ())
G_DECLARE_FINAL_TYPE (
    GstClLayerPad, gst_cl_layer_pad, GST, CL_LAYER_PAD, GstClMixerPad)

/* Borrowed. */
GstClConvertProperties *gst_cl_layer_pad_get_conversion (GstClLayerPad *self);

gboolean gst_cl_layer_pad_needs_alpha (GstClLayerPad *self);

/* If its last picture lies under the pointer of the navigation @event, sends
 * that upstream in the picture's coordinates. Any thread. */
gboolean gst_cl_layer_pad_navigate (GstClLayerPad *self, GstEvent *event);

/* The rest is for the aggregator's thread. */

/* Whether its caps are others than at the last call. */
gboolean gst_cl_layer_pad_has_changed (GstClLayerPad *self);

/* The size of the canvas that a picture of @video asks for. It is 0 for one
 * that has none itself. */
GstVideoRectangle gst_cl_layer_pad_measure (
    GstClLayerPad *self, const GstClVideo *video, const GstClSizing *sizing);

/* Adds its picture to the canvas of @frames, if it has one. */
gboolean gst_cl_layer_pad_add_to (GstClLayerPad *self, GstClFrameSet *frames,
    const GstClSizing *sizing, GError **error);
