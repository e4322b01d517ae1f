/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The threads that call one context: one for each slot, and short-lived ones
 * to make the context, to build and to release. Each makes plain blocking
 * calls, so one that hangs holds up no other. None is ever joined. */

#include "gstclengine-private.h"

#ifdef __linux__
#include <sys/prctl.h>
#endif

#define MAX_BUILDERS 4

/* An unused slot gives its thread and its device memory back. */
#define SLOT_IDLE_TIME (3 * GST_SECOND)

/* Called, and returning, with the lock. */
typedef void (*ThreadFunc) (GstClWorker *worker, gpointer data);

typedef struct
{
  GstClWorker *worker;
  ThreadFunc func;
  gpointer data;
} Thread;

typedef struct
{
  GstClSlot *slot;
  guint id;
  GCond cond;
  GstClAttempt *attempt;
} Seat;

static gpointer
run_thread (gpointer data)
{
  g_autofree Thread *thread = data;
  GstClWorker *self = thread->worker;

  gst_cl_engine_lock ();
  thread->func (self, thread->data);
  if (--self->threads == 0 && self->retired) {
    self->device->retired_workers--;
    g_free (self);
  }
  gst_cl_engine_update ();
  gst_cl_engine_unlock ();
  return NULL;
}

static void
spawn (GstClWorker *self, const gchar *name, ThreadFunc func, gpointer data)
{
  Thread *thread = g_new (Thread, 1);

  *thread = (Thread){ self, func, data };
  self->threads++;
  g_thread_unref (g_thread_new (name, run_thread, thread));
}

static void
make_context (GstClWorker *self, gpointer unused)
{
  const GstClDeviceInfo *info = self->device->info;
  g_autoptr (GError) error = NULL;

  gst_cl_exit_begin_setup ();
  GstClContext *context = gst_cl_context_new (info, &self->activity, &error);
  gst_cl_exit_end_setup ();

  self->context = context;
  if (!context)
    gst_cl_device_fail (self->device, error->message);
  else if (!info->shares_memory)
    self->pins = gst_cl_pins_new (context);
}

GstClWorker *
gst_cl_worker_start (GstClDevice *device)
{
  GstClWorker *self = g_new0 (GstClWorker, 1);

  self->device = device;
  gst_cl_activity_enter (&self->activity, GST_CL_STAGE_BUILD);
  spawn (self, "cl-context", make_context, NULL);
  return self;
}

static void
release_context (GstClWorker *self, gpointer unused)
{
  GstClContext *context = g_steal_pointer (&self->context);
  GstClPins *pins = g_steal_pointer (&self->pins);

  gst_cl_exit_begin_setup ();
  if (pins) {
    gst_cl_pins_close (pins);
    gst_cl_pins_unref (pins);
  }
  g_clear_pointer (&context, gst_cl_context_unref);
  gst_cl_exit_end_setup ();
}

void
gst_cl_worker_retire (GstClWorker *self)
{
  self->retired = TRUE;
  self->device->retired_workers++;
  for (GList *link = self->idle_slots.head; link; link = link->next)
    g_cond_signal (&((Seat *) link->data)->cond);
  spawn (self, "cl-release", release_context, NULL);
}

static void
release_program (GstClWorker *self, gpointer program)
{
  gst_cl_exit_begin_setup ();
  gst_cl_program_unref (program);
  gst_cl_exit_end_setup ();
}

void
gst_cl_worker_discard (GstClWorker *self, GstClProgram *program)
{
  spawn (self, "cl-release", release_program, program);
}

/* Arguments are bound once for all devices, so all must agree on them. */
static gboolean
accept_signature (
    GstClKernel *kernel, GstClSignature *signature, GError **error)
{
  if (!kernel->signature)
    kernel->signature = gst_cl_signature_ref (signature);

  g_autofree gchar *known = gst_cl_signature_to_string (kernel->signature);
  g_autofree gchar *found = gst_cl_signature_to_string (signature);
  if (g_str_equal (known, found))
    return TRUE;

  g_set_error (error, GST_CL_ERROR, GST_CL_ERROR_BUILD,
      "build stage: it is %s here, but %s on another device", found, known);
  return FALSE;
}

/* A kernel that cannot be launched makes the same call fail in each new
 * context, while other kernels work there. */
static gboolean
is_sources_fault (GstClWorker *self, GstClKernel *kernel, const GError *error)
{
  GstClBuild *build = &kernel->builds[self->device->info->index];

  return error->code == GST_CL_ERROR_BUILD ||
      (!kernel->trusted && self->device->health.state == GST_CL_STATE_READY &&
          ++build->faults > 1);
}

