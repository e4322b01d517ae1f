/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The caps that a compositor would like its output to have, which are those of
 * compositor. For the aggregator's thread. */

#pragma once

#include "gstcllayerpad.h"
#include "video/gstclnegotiator.h"

/* For those of the layer @pads that have caps, and for what @downstream takes.
 * NULL if none has, unless it is @needed all the same. */
GstClVideo *gst_cl_canvas_choose (const GPtrArray *pads, GstCaps *downstream,
    gboolean zero_is_unscaled, gboolean needed);

/* The rules by which that becomes the output. */
gboolean gst_cl_canvas_transform (GstElement *element,
    GstPadDirection direction, GstClChoice choice, GstStructure *fields);
gboolean gst_cl_canvas_fixate (
    GstElement *element, const GstVideoInfo *in, GstStructure *fields);
