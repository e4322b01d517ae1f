/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* One context of a device, and the threads that call it. Each thread does one
 * thing at a time with plain blocking calls, so one that hangs holds up no
 * other. None is ever joined.
 *
 * No function here blocks or calls a driver. The outcomes come through
 * callbacks, on the worker's threads and with the lock. */

#pragma once

#include "device/gstclrun.h"

typedef struct _GstClWorker GstClWorker;

typedef struct
{
  /* It has made its context, or @error says why not. */
  void (*started) (gpointer owner, const GError *error);
  /* Gives @program, or NULL with @error. Neither, if it was retired before. */
  void (*built) (gpointer build, GstClProgram *program, const GError *error);
  /* The run has ended. After a GST_CL_ERROR_DEVICE, the device may go on using
   * the job's memory until it is released. */
  void (*ran) (gpointer attempt, const GError *error);
  /* The worker frees the run after this. Returns TRUE if that leaves buffers to
   * be released, which may run anyone's code. */
  gboolean (*released) (gpointer attempt);
  /* It was retired, and has left the driver for good. */
  void (*ended) (gpointer owner);
} GstClWorkerCallbacks;

/* Fails if no thread can be started. If only a further one cannot, work waits
 * for those that there are. */
GstClWorker *gst_cl_worker_start (const GstClDeviceInfo *info,
    const GstClWorkerCallbacks *callbacks, gpointer owner, GError **error);

/* What it is doing to make its context; NULL once it has one. */
const GstClActivity *gst_cl_worker_get_start_activity (GstClWorker *self);

/* These need the context. @source and @activity are borrowed until the
 * callback; @run and @program are taken. */
void gst_cl_worker_build (GstClWorker *self, const GstClSource *source,
    GstClActivity *activity, gpointer build);
void gst_cl_worker_run (GstClWorker *self, GstClRun *run, gpointer attempt);
void gst_cl_worker_discard (GstClWorker *self, GstClProgram *program);

/* Has the next thread that is free drop what the context keeps for closed
 * streams. */
void gst_cl_worker_tidy (GstClWorker *self);

/* Call for each frame that @memory carries, so that it is pinned if it recurs.
 */
void gst_cl_worker_note_memory (GstClWorker *self, GstMemory *memory);

/* It finishes what it was given, and frees itself. Only its own callbacks may
 * use it after this. */
void gst_cl_worker_retire (GstClWorker *self);
