/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Pools of plain, page-aligned system memory. They belong to no device, so
 * their buffers outlive any context; devices work on them in place or pin them.
 * As thread-safe as any GstBufferPool. */

#pragma once

#include <gst/video/video.h>

/* An active pool with no limit. Acquiring fails only for lack of memory.
 * @params may be NULL. */
GstBufferPool *gst_cl_pool_new (gsize size, const GstAllocationParams *params);

/* The size of the buffers of such a pool. */
gsize gst_cl_pool_get_size (GstBufferPool *pool);

/* Answers upstream's allocation @query with a pool for @element, which needs
 * @buffers at once. FALSE if the query has no video caps. */
gboolean gst_cl_pool_propose (
    GstQuery *query, GstElement *element, guint buffers);
