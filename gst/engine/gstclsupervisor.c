/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclsupervisor.h"

#include "gstclattempt.h"
#include "gstclbuild.h"
#include "gstcltimer.h"
#include "os/gstcldebug.h"

GST_CL_DEFINE_DEBUG_CATEGORY ("cldevice", "OpenCL device health");

/* An update this late means that the process was stopped, not a device. */
#define SUSPENSION (500 * GST_MSECOND)

typedef struct
{
  GstClWitness all[GST_CL_MAX_ATTEMPTS];
  guint count;
} Witnesses;

static GstClWitness
question (GstClAttempt *attempt)
{
  return (GstClWitness){
    .attempt = attempt,
    .stream = &attempt->stream->record,
    .frame =
        gst_cl_attempt_is_wanted (attempt) ? &attempt->frame->record : NULL,
    .device = attempt->device->info->index,
    .in_untrusted_kernel = gst_cl_run_is_in_untrusted_kernel (attempt->run),
    .started = attempt->item.started,
    .since = attempt->run->activity.since,
    .untrusted = !attempt->trusted,
  };
}

static void
gather_witnesses (const GstClDevice *device, Witnesses *witnesses)
{
  witnesses->count = 0;
  for (GList *link = device->attempts.head; link; link = link->next)
    witnesses->all[witnesses->count++] = question (link->data);
}

/* The CPU devices of one driver share their threads. */
static const GstClWitness *
find_holder (const GstClDevice *self, GstClWitness *holder)
{
  *holder = (GstClWitness){ .since = GST_CLOCK_TIME_NONE };
  for (guint i = 0; i < gst_cl_devices.count; i++) {
    const GstClDevice *other = &gst_cl_devices.all[i];

    if (other == self || !gst_cl_device_is_sibling (self, other) ||
        !gst_cl_device_is_on_host (self) || !gst_cl_device_is_on_host (other))
      continue;

    for (GList *link = other->attempts.head; link; link = link->next) {
      const GstClWitness witness = question (link->data);

      if (witness.in_untrusted_kernel && witness.since < holder->since)
        *holder = witness;
    }
  }
  return holder->attempt ? holder : NULL;
}

static void
carry_out (GstClJudgement judgement, const gchar *reason)
{
  const GstClAttempt *attempt = judgement.attempt;

  if (judgement.guilt == GST_CL_GUILT_NONE) {
    GST_INFO ("no kernel is blamed for that");
    return;
  }

  const GstClDeviceInfo *info = attempt->device->info;
  const GstClJob *job = attempt->frame->job;
  const guint pass = attempt->run->activity.pass;
  g_autofree gchar *kernel =
      gst_cl_kernel_describe (attempt->frame->task->kernels[pass]);

  GST_INFO ("%s: the %s is blamed for that", attempt->stream->name, kernel);
  if (judgement.guilt != GST_CL_GUILT_STRIKE)
    gst_cl_stream_fail_for (attempt->stream, job->task->passes[pass].owner,
        GST_CL_ERROR_KERNEL,
        g_strdup_printf (
            "The %s failed or stalled %s, last on device %u (%s) with frame "
            "%" G_GUINT64_FORMAT ": %s. Look for a loop that never ends or an "
            "access outside a buffer",
            kernel,
            judgement.guilt == GST_CL_GUILT_TWO_DEVICES ? "on two devices"
                                                        : "three times",
            info->index, info->name, job->stamps[pass].frame, reason));
}

static void
note_fault (GstClDevice *self, const gchar *reason)
{
  GST_WARNING ("device %u is %s: %s", self->info->index,
      gst_cl_state_name (self->health.state), reason);
  g_free (self->reason);
  self->reason = g_strdup (reason);

  for (GList *link = self->users.head; link; link = link->next)
    ((GstClStreamDevice *) link->data)->stats.failures++;
  gst_cl_device_wake_users (self);
}

