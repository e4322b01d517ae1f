/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What is in a video buffer, and what goes with it. These functions keep no
 * state. */

#pragma once

#include <gst/video/video.h>

#include "model/gstcljob.h"

/* Maps @planes of @buffer, whose usual layout is @layout. Fails with
 * GST_CL_ERROR_FRAME unless the buffer holds the frame that @info or its
 * GstVideoMeta describes. A frame whose rows run upwards, or whose meta has a
 * map function of its own, is copied. */
GstClInput *gst_cl_frame_map (GstBuffer *buffer, const GstVideoInfo *info,
    const GstClLayout *layout, guint planes, GError **error);

/* The same check alone, for any format. */
gboolean gst_cl_frame_check_whole (
    GstBuffer *buffer, const GstVideoInfo *info, GError **error);

/* All 0 if the picture is the whole frame of the caps. */
typedef struct
{
  guint width, height; /* of the frame */
  GstVideoRectangle area;
} GstClCrop;

/* What the GstVideoCropMeta of @buffer asks for. */
gboolean gst_cl_frame_get_crop (GstBuffer *buffer, const GstVideoInfo *info,
    GstClCrop *crop, GError **error);

gboolean gst_cl_meta_has_own_map (const GstVideoMeta *meta);

/* Whether a change of the pixels' values leaves a meta true. */
gboolean gst_cl_meta_stays_true (GType api);

/* Copies times, offsets, flags and such metas. Those that depend on the size
 * are scaled, or left out if they cannot be. */
void gst_cl_frame_copy_metadata (GstBuffer *output, const GstVideoInfo *out,
    GstBuffer *input, const GstVideoInfo *in);
