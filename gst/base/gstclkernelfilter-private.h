/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The state that the files of the kernel filter share. */

#pragma once

#include "gstclcaller.h"
#include "gstclkernelfilter.h"
#include "user/gstcltotals.h"

#define GST_CL_KERNEL_FILTER_CAST(object) ((GstClKernelFilter *) (object))
#define GST_CL_MAX_RESULTS_SIZE 67108864

struct _GstClKernelFilterPrivate
{
  GstClKernelSwitch *kernels;
  GstClTotals totals;
  GstClCaller *caller; /* from the start to the stop */

  /* Object lock. The properties: */
  gchar *location, *source, *kernel, *options, *formats, *group_size;
  GstClOutput output;
  GstClGridKind grid;
  guint results_size;
  gboolean post_results, accumulate;

  /* What has been set, and is applied when it is notified: */
  gboolean new_kernel, forget;
  GstStructure *changes; /* or NULL */

  /* What they were at the start: */
  gboolean started;
  GstClCallSettings settings;
  gchar *used_formats;

  GList *controls; /* the children that were given out */
};

void gst_cl_kernel_filter_install_properties (GObjectClass *object_class);
void gst_cl_kernel_filter_init_child_proxy (GstChildProxyInterface *iface);

/* From the properties as they are now. */
GstClKernelSource *gst_cl_kernel_filter_load (
    GstClKernelFilter *self, GError **error);

/* Has the control sources set their parameters. */
void gst_cl_kernel_filter_sync (GstClBaseFilter *self, GstClockTime time);
