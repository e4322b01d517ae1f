/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Makes the jobs of an element that runs a user's kernel. It lasts from the
 * element's start to its stop. */

#pragma once

#include "gstclbasefilter.h"
#include "user/gstclkernelswitch.h"

typedef struct _GstClCaller GstClCaller;

/* @sync is called in the streaming thread just before a frame's parameters are
 * read, with its stream time. */
typedef void (*GstClSyncFunc) (GstClBaseFilter *element, GstClockTime time);

/* Borrows @element and @kernels. */
GstClCaller *gst_cl_caller_new (GstClBaseFilter *element,
    GstClKernelSwitch *kernels, const GstClCallSettings *settings,
    GstClSyncFunc sync);
void gst_cl_caller_free (GstClCaller *self);

/* As the base class's hooks of those names. */
void gst_cl_caller_flush (GstClCaller *self);
GstFlowReturn gst_cl_caller_make_job (GstClCaller *self, GstClPlan *plan,
    GstBuffer *buffer, guint64 frame, const GstClJob *earlier, GstClJob **job,
    GError **error);
