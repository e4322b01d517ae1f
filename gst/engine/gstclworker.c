/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclworker.h"

#ifdef __linux__
#include <sys/prctl.h>
#endif

#include "gstclexit.h"
#include "gstcllock.h"
#include "device/gstclslot.h"
#include "os/gstclsystem.h"

/* An unused thread gives itself and its slot's device memory back. */
#define IDLE_TIME (3 * GST_SECOND)

typedef struct _Thread Thread;
typedef struct _Chore Chore;

struct _Chore
{
  /* Called, and returning, with the lock. */
  void (*func) (Thread *thread, const Chore *chore);
  gpointer object; /* the source, the run or the program */
  GstClActivity *activity;
  gpointer data; /* for the callback */
};

struct _Thread
{
  GstClWorker *worker;
  GstClCond cond;
  GList idle_link; /* its data is set while the thread is idle */
  Chore chore; /* the next, if that has a function */
  GstClSlot *slot;
  guint slot_id;
};

struct _GstClWorker
{
  const GstClDeviceInfo *info;
  const GstClWorkerCallbacks *callbacks;
  gpointer owner;

  GstClContext *context; /* NULL while it is being made */
  GstClPins *pins; /* or NULL */
  GstClActivity activity;
  GQueue idle; /* most recently used first */
  GQueue backlog; /* of Chore, when no thread could be started */
  guint64 slot_ids;
  guint threads;
  gboolean untidy; /* the context may keep what nobody needs */
  gboolean retired;
};

static void
set_idle (Thread *thread, gboolean idle)
{
  if (idle == (thread->idle_link.data != NULL))
    return;

  thread->idle_link.data = idle ? thread : NULL;
  if (idle)
    g_queue_push_head_link (&thread->worker->idle, &thread->idle_link);
  else
    g_queue_unlink (&thread->worker->idle, &thread->idle_link);
}

static void
end_setup (const GstClWorker *self)
{
  gst_cl_exit_end_setup (self->info->index + 1);
}

static void
make_context (Thread *thread, const Chore *chore)
{
  GstClWorker *self = thread->worker;
  g_autoptr (GError) error = NULL;

  gst_cl_exit_begin_setup ();
  GstClContext *context =
      gst_cl_context_new (self->info, &self->activity, &error);
  end_setup (self);

  self->context = context;
  if (context && self->info->route == GST_CL_ROUTE_PIN)
    self->pins = gst_cl_pins_new (context);
  set_idle (thread, TRUE);
  self->callbacks->started (self->owner, error);
}

static void
build_program (Thread *thread, const Chore *chore)
{
  GstClWorker *self = thread->worker;
  g_autoptr (GError) error = NULL;
  GstClProgram *program = NULL;

  if (!self->retired) {
    gst_cl_exit_begin_setup ();
    program = gst_cl_program_build (
        self->context, chore->object, chore->activity, &error);
    end_setup (self);
  }
  set_idle (thread, TRUE);
  self->callbacks->built (chore->data, program, error);
}

static void
release_program (Thread *thread, const Chore *chore)
{
  gst_cl_exit_begin_setup ();
  gst_cl_program_unref (chore->object);
  end_setup (thread->worker);
}

static void
tidy_context (Thread *thread, const Chore *chore)
{
  gst_cl_exit_begin_setup ();
  gst_cl_context_tidy (thread->worker->context);
  end_setup (thread->worker);
}

static void
open_slot (Thread *thread)
{
  GstClWorker *self = thread->worker;

  thread->slot = gst_cl_slot_new (self->context, self->pins);
  thread->slot_id = 0;
  while (thread->slot_id < 63 && (self->slot_ids >> thread->slot_id & 1))
    thread->slot_id++;
  self->slot_ids |= G_GUINT64_CONSTANT (1) << thread->slot_id;
}

static void
close_slot (Thread *thread)
{
  if (!thread->slot)
    return;

  thread->worker->slot_ids &= ~(G_GUINT64_CONSTANT (1) << thread->slot_id);
  gst_cl_exit_begin_setup ();
  g_clear_pointer (&thread->slot, gst_cl_slot_free);
  end_setup (thread->worker);
}

static void
run_job (Thread *thread, const Chore *chore)
{
  const GstClWorkerCallbacks *callbacks = thread->worker->callbacks;
  GstClRun *run = chore->object;
  g_autoptr (GError) error = NULL;

  if (!thread->slot)
    open_slot (thread);
  run->slot = thread->slot_id;

  gst_cl_unlock ();
  const gboolean done = gst_cl_slot_run (thread->slot, run, &error);
  /* Only a device's failure is urgent. Otherwise the attempt stays watched. */
  const gboolean urgent = !done && error->code == GST_CL_ERROR_DEVICE;
  if (!urgent)
    gst_cl_slot_settle (thread->slot);
  gst_cl_lock ();

  callbacks->ran (chore->data, error);
  if (urgent) {
    gst_cl_unlock ();
    gst_cl_slot_settle (thread->slot);
    gst_cl_lock ();
  }
  const gboolean may_block = callbacks->released (chore->data);

  /* Before the updates, so that the next frame needs no thread woken. Freeing
   * the run calls the driver only if its program has been discarded. */
  set_idle (thread, done && !may_block);
  gst_cl_unlock ();
  gst_cl_run_free (run);
  gst_cl_lock ();
}

