/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The engine's insides. One lock guards all that is declared here, and every
 * function here but _lock() is called with it. It is never held across a
 * driver call, nor while a buffer is released, which may run anyone's code. */

#pragma once

#include "gstclengine.h"
#include "gstclstream.h"
#include "policy/gstclwindow.h"

typedef struct _GstClDevice GstClDevice;
typedef struct _GstClWorker GstClWorker;

typedef struct
{
  GstClActivity *activity; /* while it is being built */
  GstClProgram *program;
  gchar *refusal; /* why the source does not build on this device */
  guint faults; /* in a row, of a device that was otherwise well */
} GstClBuild;

/* A kernel's timings at one frame size. */
typedef struct
{
  guint width, height;
  GstClTiming timings[GST_CL_MAX_DEVICES];
} GstClProfile;

/* A source and what is known of it, shared by the streams that use it. */
typedef struct
{
  guint users;
  GstClSource source;
  GstClSignature *signature;
  gboolean trusted;
  gboolean proven; /* ours, or it has completed a frame */
  GstClBuild builds[GST_CL_MAX_DEVICES];
  GQueue profiles; /* most recently used first */
} GstClKernel;

/* A frame or an event in a window. */
typedef struct
{
  GstClEntry entry;
  GstClJob *job;
  GstClResult result;
  GSList *attempts; /* those whose result would be used */
  guint starts; /* probes left out */
  guint64 unfit; /* devices that it is too large for */
  guint64 blamed; /* devices on which its kernel failed or stalled */
  guint kernel_faults;
} GstClFrame;

/* One run of a frame on one device. The slot's thread owns and frees it. */
typedef struct
{
  GstClRun *run;
  GstClJob *job;
  GstClStream *stream;
  GstClFrame *frame; /* NULL once abandoned */
  GstClDevice *device;
  GstClProfile *profile;
  GstClLoadItem item;
  guint64 footprint;
  guint slot;
  gboolean probe;
  gboolean stalled; /* so its time says nothing of the device's speed */
  gboolean settled; /* no longer counted: it ended, or its context is lost */
} GstClAttempt;

/* A context and the threads that use it. */
struct _GstClWorker
{
  GstClDevice *device;
  GstClContext *context; /* NULL while it is being made */
  GstClPins *pins;
  GstClActivity activity;
  GQueue idle_slots;
  guint64 slot_ids;
  guint threads;
  guint builders;
  gboolean retired;
};

struct _GstClDevice
{
  const GstClDeviceInfo *info;
  GstClHealth health;
  gchar *reason; /* for its state */
  GstClWorker *worker;
  guint retired_workers; /* that still have a thread in the driver */
  GstClLoad load;
  GQueue attempts; /* oldest first */
  guint64 footprint;
};

/* A device as one stream knows it. */
typedef struct
{
  GstClDeviceStats stats;
  guint running;
  gboolean excluded; /* it cannot run the task, and the user was told */
  gdouble row_time;
  GstClArgs *row_time_args;
} GstClMember;

struct _GstClStream
{
  gchar *spec;
  GstClSettings settings;
  gboolean trace;
  gboolean closed, flushing, failed;
  gboolean preparing, delivering;
  GCond feed_cond, pop_cond, notice_cond;

  guint64 selected; /* 0 until discovery has ended */
  GstClMember members[GST_CL_MAX_DEVICES];
  GstClTask *task;
  GstClKernel *kernel;
  GstClProfile *profile;
  guint64 unfit;

  GstClScheduler scheduler;
  GstClWindow window;
  GQueue unsent_events;
  GQueue notices;
  guint64 retried;

  /* Since a frame was last done: */
  guint64 blamed;
  gboolean under_suspicion; /* a device failed under its kernel and another's */
  GstClockTime starved;
  GstClockTime starved_at; /* 0 while a device is usable */
};

typedef struct
{
  GPtrArray *infos; /* NULL until discovery has found something */
  GstClDevice *devices;
  guint n_devices;
  gboolean discovering;
  GstClActivity discovery;
  GError *discovery_error;
  gchar *discovery_warning;
  GQueue streams;
  GQueue kernels; /* most recently used first */
} GstClEngine;

extern GstClEngine gst_cl_engine;

#define GST_CL_FOR_EACH_MEMBER(stream, i) \
  for (guint i = 0; (i) < gst_cl_engine.n_devices; (i)++) \
    if ((stream)->selected & GST_CL_DEVICE_BIT (i))

/* gstclengine.c */

void gst_cl_engine_lock (void);
void gst_cl_engine_unlock (void);

/* Returns FALSE at @deadline, which may be NONE. It may wake early. */
gboolean gst_cl_engine_wait (GCond *cond, GstClockTime deadline);

