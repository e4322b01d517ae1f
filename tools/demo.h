/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the demo's two modes share. */

#pragma once

#include <gst/gst.h>

void set_location (
    GstElement *pipeline, const gchar *name, const gchar *location);
void print_progress (GstElement *gray, gboolean with_devices);

/* Writes a gray PNG into @target for each picture in @folder. FALSE if any is
 * left out. */
gboolean convert_folder (const gchar *folder, const gchar *target);
