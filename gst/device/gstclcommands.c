/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclcommands.h"

#define COMMAND(self, i) (&g_array_index ((self)->pending, GstClCommand, i))
#define EVENT(self, i) g_array_index ((self)->events, cl_event, i)

gboolean
gst_cl_commands_add (GstClCommands *self, cl_event event)
{
  const GstClActivity *activity = self->activity;
  const GstClCommand command = { activity->stage, activity->pass,
    activity->call, gst_cl_now () };

  g_array_append_val (self->pending, command);
  g_array_append_val (self->events, event);
  return TRUE;
}

static void
enter_command (GstClCommands *self, guint index)
{
  self->activity->pass = COMMAND (self, index)->pass;
  gst_cl_activity_enter (self->activity, COMMAND (self, index)->stage);
}

static gboolean
query_status (GstClCommands *self, guint index, cl_int *status, GError **error)
{
  if (!GST_CL_CALL (self->activity, error, clGetEventInfo, EVENT (self, index),
          CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof *status, status, NULL))
    return FALSE;

  self->activity->call = COMMAND (self, index)->call;
  return gst_cl_activity_check (
      self->activity, MIN (*status, CL_COMPLETE), error);
}

/* NVIDIA's clWaitForEvents() spins on a core and its callbacks come up to
 * 20 ms late; PoCL's callbacks are not told of failures. So the status is
 * polled. */
static gboolean
wait_for_command (GstClCommands *self, guint index, GError **error)
{
  cl_int status = CL_QUEUED;

  enter_command (self, index);
  while (self->poll) {
    if (!query_status (self, index, &status, error))
      return FALSE;
    if (status == CL_COMPLETE)
      break;

    gst_cl_polling_pause (&self->polling);
  }

  /* A polled CL_COMPLETE is no synchronisation point, so this follows it.
   * Not every driver's wait reports a failed command, so the status does. */
  self->activity->call = "clWaitForEvents";
  cl_int code = clWaitForEvents (1, &EVENT (self, index));
  if (status != CL_COMPLETE && !query_status (self, index, &status, error))
    return FALSE;

  self->activity->call = "clWaitForEvents";
  return gst_cl_activity_check (self->activity, code, error);
}

/* The usual case in few calls. If it takes long or goes wrong, each command
 * is asked in turn. */
static gboolean
wait_for_all (GstClCommands *self)
{
  const guint last = self->pending->len - 1;
  cl_int status;

  while (query_status (self, last, &status, NULL)) {
    if (status == CL_COMPLETE) {
      enter_command (self, last);
      return GST_CL_CALL (
          self->activity, NULL, clWaitForEvents, last + 1, &EVENT (self, 0));
    }
    if (gst_cl_now () - self->polling.start > GST_CL_LONGEST_SLEEP)
      break;
    gst_cl_polling_pause (&self->polling);
  }
  return FALSE;
}

static cl_ulong
query_time (GstClCommands *self, guint index, cl_profiling_info what)
{
  cl_ulong time = 0;

  return GST_CL_CALL (self->activity, NULL, clGetEventProfilingInfo,
             EVENT (self, index), what, sizeof time, &time, NULL)
      ? time
      : 0;
}

static void
note_times (GstClCommands *self, guint index)
{
  GstClSpan span = { COMMAND (self, index)->stage, COMMAND (self, index)->pass,
    self->activity->since, gst_cl_now () };
  cl_ulong start = query_time (self, index, CL_PROFILING_COMMAND_START);
  cl_ulong end = query_time (self, index, CL_PROFILING_COMMAND_END);
  gboolean timed = start > 0 && end >= start;

  if (COMMAND (self, index)->stage == GST_CL_STAGE_KERNEL &&
      COMMAND (self, index)->pass ==
          COMMAND (self, self->pending->len - 1)->pass &&
      GST_CLOCK_TIME_IS_VALID (self->kernel_time))
    self->kernel_time =
        timed ? self->kernel_time + (end - start) : GST_CLOCK_TIME_NONE;
  if (!self->spans)
    return;

  if (timed && self->clock_offset == 0) {
    cl_ulong queued = query_time (self, index, CL_PROFILING_COMMAND_QUEUED);

    self->clock_offset = GST_CLOCK_DIFF (
        queued ? queued : start, COMMAND (self, index)->enqueued);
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
  for (guint i = 0; i < self->pending->len; i++)
    GST_CL_CLEAR (self->activity, EVENT (self, i), clReleaseEvent);
  g_array_set_size (self->pending, 0);
  g_array_set_size (self->events, 0);
}

gboolean
gst_cl_commands_wait (
    GstClCommands *self, GstClWaitEstimate *estimate, GError **error)
{
  if (self->pending->len == 0)
    return TRUE;

  enter_command (self, 0);
  if (!GST_CL_CALL (self->activity, error, clFlush, self->queue))
    return FALSE;

  if (self->poll)
    self->polling = gst_cl_polling_begin (estimate, self->overlapped);

  const gboolean done = self->poll && !self->profile && wait_for_all (self);

  self->kernel_time = 0;
  for (guint i = 0; !done && i < self->pending->len; i++) {
    if (!wait_for_command (self, i, error))
      return FALSE;
    if (self->profile)
      note_times (self, i);
  }

  if (self->poll)
    gst_cl_polling_end (&self->polling);
  release_events (self);
  return TRUE;
}

void
gst_cl_commands_abandon (GstClCommands *self)
{
  if (self->queue &&
      !GST_CL_CALL (self->activity, NULL, clFinish, self->queue)) {
    for (guint i = 0; i < self->pending->len; i++)
      GST_CL_CALL (self->activity, NULL, clWaitForEvents, 1, &EVENT (self, i));
  }
  release_events (self);
}