static void
build_program (GstClWorker *self, gpointer data)
{
  GstClKernel *kernel = data;
  GstClBuild *build = &kernel->builds[self->device->info->index];
  GstClActivity activity = { .stage = GST_CL_STAGE_BUILD };
  g_autoptr (GError) error = NULL;
  GstClProgram *program = NULL;

  if (!self->retired) {
    GstClContext *context = gst_cl_context_ref (self->context);

    build->activity = &activity;
    gst_cl_exit_begin_setup ();
    program =
        gst_cl_program_build (context, &kernel->source, &activity, &error);
    gst_cl_context_unref (context);
    gst_cl_exit_end_setup ();
  }

  /* A retired worker's builds were forgotten, and may be another's by now. */
  if (!self->retired) {
    build->activity = NULL;
    if (program &&
        accept_signature (
            kernel, gst_cl_program_get_signature (program), &error)) {
      build->program = g_steal_pointer (&program);
      build->faults = 0;
      gst_cl_health_start (&self->device->health);
    } else if (is_sources_fault (self, kernel, error)) {
      build->refusal = g_strdup (error->message);
    } else {
      gst_cl_device_fail (self->device, error->message);
    }
  }

  if (program)
    gst_cl_worker_discard (self, program);
  self->builders--;
  gst_cl_catalog_release (kernel);
}

void
gst_cl_worker_build (GstClWorker *self, GstClKernel *kernel)
{
  GstClBuild *build = &kernel->builds[self->device->info->index];

  if (!self->context || build->activity || build->program || build->refusal ||
      self->builders == MAX_BUILDERS)
    return;

  build->activity = &self->activity;
  self->builders++;
  kernel->users++;
  spawn (self, "cl-build", build_program, kernel);
}

static void
run_attempt (GstClWorker *self, Seat *seat)
{
  GstClAttempt *attempt = g_steal_pointer (&seat->attempt);
  g_autoptr (GError) error = NULL;

  gst_cl_engine_unlock ();
  gboolean done = gst_cl_slot_run (seat->slot, attempt->run, &error);
  /* Only a device's failure is urgent. Otherwise the attempt stays watched. */
  if (!done && error->code != GST_CL_ERROR_DEVICE)
    gst_cl_slot_settle (seat->slot);
  gst_cl_engine_lock ();

  gst_cl_attempt_finish (attempt, error);
  if (done)
    g_queue_push_head (&self->idle_slots, seat);
  gst_cl_engine_update ();

  /* A seat that has been given its next frame makes no driver call here: its
   * program and context are alive. */
  gst_cl_engine_unlock ();
  gst_cl_slot_settle (seat->slot);
  gst_cl_attempt_free (attempt);
  gst_cl_engine_lock ();

  if (!done) {
    g_queue_push_head (&self->idle_slots, seat);
    gst_cl_engine_update ();
  }
}

static void
serve_slot (GstClWorker *self, gpointer data)
{
  g_autofree Seat *seat = data;

#ifdef __linux__
  /* Or each sleep between polls would last 50 us longer. */
  prctl (PR_SET_TIMERSLACK, 1000);
#endif

  while (seat->attempt) {
    run_attempt (self, seat);

    GstClockTime deadline = gst_cl_now () + SLOT_IDLE_TIME;
    while (!seat->attempt && !self->retired &&
        gst_cl_engine_wait (&seat->cond, deadline))
      continue;
  }

  g_queue_remove (&self->idle_slots, seat);
  if (seat->id < 64)
    self->slot_ids &= ~(G_GUINT64_CONSTANT (1) << seat->id);
  gst_cl_engine_unlock ();
  gst_cl_slot_free (seat->slot);
  g_cond_clear (&seat->cond);
  gst_cl_engine_lock ();
}

void
gst_cl_worker_submit (GstClWorker *self, GstClAttempt *attempt)
{
  Seat *seat = g_queue_pop_head (&self->idle_slots);

  if (!seat) {
    seat = g_new0 (Seat, 1);
    seat->slot = gst_cl_slot_new (self->context, self->pins);
    while (seat->id < 64 && (self->slot_ids >> seat->id & 1))
      seat->id++;
    if (seat->id < 64)
      self->slot_ids |= G_GUINT64_CONSTANT (1) << seat->id;
    g_cond_init (&seat->cond);
    spawn (self, "cl-slot", serve_slot, seat);
  }

  attempt->slot = seat->id;
  seat->attempt = attempt;
  g_cond_signal (&seat->cond);
}
