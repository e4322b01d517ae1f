/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstcldevice.h"

#include "gstcltimer.h"

#define MAX_FOOTPRINT (G_GUINT64_CONSTANT (2) << 30)

/* That many fill a GPU's bus. More queues only slow its driver, and their
 * polling the host. Long frames don't count, so that they keep no brief ones
 * out. */
#define MAX_BRIEF_ATTEMPTS 4

GstClDevices gst_cl_devices;

guint
gst_cl_device_get_default_depth (const GstClDevice *self, gboolean to_surfaces)
{
  const GstClDeviceInfo *info = self->info;

  /* Such a frame spends its time in the hand-overs between two drivers. */
  if (to_surfaces && info->imports && !gst_cl_device_is_on_host (self))
    return 8;
  /* One frame each for upload, kernel and download. */
  if (!info->shares_memory ||
      (info->type != GST_CL_DEVICE_CPU && info->route != GST_CL_ROUTE_WRAP))
    return 3;
  /* Many cores idle while the last rows of a frame finish. */
  return info->type == GST_CL_DEVICE_CPU && info->compute_units >= 8 ? 4 : 2;
}

static void
wake_all (const GQueue *streams)
{
  for (const GList *link = streams->head; link; link = link->next)
    gst_cl_update_request (((GstClStreamDevice *) link->data)->update);
}

void
gst_cl_device_wake_users (GstClDevice *self)
{
  wake_all (&self->users);
}

void
gst_cl_device_wake_waiters (GstClDevice *self)
{
  wake_all (&self->waiters);
}

void
gst_cl_device_wake_next_waiter (GstClDevice *self)
{
  const GstClStreamDevice *next = g_queue_peek_head (&self->waiters);

  if (next && self->attempts.length < GST_CL_MAX_ATTEMPTS)
    gst_cl_update_request (next->update);
}

static void
find_stall_timeout (GstClDevice *self)
{
  self->stall_timeout = 0;
  for (const GList *link = self->users.head; link; link = link->next) {
    const GstClockTime own = ((GstClStreamDevice *) link->data)->stall_timeout;

    if (own && (!self->stall_timeout || own < self->stall_timeout))
      self->stall_timeout = own;
  }
  gst_cl_update_request (&self->update);
}

void
gst_cl_stream_device_join (GstClStreamDevice *self, GstClockTime stall_timeout)
{
  if (self->user_link.data && self->stall_timeout == stall_timeout)
    return;

  if (!self->user_link.data) {
    self->user_link.data = self;
    g_queue_push_tail_link (&self->device->users, &self->user_link);
  }
  self->stall_timeout = stall_timeout;
  find_stall_timeout (self->device);
}

void
gst_cl_stream_device_leave (GstClStreamDevice *self)
{
  if (!g_steal_pointer (&self->user_link.data))
    return;

  gst_cl_stream_device_stop_waiting (self);
  g_queue_unlink (&self->device->users, &self->user_link);
  if (self->device->worker)
    gst_cl_worker_tidy (self->device->worker);
  find_stall_timeout (self->device);
}

static gboolean
is_next (const GstClStreamDevice *self)
{
  return !self->device->waiters.head ||
      self->device->waiters.head->data == self;
}

guint
gst_cl_stream_device_get_room (const GstClStreamDevice *self, guint depth,
    guint64 footprint, gboolean trusted)
{
  const GstClDevice *device = self->device;
  const guint64 budget =
      MAX (MIN (device->info->memory / 2, MAX_FOOTPRINT), footprint);
  guint64 room =
      budget > device->footprint ? (budget - device->footprint) / footprint : 0;

  /* Or frames that hang there would keep a large one out for ever. */
  if (self->running == 0 &&
      device->footprint + footprint <= device->info->memory)
    room = MAX (room, 1);
  room = MIN (room, GST_CL_MAX_ATTEMPTS - device->attempts.length);
  if (!gst_cl_device_is_on_host (device)) {
    const guint most = MAX (depth, MAX_BRIEF_ATTEMPTS);

    room = MIN (room, most - MIN (most, device->brief));
  }

  /* Streams that wait take turns, a frame at a time. */
  if (!is_next (self))
    return 0;
  if (device->waiters.length > 1)
    room = MIN (room, 1);
  return trusted ? room
                 : gst_cl_blame_limit_room (
                       &gst_cl_devices.blame, room, device->untrusted);
}

GstClockTime
gst_cl_stream_device_get_free_time (
    const GstClStreamDevice *self, GstClockTime now)
{
  return MAX (self->device->load.free_at, now) +
      (is_next (self) ? 0 : self->device->waiting_cost - self->waiting_cost);
}

void
gst_cl_stream_device_start_waiting (GstClStreamDevice *self, GstClockTime cost)
{
  if (self->waiter_link.data)
    return;

  self->waiter_link.data = self;
  g_queue_push_tail_link (&self->device->waiters, &self->waiter_link);
  self->waiting_cost = cost;
  self->device->waiting_cost += cost;
}

void
gst_cl_stream_device_stop_waiting (GstClStreamDevice *self)
{
  if (!self->waiter_link.data)
    return;

  const gboolean was_next = is_next (self);
  g_queue_unlink (&self->device->waiters, &self->waiter_link);
  self->waiter_link.data = NULL;
  self->device->waiting_cost -= self->waiting_cost;
  self->waiting_cost = 0;
  if (was_next)
    gst_cl_device_wake_next_waiter (self->device);
}
