/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Brings a run's inputs and tables to the device, unless it has them already.
 * For the device layer, and for one thread. */

#pragma once

#include "gstclroom.h"

/* Finds room for each plane of the inputs that the job has, and enqueues the
 * uploads. Call it before anything else is taken from the device's cache. */
gboolean gst_cl_upload_inputs (GstClRoom *room, GError **error);

cl_mem gst_cl_upload_table (
    GstClRoom *room, guint pass, const GstClArg *arg, GError **error);
