/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A frame in memory that both CUDA and OpenCL can work on. The memory of
 * GStreamer's CUDA pools cannot be shared, so frames are copied to and from
 * this on the GPU. For the files gstclcuda*.c. Immutable. */

#pragma once

#include "gstclcuda.h"

typedef struct
{
  GstClContext *context;
  GstClCudaPlace place;
  cl_mem handles[GST_CL_MAX_PLANES];
  gsize sizes[GST_CL_MAX_PLANES];
} GstClCudaFrame;

/* With the strides of @layout, on the GPU with that @ordinal. NULL, with a line
 * in the log, unless that is the device of @context and shares its memory. */
GstClCudaFrame *gst_cl_cuda_frame_new (guint ordinal, GstClContext *context,
    const GstClLayout *layout, GstClActivity *activity);

/* Any thread, as it calls no driver. @self may be NULL. */
void gst_cl_cuda_frame_free (GstClCudaFrame *self);
