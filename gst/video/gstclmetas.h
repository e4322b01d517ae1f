/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What goes with a frame's pixels: times, flags and metas. Keeps no state. */

#pragma once

#include <gst/video/video.h>

/* All 0 if the picture is the whole frame of the caps. */
typedef struct
{
  guint width, height; /* of the frame */
  GstVideoRectangle area;
} GstClCrop;

/* What the GstVideoCropMeta of @buffer asks for. */
gboolean gst_cl_metas_get_crop (GstBuffer *buffer, const GstVideoInfo *info,
    GstClCrop *crop, GError **error);

/* Whether a change of the pixels' values leaves a meta true. */
gboolean gst_cl_meta_stays_true (GType api);

/* Copies times, offsets, flags and such metas. Those that depend on the size
 * are scaled, or left out if they cannot be. */
void gst_cl_metas_copy (GstBuffer *output, const GstVideoInfo *out,
    GstBuffer *input, const GstVideoInfo *in);
