/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Which devices a stream can use, and what it tells its user about them. */

#include "gstclengine-private.h"
#include "policy/gstclselection.h"

static void
select_devices (GstClStream *stream)
{
  const GstClEngine *engine = &gst_cl_engine;
  g_autoptr (GString) unmatched = g_string_new (NULL);
  g_autofree gchar *list = gst_cl_selection_list (engine->infos);

  if (engine->discovery_warning)
    gst_cl_stream_warn (
        stream, GST_CL_ERROR_DEVICE, "%s", engine->discovery_warning);

  stream->selected =
      gst_cl_selection_parse (stream->spec, engine->infos, unmatched);
  if (!stream->selected)
    gst_cl_stream_fail (stream, GST_CL_ERROR_NO_DEVICE,
        "No OpenCL device matches devices=\"%s\". There are: %s", stream->spec,
        list);
  else if (unmatched->len)
    gst_cl_stream_warn (stream, GST_CL_ERROR_NO_DEVICE,
        "No OpenCL device matches %s. There are: %s", unmatched->str, list);

  GST_CL_FOR_EACH_MEMBER (stream, i) {
    stream->members[i].stats =
        (GstClDeviceStats){ .device = engine->devices[i].info };
  }

  /* Their contexts are made by the next update. */
  gst_cl_engine_wake_at (gst_cl_now ());
}

/* Why the device will never run the stream's kernel, or NULL. */
static const gchar *
get_refusal (const GstClStream *stream, guint device)
{
  const gchar *problem = gst_cl_engine.devices[device].info->problem;

  return problem || !stream->kernel ? problem
                                    : stream->kernel->builds[device].refusal;
}

gboolean
gst_cl_member_is_usable (const GstClStream *stream, guint device)
{
  return stream->kernel && stream->kernel->builds[device].program &&
      !(stream->unfit & GST_CL_DEVICE_BIT (device)) &&
      gst_cl_engine.devices[device].health.state == GST_CL_STATE_READY;
}

static void
append_device (GString *text, guint device, const gchar *remark)
{
  g_string_append_printf (text, "%sdevice %u (%s): %s", text->len ? "; " : "",
      device, gst_cl_engine.devices[device].info->name, remark);
}

guint64
gst_cl_members_check_fit (GstClStream *stream, GstClArgs *const *args)
{
  g_autoptr (GString) limits = NULL;
  guint64 unfit = 0, possible = 0;

  GST_CL_FOR_EACH_MEMBER (stream, i) {
    g_autoptr (GError) error = NULL;

    if (get_refusal (stream, i))
      continue;
    if (gst_cl_task_fits (
            stream->task, args, gst_cl_engine.devices[i].info, &error)) {
      possible |= GST_CL_DEVICE_BIT (i);
      continue;
    }
    unfit |= GST_CL_DEVICE_BIT (i);
    limits = limits ? limits : g_string_new (NULL);
    append_device (limits, i, error->message);
  }

  if (limits && !possible)
    gst_cl_stream_fail (stream, GST_CL_ERROR_SIZE,
        "The work on a %ux%u frame is too large for every device: %s",
        stream->task->images[0].layout.width,
        stream->task->images[0].layout.height, limits->str);
  return unfit;
}

static GstClState
get_state (const GstClStream *stream, guint index, const gchar **reason)
{
  const GstClDevice *device = &gst_cl_engine.devices[index];
  const GstClState reported = stream->members[index].stats.state;

  if ((*reason = get_refusal (stream, index)))
    return GST_CL_STATE_FAILED;

  *reason = device->reason;
  if (device->health.state != GST_CL_STATE_READY)
    return device->health.state;

  if (reported == GST_CL_STATE_STALLED)
    *reason = "it has answered";
  else if (stream->kernel && stream->kernel->builds[index].program)
    *reason = reported == GST_CL_STATE_FAILED ? "it has built the kernel anew"
                                              : "it has built the kernel";
  else
    return reported;
  return GST_CL_STATE_READY;
}

static void
report_state (GstClStream *stream, guint index)
{
  GstClDeviceStats *stats = &stream->members[index].stats;
  const gchar *reason;
  GstClState state = get_state (stream, index, &reason);

  if (state == stats->state || state == GST_CL_STATE_STARTING)
    return;

  GstClNotice *notice = gst_cl_stream_notify (stream, GST_CL_NOTICE_STATE);
  notice->device = stats->device;
  notice->state = stats->state = state;
  notice->text = g_strdup (reason);

  if (state != GST_CL_STATE_READY && !get_refusal (stream, index))
    gst_cl_stream_warn (stream, GST_CL_ERROR_DEVICE,
        "OpenCL device %u (%s) %s: %s", index, stats->device->name,
        state == GST_CL_STATE_STALLED ? "has stalled" : "has failed", reason);
}

/* A refusal is a warning if another device runs the kernel, and an error if
 * none will. Until one of the two is known, nothing is said. */
