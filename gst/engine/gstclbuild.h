/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The building of one kernel on one device. */

#pragma once

#include "gstclcatalog.h"
#include "gstcldevice.h"

typedef struct
{
  GstClKernel *kernel;
  GstClDevice *device;
  GstClWorker *worker;
  GstClActivity activity;
} GstClBuild;

/* Does nothing if it is built, refused or under way, or if the device cannot
 * take it now. The device's users are woken when that changes. */
void gst_cl_build_start (GstClKernel *kernel, GstClDevice *device);

/* Takes the worker's outcome, and frees the build. Returns FALSE if @error is
 * the device's fault. */
gboolean gst_cl_build_finish (
    GstClBuild *self, GstClProgram *program, const GError *error);
