/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "world.h"

#include "engine/gstclengine.h"
#include "engine/gstclstreamstate.h"
#include "engine/gstclsupervisor.h"
#include "engine/gstcltimer.h"
#include "rig.h"

#define SLOTS 32
#define FIRST_BAD_FRAME 10

typedef struct
{
  GstClRun *run;
  gpointer attempt;
} Run;

/* In place of the engine's. A job's pts is the number of its stream. */
struct _GstClWorker
{
  guint device;
  const GstClWorkerCallbacks *callbacks;
  gpointer owner;
  gboolean started, retired;
  GstClActivity activity;
  GQueue builds;
  GQueue runs;
  GstClockTime done_at; /* of the first */
};

typedef struct
{
  GstClStream *stream;
  GstClTask *task;
  guint fed, left;
} Stream;

static GstClockTime now = GST_SECOND, world_start;
static World *world;
static GRand *dice;
static GList *workers;
static GstClSignature *signature;

GstClockTime
gst_cl_now (void)
{
  return now;
}

gboolean
gst_cl_engine_start (GError **error)
{
  static GstClDeviceInfo infos[WORLD_DEVICES];

  if (signature)
    return TRUE;

  GPtrArray *found = g_ptr_array_new ();
  for (guint i = 0; i < WORLD_DEVICES; i++) {
    infos[i] = (GstClDeviceInfo){ i, .name = "simulated", .platform = "none",
      .memory = G_MAXINT, .max_buffer = G_MAXINT, .platform_id = &infos[i] };
    g_ptr_array_add (found, &infos[i]);
  }
  signature = gst_cl_signature_new ("simulated", 0);
  gst_cl_lock ();
  gst_cl_supervisor_adopt (found, NULL, NULL);
  gst_cl_unlock ();
  return TRUE;
}

/* A program is nothing but its signature. */
GstClSignature *
gst_cl_program_get_signature (GstClProgram *self)
{
  return (GstClSignature *) self;
}

GstClProgram *
gst_cl_program_ref (GstClProgram *self)
{
  return (GstClProgram *) gst_cl_signature_ref ((GstClSignature *) self);
}

void
gst_cl_program_unref (GstClProgram *self)
{
  gst_cl_signature_unref ((GstClSignature *) self);
}

GstClWorker *
gst_cl_worker_start (const GstClDeviceInfo *info,
    const GstClWorkerCallbacks *callbacks, gpointer owner, GError **error)
{
  GstClWorker *self = g_new (GstClWorker, 1);

  *self = (GstClWorker){ info->index, callbacks, owner };
  workers = g_list_append (workers, self);
  return self;
}

const GstClActivity *
gst_cl_worker_get_start_activity (GstClWorker *self)
{
  return self->started ? NULL : &self->activity;
}

void
gst_cl_worker_build (GstClWorker *self, const GstClSource *source,
    GstClActivity *activity, gpointer build)
{
  g_queue_push_tail (&self->builds, build);
}

void
gst_cl_worker_discard (GstClWorker *self, GstClProgram *program)
{
  gst_cl_program_unref (program);
}

void
gst_cl_worker_tidy (GstClWorker *self)
{
}

void
gst_cl_worker_note_memory (GstClWorker *self, GstMemory *memory)
{
}

void
gst_cl_worker_retire (GstClWorker *self)
{
  self->retired = TRUE;
}

static gboolean
is_working (guint device)
{
  for (GList *link = workers; link; link = link->next) {
    const GstClWorker *worker = link->data;

    if (worker->device == device && worker->runs.length > 0)
      return TRUE;
  }
  return FALSE;
}

static gboolean
misbehaves (const GstClRun *run, WorldKernel kind)
{
  return world->kernels[run->job->stamps[0].pts] == kind &&
      run->job->frame >= FIRST_BAD_FRAME;
}

