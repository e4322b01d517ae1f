/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A user's kernel, as the object that clfilter and clmixer own. It gives its
 * element the properties, the signals and the hooks that those have in common.
 */

#pragma once

#include "video/gstclcaps.h"
#include "video/gstclhooks.h"

/* A kernel gets one of these unless "formats" is set. */
#define GST_CL_USUAL_KERNEL_FORMATS GST_CL_RGB_FORMATS ", GRAY8, GRAY16_LE"
#define GST_CL_KERNEL_FORMATS \
  GST_CL_USUAL_KERNEL_FORMATS \
  ", ARGB64, ARGB64_LE, ABGR64_LE, RGBA64_LE, BGRA64_LE, I420, YV12, " \
  "NV12, NV21, NV16, NV24, Y42B, Y444, A420, P010_10LE, P012_LE, " \
  "P016_LE, I420_10LE, I422_10LE, Y444_10LE, I420_12LE, I422_12LE, " \
  "Y444_12LE, Y444_16LE"

/* For an element's class_init. It takes all property ids of the class, and
 * returns the hooks for its base class. */
const GstClHooks *gst_cl_user_kernel_install (GstElementClass *klass);

/* For its instance_init. The element frees the kernel when it is finalized. */
void gst_cl_user_kernel_attach (GstElement *element, gboolean mixes);

/* A reference to the child "parameters". Any thread. */
GObject *gst_cl_user_kernel_get_child (GstElement *element);
