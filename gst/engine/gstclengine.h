/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The process's one engine. Its devices are shared by all streams; see
 * gstclstream.h for those. */

#pragma once

#include <gst/gst.h>

#include "model/gstcldeviceinfo.h"

/* The devices, as GstClDeviceInfo. They stay for the life of the process.
 * Returns NULL if there are none, or if discovery takes over @timeout. Any
 * thread may call this. */
const GPtrArray *gst_cl_engine_list_devices (
    GstClockTime timeout, GError **error);

/* Starts the engine's timer and discovery, unless they are running or done.
 * For a new stream, without the lock. Fails with GST_CL_ERROR_SYSTEM. */
gboolean gst_cl_engine_start (GError **error);