static void
begin_work (GstClWorker *self)
{
  GstClRun *run = ((Run *) g_queue_peek_head (&self->runs))->run;
  gdouble ms = self->device == 1 && world->later_cost > 0 &&
          now > world_start + GST_SECOND
      ? world->later_cost
      : world->costs[self->device];

  ms *= 1 + world->jitter * g_rand_double_range (dice, -1, 1);
  if (self->device == 0 && is_working (1))
    ms *= 1 + world->interference;
  if (g_rand_double (dice) < world->hang_chance)
    ms += 2000;
  if (misbehaves (run, WORLD_ENDLESS))
    ms += 60000;
  self->done_at = now + (GstClockTime) (ms * GST_MSECOND) + 1;
}

void
gst_cl_worker_run (GstClWorker *self, GstClRun *run, gpointer attempt)
{
  guint running = 1;

  for (GList *link = self->runs.head; link; link = link->next) {
    const GstClJob *other = ((Run *) link->data)->run->job;

    running += other->stamps[0].pts == run->job->stamps[0].pts;
    if (other == run->job || running > world->depth ||
        self->runs.length == SLOTS)
      fail ("seed %u: device %u is given too much", world->seed, self->device);
  }

  /* Launched at once, and queued on the device behind the others. */
  gst_cl_activity_enter (&run->activity, GST_CL_STAGE_KERNEL);
  g_queue_push_tail (
      &self->runs, g_memdup2 (&(Run){ run, attempt }, sizeof (Run)));
  if (self->runs.length == 1)
    begin_work (self);
}

static void
finish_run (GstClWorker *self)
{
  GstClRun *first = ((Run *) g_queue_peek_head (&self->runs))->run;
  const gboolean crashes = misbehaves (first, WORLD_CRASHING);
  /* Another run may be the first to tell of a crash, while the thread of the
   * guilty one still sleeps through its upload. */
  const gboolean unseen =
      crashes && self->runs.length > 1 && g_rand_boolean (dice);
  g_autofree Run *run =
      (unseen ? g_queue_pop_tail : g_queue_pop_head) (&self->runs);
  g_autoptr (GError) error = NULL;

  if (unseen)
    gst_cl_activity_enter (&first->activity, GST_CL_STAGE_UPLOAD);
  if (self->retired || crashes)
    error = g_error_new (GST_CL_ERROR, GST_CL_ERROR_DEVICE, "simulated");
  if (self->runs.length > 0)
    begin_work (self);

  self->callbacks->ran (run->attempt, error);
  self->callbacks->released (run->attempt);
  gst_cl_run_free (run->run);
}

/* Does the next thing that needs no time, and else lowers @next. */
static gboolean
step_worker (GstClWorker *self, GstClockTime *next)
{
  if (!self->started) {
    self->started = TRUE;
    self->callbacks->started (self->owner, NULL);
  } else if (self->builds.length > 0) {
    self->callbacks->built (g_queue_pop_head (&self->builds),
        gst_cl_program_ref ((GstClProgram *) signature), NULL);
  } else if (self->runs.length > 0 && (self->done_at <= now || self->retired)) {
    finish_run (self);
  } else if (self->retired) {
    self->callbacks->ended (self->owner);
    workers = g_list_remove (workers, self);
    g_free (self);
  } else {
    *next = MIN (*next, self->runs.length > 0 ? self->done_at : *next);
    return FALSE;
  }
  return TRUE;
}

/* Goes to the next thing that happens. FALSE if nothing will. */
static gboolean
step (void)
{
  gboolean acted = FALSE;

  gst_cl_lock ();
  gst_cl_timer_fire (now);
  gst_cl_unlock ();

  gst_cl_lock ();
  GstClockTime next = gst_cl_timer_fire (now);
  for (GList *link = workers;
       link && !(acted = step_worker (link->data, &next));)
    link = link->next;
  gst_cl_unlock ();

  if (!acted && GST_CLOCK_TIME_IS_VALID (next))
    now = next;
  return acted || GST_CLOCK_TIME_IS_VALID (next);
}

