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

#include "user/gstcluserkernel.h"

struct _GstClFilter
{
  GstClBaseFilter parent;
};

static GObject *
gst_cl_filter_get_child_by_index (GstChildProxy *proxy, guint index)
{
  return index == 0 ? gst_cl_user_kernel_get_child (GST_ELEMENT (proxy)) : NULL;
}

static guint
gst_cl_filter_get_children_count (GstChildProxy *proxy)
{
  return 1;
}

static void
gst_cl_filter_init_child_proxy (GstChildProxyInterface *iface)
{
  iface->get_child_by_index = gst_cl_filter_get_child_by_index;
  iface->get_children_count = gst_cl_filter_get_children_count;
}

G_DEFINE_TYPE_WITH_CODE (GstClFilter, gst_cl_filter, GST_TYPE_CL_BASE_FILTER,
    G_IMPLEMENT_INTERFACE (
        GST_TYPE_CHILD_PROXY, gst_cl_filter_init_child_proxy))
GST_ELEMENT_REGISTER_DEFINE (
    clfilter, "clfilter", GST_RANK_NONE, GST_TYPE_CL_FILTER);

static void
gst_cl_filter_init (GstClFilter *self)
{
  gst_cl_user_kernel_attach (GST_ELEMENT (self), FALSE);
}

static void
gst_cl_filter_class_init (GstClFilterClass *klass)
{
  GstElementClass *element_class = GST_ELEMENT_CLASS (klass);

  klass->parent_class.hooks = gst_cl_user_kernel_install (element_class);
  gst_cl_add_kernel_templates (element_class, GST_CL_KERNEL_FORMATS, 0);
  gst_element_class_set_static_metadata (element_class, "OpenCL video filter",
      "Filter/Effect/Analyzer/Video/Hardware",
      "Runs an OpenCL C kernel over each frame on all OpenCL devices",
      "The gst-opencl project");
}
