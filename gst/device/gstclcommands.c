/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclcommands.h"

/* NVIDIA's clWaitForEvents() spins on a core and its callbacks come up to
 * 20 ms late; PoCL's callbacks are not told of failures. So the status is
 * polled, between sleeps that grow with the time already waited. */
#define MIN_POLL_US 20
#define MAX_POLL_US 10000

/* Each wake-up costs CPU, so the usual wait is slept through in one go. */
#define MAX_NAP (4 * GST_MSECOND)

cl_event *
gst_cl_commands_next_event (GstClCommands *self)
{
  g_assert (self->n_pending < GST_CL_MAX_COMMANDS);
  return &self->pending[self->n_pending].event;
}

gboolean
gst_cl_commands_add (GstClCommands *self, cl_event event)
{
  *gst_cl_commands_next_event (self) = event;

  GstClCommand *command = &self->pending[self->n_pending++];
  command->stage = self->activity->stage;
  command->call = self->activity->call;
  command->enqueued = gst_cl_now ();
  return TRUE;
}

static gboolean
query_status (GstClCommands *self, const GstClCommand *command, cl_int *status,
    GError **error)
{
  if (!GST_CL_CALL (self->activity, error, clGetEventInfo, command->event,
          CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof *status, status, NULL))
    return FALSE;

  self->activity->call = command->call;
  return gst_cl_activity_check (
      self->activity, MIN (*status, CL_COMPLETE), error);
}

/* Waking late costs an overlapped device nothing, and a lone frame its time. */
static void
pause_between_polls (GstClCommands *self)
{
  const gulong waited_us = (gst_cl_now () - self->wait_start) / GST_USECOND;

  g_usleep (CLAMP (
      waited_us / (self->overlapped ? 6 : 64), MIN_POLL_US, MAX_POLL_US));
  self->polled = TRUE;
}

static void
adjust_nap (const GstClCommands *self, GstClNap *nap)
{
  if (self->polled) {
    const GstClockTime waited = gst_cl_now () - self->wait_start;

    nap->length =
        MIN (self->overlapped ? waited
                              : MIN (waited * 3 / 4, nap->length + waited / 8),
            MAX_NAP);
    nap->overslept = 0;
  } else {
    nap->overslept = MIN (nap->overslept + 1, self->overlapped ? 80 : 16);
    nap->length -= nap->length * nap->overslept / (self->overlapped ? 160 : 16);
  }
}

static gboolean
wait_for_command (
    GstClCommands *self, const GstClCommand *command, GError **error)
{
  cl_int status = CL_QUEUED;

  gst_cl_activity_enter (self->activity, command->stage);
  while (self->poll) {
    if (!query_status (self, command, &status, error))
      return FALSE;
    if (status == CL_COMPLETE)
      break;

    pause_between_polls (self);
  }

  /* A polled CL_COMPLETE is no synchronisation point, so this follows it.
   * Not every driver's wait reports a failed command, so the status does. */
  self->activity->call = "clWaitForEvents";
  cl_int code = clWaitForEvents (1, &command->event);
  if (status != CL_COMPLETE && !query_status (self, command, &status, error))
    return FALSE;

  self->activity->call = "clWaitForEvents";
  return gst_cl_activity_check (self->activity, code, error);
}

/* The usual case in few calls. If it takes long or goes wrong, each command
 * is asked in turn. */
static gboolean
wait_for_all (GstClCommands *self)
{
  cl_event events[GST_CL_MAX_COMMANDS];
  cl_int status;

  while (
      query_status (self, &self->pending[self->n_pending - 1], &status, NULL)) {
    if (status == CL_COMPLETE) {
      for (guint i = 0; i < self->n_pending; i++)
        events[i] = self->pending[i].event;
      gst_cl_activity_enter (
          self->activity, self->pending[self->n_pending - 1].stage);
      return GST_CL_CALL (
          self->activity, NULL, clWaitForEvents, self->n_pending, events);
    }
    if (gst_cl_now () - self->wait_start > MAX_NAP)
      break;
    pause_between_polls (self);
  }
  return FALSE;
}

static cl_ulong
query_time (
    GstClCommands *self, const GstClCommand *command, cl_profiling_info what)
{
  cl_ulong time = 0;

  return GST_CL_CALL (self->activity, NULL, clGetEventProfilingInfo,
             command->event, what, sizeof time, &time, NULL)
      ? time
      : 0;
}

static void
note_times (GstClCommands *self, const GstClCommand *command)
{
  GstClSpan span = { command->stage, self->activity->since, gst_cl_now () };
  cl_ulong start = query_time (self, command, CL_PROFILING_COMMAND_START);
  cl_ulong end = query_time (self, command, CL_PROFILING_COMMAND_END);
  gboolean timed = start > 0 && end >= start;

  if (command->stage == GST_CL_STAGE_KERNEL &&
      GST_CLOCK_TIME_IS_VALID (self->kernel_time))
    self->kernel_time =
        timed ? self->kernel_time + (end - start) : GST_CLOCK_TIME_NONE;
  if (!self->spans)
    return;

  if (timed && self->clock_offset == 0) {
    cl_ulong queued = query_time (self, command, CL_PROFILING_COMMAND_QUEUED);

    self->clock_offset =
        GST_CLOCK_DIFF (queued ? queued : start, command->enqueued);
  }
  if (timed) {
    span.start = start + self->clock_offset;
    span.end = end + self->clock_offset;
  }
  g_array_append_val (self->spans, span);
}

static void
release_events (GstClCommands *self)
{
  for (guint i = 0; i < self->n_pending; i++)
    GST_CL_CLEAR (self->activity, self->pending[i].event, clReleaseEvent);
  self->n_pending = 0;
}

gboolean
gst_cl_commands_wait (GstClCommands *self, GstClNap *nap, GError **error)
{
  if (self->n_pending == 0)
    return TRUE;

  gst_cl_activity_enter (self->activity, self->pending[0].stage);
  if (!GST_CL_CALL (self->activity, error, clFlush, self->queue))
    return FALSE;

  self->wait_start = gst_cl_now ();
  self->polled = FALSE;
  if (self->poll && nap->length > MIN_POLL_US * GST_USECOND)
    g_usleep (nap->length / GST_USECOND);

  const gboolean done = self->poll && !self->profile && wait_for_all (self);

  self->kernel_time = 0;
  for (guint i = 0; !done && i < self->n_pending; i++) {
    if (!wait_for_command (self, &self->pending[i], error))
      return FALSE;
    if (self->profile)
      note_times (self, &self->pending[i]);
  }

  adjust_nap (self, nap);
  release_events (self);
  return TRUE;
}

void
gst_cl_commands_abandon (GstClCommands *self)
{
  if (self->queue &&
      !GST_CL_CALL (self->activity, NULL, clFinish, self->queue)) {
    for (guint i = 0; i < self->n_pending; i++)
      GST_CL_CALL (
          self->activity, NULL, clWaitForEvents, 1, &self->pending[i].event);
  }
  release_events (self);
}