static void
open_stream (Stream *self, guint index)
{
  static guint runs;
  const GstClSettings settings = { world->policy, world->depth,
    world->stall_timeout, 60 * GST_SECOND };
  /* A text of its own, so that no timing is known from an earlier world. */
  g_autofree gchar *text =
      g_strdup_printf ("%u %d", runs += index == 0, world->kernels[index]);
  g_autofree gchar *devices =
      g_strndup ("0,1,2,3,4", 2 * (gsize) world->n_devices);
  GstVideoInfo info;

  gst_video_info_set_format (&info, GST_VIDEO_FORMAT_GRAY8, 8, 8);
  *self = (Stream){ gst_cl_stream_open (
                        "simulated", devices, &settings, FALSE, NULL),
    gst_cl_task_new () };
  gst_cl_task_add_image (self->task, GST_CL_IMAGE_INPUT, &info);
  gst_cl_task_add_pass (self->task, gst_cl_stream_get_owner (self->stream),
      &(GstClSource){ text, .origin = "simulated" }, 0)
      ->trusted = world->kernels[index] == WORLD_TRUSTED;
  gst_cl_task_read (self->task, 0, GST_CL_PLANE_BIT (0));
}

/* There is one thread, so a peek shows which calls would not block. */
static void
move_frames (Stream *self, guint index, GstBuffer *buffer)
{
  GstClWindow *window = &self->stream->window;
  const GstClEntry *first;
  GstClResult result;

  while ((first = g_queue_peek_head (&window->entries)) && first->done &&
      gst_cl_stream_pop (self->stream, &result)) {
    if (result.frame != self->left++ || (result.lost && !self->stream->failed))
      fail ("seed %u: frame %u is lost or out of order", world->seed,
          self->left - 1);
    gst_cl_result_clear (&result);
  }

  while (!self->stream->failed && gst_cl_window_has_room (window, TRUE)) {
    GstClJob *job = gst_cl_job_new (self->task, self->fed++, index);

    job->args[0] = gst_cl_args_new (0);
    gst_cl_stream_submit (
        self->stream, GST_MINI_OBJECT (gst_buffer_ref (buffer)), job);
  }
  if (self->fed - self->left > MAX (32, world->depth * world->n_devices + 2))
    fail ("seed %u: the window holds %u frames", world->seed,
        self->fed - self->left);
}

static void
close_stream (Stream *self, guint index)
{
  GstClNotice *notice;

  gst_cl_stream_close (self->stream);
  while ((notice = gst_cl_stream_take_notice (self->stream))) {
    if (notice->type == GST_CL_NOTICE_ERROR) {
      world->failed |= G_GUINT64_CONSTANT (1) << index;
      world->blamed |= notice->code == GST_CL_ERROR_KERNEL
          ? G_GUINT64_CONSTANT (1) << index
          : 0;
    }
    gst_cl_notice_free (notice);
  }
  gst_cl_stream_unref (self->stream);
  gst_cl_task_unref (self->task);
}

void
world_run (World *given)
{
  g_autoptr (GstBuffer) buffer = gst_buffer_new ();
  Stream streams[WORLD_STREAMS];
  const guint n_streams = given->n_streams;
  guint most = 0, least = 0, total = 0, alive = n_streams;

  world = given;
  world->failed = world->blamed = 0;
  world_start = now;
  dice = g_rand_new_with_seed (world->seed);
  for (guint i = 0; i < n_streams; i++)
    open_stream (&streams[i], i);

  while (most < world->frames && alive > 0) {
    least = G_MAXUINT;
    total = alive = 0;
    for (guint i = 0; i < n_streams; i++) {
      move_frames (&streams[i], i, buffer);
      most = MAX (most, streams[i].left);
      least = MIN (least, streams[i].left);
      total += streams[i].left;
      alive += !streams[i].stream->failed;
    }
    if (!step () && alive > 0)
      fail ("seed %u: frames wait, and nothing will happen", world->seed);
  }

  world->rate = (gdouble) total * GST_SECOND / (gdouble) (now - world_start);
  world->least_rate =
      (gdouble) least * GST_SECOND / (gdouble) (now - world_start);

  for (guint i = 0; i < n_streams; i++)
    close_stream (&streams[i], i);
  while (step ())
    continue;
  g_rand_free (dice);
}