/* FALSE if the thread is to end. The last one stays, for the context. */
static gboolean
await_chore (Thread *thread)
{
  GstClWorker *self = thread->worker;
  GstClockTime deadline = gst_cl_now () + IDLE_TIME;

  while (!thread->chore.func) {
    g_autofree Chore *waiting = g_queue_pop_head (&self->backlog);

    if (waiting) {
      set_idle (thread, FALSE);
      thread->chore = *waiting;
      break;
    }
    if (self->untidy && self->context) {
      self->untidy = FALSE;
      set_idle (thread, FALSE);
      thread->chore = (Chore){ tidy_context };
      break;
    }
    set_idle (thread, TRUE);
    if (!self->retired &&
        (gst_cl_wait (&thread->cond, deadline) || thread->chore.func))
      continue;

    set_idle (thread, FALSE);
    close_slot (thread);
    if ((self->retired || self->threads > 1) && self->backlog.length == 0)
      return FALSE;
    deadline = GST_CLOCK_TIME_NONE;
  }
  return TRUE;
}

static void
end_worker (GstClWorker *self)
{
  gst_cl_exit_begin_setup ();
  g_clear_pointer (&self->pins, gst_cl_pins_unref);
  g_clear_pointer (&self->context, gst_cl_context_unref);
  end_setup (self);

  self->callbacks->ended (self->owner);
  g_free (self);
}

static gpointer
run_thread (gpointer data)
{
  g_autofree Thread *thread = data;

#ifdef __linux__
  /* Or each sleep between polls would last 50 us longer. */
  prctl (PR_SET_TIMERSLACK, 1000);
#endif

  gst_cl_lock ();
  while (await_chore (thread)) {
    const Chore chore = thread->chore;

    thread->chore.func = NULL;
    chore.func (thread, &chore);
  }
  if (--thread->worker->threads == 0)
    end_worker (thread->worker);
  gst_cl_unlock ();

  gst_cl_cond_clear (&thread->cond);
  return NULL;
}

static gboolean
add_thread (GstClWorker *self, Chore chore, GError **error)
{
  Thread *thread = g_new0 (Thread, 1);

  thread->worker = self;
  thread->chore = chore;
  if (!gst_cl_start_thread ("cl-worker", run_thread, thread, error)) {
    g_free (thread);
    return FALSE;
  }
  self->threads++;
  return TRUE;
}

static void
assign (GstClWorker *self, Chore chore)
{
  Thread *thread =
      self->backlog.length == 0 ? g_queue_peek_head (&self->idle) : NULL;

  if (thread) {
    set_idle (thread, FALSE);
    thread->chore = chore;
    gst_cl_wake (&thread->cond);
  } else if (self->backlog.length > 0 || !add_thread (self, chore, NULL)) {
    g_queue_push_tail (&self->backlog, g_memdup2 (&chore, sizeof chore));
  }
}

GstClWorker *
gst_cl_worker_start (const GstClDeviceInfo *info,
    const GstClWorkerCallbacks *callbacks, gpointer owner, GError **error)
{
  g_autofree GstClWorker *self = g_new0 (GstClWorker, 1);

  self->info = info;
  self->callbacks = callbacks;
  self->owner = owner;
  gst_cl_activity_enter (&self->activity, GST_CL_STAGE_BUILD);
  return add_thread (self, (Chore){ make_context }, error)
      ? g_steal_pointer (&self)
      : NULL;
}

const GstClActivity *
gst_cl_worker_get_start_activity (GstClWorker *self)
{
  return self->context ? NULL : &self->activity;
}

void
gst_cl_worker_build (GstClWorker *self, const GstClSource *source,
    GstClActivity *activity, gpointer build)
{
  assign (self, (Chore){ build_program, (gpointer) source, activity, build });
}

void
gst_cl_worker_run (GstClWorker *self, GstClRun *run, gpointer attempt)
{
  assign (self, (Chore){ run_job, run, .data = attempt });
}

void
gst_cl_worker_discard (GstClWorker *self, GstClProgram *program)
{
  assign (self, (Chore){ release_program, program });
}

void
gst_cl_worker_tidy (GstClWorker *self)
{
  Thread *thread = g_queue_peek_tail (&self->idle);

  self->untidy = self->context && gst_cl_context_keeps_anything (self->context);
  if (thread && self->untidy)
    gst_cl_wake (&thread->cond);
}

void
gst_cl_worker_note_memory (GstClWorker *self, GstMemory *memory)
{
  if (self->pins)
    gst_cl_pins_offer (self->pins, memory);
}

void
gst_cl_worker_retire (GstClWorker *self)
{
  self->retired = TRUE;
  if (self->pins)
    gst_cl_pins_close (self->pins);
  for (GList *link = self->idle.head; link; link = link->next)
    gst_cl_wake (&((Thread *) link->data)->cond);
}
