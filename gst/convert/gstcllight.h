/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* How signals and light follow from each other, after ITU-R BT.2100, BT.2390
 * and BT.2408. Keeps no state. */

#pragma once

#include "video/gstclvideo.h"

/* HLG is shown with this gamma. */
#define GST_CL_HLG_GAMMA 1.2

/* Whether @in is to be tone-mapped for @out: both state a transfer, the two
 * differ, and one is PQ or HLG. */
gboolean gst_cl_light_needs_tone_map (
    const GstClVideo *in, const GstVideoColorimetry *out);

/* Removes what describes HDR from the output's fixed @fields, if @in is
 * tone-mapped for them. */
void gst_cl_light_drop_levels (const GstVideoInfo *in, GstStructure *fields);

/* In cd/m²: what the signal 1 is shown at. */
gdouble gst_cl_light_get_full (GstVideoTransferFunction transfer);

/* In cd/m²: the brightest that @video is expected to show. */
gdouble gst_cl_light_get_peak (const GstClVideo *video);

/* Between a signal and the light of a display, both from 0 to 1. For HLG it is
 * the light of the scene. */
gdouble gst_cl_light_decode (GstVideoTransferFunction transfer, gdouble signal);
gdouble gst_cl_light_encode (GstVideoTransferFunction transfer, gdouble light);

/* What a display with the peak @to shows for @light of a picture with the peak
 * @from. All are in cd/m². */
gdouble gst_cl_light_compress (gdouble light, gdouble from, gdouble to);

/* Of linear red, green and blue. FALSE if they stay as they are. */
gboolean gst_cl_light_convert_primaries (GstVideoColorPrimaries from,
    GstVideoColorPrimaries to, gdouble matrix[3][3]);
