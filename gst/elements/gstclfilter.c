/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * SECTION:element-clfilter
 * @title: clfilter
 *
 * Runs an OpenCL C kernel over each pixel of each frame, on all OpenCL devices
 * of the machine. The kernel's first two arguments are the input and the
 * output; the others are bound by name.
 *
 * ## Example launch lines
 * |[
 * gst-launch-1.0 videotestsrc ! clfilter kernel=sobel ! videoconvert ! \
 *     autovideosink
 * gst-launch-1.0 videotestsrc ! clfilter location=gain.cl \
 *     parameters="p,amount=0.5" ! videoconvert ! autovideosink
 * ]|
 */

#include "gstclfilter.h"

struct _GstClFilter
{
  GstClKernelFilter parent;
};

G_DEFINE_TYPE (GstClFilter, gst_cl_filter, GST_TYPE_CL_KERNEL_FILTER)
GST_ELEMENT_REGISTER_DEFINE (
    clfilter, "clfilter", GST_RANK_NONE, GST_TYPE_CL_FILTER);

static GstStaticPadTemplate sink_template =
    GST_STATIC_PAD_TEMPLATE ("sink", GST_PAD_SINK, GST_PAD_ALWAYS,
        GST_STATIC_CAPS (GST_CL_CAPS (GST_CL_KERNEL_FORMATS)));

static void
gst_cl_filter_init (GstClFilter *self)
{
}

static void
gst_cl_filter_class_init (GstClFilterClass *klass)
{
  GstElementClass *element_class = GST_ELEMENT_CLASS (klass);

  gst_element_class_add_static_pad_template (element_class, &sink_template);
  gst_element_class_set_static_metadata (element_class, "OpenCL video filter",
      "Filter/Effect/Analyzer/Video/Hardware",
      "Runs an OpenCL C kernel over each frame on all OpenCL devices",
      "The gst-opencl project");
}
