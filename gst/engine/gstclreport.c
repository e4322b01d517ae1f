/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclreport.h"

#include "gstclattempt.h"

/* Why the device will never run @task, or NULL. @task may be NULL. */
static const gchar *
get_refusal (const GstClTaskState *task, guint device)
{
  const GstClKernel *refused =
      task ? gst_cl_task_state_find_refused (task, device) : NULL;

  return refused ? refused->devices[device].refusal
                 : gst_cl_devices.all[device].info->problem;
}

static void
append_device (GString *text, guint device, const gchar *remark)
{
  g_string_append_printf (text, "%sdevice %u (%s): %s", text->len ? "; " : "",
      device, gst_cl_devices.all[device].info->name, remark);
}

guint64
gst_cl_report_unfit (
    GstClStream *stream, const GstClTaskState *task, GstClArgs *const *args)
{
  const GstClLayout *first = &task->task->images[0].layout;
  g_autoptr (GString) limits = NULL;
  guint64 unfit = 0;
  gboolean possible = FALSE;

  GST_CL_FOR_EACH_SELECTED (stream, i) {
    g_autoptr (GError) error = NULL;

    if (get_refusal (task, i))
      continue;
    if (gst_cl_task_fits (
            task->task, args, gst_cl_devices.all[i].info, &error)) {
      possible = TRUE;
      continue;
    }
    unfit |= GST_CL_DEVICE_BIT (i);
    limits = limits ? limits : g_string_new (NULL);
    append_device (limits, i, error->message);
  }

  if (limits && !possible)
    gst_cl_stream_fail (stream, GST_CL_ERROR_SIZE,
        "The work on a %ux%u frame is too large for every device: %s",
        first->width, first->height, limits->str);
  return unfit;
}

static GstClState
get_state (const GstClStreamDevice *own, const GstClTaskState *task,
    const gchar **reason)
{
  const GstClDevice *device = own->device;
  const GstClState reported = own->stats.state;

  if ((*reason = get_refusal (task, device->info->index)))
    return GST_CL_STATE_FAILED;

  *reason = device->reason;
  if (device->health.state != GST_CL_STATE_READY)
    return device->health.state;

  if (reported == GST_CL_STATE_STALLED)
    *reason = "it has answered";
  else if (task && gst_cl_task_state_is_built (task, device->info->index))
    *reason = reported == GST_CL_STATE_FAILED ? "it has built the kernel anew"
                                              : "it has built the kernel";
  else
    return reported;
  return GST_CL_STATE_READY;
}

void
gst_cl_report_states (GstClStream *stream)
{
  const GstClTaskState *task = g_queue_peek_head (&stream->tasks);

  GST_CL_FOR_EACH_SELECTED (stream, i) {
    GstClDeviceStats *stats = &stream->devices[i].stats;
    const gchar *reason;
    const GstClState state = get_state (&stream->devices[i], task, &reason);

    if (state == stats->state || state == GST_CL_STATE_STARTING)
      continue;

    GstClNotice *notice = gst_cl_stream_notify (stream, GST_CL_NOTICE_STATE);
    notice->device = stats->device;
    notice->state = stats->state = state;
    notice->text = g_strdup (reason);

    if (state != GST_CL_STATE_READY && !get_refusal (task, i))
      gst_cl_stream_warn (stream, GST_CL_ERROR_DEVICE,
          "OpenCL device %u (%s) %s: %s", i, stats->device->name,
          state == GST_CL_STATE_STALLED ? "has stalled" : "has failed", reason);
  }
}

static guint64
get_refusers (const GstClStream *stream, const GstClTaskState *task)
{
  guint64 refused = 0;

  GST_CL_FOR_EACH_SELECTED (stream, i)
    refused |= get_refusal (task, i) ? GST_CL_DEVICE_BIT (i) : 0;
  return refused;
}

/* Appends why @devices refuse @task, and returns the kernel that they mean. */
static gchar *
list_refusals (const GstClStream *stream, const GstClTaskState *task,
    guint64 devices, GString *reasons)
{
  const GstClKernel *culprit = NULL;
  const gchar *last = NULL;

  GST_CL_FOR_EACH_SELECTED (stream, i) {
    const gchar *refusal = get_refusal (task, i);

    if (devices & GST_CL_DEVICE_BIT (i)) {
      append_device (
          reasons, i, g_strcmp0 (refusal, last) == 0 ? "the same" : refusal);
      culprit = culprit ? culprit : gst_cl_task_state_find_refused (task, i);
      last = refusal;
    }
  }
  return culprit ? gst_cl_kernel_describe (culprit)
                 : gst_cl_task_state_describe (task);
}

