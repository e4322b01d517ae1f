/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Frames in a GPU's own memory, which are called surfaces. This is all that the
 * layers above know of them, and the files gstclcuda*.c carry it out. Any
 * thread may use these functions, and none calls a driver. */

#pragma once

#include "model/gstcljob.h"

#define GST_CL_SURFACE_FEATURE "memory:CUDAMemory"

/* Each has an accessor. GStreamer 1.22 aborts if it is to allocate another. */
#define GST_CL_SURFACE_OUTPUTS \
  "NV12, I420, YV12, NV21, P010_10LE, P016_LE, I420_10LE, Y444, Y444_16LE, " \
  "Y42B, I422_10LE, I422_12LE, YUY2, UYVY, RGBA, BGRA, RGBx, BGRx, ARGB, " \
  "ABGR, RGB, BGR, RGBP, BGRP, GBR, GBRA"
#define GST_CL_SURFACE_INPUTS \
  GST_CL_SURFACE_OUTPUTS ", P012_LE, I420_12LE, Y444_10LE, Y444_12LE, " \
                         "GBR_10LE, GBR_12LE, VUYA"

/* The type of a memory that stands for upstream's surface. It cannot be
 * mapped. */
#define GST_CL_SURFACE_MEMORY_TYPE "OpenCLSurface"

static inline gboolean
gst_cl_is_surface (GstBuffer *buffer)
{
  return gst_buffer_n_memory (buffer) == 1 &&
      gst_memory_is_type (
          gst_buffer_peek_memory (buffer, 0), GST_CL_SURFACE_MEMORY_TYPE);
}

/* The rest needs this to have succeeded. The error names what is missing. */
gboolean gst_cl_surfaces_load (GError **error);

/* How the frame lies in @buffer by its memory's own account. NULL if that is
 * not a GPU's. */
const GstVideoInfo *gst_cl_surface_describe (GstBuffer *buffer);

/* Stands for the frame of @info in such a @buffer, which has a GstVideoMeta
 * that was checked. The first device to need the frame copies it, and @buffer
 * goes back to upstream then. */
GstMemory *gst_cl_surface_new (GstBuffer *buffer, const GstVideoInfo *info);

/* Gives the jobs of @element, whose source pad is @srcpad, surfaces with @caps
 * for their output. It asks the neighbours which GPU they use. */
GObject *gst_cl_outlet_new (GstElement *element, GstPad *srcpad, GstCaps *caps);

const GstClGpu *gst_cl_surface_get_gpu (GstMemory *surface);
const GstClGpu *gst_cl_outlet_get_gpu (GObject *outlet);
