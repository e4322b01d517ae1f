/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What each kind of work has cost on each device, so that a restart or a second
 * stream needs no new measurement. */

#pragma once

#include "model/gstcldeviceinfo.h"
#include "policy/gstclcosts.h"

typedef struct _GstClProfile GstClProfile;

/* Mixes @value into a @key, which starts as 0. */
guint64 gst_cl_profile_extend_key (guint64 key, guint64 value);

/* @kernels is the key of a task's kernels, and @values that of their arguments'
 * values, or 0 if they take none. */
GstClProfile *gst_cl_profile_acquire (guint64 kernels, guint64 values);

/* Needs no lock. */
void gst_cl_profile_unref (GstClProfile *self);

/* @size is a job's footprint. */
GstClTiming gst_cl_profile_get_timing (
    const GstClProfile *self, guint device, guint64 size);
void gst_cl_profile_add (GstClProfile *self, guint device, guint64 size,
    GstClockTime sample, gboolean probe, GstClockTime now);
