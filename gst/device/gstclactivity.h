/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What one thread is asking of a driver. That thread writes it and any other
 * may read it, so that a call which never returns can still be named. */

#pragma once

#include <gst/gst.h>
#include <stdatomic.h>

#include "os/gstclclock.h"
#include "os/gstclerror.h"

typedef enum
{
  GST_CL_STAGE_DISCOVERY,
  GST_CL_STAGE_BUILD,
  GST_CL_STAGE_UPLOAD,
  GST_CL_STAGE_KERNEL,
  GST_CL_STAGE_DOWNLOAD,
  GST_CL_STAGE_IMPORT, /* these two stay on the GPU */
  GST_CL_STAGE_EXPORT,
  GST_CL_N_STAGES,
} GstClStage;

typedef struct
{
  _Atomic GstClStage stage;
  _Atomic guint pass; /* in the kernel stage */
  const gchar *_Atomic call;
  _Atomic GstClockTime since; /* the last sign of progress */
  gint code; /* scratch for GST_CL_CREATE */
} GstClActivity;

/* Calls an OpenCL function that returns a code. TRUE on success. */
#define GST_CL_CALL(activity, error, function, ...) \
  (gst_cl_activity_name_call (activity, #function), \
      gst_cl_activity_check (activity, function (__VA_ARGS__), error))

/* The same for one that returns an object and takes the code's address last. */
#define GST_CL_CREATE(activity, error, object, function, ...) \
  (gst_cl_activity_name_call (activity, #function), \
      (object) = function (__VA_ARGS__, &(activity)->code), \
      gst_cl_activity_check (activity, (activity)->code, error))

/* Releases an object, if there is one. A failure leaves nothing to be done. */
#define GST_CL_CLEAR(activity, object, function) \
  G_STMT_START \
  { \
    if (object) { \
      (activity)->call = #function; \
      function (object); \
      (object) = NULL; \
    } \
  } \
  G_STMT_END

static inline void
gst_cl_activity_name_call (GstClActivity *self, const gchar *call)
{
  self->call = call;
}

const gchar *gst_cl_stage_name (GstClStage stage);

/* Records progress: @stage begins now. */
void gst_cl_activity_enter (GstClActivity *self, GstClStage stage);

/* Sets an error of that @kind, which names the stage, the call, its @code with
 * its @name, and the time waited. Returns FALSE. */
gboolean gst_cl_activity_refuse (const GstClActivity *self, GstClError kind,
    const gchar *name, gint code, GError **error);

/* Turns a failing @code of OpenCL into such a GST_CL_ERROR_DEVICE. */
gboolean gst_cl_activity_check (GstClActivity *self, gint code, GError **error);

/* A phrase for a call that has not answered. */
gchar *gst_cl_activity_describe (const GstClActivity *self);
