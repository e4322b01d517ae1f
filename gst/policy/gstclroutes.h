/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* How frames reach a device. A driver that says it shares memory may still copy
 * what it wraps, or fail to, so this goes by what each is known to do. Pure
 * functions. */

#pragma once

#include "model/gstcldeviceinfo.h"

/* Intel's GPUs copy a wrap unless it is whole cache lines. */
#define GST_CL_CACHE_LINE 64

/* Below this, a driver's own staging copy costs less than ours or a pin saves.
 */
#define GST_CL_MIN_PINNED_SIZE (64 << 10)

/* Sets the route and the wrap's alignment, from the type, the version and
 * whether it shares memory. */
void gst_cl_routes_init (GstClDeviceInfo *device, guint32 vendor);

/* The size of a wrap of the @size bytes at @data, or 0 if they are not to be
 * wrapped. It may be larger if that @may_grow, but stays on the same pages. */
gsize gst_cl_routes_get_wrap_size (const GstClDeviceInfo *device,
    gconstpointer data, gsize size, gboolean may_grow);

/* For @size bytes that are not wrapped, and are @pinned or not. */
GstClRoute gst_cl_routes_choose_copy (
    const GstClDeviceInfo *device, gsize size, gboolean pinned);
