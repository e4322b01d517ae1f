/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The lock, the timer and discovery. */

#include "gstclengine-private.h"

/* Long enough for the duplicate of a frame to end on a like device, so that
 * upstream's pool keeps its buffer, and the buffer its pin. */
#define INPUT_GRACE (20 * GST_MSECOND)

/* A timer this late means that the process was stopped, not a device. */
#define SUSPENSION (500 * GST_MSECOND)

typedef struct
{
  gpointer data;
  GDestroyNotify destroy;
} Deferred;

typedef struct
{
  GstClJob *input;
  GstClockTime deadline;
} Lingering;

GstClEngine gst_cl_engine;

static GMutex lock;
static GCond timer_cond, discovery_cond;
static GQueue deferred, lingering;
static GstClockTime timer_at = GST_CLOCK_TIME_NONE, wanted_at;
static gboolean timer_started;

void
gst_cl_engine_lock (void)
{
  g_mutex_lock (&lock);
}

void
gst_cl_engine_unlock (void)
{
  GQueue due = deferred;
  Deferred *item;

  g_queue_init (&deferred);
  g_mutex_unlock (&lock);

  while ((item = g_queue_pop_head (&due))) {
    item->destroy (item->data);
    g_free (item);
  }
}

gboolean
gst_cl_engine_wait (GCond *cond, GstClockTime deadline)
{
  if (deferred.length > 0) {
    gst_cl_engine_unlock ();
    gst_cl_engine_lock ();
  } else if (GST_CLOCK_TIME_IS_VALID (deadline)) {
    return g_cond_wait_until (
        cond, &lock, (gint64) (deadline / GST_USECOND) + 1);
  } else {
    g_cond_wait (cond, &lock);
  }
  return TRUE;
}

void
gst_cl_engine_defer (gpointer data, GDestroyNotify destroy)
{
  if (!data)
    return;

  Deferred *item = g_new (Deferred, 1);
  *item = (Deferred){ data, destroy };
  g_queue_push_tail (&deferred, item);
}

static void
let_go_of_input (gpointer input)
{
  GstClJob *job = input;
  GstBuffer *buffer = g_atomic_int_get (&job->refcount) > 1
      ? gst_cl_input_detach (job->inputs[0])
      : NULL;

  gst_clear_buffer (&buffer);
  gst_cl_job_unref (input);
}

void
gst_cl_engine_retire_input (GstClJob *input, gboolean patient)
{
  if (patient) {
    Lingering *item = g_new (Lingering, 1);

    *item = (Lingering){ input, gst_cl_now () + INPUT_GRACE };
    g_queue_push_tail (&lingering, item);
  } else {
    gst_cl_engine_defer (input, let_go_of_input);
  }
}

void
gst_cl_engine_release_input (GstClJob *input)
{
  for (GList *link = lingering.head; link; link = link->next) {
    /* Not the last reference, and the next update sees that it is gone. */
    if (((Lingering *) link->data)->input == input) {
      gst_cl_job_unref (input);
      return;
    }
  }
  gst_cl_engine_defer (input, (GDestroyNotify) gst_cl_job_unref);
}

static void
update_lingering (GstClockTime now)
{
  for (guint left = lingering.length; left > 0; left--) {
    Lingering *item = g_queue_pop_head (&lingering);

    if (now < item->deadline && g_atomic_int_get (&item->input->refcount) > 1 &&
        gst_cl_engine.streams.length > 0) {
      gst_cl_engine_wake_at (item->deadline);
      g_queue_push_tail (&lingering, item);
    } else {
      gst_cl_engine_defer (item->input, let_go_of_input);
      g_free (item);
    }
  }
}

static gpointer
run_timer (gpointer unused)
{
  gst_cl_engine_lock ();
  for (;;) {
    if (gst_cl_now () >= timer_at)
      gst_cl_engine_update ();
    gst_cl_engine_wait (&timer_cond, timer_at);
  }
  return NULL;
}

void
gst_cl_engine_wake_at (GstClockTime time)
{
  wanted_at = MIN (wanted_at, time);
}

void
gst_cl_engine_update_soon (void)
{
  timer_at = MIN (timer_at, gst_cl_now ());
  g_cond_signal (&timer_cond);
}

void
gst_cl_engine_update (void)
{
  GstClEngine *self = &gst_cl_engine;
  const GstClockTime now = gst_cl_now ();
  const gboolean timer_due = now >= timer_at;

  wanted_at = GST_CLOCK_TIME_NONE;
  for (guint i = 0; i < self->n_devices; i++)
    gst_cl_device_update (
        &self->devices[i], timer_due && now - timer_at > SUSPENSION, now);

  for (GList *link = self->streams.head; link; link = link->next) {
    gst_cl_members_update (link->data, now);
    gst_cl_dispatch (link->data, now);
  }

  /* Where a device has too little room for all, streams take turns. */
  if (self->streams.length > 1)
    g_queue_push_tail_link (
        &self->streams, g_queue_pop_head_link (&self->streams));
  update_lingering (now);

  /* The timer is moved forward only when it fires, so that it is not woken
   * for each frame. */
  if (wanted_at < timer_at)
    g_cond_signal (&timer_cond);
  if (wanted_at < timer_at || timer_due)
    timer_at = wanted_at;

  if (!timer_started)
    g_thread_unref (g_thread_new ("cl-timer", run_timer, NULL));
  timer_started = TRUE;
}

static gpointer
run_discovery (gpointer unused)
{
  GstClEngine *self = &gst_cl_engine;
  GError *error = NULL;
  gchar *warning = NULL;

  gst_cl_engine_lock ();
  gst_cl_exit_begin_setup ();
  GPtrArray *infos = gst_cl_discover (&self->discovery, &warning, &error);
  gst_cl_exit_end_setup ();

  self->discovering = FALSE;
  g_cond_broadcast (&discovery_cond);
  self->discovery_error = error;
  self->discovery_warning = warning;
  if (infos) {
    self->infos = infos;
    self->n_devices = infos->len;
    self->devices = g_new0 (GstClDevice, infos->len);
    for (guint i = 0; i < infos->len; i++)
      self->devices[i].info = infos->pdata[i];
  }
  gst_cl_engine_update ();
  gst_cl_engine_unlock ();
  return NULL;
}

void
gst_cl_engine_discover (void)
{
  GstClEngine *self = &gst_cl_engine;

  if (self->infos || self->discovering)
    return;

  self->discovering = TRUE;
  g_clear_error (&self->discovery_error);
  g_thread_unref (g_thread_new ("cl-discovery", run_discovery, NULL));
}

const GPtrArray *
gst_cl_engine_list_devices (GstClockTime timeout, GError **error)
{
  GstClEngine *self = &gst_cl_engine;
  const GstClockTime deadline = gst_cl_now () + timeout;

  gst_cl_exit_watch ();
  gst_cl_engine_lock ();
  gst_cl_engine_discover ();
  while (self->discovering && gst_cl_engine_wait (&discovery_cond, deadline))
    continue;

  const GPtrArray *infos = self->infos;
  if (self->discovering) {
    g_autofree gchar *doing = gst_cl_activity_describe (&self->discovery);

    g_set_error_literal (error, GST_CL_ERROR, GST_CL_ERROR_TIMEOUT, doing);
  } else if (!infos) {
    g_propagate_error (error, g_error_copy (self->discovery_error));
  }
  gst_cl_engine_unlock ();
  return infos;
}