static void
report_refusals (GstClStream *stream)
{
  guint64 refused = 0, untold = 0;
  gboolean built = FALSE;

  GST_CL_FOR_EACH_MEMBER (stream, i) {
    if (get_refusal (stream, i)) {
      refused |= GST_CL_DEVICE_BIT (i);
      untold |= stream->members[i].excluded ? 0 : GST_CL_DEVICE_BIT (i);
    }
    built |= stream->kernel->builds[i].program != NULL;
  }

  const gboolean hopeless = refused == stream->selected;
  if (!untold || !(built || hopeless))
    return;

  g_autofree gchar *kernel = gst_cl_kernel_describe (stream->kernel);
  g_autoptr (GString) reasons = g_string_new (NULL);
  const gchar *last = NULL;
  GST_CL_FOR_EACH_MEMBER (stream, i) {
    const gchar *refusal = get_refusal (stream, i);

    if (untold & GST_CL_DEVICE_BIT (i)) {
      append_device (
          reasons, i, g_strcmp0 (refusal, last) == 0 ? "the same" : refusal);
      stream->members[i].excluded = TRUE;
      last = refusal;
    }
  }

  if (hopeless)
    gst_cl_stream_fail (stream, GST_CL_ERROR_BUILD, "Cannot build %s: %s",
        kernel, reasons->str);
  else
    gst_cl_stream_warn (stream, GST_CL_ERROR_BUILD,
        "Only some devices can run %s. Left out: %s", kernel, reasons->str);
}

static gchar *
explain (const GstClStream *stream, guint index)
{
  const GstClDevice *device = &gst_cl_engine.devices[index];
  const GstClAttempt *oldest =
      device->attempts.head ? device->attempts.head->data : NULL;
  const GstClActivity *building = stream->kernel->builds[index].activity;

  if (get_refusal (stream, index))
    return g_strdup (get_refusal (stream, index));
  if (device->health.state == GST_CL_STATE_STALLED && oldest)
    return gst_cl_activity_describe (&oldest->run->activity);
  if (device->health.state == GST_CL_STATE_FAILED)
    return g_strdup (device->reason);
  if (building)
    return gst_cl_activity_describe (building);
  if (device->worker && !device->worker->context)
    return gst_cl_activity_describe (&device->worker->activity);
  return g_strdup (stream->kernel->builds[index].program
          ? "the frame is too large for it"
          : "other builds hold it up");
}

static void
give_up (GstClStream *stream)
{
  g_autofree gchar *kernel = gst_cl_kernel_describe (stream->kernel);
  g_autoptr (GString) reasons = g_string_new (NULL);

  if (!stream->selected) {
    g_autofree gchar *doing =
        gst_cl_activity_describe (&gst_cl_engine.discovery);

    g_string_append (reasons, doing);
  }
  GST_CL_FOR_EACH_MEMBER (stream, i) {
    g_autofree gchar *reason = explain (stream, i);

    append_device (reasons, i, reason);
  }

  gst_cl_stream_fail (stream, GST_CL_ERROR_TIMEOUT,
      "No OpenCL device has been able to run %s for %" G_GUINT64_FORMAT
      " ms (recovery-timeout): %s",
      kernel, stream->starved / GST_MSECOND, reasons->str);
}

/* The time without a device adds up until a frame is done, so that a device
 * which comes back only to fail again does not keep a stream waiting. */
static void
watch_for_starvation (GstClStream *stream, GstClockTime now)
{
  const GstClFrame *frame =
      (GstClFrame *) gst_cl_window_next_undone (&stream->window, NULL);
  const GstClockTime timeout = stream->settings.recovery_timeout;
  gboolean usable = FALSE;

  GST_CL_FOR_EACH_MEMBER (stream, i) {
    usable |= gst_cl_member_is_usable (stream, i) &&
        !(frame && (frame->unfit & GST_CL_DEVICE_BIT (i)));
  }
  if (usable && stream->preparing)
    g_cond_signal (&stream->feed_cond);

  if (stream->starved_at)
    stream->starved += now - stream->starved_at;
  stream->starved_at = !usable && (frame || stream->preparing) ? now : 0;

  if (!stream->starved_at || !timeout)
    return;
  if (stream->starved >= timeout)
    give_up (stream);
  else
    gst_cl_engine_wake_at (now + timeout - stream->starved);
}

void
gst_cl_members_update (GstClStream *stream, GstClockTime now)
{
  const GstClEngine *engine = &gst_cl_engine;

  if (engine->discovery_error)
    gst_cl_stream_fail (
        stream, GST_CL_ERROR_NO_DEVICE, "%s", engine->discovery_error->message);
  else if (!stream->failed && !stream->selected && engine->infos)
    select_devices (stream);

  GST_CL_FOR_EACH_MEMBER (stream, i) {
    report_state (stream, i);
  }
  if (stream->failed || !stream->kernel)
    return;

  if (stream->preparing)
    stream->unfit = gst_cl_members_check_fit (stream, NULL);
  GST_CL_FOR_EACH_MEMBER (stream, i) {
    if (engine->devices[i].worker && !stream->failed)
      gst_cl_worker_build (engine->devices[i].worker, stream->kernel);
  }
  report_refusals (stream);
  watch_for_starvation (stream, now);
}