/* After a failed command nothing else from that context can be trusted. */
static void
fail_device (GstClDevice *self, const gchar *reason)
{
  const GstClockTime now = gst_cl_now ();
  GstClAttempt *attempt;

  gst_cl_health_fail (&self->health, now);
  note_fault (self, reason);

  while ((attempt = g_queue_peek_head (&self->attempts))) {
    attempt->run->cancelled = TRUE;
    gst_cl_attempt_settle (attempt, now);
  }
  gst_cl_catalog_forget_device (self->info->index);
  gst_cl_worker_retire (g_steal_pointer (&self->worker));
  self->retired_workers++;
  self->builds = 0;
  gst_cl_update_request (&self->update);
}

static void
on_started (gpointer device, const GError *error)
{
  if (error)
    fail_device (device, error->message);
  else
    gst_cl_device_wake_users (device);
}

static void
on_built (gpointer build, GstClProgram *program, const GError *error)
{
  GstClDevice *device = ((GstClBuild *) build)->device;

  if (!gst_cl_build_finish (build, program, error))
    fail_device (device, error->message);
}

static void
on_ran (gpointer data, const GError *error)
{
  GstClAttempt *attempt = data;
  Witnesses witnesses;

  /* Its context was lost meanwhile. */
  if (!attempt->link.data)
    return;
  if (!g_error_matches (error, GST_CL_ERROR, GST_CL_ERROR_DEVICE)) {
    gst_cl_attempt_finish (attempt, error);
    return;
  }

  gather_witnesses (attempt->device, &witnesses);
  fail_device (attempt->device, error->message);
  carry_out (gst_cl_blame_failure (&gst_cl_devices.blame, witnesses.all,
                 witnesses.count, attempt, gst_cl_now ()),
      error->message);
}

static gboolean
on_released (gpointer attempt)
{
  const gboolean last = ((GstClAttempt *) attempt)->frame->refs == 1;

  gst_cl_attempt_free (attempt);
  return last;
}

static void
on_ended (gpointer data)
{
  GstClDevice *device = data;

  device->retired_workers--;
  gst_cl_update_request (&device->update);
}

static void
wake_streams_with_attempts (const GstClDevice *self)
{
  for (GList *link = self->attempts.head; link; link = link->next)
    gst_cl_update_request (&((GstClAttempt *) link->data)->stream->update);
}

/* A device with an overdue attempt, an abandoned one too, is a last resort. So
 * whoever counts on it must plan again. Lowers @next to the next due time. */
static void
find_overdue (GstClDevice *self, GstClockTime now, GstClockTime *next)
{
  const guint before = self->overdue;

  for (GList *link = self->attempts.head; link; link = link->next) {
    GstClAttempt *attempt = link->data;

    if (now < attempt->item.due) {
      *next = MIN (*next, attempt->item.due);
    } else if (!attempt->overdue) {
      GST_DEBUG ("%s: frame %" G_GUINT64_FORMAT " is overdue on device %u",
          attempt->stream->name, attempt->frame->job->frame, self->info->index);
      attempt->overdue = TRUE;
      self->overdue++;
      self->brief -= attempt->brief;
      attempt->brief = FALSE;
    }
  }
  if (self->overdue == before)
    return;

  wake_streams_with_attempts (self);
  if (before == 0)
    gst_cl_device_wake_waiters (self);
  else
    gst_cl_device_wake_next_waiter (self);
}

static gboolean
has_working_sibling (const GstClDevice *self)
{
  for (guint i = 0; i < gst_cl_devices.count; i++) {
    const GstClDevice *other = &gst_cl_devices.all[i];

    if (gst_cl_device_is_sibling (self, other) &&
        other->health.state == GST_CL_STATE_READY)
      return TRUE;
  }
  return FALSE;
}

static void
act_on_silence (GstClDevice *self, GstClVerdict verdict, GstClockTime now)
{
  const GstClAttempt *oldest = g_queue_peek_head (&self->attempts);
  g_autofree gchar *reason = gst_cl_activity_describe (&oldest->run->activity);
  Witnesses witnesses;
  GstClWitness holder;

  gather_witnesses (self, &witnesses);
  if (verdict == GST_CL_VERDICT_STALLED) {
    note_fault (self, reason);
    for (GList *link = self->attempts.head; link; link = link->next)
      ((GstClAttempt *) link->data)->stalled = TRUE;
    carry_out (gst_cl_blame_stall (witnesses.all, witnesses.count,
                   find_holder (self, &holder), now),
        reason);
  } else if (self->retired_workers == 0 &&
      gst_cl_blame_may_renew (
          witnesses.all, witnesses.count, has_working_sibling (self))) {
    fail_device (self, reason);
  }
}

