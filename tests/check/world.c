/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "world.h"

#include "policy/gstclwindow.h"
#include "rig.h"

#define SLOTS 32

typedef struct
{
  GstClEntry entry;
  guint number;
  guint64 devices;
  GstClockTime due;
  guint last_device;
  guint refs;
} Frame;

typedef struct
{
  GstClScheduler scheduler;
  GstClWindow window;
  guint running[WORLD_DEVICES];
  guint fed, left;
} Stream;

typedef struct
{
  Stream *stream;
  Frame *frame;
  GstClLoadItem item;
  gboolean probe;
} Run;

typedef struct
{
  GstClLoad load;
  GstClTiming timing;
  GQueue runs;
  GstClockTime done_at; /* of the first */
} Device;

typedef struct
{
  const World *world;
  GRand *dice;
  GstClockTime now, timer;
  Device devices[WORLD_DEVICES];
  Stream streams[WORLD_STREAMS];
} State;

static void
frame_unref (Frame *frame)
{
  if (--frame->refs == 0)
    g_free (frame);
}

static void
begin_work (State *state, guint index)
{
  const World *world = state->world;
  gdouble ms = index == 1 && world->later_cost > 0 && state->now > GST_SECOND
      ? world->later_cost
      : world->costs[index];

  ms *= 1 + world->jitter * g_rand_double_range (state->dice, -1, 1);
  if (index == 0 && state->devices[1].runs.length > 0)
    ms *= 1 + world->interference;
  if (g_rand_double (state->dice) < world->hang_chance)
    ms += 2000;
  state->devices[index].done_at =
      state->now + (GstClockTime) (ms * GST_MSECOND) + 1;
}

static void
start (State *state, Stream *stream, Frame *frame, guint index, gboolean probe)
{
  Device *device = &state->devices[index];
  Run *run = g_new (Run, 1);

  if (frame->devices & GST_CL_DEVICE_BIT (index) ||
      ++stream->running[index] > state->world->depth ||
      device->runs.length == SLOTS)
    fail ("seed %u: device %u is given too much", state->world->seed, index);

  *run = (Run){ stream, frame, .probe = probe };
  gst_cl_load_start (&device->load, &run->item, &device->timing, state->now);
  frame->refs++;
  frame->devices |= GST_CL_DEVICE_BIT (index);
  if (!probe) {
    frame->due = run->item.due;
    frame->last_device = index;
  }

  g_queue_push_tail (&device->runs, run);
  if (device->runs.length == 1)
    begin_work (state, index);
}

static void
finish (State *state, guint index)
{
  Device *device = &state->devices[index];
  g_autofree Run *run = g_queue_pop_head (&device->runs);

  gst_cl_timing_add (&device->timing,
      gst_cl_load_finish (&device->load, &run->item, state->now), run->probe,
      state->now);
  run->stream->running[index]--;
  if (!run->frame->entry.done)
    gst_cl_scheduler_frame_done (&run->stream->scheduler, state->now);
  run->frame->entry.done = TRUE;
  frame_unref (run->frame);
  if (device->runs.length > 0)
    begin_work (state, index);
}

static void
move_frames (State *state, Stream *stream)
{
  Frame *frame;

  while ((frame = (Frame *) gst_cl_window_pop (&stream->window))) {
    if (frame->number != stream->left++)
      fail ("seed %u: frame %u is out of order", state->world->seed,
          frame->number);
    frame_unref (frame);
  }

  while (gst_cl_window_has_room (&stream->window, TRUE)) {
    frame = g_new (Frame, 1);
    *frame =
        (Frame){ .entry.is_frame = TRUE, .number = stream->fed++, .refs = 1 };
    gst_cl_window_push (&stream->window, &frame->entry);
  }
  if (stream->fed - stream->left >
      MAX (32, state->world->depth * state->world->n_devices + 2))
    fail ("seed %u: the window holds %u frames", state->world->seed,
        stream->fed - stream->left);
}

static void
dispatch (State *state, Stream *stream)
{
  GstClScheduler *scheduler = &stream->scheduler;

  for (guint i = 0; i < state->world->n_devices; i++) {
    Device *device = &state->devices[i];
    const Run *oldest = g_queue_peek_head (&device->runs);

    scheduler->candidates[i] = (GstClCandidate){ .usable = TRUE,
      .suspect = oldest && state->now >= oldest->item.due,
      .depth = state->world->depth,
      .running = stream->running[i],
      .room = SLOTS - device->runs.length,
      .free_at = device->load.free_at,
      .timing = device->timing };
  }
  gst_cl_scheduler_begin (scheduler, state->now);

  for (gint probe = FALSE; probe <= TRUE; probe++) {
    for (GstClEntry *entry = NULL;
         (entry = gst_cl_window_next_undone (&stream->window, entry));) {
      Frame *frame = (Frame *) entry;
      gint device = GST_CL_WAIT;

      if (probe && frame->devices)
        device = gst_cl_scheduler_probe (scheduler, frame->devices);
      else if (!probe &&
          (state->now >= frame->due ||
              gst_cl_scheduler_regrets (scheduler, frame->last_device)))
        device = gst_cl_scheduler_place (scheduler, frame->devices);
      if (device != GST_CL_WAIT)
        start (state, stream, frame, device, probe);
      if (frame->due > state->now)
        state->timer = MIN (state->timer, frame->due);
    }
  }
  stream->window.capacity = gst_cl_scheduler_get_window_size (scheduler);
}

/* Goes to the next thing that happens. */
static void
step (State *state)
{
  gint first = -1;

  for (guint i = 0; i < state->world->n_devices; i++) {
    if (state->devices[i].runs.length > 0 &&
        state->devices[i].done_at < state->timer) {
      state->timer = state->devices[i].done_at;
      first = (gint) i;
    }
  }
  if (!GST_CLOCK_TIME_IS_VALID (state->timer))
    fail ("seed %u: frames wait, and nothing will happen", state->world->seed);

  state->now = state->timer;
  if (first >= 0)
    finish (state, first);
}

static void
clear (State *state)
{
  GstClEntry *entry;

  for (guint i = 0; i < WORLD_DEVICES; i++) {
    while (state->devices[i].runs.length > 0)
      finish (state, i);
  }
  for (guint i = 0; i < WORLD_STREAMS; i++) {
    while ((entry = gst_cl_window_evict (&state->streams[i].window)))
      frame_unref ((Frame *) entry);
  }
  g_rand_free (state->dice);
}

void
world_run (World *world)
{
  g_autofree State *state = g_new0 (State, 1);
  guint most = 0, least = 0, total = 0;

  state->world = world;
  state->dice = g_rand_new_with_seed (world->seed);
  for (guint i = 0; i < world->n_streams; i++) {
    state->streams[i].scheduler.policy = world->policy;
    state->streams[i].scheduler.n_candidates = world->n_devices;
    state->streams[i].window.capacity = 4;
  }

  for (guint turn = 0; most < world->frames; turn++) {
    state->timer = GST_CLOCK_TIME_NONE;
    least = G_MAXUINT;
    total = 0;
    for (guint i = 0; i < world->n_streams; i++) {
      Stream *stream = &state->streams[(turn + i) % world->n_streams];

      move_frames (state, stream);
      dispatch (state, stream);
      most = MAX (most, stream->left);
      least = MIN (least, stream->left);
      total += stream->left;
    }
    step (state);
  }

  world->rate = (gdouble) total * GST_SECOND / (gdouble) state->now;
  world->least_rate = (gdouble) least * GST_SECOND / (gdouble) state->now;
  clear (state);
}
