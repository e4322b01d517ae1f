/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Watches the devices. It gives each a worker and takes the outcomes of its
 * work, finds those that are late, stalled or failed, and asks whose fault that
 * is. */

#pragma once

#include "gstclexit.h"

/* Takes what discovery has found: @infos and @warning, or else @error. */
void gst_cl_supervisor_adopt (GPtrArray *infos, gchar *warning, GError *error);

GstClStrays gst_cl_supervisor_find_strays (void);
