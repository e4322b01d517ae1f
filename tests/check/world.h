/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Streams that always have a frame to give, on devices that do one frame at a
 * time, joined by the engine's state machines. A run fails the test if a frame
 * is lost, repeated or out of order, or if a bound is passed. */

#pragma once

#include "policy/gstclscheduler.h"

#define WORLD_DEVICES 5
#define WORLD_STREAMS 4

typedef struct
{
  guint n_devices;
  gdouble costs[WORLD_DEVICES]; /* ms */
  guint n_streams;
  GstClPolicy policy;
  guint depth;
  guint frames; /* the run ends when a stream has put out this many */
  guint seed;
  gdouble jitter; /* a share of the cost, either way */
  gdouble hang_chance; /* that a frame takes two seconds longer */
  gdouble interference; /* device 0 is slower by this share while 1 works */
  gdouble later_cost; /* device 1's from the second second on, unless 0 */

  /* Out, in frames a second: */
  gdouble rate, least_rate;
} World;

void world_run (World *world);
