/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Converts or copies whole frames on the host, for formats that no kernel can
 * read or write. One thread at a time. */

#pragma once

#include <gst/video/video.h>

typedef struct _GstClHostStep GstClHostStep;

/* @params, unless NULL, are those of the buffers that it makes. */
GstClHostStep *gst_cl_host_step_new (const GstVideoInfo *from,
    const GstVideoInfo *to, const GstAllocationParams *params);
void gst_cl_host_step_free (GstClHostStep *self);

/* The result has @buffer's times and flags, but none of its metas. */
GstBuffer *gst_cl_host_step_run (
    GstClHostStep *self, GstBuffer *buffer, GError **error);

/* @info itself if its format has an accessor, else the same picture in a format
 * that has one and loses nothing. */
GstVideoInfo gst_cl_host_get_unpacked (const GstVideoInfo *info);

/* @info with another format or size, and all else the same. */
GstVideoInfo gst_cl_info_change (
    const GstVideoInfo *info, GstVideoFormat format, guint width, guint height);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstClHostStep, gst_cl_host_step_free)
