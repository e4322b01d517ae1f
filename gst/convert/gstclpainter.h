/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Makes the jobs that draw pictures onto a canvas, one over the other. Each is
 * a conversion, of as much as can be seen. */

#pragma once

#include "gstclconvertsettings.h"
#include "video/gstclbackground.h"
#include "video/gstclplan.h"

#define GST_CL_MAX_LAYERS 256

typedef enum
{
  GST_CL_OPERATOR_SOURCE,
  GST_CL_OPERATOR_OVER,
  GST_CL_OPERATOR_ADD,
} GstClOperator;

typedef struct
{
  guint pad; /* its number, which is below GST_CL_MAX_LAYERS */
  GstClConvertSettings *settings;
  GstVideoRectangle to; /* which may be empty, or lie off the canvas */
  GstClOperator operator;
  gdouble alpha;
} GstClLayer;

/* Gives @frames a canvas with no layers. If it @hurries, a picture in a new
 * format is left out until a device is ready for it. */
void gst_cl_frame_set_add_canvas (
    GstClFrameSet *frames, GstClBackground background, gboolean hurries);

/* On top of those before. Takes @picture and the settings of @layer. */
void gst_cl_frame_set_add_layer (
    GstClFrameSet *frames, const GstClLayer *layer, GstClPicture *picture);

/* Has @plan paint such frame sets. */
void gst_cl_plan_use_painter (GstClPlan *plan);
