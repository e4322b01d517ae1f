/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A video buffer pool of plain, page-aligned system memory. It belongs to no
 * device, so its buffers outlive any context; devices work on them in place or
 * pin them. As thread-safe as any GstBufferPool. */

#pragma once

#include <gst/video/video.h>

#define GST_TYPE_CL_POOL (gst_cl_pool_get_type ())
G_DECLARE_FINAL_TYPE (GstClPool, gst_cl_pool, GST, CL_POOL, GstVideoBufferPool)

/* Both are configured and have no limit. */

/* Active. Acquiring fails only for lack of memory. */
GstBufferPool *gst_cl_pool_new_for_output (
    GstCaps *caps, gsize size, const GstAllocationParams *params);

/* Upstream would not name a lack of memory, so it is posted on @element. */
GstBufferPool *gst_cl_pool_new_for_upstream (
    GstCaps *caps, gsize size, GstElement *element);
