/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A video buffer pool of plain, page-aligned system memory. It belongs to no
 * device, so its buffers outlive any context; devices work on them in place or
 * pin them. As thread-safe as any GstBufferPool. */

#pragma once

#include <gst/video/video.h>

#define GST_TYPE_CL_POOL (gst_cl_pool_get_type ())
G_DECLARE_FINAL_TYPE (GstClPool, gst_cl_pool, GST, CL_POOL, GstVideoBufferPool)

/* Configured, with no limit, and not active. A pool for outputs has @params,
 * and is not configured again; one for upstream has NULL. */
GstBufferPool *gst_cl_pool_new (
    GstCaps *caps, gsize size, const GstAllocationParams *params);
