/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the elements' templates and negotiation have in common. Keeps no state.
 */

#pragma once

#include <gst/video/video.h>

#define GST_CL_RGB_FORMATS \
  "RGB, BGR, RGBx, BGRx, xRGB, xBGR, RGBA, BGRA, ARGB, ABGR"
#define GST_CL_SIZES \
  "width = (int) [ 1, 16384 ], height = (int) [ 1, 16384 ], " \
  "framerate = " GST_VIDEO_FPS_RANGE
#define GST_CL_CAPS(formats) \
  "video/x-raw, format = (string) { " formats " }, " GST_CL_SIZES

/* Adds templates with every format that the installed GStreamer can convert,
 * alternate fields, surfaces, and Bayer input. The source template starts with
 * the formats in @preferred, which are comma-separated. With @foreign both end
 * with any caps features. */
void gst_cl_add_open_templates (
    GstElementClass *klass, const gchar *preferred, gboolean foreign);

/* The same sink template, and a source template for tensors. */
void gst_cl_add_tensor_templates (GstElementClass *klass);

/* Those of an element with a user's kernel, with no fields. They start with the
 * @preferred formats. With a @mixer_pad_type, which may be 0, the sink pads are
 * requested, and take no mosaics. */
void gst_cl_add_kernel_templates (
    GstElementClass *klass, const gchar *preferred, GType mixer_pad_type);

/* Those for the request pads and the source pad of a compositor, with no
 * fields. */
void gst_cl_add_canvas_templates (
    GstElementClass *klass, GType sink_type, GType src_type);

/* Whether they may be of frames that are not in plain system memory. */
gboolean gst_cl_features_are_foreign (const GstCapsFeatures *features);

/* Whether they are of frames in a GPU's memory. Those count as foreign too. */
gboolean gst_cl_features_are_surface (const GstCapsFeatures *features);

/* The structures of @caps whose features are @foreign, or are not. */
GstCaps *gst_cl_caps_select (GstCaps *caps, gboolean foreign);

/* Narrows @fields, whose format is fixed, to the size and colorimetry that come
 * nearest to @in. */
void gst_cl_fields_follow (GstStructure *fields, const GstVideoInfo *in);

/* Lets @fields have any format and size. */
void gst_cl_fields_open (GstStructure *fields);

/* Whether @fields allow one of the comma-separated @formats. */
gboolean gst_cl_fields_allow (const GstStructure *fields, const gchar *formats);

/* Replaces the format with those comma-separated, or with any if @formats is
 * NULL, and removes the fields that go with it. */
void gst_cl_fields_set_formats (GstStructure *fields, const gchar *formats);