/* Calls @destroy once the lock is released. */
void gst_cl_engine_defer (gpointer data, GDestroyNotify destroy);

/* Takes a closed frame's input, which an abandoned attempt still reads. That
 * gets a moment, if @patient, before the buffer is taken from it. */
void gst_cl_engine_retire_input (GstClJob *input, gboolean patient);

/* Takes an abandoned attempt's reference to its input. */
void gst_cl_engine_release_input (GstClJob *input);

void gst_cl_engine_discover (void);

/* Acts on whatever has changed. Follows every change. */
void gst_cl_engine_update (void);

/* Leaves that to the timer's thread. */
void gst_cl_engine_update_soon (void);

/* During an update: asks for another at @time. */
void gst_cl_engine_wake_at (GstClockTime time);

/* gstclexit.c */

/* Called on the application's threads, in case one is the main thread. Without
 * the lock: it takes the dynamic loader's, which a driver may be holding. */
void gst_cl_exit_watch (void);

/* Release the lock around driver calls that load, compile or tear down. */
void gst_cl_exit_begin_setup (void);
void gst_cl_exit_end_setup (void);

/* gstclcatalog.c */

GstClKernel *gst_cl_catalog_acquire (const GstClPass *pass);
void gst_cl_catalog_release (GstClKernel *kernel);
void gst_cl_catalog_forget_device (GstClDevice *device);
GstClProfile *gst_cl_kernel_get_profile (
    GstClKernel *self, const GstClTask *task);

/* "kernel "gain" of gain.cl" */
gchar *gst_cl_kernel_describe (const GstClKernel *self);

/* gstcldevice.c */

void gst_cl_device_update (
    GstClDevice *self, gboolean was_suspended, GstClockTime now);
void gst_cl_device_fail (GstClDevice *self, const gchar *reason);
void gst_cl_device_add_attempt (
    GstClDevice *self, GstClAttempt *attempt, GstClockTime now);

/* Returns what the attempt cost. */
GstClockTime gst_cl_device_settle_attempt (
    GstClDevice *self, GstClAttempt *attempt, GstClockTime now);

/* How many more frames it takes. @first: the stream has none there. */
guint gst_cl_device_get_room (
    const GstClDevice *self, guint64 footprint, gboolean first);
guint gst_cl_device_get_default_depth (const GstClDevice *self);
gboolean gst_cl_device_is_suspect (const GstClDevice *self, GstClockTime now);

/* gstclworker.c */

GstClWorker *gst_cl_worker_start (GstClDevice *device);
void gst_cl_worker_retire (GstClWorker *self);
void gst_cl_worker_build (GstClWorker *self, GstClKernel *kernel);
void gst_cl_worker_submit (GstClWorker *self, GstClAttempt *attempt);
void gst_cl_worker_discard (GstClWorker *self, GstClProgram *program);

/* gstcldispatch.c */

void gst_cl_dispatch (GstClStream *stream, GstClockTime now);

/* gstclattempt.c */

void gst_cl_attempt_start (GstClStream *stream, GstClFrame *frame, guint device,
    gboolean probe, GstClockTime now);
void gst_cl_attempt_finish (GstClAttempt *self, const GError *error);
void gst_cl_attempt_abandon (GstClAttempt *self);
gboolean gst_cl_attempt_is_in_users_kernel (const GstClAttempt *self);

/* Its device has failed or stalled. That may be the fault of a user's kernel.
 */
void gst_cl_attempt_blame (GstClAttempt *self, const gchar *reason);

/* Without the lock: it calls the driver. */
void gst_cl_attempt_free (GstClAttempt *self);

/* Abandons the frame's attempts and lets it leave; with no result if @lost. */
void gst_cl_frame_close (GstClFrame *self, gboolean lost);

/* gstclmembers.c */

/* Selects, builds, reports changes of state, and fails a hopeless stream. */
void gst_cl_members_update (GstClStream *stream, GstClockTime now);
gboolean gst_cl_member_is_usable (const GstClStream *stream, guint device);

/* The devices that the task does not fit. Fails the stream if that is all. */
guint64 gst_cl_members_check_fit (GstClStream *stream, GstClArgs *const *args);

/* gstclstream.c */

void gst_cl_stream_lose_undone_frames (GstClStream *self);

/* gstclnotices.c */

GstClNotice *gst_cl_stream_notify (GstClStream *self, GstClNoticeType type);
void gst_cl_stream_warn (GstClStream *self, GstClError code,
    const gchar *format, ...) G_GNUC_PRINTF (3, 4);
void gst_cl_stream_fail (GstClStream *self, GstClError code,
    const gchar *format, ...) G_GNUC_PRINTF (3, 4);
