/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The devices of the process: their load, who uses them, and who waits for
 * room on them. */

#pragma once

#include "gstcllock.h"
#include "gstclstream.h"
#include "gstclworker.h"
#include "policy/gstclblame.h"
#include "policy/gstclload.h"

/* For all streams together, abandoned attempts included. */
#define GST_CL_MAX_ATTEMPTS 32

typedef struct
{
  const GstClDeviceInfo *info;
  GstClUpdate update;
  GstClockTime check_at; /* when its last update asked for the next */

  GstClHealth health;
  gchar *reason; /* for its state */
  GstClWorker *worker; /* NULL after a failure, until the next try */
  guint retired_workers; /* that still have a thread in the driver */
  guint builds; /* under way in the worker */
  guint driver_builds; /* under way on any device of its driver */
  GstClockTime driver_built_at; /* when one of those last began or ended */

  GstClLoad load;
  GQueue attempts; /* oldest first */
  guint64 footprint; /* of those */
  guint overdue, untrusted, brief; /* how many of them are */

  GQueue users; /* of GstClStreamDevice */
  GstClockTime stall_timeout; /* the smallest of theirs; 0: off */
  GQueue waiters; /* those that have a frame for it, in turn */
  GstClockTime waiting_cost; /* of one frame of each */
} GstClDevice;

/* A device as one stream knows it. */
typedef struct
{
  GstClDevice *device;
  GstClUpdate *update; /* the stream's */
  GstClDeviceStats stats;
  guint running;
  GstClockTime stall_timeout;
  GstClockTime waiting_cost;
  GList user_link, waiter_link; /* each has its data set while it is queued */
} GstClStreamDevice;

typedef struct
{
  GPtrArray *infos; /* NULL until discovery has found something */
  GstClDevice *all;
  guint count;
  GstClBlame blame;

  GstClActivity discovery;
  GError *discovery_error;
  gchar *discovery_warning;
  GQueue awaiting_discovery; /* the GstClUpdate of each such stream */
} GstClDevices;

extern GstClDevices gst_cl_devices;

/* How many frames of a stream keep it busy. @to_surfaces: their outputs stay on
 * a GPU. */
guint gst_cl_device_get_default_depth (
    const GstClDevice *self, gboolean to_surfaces);

/* Whether both are devices of one driver. */
static inline gboolean
gst_cl_device_is_sibling (const GstClDevice *self, const GstClDevice *other)
{
  return self->info->platform_id == other->info->platform_id;
}

/* Whether it works with the host's own cores. */
static inline gboolean
gst_cl_device_is_on_host (const GstClDevice *self)
{
  return self->info->type == GST_CL_DEVICE_CPU && self->info->shares_memory;
}

/* Its state has changed, or what it has built. Not for each frame. */
void gst_cl_device_wake_users (GstClDevice *self);

/* An attempt has left it. */
void gst_cl_device_wake_next_waiter (GstClDevice *self);
void gst_cl_device_wake_waiters (GstClDevice *self);

/* Counts a stream among the device's users, or changes its timeout. */
void gst_cl_stream_device_join (
    GstClStreamDevice *self, GstClockTime stall_timeout);
void gst_cl_stream_device_leave (GstClStreamDevice *self);

/* How many more frames of @footprint bytes the stream may start there now, if
 * it wants to have @depth. */
guint gst_cl_stream_device_get_room (const GstClStreamDevice *self, guint depth,
    guint64 footprint, gboolean trusted);

/* When the device would get to a frame of the stream's. */
GstClockTime gst_cl_stream_device_get_free_time (
    const GstClStreamDevice *self, GstClockTime now);

/* Queues the stream for room, with a frame of @cost, unless it is queued. */
void gst_cl_stream_device_start_waiting (
    GstClStreamDevice *self, GstClockTime cost);
void gst_cl_stream_device_stop_waiting (GstClStreamDevice *self);
