/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclscheduler.h"

/* A device this many times slower than the best adds under a tenth, and needs
 * a window of twice as many frames to do so. One that is in use may fall
 * further behind, or one near the limit would come and go. */
#define MAX_RATIO_TO_JOIN 9
#define MAX_RATIO_TO_STAY 14
#define MAX_WINDOW 32

/* One frame arriving and one leaving. */
#define WINDOW_SPARE 2

/* A device that gives less of the total rate than this is tested: see
 * GstClWeakTest. */
#define WEAK_SHARE 0.3

enum
{
  RANK_CHOSEN,
  RANK_RESERVE,
  RANK_SUSPECT
};

#define FOR_EACH_DEVICE(self, i, set) \
  for (guint i = 0; (i) < (self)->n_candidates; (i)++) \
    if ((set) &GST_CL_DEVICE_BIT (i))

static GstClockTime
cost_of (const GstClScheduler *self, guint device)
{
  return MAX (self->candidates[device].timing.cost, 1);
}

static void
find_weakest (GstClScheduler *self, guint64 useful)
{
  GstClockTime worst = 0;
  guint64 weakest = 0;
  gdouble rate = 0;

  FOR_EACH_DEVICE (self, i, useful) {
    rate += 1.0 / (gdouble) cost_of (self, i);
    if (cost_of (self, i) >= worst) {
      worst = cost_of (self, i);
      weakest = GST_CL_DEVICE_BIT (i);
    }
  }

  self->has_weak_device = weakest && 1.0 / (gdouble) worst < WEAK_SHARE * rate;
  if (self->has_weak_device && self->weak_test.left_out)
    self->left_out = weakest;
}

/* Where many streams queue for the fast devices, a slow one delays no frame. */
static gboolean
is_too_slow (const GstClScheduler *self, guint device, guint64 measured)
{
  const guint ratio = self->useful & GST_CL_DEVICE_BIT (device)
      ? MAX_RATIO_TO_STAY
      : MAX_RATIO_TO_JOIN;

  FOR_EACH_DEVICE (self, i, measured) {
    if (cost_of (self, device) > MAX (cost_of (self, i) * ratio,
                                     self->candidates[i].free_at - self->now))
      return TRUE;
  }
  return FALSE;
}

void
gst_cl_scheduler_begin (GstClScheduler *self, GstClockTime now)
{
  self->now = now;
  self->saturated = FALSE;
  self->full = 0;
}

void
gst_cl_scheduler_rank (GstClScheduler *self)
{
  guint64 healthy = 0, measured = 0, suspect = 0;

  for (guint i = 0; i < self->n_candidates; i++) {
    GstClCandidate *candidate = &self->candidates[i];

    candidate->free_at = MAX (candidate->free_at, self->now);
    if (!candidate->usable)
      continue;
    *(candidate->suspect ? &suspect : &healthy) |= GST_CL_DEVICE_BIT (i);
    if (!candidate->suspect && candidate->timing.samples > 0)
      measured |= GST_CL_DEVICE_BIT (i);
  }

  self->slow = self->left_out = 0;
  self->has_weak_device = FALSE;
  self->ranks[RANK_CHOSEN] = healthy;

  if (self->policy == GST_CL_POLICY_LEAST_LOADED) {
    FOR_EACH_DEVICE (self, i, measured) {
      if (is_too_slow (self, i, measured))
        self->slow |= GST_CL_DEVICE_BIT (i);
    }
    self->useful = measured & ~self->slow;
    find_weakest (self, self->useful);
    self->ranks[RANK_CHOSEN] = self->useful & ~self->left_out;
  }
  self->ranks[RANK_RESERVE] = healthy & ~self->ranks[RANK_CHOSEN];
  self->ranks[RANK_SUSPECT] = suspect;
}

/* Plans a frame on @device, and starts it if there is room. */
static gint
plan (GstClScheduler *self, guint device)
{
  GstClCandidate *candidate = &self->candidates[device];
  /* What is not measured yet may be very slow: risk one frame only. */
  guint depth = candidate->timing.samples ? candidate->depth : 1;

  candidate->free_at += candidate->timing.cost;
  if (candidate->running >= depth || candidate->room == 0) {
    self->saturated = TRUE;
    if (candidate->running < depth)
      self->full |= GST_CL_DEVICE_BIT (device);
    return GST_CL_WAIT;
  }

  candidate->running++;
  candidate->room--;
  return (gint) device;
}