static void
check_health (GstClDevice *self, GstClockTime now, GstClockTime *next)
{
  const GstClAttempt *oldest = g_queue_peek_head (&self->attempts);

  if (self->health.state == GST_CL_STATE_READY && now > self->check_at &&
      now - self->check_at > SUSPENSION)
    gst_cl_health_note_progress (&self->health, now);
  if (oldest)
    gst_cl_health_note_progress (&self->health, oldest->run->activity.since);
  gst_cl_health_note_compiling (
      &self->health, self->driver_builds ? self->driver_built_at : 0, now);

  const gboolean was_silent = self->health.silent;
  const GstClVerdict verdict = gst_cl_health_check (
      &self->health, oldest != NULL, self->stall_timeout, now, next);
  if (self->health.silent && !was_silent)
    wake_streams_with_attempts (self);
  if (verdict == GST_CL_VERDICT_ANSWERED) {
    GST_INFO ("device %u has answered", self->info->index);
    gst_cl_device_wake_users (self);
  } else if (oldest && verdict != GST_CL_VERDICT_NONE) {
    act_on_silence (self, verdict, now);
  }
}

static void
provide_worker (GstClDevice *self, GstClockTime now, GstClockTime *next)
{
  static const GstClWorkerCallbacks callbacks = { on_started, on_built, on_ran,
    on_released, on_ended };

  /* One worker that never answers is left behind; two mean a dead driver. */
  if (self->worker || self->retired_workers > 1)
    return;
  if (now < self->health.retry_at) {
    *next = MIN (*next, self->health.retry_at);
    return;
  }

  GST_INFO ("device %u gets a context", self->info->index);
  g_autoptr (GError) error = NULL;
  if (!(self->worker =
              gst_cl_worker_start (self->info, &callbacks, self, &error))) {
    gst_cl_health_fail (&self->health, now);
    note_fault (self, error->message);
    *next = MIN (*next, self->health.retry_at);
  }
}

static void
update_device (gpointer data, GstClockTime now)
{
  GstClDevice *self = data;
  GstClockTime next = GST_CLOCK_TIME_NONE;

  if (!self->info->problem && self->users.length > 0) {
    find_overdue (self, now, &next);
    check_health (self, now, &next);
    provide_worker (self, now, &next);
  }
  self->check_at = next;
  gst_cl_update_request_at (&self->update, next);
}

void
gst_cl_supervisor_adopt (GPtrArray *infos, gchar *warning, GError *error)
{
  GstClDevices *devices = &gst_cl_devices;
  GstClUpdate *stream;

  devices->infos = infos;
  devices->discovery_warning = warning;
  devices->discovery_error = error;
  devices->count = infos ? infos->len : 0;
  devices->all = g_new0 (GstClDevice, devices->count);
  for (guint i = 0; infos && i < infos->len; i++)
    devices->all[i] = (GstClDevice){ infos->pdata[i],
      { update_device, &devices->all[i] }, GST_CLOCK_TIME_NONE };

  while ((stream = g_queue_pop_head (&devices->awaiting_discovery)))
    gst_cl_update_request (stream);
}

GstClStrays
gst_cl_supervisor_find_strays (void)
{
  GstClStrays strays = GST_CL_STRAYS_NONE;

  for (guint i = 0; i < gst_cl_devices.count; i++) {
    const GstClDevice *device = &gst_cl_devices.all[i];

    if (device->retired_workers > 0)
      strays = GST_CL_STRAYS_SOME;
    for (GList *link = device->attempts.head; link; link = link->next) {
      const GstClAttempt *attempt = link->data;

      if (gst_cl_attempt_is_wanted (attempt))
        continue;
      if (device->health.state == GST_CL_STATE_STALLED &&
          gst_cl_run_is_in_untrusted_kernel (attempt->run))
        return GST_CL_STRAYS_LOOPING;
      strays = GST_CL_STRAYS_SOME;
    }
  }
  return strays;
}
