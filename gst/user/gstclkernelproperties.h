/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The properties of a user's kernel, and the child that makes its parameters
 * controllable. Any thread. */

#pragma once

#include "gstcluserkernel-private.h"

void gst_cl_user_kernel_install_properties (GObjectClass *object_class);

/* From the properties as they are now. */
GstClKernelList *gst_cl_user_kernel_load (
    GstClUserKernel *self, GError **error);

/* Hands what has been set to the kernel switch. What does not fit is a warning.
 */
void gst_cl_user_kernel_apply_changes (GstClUserKernel *self);

/* Has the control sources set their parameters for a stream time. */
void gst_cl_user_kernel_sync (GstClUserKernel *self, GstClockTime time);
