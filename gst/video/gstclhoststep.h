/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Converts or copies whole frames on the host, for the formats that no kernel
 * can read or write, and for the few frames that come in outdated caps. One
 * thread at a time. */

#pragma once

#include "gstclvideo.h"

typedef struct _GstClHostStep GstClHostStep;

/* Its results come from @pool, or from a pool of its own if that is NULL. */
GstClHostStep *gst_cl_host_step_new (
    const GstVideoInfo *from, const GstVideoInfo *to, GstBufferPool *pool);
void gst_cl_host_step_free (GstClHostStep *self);

/* It has one at first. 0 is one for each core. */
void gst_cl_host_step_set_threads (GstClHostStep *self, guint threads);

/* Returns *@step, after it has replaced one that is NULL or does something
 * else. */
GstClHostStep *gst_cl_host_step_ensure (
    GstClHostStep **step, const GstVideoInfo *from, const GstVideoInfo *to);

/* The result has @buffer's times and flags, but none of its metas. */
GstBuffer *gst_cl_host_step_run (
    GstClHostStep *self, GstBuffer *buffer, GError **error);

/* @info itself if its format has an accessor, else the same picture in a format
 * that has one and loses nothing on its way to or from @other. */
GstVideoInfo gst_cl_host_get_unpacked (
    const GstVideoInfo *info, const GstVideoInfo *other);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstClHostStep, gst_cl_host_step_free)