gboolean
gst_cl_report_check_refusals (
    const GstClStream *stream, const GstClTaskState *task, GError **error)
{
  if (!stream->selected || get_refusers (stream, task) != stream->selected)
    return TRUE;

  g_autoptr (GString) reasons = g_string_new (NULL);
  g_autofree gchar *kernel =
      list_refusals (stream, task, stream->selected, reasons);
  if (get_refusers (stream, NULL) == stream->selected)
    return GST_CL_REFUSE (
        error, NO_DEVICE, "No OpenCL device can be used: %s", reasons->str);
  return GST_CL_REFUSE (
      error, BUILD, "Cannot build %s: %s", kernel, reasons->str);
}

/* A refusal is a warning if another device runs the task, and an error if none
 * will. Until one of the two is known, nothing is said. Of a chain, each
 * element has warned of its own kernels. */
void
gst_cl_report_refusals (GstClStream *stream, GstClTaskState *task)
{
  const guint64 untold = get_refusers (stream, task) & ~task->told;
  g_autoptr (GError) error = NULL;
  gboolean built = FALSE;

  if (!gst_cl_report_check_refusals (stream, task, &error))
    gst_cl_stream_fail (stream, error->code, "%s", error->message);

  GST_CL_FOR_EACH_SELECTED (stream, i)
    built |= gst_cl_task_state_is_built (task, i);
  if (!untold || !built || task->task->passes[0].owner != stream->owner)
    return;

  g_autoptr (GString) reasons = g_string_new (NULL);
  g_autofree gchar *kernel = list_refusals (stream, task, untold, reasons);
  task->told |= untold;
  gst_cl_stream_warn (stream, GST_CL_ERROR_BUILD,
      "Only some devices can run %s. Left out: %s", kernel, reasons->str);
}

/* What the device is waiting for before it can run @task, or NULL. */
static const GstClActivity *
find_holdup (const GstClDevice *device, const GstClTaskState *task)
{
  if (device->health.state == GST_CL_STATE_STALLED && device->attempts.head)
    return &((GstClAttempt *) device->attempts.head->data)->run->activity;

  for (guint i = 0; i < task->task->n_passes; i++) {
    if (task->kernels[i]->devices[device->info->index].activity)
      return task->kernels[i]->devices[device->info->index].activity;
  }
  return device->worker ? gst_cl_worker_get_start_activity (device->worker)
                        : NULL;
}

static gchar *
explain (const GstClTaskState *task, guint index)
{
  const GstClDevice *device = &gst_cl_devices.all[index];
  const GstClActivity *holdup = find_holdup (device, task);

  if (get_refusal (task, index))
    return g_strdup (get_refusal (task, index));
  if (device->health.state == GST_CL_STATE_FAILED)
    return g_strdup (device->reason);
  if (holdup)
    return gst_cl_activity_describe (holdup);
  return g_strdup (gst_cl_task_state_is_built (task, index)
          ? "the frame is too large for it"
          : "other builds hold it up");
}

/* The owner of an untrusted kernel of @task that holds a device up, or NULL. */
static GstClOwner *
find_culprit (const GstClStream *stream, const GstClTaskState *task)
{
  GST_CL_FOR_EACH_SELECTED (stream, i) {
    const GstClAttempt *oldest =
        g_queue_peek_head (&gst_cl_devices.all[i].attempts);

    if (oldest && oldest->frame->job->task == task->task &&
        gst_cl_run_is_in_untrusted_kernel (oldest->run))
      return task->task->passes[atomic_load (&oldest->run->activity.pass)]
          .owner;
  }
  return NULL;
}

void
gst_cl_report_starvation (GstClStream *stream, const GstClTaskState *task)
{
  g_autofree gchar *kernels = gst_cl_task_state_describe (task);
  g_autoptr (GString) reasons = g_string_new (NULL);

  if (!stream->selected) {
    g_autofree gchar *doing =
        gst_cl_activity_describe (&gst_cl_devices.discovery);

    g_string_append (reasons, doing);
  }
  GST_CL_FOR_EACH_SELECTED (stream, i) {
    g_autofree gchar *reason = explain (task, i);

    append_device (reasons, i, reason);
  }

  gst_cl_stream_fail_for (stream, find_culprit (stream, task),
      GST_CL_ERROR_TIMEOUT,
      g_strdup_printf (
          "No OpenCL device has been able to run %s for %" G_GUINT64_FORMAT
          " ms (recovery-timeout): %s",
          kernels, stream->starved / GST_MSECOND, reasons->str));
}
