/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What each kind of work has cost on each device, so that a restart or a second
 * stream needs no new measurement. */

#pragma once

#include "model/gstcldeviceinfo.h"
#include "policy/gstclload.h"

typedef struct
{
  guint64 key;
  GList link;
  GstClTiming timings[GST_CL_MAX_DEVICES];
} GstClProfile;

/* Mixes @value into a @key, which starts as 0. */
guint64 gst_cl_profile_extend_key (guint64 key, guint64 value);

GstClProfile *gst_cl_profile_acquire (guint64 key);
GstClProfile *gst_cl_profile_ref (GstClProfile *self);

/* Needs no lock. */
void gst_cl_profile_unref (GstClProfile *self);
