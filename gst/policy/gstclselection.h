/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The language of the "devices" property. Pure functions. */

#pragma once

#include "model/gstcldeviceinfo.h"

/* The set of @devices (GstClDeviceInfo) that @spec names. Items that match
 * nothing are appended to @unmatched, quoted. */
guint64 gst_cl_selection_parse (
    const gchar *spec, const GPtrArray *devices, GString *unmatched);

/* "0: NAME (gpu, PLATFORM); 1: ..." */
gchar *gst_cl_selection_list (const GPtrArray *devices);
