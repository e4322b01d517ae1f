/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A device of the process: its load, its health and its current worker. */

#include "gstclengine-private.h"
#include "model/gstcldebug.h"

GST_CL_DEFINE_DEBUG_CATEGORY ("cldevice", "OpenCL device health");

/* For all streams together, abandoned attempts included. */
#define MAX_SLOTS 32
#define MAX_FOOTPRINT (G_GUINT64_CONSTANT (2) << 30)

guint
gst_cl_device_get_default_depth (const GstClDevice *self)
{
  const GstClDeviceInfo *info = self->info;

  /* One frame each for upload, kernel and download. */
  if (!info->shares_memory)
    return 3;
  /* Many cores idle while the last rows of a frame finish. */
  return info->type == GST_CL_DEVICE_CPU && info->compute_units >= 8 ? 4 : 2;
}

guint
gst_cl_device_get_room (
    const GstClDevice *self, guint64 footprint, gboolean first)
{
  const guint64 budget =
      MAX (MIN (self->info->memory / 2, MAX_FOOTPRINT), footprint);
  guint64 frames =
      budget > self->footprint ? (budget - self->footprint) / footprint : 0;

  /* Or small frames would keep a large one out for ever. */
  if (first && self->footprint + footprint <= self->info->memory)
    frames = MAX (frames, 1);
  return MIN (frames, MAX_SLOTS - self->attempts.length);
}

gboolean
gst_cl_device_is_suspect (const GstClDevice *self, GstClockTime now)
{
  for (GList *link = self->attempts.head; link; link = link->next) {
    if (now >= ((GstClAttempt *) link->data)->item.due)
      return TRUE;
  }
  return FALSE;
}

void
gst_cl_device_add_attempt (
    GstClDevice *self, GstClAttempt *attempt, GstClockTime now)
{
  const guint index = self->info->index;

  if (self->attempts.length == 0)
    gst_cl_health_note_progress (&self->health, now);
  g_queue_push_tail (&self->attempts, attempt);
  gst_cl_load_start (
      &self->load, &attempt->item, &attempt->profile->timings[index], now);
  self->footprint += attempt->footprint;
  attempt->stream->members[index].running++;

  /* The update that this brings looks at the stall timeout. */
  gst_cl_engine_wake_at (MIN (attempt->item.due, now + 25 * GST_MSECOND));
}

GstClockTime
gst_cl_device_settle_attempt (
    GstClDevice *self, GstClAttempt *attempt, GstClockTime now)
{
  /* Only the oldest attempt is watched: the others may just be queued behind
   * it, and their progress must not hide that it is stuck. */
  if (attempt == g_queue_peek_head (&self->attempts))
    gst_cl_health_note_progress (&self->health, now);

  g_queue_remove (&self->attempts, attempt);
  self->footprint -= attempt->footprint;
  attempt->stream->members[self->info->index].running--;
  attempt->settled = TRUE;
  return gst_cl_load_finish (&self->load, &attempt->item, now);
}

static void
note_fault (GstClDevice *self, const gchar *reason)
{
  const guint index = self->info->index;

  GST_WARNING ("device %u is %s: %s", index,
      gst_cl_state_name (self->health.state), reason);
  g_free (self->reason);
  self->reason = g_strdup (reason);

  for (GList *link = gst_cl_engine.streams.head; link; link = link->next)
    ((GstClStream *) link->data)->members[index].stats.failures++;
}

void
gst_cl_device_fail (GstClDevice *self, const gchar *reason)
{
  const GstClockTime now = gst_cl_now ();
  GstClAttempt *attempt;

  gst_cl_health_fail (&self->health, now);
  note_fault (self, reason);

  /* After a failed command nothing else from that context can be trusted. */
  while ((attempt = g_queue_peek_head (&self->attempts))) {
    attempt->run->cancelled = TRUE;
    gst_cl_attempt_abandon (attempt);
    gst_cl_device_settle_attempt (self, attempt, now);
  }
  gst_cl_catalog_forget_device (self);
  gst_cl_worker_retire (g_steal_pointer (&self->worker));
}

/* Returns FALSE if no stream uses the device. */
static gboolean
find_stall_timeout (const GstClDevice *self, GstClockTime *timeout)
{
  gboolean wanted = FALSE;

  *timeout = 0;
  for (GList *link = gst_cl_engine.streams.head; link; link = link->next) {
    const GstClStream *stream = link->data;
    GstClockTime own = stream->settings.stall_timeout;

    if (stream->failed ||
        !(stream->selected & GST_CL_DEVICE_BIT (self->info->index)))
      continue;
    wanted = TRUE;
    if (own && (!*timeout || own < *timeout))
      *timeout = own;
  }
  return wanted;
}

static gboolean
has_working_sibling (const GstClDevice *self)
{
  for (guint i = 0; i < gst_cl_engine.n_devices; i++) {
    const GstClDevice *other = &gst_cl_engine.devices[i];

    if (other->info->platform_id == self->info->platform_id &&
        other->health.state == GST_CL_STATE_READY)
      return TRUE;
  }
  return FALSE;
}

static void
act_on_silence (GstClDevice *self, GstClAttempt *oldest, GstClVerdict verdict)
{
  g_autofree gchar *reason = gst_cl_activity_describe (&oldest->run->activity);

  if (verdict == GST_CL_VERDICT_STALLED) {
    note_fault (self, reason);
    for (GList *link = self->attempts.head; link; link = link->next)
      ((GstClAttempt *) link->data)->stalled = TRUE;
    gst_cl_attempt_blame (oldest, reason);
    return;
  }

  /* A new context stops no kernel that is still looping. And making it may
   * hang with a lock that all of the driver's devices need, as in PoCL-Remote.
   */
  if (self->retired_workers == 0 &&
      !gst_cl_attempt_is_in_users_kernel (oldest) &&
      !has_working_sibling (self))
    gst_cl_device_fail (self, reason);
}

void
gst_cl_device_update (
    GstClDevice *self, gboolean was_suspended, GstClockTime now)
{
  GstClAttempt *oldest = g_queue_peek_head (&self->attempts);
  GstClockTime timeout, next = GST_CLOCK_TIME_NONE;

  if (self->info->problem || !find_stall_timeout (self, &timeout))
    return;

  if (was_suspended && self->health.state == GST_CL_STATE_READY)
    gst_cl_health_note_progress (&self->health, now);
  if (oldest)
    gst_cl_health_note_progress (&self->health, oldest->run->activity.since);

  /* Each makes the device suspect at its time, an abandoned one too. */
  for (GList *link = self->attempts.head; link; link = link->next) {
    if (now < ((GstClAttempt *) link->data)->item.due)
      gst_cl_engine_wake_at (((GstClAttempt *) link->data)->item.due);
  }

  GstClVerdict verdict =
      gst_cl_health_check (&self->health, oldest != NULL, timeout, now, &next);
  gst_cl_engine_wake_at (next);
  if (oldest &&
      (verdict == GST_CL_VERDICT_STALLED || verdict == GST_CL_VERDICT_HOPELESS))
    act_on_silence (self, oldest, verdict);

  /* One worker that never answers is left behind; two mean a dead driver. */
  if (self->worker || self->retired_workers > 1)
    return;
  if (now >= self->health.retry_at)
    self->worker = gst_cl_worker_start (self);
  else
    gst_cl_engine_wake_at (self->health.retry_at);
}
