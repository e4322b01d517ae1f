/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The base of the elements that run a user's kernel: their properties, signals
 * and caps. A subclass adds the sink template. */

#pragma once

#include "gstclbasefilter.h"
#include "video/gstclcaps.h"

/* A kernel gets one of these unless "formats" is set. */
#define GST_CL_USUAL_KERNEL_FORMATS GST_CL_RGB_FORMATS ", GRAY8, GRAY16_LE"
#define GST_CL_KERNEL_FORMATS \
  GST_CL_USUAL_KERNEL_FORMATS \
  ", ARGB64, ARGB64_LE, ABGR64_LE, RGBA64_LE, BGRA64_LE, I420, YV12, " \
  "NV12, NV21, NV16, NV24, Y42B, Y444, A420, P010_10LE, P012_LE, " \
  "P016_LE, I420_10LE, I422_10LE, Y444_10LE, I420_12LE, I422_12LE, " \
  "Y444_12LE, Y444_16LE"

#define GST_TYPE_CL_KERNEL_FILTER (gst_cl_kernel_filter_get_type ())

typedef struct _GstClKernelFilterPrivate GstClKernelFilterPrivate;

typedef struct
{
  GstClBaseFilter parent;
  GstClKernelFilterPrivate *priv;
} GstClKernelFilter;

typedef struct
{
  GstClBaseFilterClass parent_class;
  gboolean
      mixes; /* each frame brings further inputs along: see gstclinputsmeta.h */
} GstClKernelFilterClass;

GType gst_cl_kernel_filter_get_type (void);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstClKernelFilter, gst_object_unref)
