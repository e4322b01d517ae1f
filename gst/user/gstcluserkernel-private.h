/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The state that the files of a user's kernel share. */

#pragma once

#include "gstcladvice.h"
#include "gstclcarry.h"
#include "gstclhistory.h"
#include "gstclkernelswitch.h"
#include "gstcltotals.h"
#include "gstcluserkernel.h"
#include "os/gstclsystem.h"

#define GST_CL_MAX_RESULTS_SIZE 67108864
#define GST_CL_USER_KERNEL_KEY g_quark_from_static_string ("gst-cl-user-kernel")

typedef struct
{
  GstElement *element; /* which owns it */
  gboolean mixes;
  GstClKernelSwitch *kernels;
  GstClTotals totals;
  gint bypass; /* atomic */

  GMutex lock; /* for the next four groups */

  /* The properties. */
  gchar *location, *source, *kernel, *options, *formats, *group_size;
  GstStructure *buffers; /* or NULL */
  GstClOutputKind output;
  GstClGridKind grid;
  guint results_size;
  gboolean post_results, accumulate;

  /* What has been set, and is applied when it is notified. */
  gboolean new_kernel, forget;
  GstStructure *changes; /* or NULL */

  /* What the properties were at the start. */
  gboolean started;
  GstClCallSettings settings;
  gchar *used_formats;

  GList *controls; /* the children that were given out */

  /* Streaming thread. */
  GstClHistory history;
  GstClCarry *carry; /* of the last frame, or NULL */
  GstClAdvice advice;
  GstClCall *candidate; /* of the kernel that waits, or NULL */
  GstClKernelList *introduced; /* the last that has had a frame, or NULL */
} GstClUserKernel;

static inline GstClUserKernel *
gst_cl_user_kernel_of (gpointer element)
{
  return g_object_get_qdata (element, GST_CL_USER_KERNEL_KEY);
}

/* The next frame has no earlier ones, and no state. Streaming thread. */
static inline void
gst_cl_user_kernel_forget_frames (GstClUserKernel *self)
{
  gst_cl_history_clear (&self->history);
  g_clear_pointer (&self->carry, gst_cl_carry_unref);
}
