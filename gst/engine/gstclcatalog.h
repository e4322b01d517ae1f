/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The kernels that the process has met, so that a restart or a second stream
 * needs no new build. */

#pragma once

#include "gstclworker.h"

/* A kernel on one device. */
typedef struct
{
  const GstClActivity *activity; /* while it is being built */
  GstClProgram *program;
  GstClWorker *worker; /* whose context the program is in */
  gchar *refusal; /* why the source does not build on this device */
  guint faults; /* see gst_cl_blame_build() */
} GstClDeviceKernel;

/* A source and what is known of it, shared by the streams that use it. */
typedef struct
{
  guint users;
  guint id; /* no other kernel of the process has had it */
  GstClSource source;
  GstClSignature *signature; /* NULL until a device has built it */
  gboolean trusted;
  gboolean proven; /* it is trusted, or has finished a frame */
  GstClDeviceKernel devices[GST_CL_MAX_DEVICES];
} GstClKernel;

GstClKernel *gst_cl_catalog_acquire (const GstClPass *pass);
void gst_cl_catalog_release (GstClKernel *kernel);

/* Discards the programs of a device whose context is lost. */
void gst_cl_catalog_forget_device (guint device);

/* "kernel "gain" of gain.cl" */
gchar *gst_cl_kernel_describe (const GstClKernel *self);
