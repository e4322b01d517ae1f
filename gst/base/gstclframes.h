/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What is in a video buffer, and what goes with it. These functions keep no
 * state. */

#pragma once

#include <gst/video/video.h>

#include "model/gstcljob.h"

/* Maps the planes of @buffer that @image says are used. Fails with
 * GST_CL_ERROR_FRAME unless the buffer holds the frame that @info or its
 * GstVideoMeta describes. */
GstClInput *gst_cl_frame_map (GstBuffer *buffer, const GstVideoInfo *info,
    const GstClImage *image, GError **error);

/* A frame of format @out that shares its first plane with @input and has
 * @chroma behind it, or NULL if the layout does not allow that. */
GstBuffer *gst_cl_frame_share_plane (GstClInput *input, const GstVideoInfo *out,
    GstMemory *chroma, gboolean may_add_meta);

/* All of a frame of format @out that follows its first plane, neutral and
 * read-only. NULL if nothing follows. */
GstMemory *gst_cl_frame_new_chroma (const GstVideoInfo *out);

/* Copies times, offsets, flags, and the metas that a change of the pixels'
 * values leaves true. */
void gst_cl_frame_copy_metadata (GstBuffer *output, GstBuffer *input);