static gint
place_least_loaded (GstClScheduler *self, guint64 devices)
{
  GstClockTime earliest = GST_CLOCK_TIME_NONE;
  guint best = 0;
  gboolean idle = TRUE;

  FOR_EACH_DEVICE (self, i, devices)
    idle &= self->candidates[i].running == 0;

  FOR_EACH_DEVICE (self, i, devices) {
    GstClockTime finish = self->candidates[i].free_at + cost_of (self, i);

    /* A state moves only to a device that is clearly faster. Else a near tie
     * goes to the device that leaves the host free, and all the more while the
     * stream is light enough for either. */
    if (self->home & devices)
      finish += self->home & GST_CL_DEVICE_BIT (i) ? 0 : cost_of (self, i) / 2;
    else if (self->candidates[i].on_host)
      finish += cost_of (self, i) / (idle ? 1 : 4);
    if (finish < earliest) {
      earliest = finish;
      best = i;
    }
  }
  return plan (self, best);
}

static gint
place_round_robin (GstClScheduler *self, guint64 devices)
{
  guint next = self->turn % self->n_candidates;

  while (!(devices & GST_CL_DEVICE_BIT (next)))
    next = (next + 1) % self->n_candidates;

  gint device = self->saturated ? GST_CL_WAIT : plan (self, next);
  if (device != GST_CL_WAIT)
    self->turn = next + 1;
  return device;
}

gint
gst_cl_scheduler_place (GstClScheduler *self, guint64 excluded)
{
  for (guint rank = 0; rank < G_N_ELEMENTS (self->ranks); rank++) {
    guint64 devices = self->ranks[rank] & ~excluded;

    if (devices && self->policy == GST_CL_POLICY_ROUND_ROBIN)
      return place_round_robin (self, devices);
    if (devices)
      return place_least_loaded (self, devices);
  }
  return GST_CL_WAIT;
}

gint
gst_cl_scheduler_probe (GstClScheduler *self, guint64 excluded)
{
  if (self->policy == GST_CL_POLICY_ROUND_ROBIN)
    return GST_CL_WAIT;

  FOR_EACH_DEVICE (self, i,
      (self->ranks[RANK_CHOSEN] | self->ranks[RANK_RESERVE]) & ~excluded) {
    const GstClCandidate *candidate = &self->candidates[i];

    if (candidate->running == 0 && candidate->room > 0 &&
        gst_cl_timing_is_stale (&candidate->timing, self->now))
      return plan (self, i);
  }
  return GST_CL_WAIT;
}

gboolean
gst_cl_scheduler_regrets (const GstClScheduler *self, guint device)
{
  if (self->slow & GST_CL_DEVICE_BIT (device))
    return TRUE;
  return self->policy == GST_CL_POLICY_LEAST_LOADED &&
      self->ranks[RANK_CHOSEN] && self->candidates[device].timing.samples == 0;
}

guint
gst_cl_scheduler_get_window_size (const GstClScheduler *self)
{
  const guint64 devices = self->ranks[RANK_CHOSEN];
  GstClockTime worst = 0;
  guint slots = 0, size = 0;

  FOR_EACH_DEVICE (self, i, devices) {
    worst = MAX (worst, cost_of (self, i));
    slots += self->candidates[i].depth;
  }

  /* While the slowest device works on the oldest frame and has its next one
   * planned, the others must not run out of frames. */
  FOR_EACH_DEVICE (self, i, devices) {
    guint meanwhile = (2 * worst + cost_of (self, i) / 2) / cost_of (self, i);

    size += self->policy == GST_CL_POLICY_ROUND_ROBIN
        ? 0
        : MAX (self->candidates[i].depth, MIN (meanwhile, MAX_WINDOW));
  }
  return MAX (MIN (size, MAX_WINDOW - WINDOW_SPARE), MAX (slots, 2)) +
      WINDOW_SPARE;
}

void
gst_cl_scheduler_frame_done (GstClScheduler *self, GstClockTime now)
{
  gst_cl_weak_test_count (
      &self->weak_test, self->saturated && self->has_weak_device, now);
}
