/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclupdate.h"

#include "gstclattempt.h"
#include "gstclbuild.h"
#include "gstcldispatch.h"
#include "gstclreport.h"
#include "gstcltimer.h"
#include "os/gstcldebug.h"
#include "policy/gstclselection.h"

GST_CL_DEFINE_DEBUG_CATEGORY ("clstream", "Streams of the OpenCL engine");

static void
select_devices (GstClStream *stream)
{
  const GstClDevices *devices = &gst_cl_devices;
  g_autoptr (GString) unmatched = g_string_new (NULL);
  g_autofree gchar *list = gst_cl_selection_list (devices->infos);

  if (devices->discovery_warning)
    gst_cl_stream_warn (
        stream, GST_CL_ERROR_DEVICE, "%s", devices->discovery_warning);

  stream->selected =
      gst_cl_selection_parse (stream->spec, devices->infos, unmatched);
  if (!stream->selected)
    gst_cl_stream_fail (stream, GST_CL_ERROR_NO_DEVICE,
        "No OpenCL device matches devices=\"%s\". There are: %s", stream->spec,
        list);
  else if (unmatched->len)
    gst_cl_stream_warn (stream, GST_CL_ERROR_NO_DEVICE,
        "No OpenCL device matches %s. There are: %s", unmatched->str, list);

  stream->devices = g_new0 (GstClStreamDevice, devices->count);
  GST_CL_FOR_EACH_SELECTED (stream, i) {
    GST_DEBUG (
        "%s: devices=\"%s\" selects device %u", stream->name, stream->spec, i);
    stream->devices[i] = (GstClStreamDevice){ &devices->all[i], &stream->update,
      { .device = devices->all[i].info } };
  }
}

void
gst_cl_stream_lose_undone_frames (GstClStream *self, GstClockTime now)
{
  GstClFrame *frame;

  gst_cl_attempts_cancel (self);
  while ((frame = gst_cl_stream_next_undone (self, NULL)))
    gst_cl_frame_close (frame, TRUE, now);

  gst_cl_stream_forget_trouble (self);
  gst_cl_wake (&self->feed_cond);
  gst_cl_wake (&self->pop_cond);
}

static void
prepare_task (GstClStream *stream, GstClTaskState *task)
{
  if (task->preparing)
    task->unfit = gst_cl_report_unfit (stream, task, NULL);
  if (stream->failed)
    return;

  GST_CL_FOR_EACH_SELECTED (stream, i) {
    for (guint pass = 0; pass < task->task->n_passes; pass++)
      gst_cl_build_start (task->kernels[pass], &gst_cl_devices.all[i]);
  }
  if (!task->tentative)
    gst_cl_report_refusals (stream, task);
}

/* Returns a task that a thread waits for and no device can run, or NULL. */
static const GstClTaskState *
update_tasks (GstClStream *stream)
{
  const GstClTaskState *stuck = NULL;

  for (GList *link = stream->tasks.head, *next; link; link = next) {
    GstClTaskState *task = link->data;

    next = link->next;
    if (task->tentative ? gst_cl_task_is_shared (task->task)
                        : !link->prev || task->preparing || task->undone) {
      prepare_task (stream, task);
    } else if (!gst_cl_task_is_shared (task->task)) {
      g_queue_delete_link (&stream->tasks, link);
      gst_cl_task_state_free (task);
      continue;
    }

    if (task->preparing && gst_cl_stream_get_usable (stream, task))
      gst_cl_wake (&stream->feed_cond);
    else if (task->preparing)
      stuck = task;
  }
  return stuck;
}

/* The time without a device adds up until a frame is done, so that a device
 * which comes back only to fail again does not keep a stream waiting. */
static void
watch_for_starvation (
    GstClStream *stream, const GstClTaskState *stuck, GstClockTime now)
{
  const GstClFrame *frame = gst_cl_stream_next_undone (stream, NULL);
  const GstClockTime timeout = stream->settings.recovery_timeout;

  if (frame &&
      !(gst_cl_stream_get_usable (stream, frame->task) & ~frame->unfit))
    stuck = frame->task;

  if (stream->starved_at)
    stream->starved += now - stream->starved_at;
  stream->starved_at = stuck ? now : 0;

  if (!stuck || !timeout)
    return;
  if (stream->starved >= timeout)
    gst_cl_report_starvation (stream, stuck);
  else
    gst_cl_update_request_at (&stream->update, now + timeout - stream->starved);
}

void
gst_cl_update_stream (gpointer data, GstClockTime now)
{
  GstClStream *stream = data;

  if (stream->closed)
    return;

  if (!stream->selected && gst_cl_devices.discovery_error)
    gst_cl_stream_fail (stream, gst_cl_devices.discovery_error->code, "%s",
        gst_cl_devices.discovery_error->message);
  else if (!stream->selected && !stream->failed && gst_cl_devices.infos)
    select_devices (stream);
  gst_cl_report_states (stream);

  if (stream->failed) {
    gst_cl_stream_lose_undone_frames (stream, now);
    GST_CL_FOR_EACH_SELECTED (stream, i)
      gst_cl_stream_device_leave (&stream->devices[i]);
    return;
  }

  GST_CL_FOR_EACH_SELECTED (stream, i)
    gst_cl_stream_device_join (
        &stream->devices[i], stream->settings.stall_timeout);
  watch_for_starvation (stream, update_tasks (stream), now);
  if (!stream->failed)
    gst_cl_dispatch (stream, now);
}
