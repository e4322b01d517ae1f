/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Streams that always have a frame to give, on devices that do one frame at a
 * time. The real engine joins them: only its workers and its clock are
 * replaced. A run fails the test if a frame is lost, repeated or out of order,
 * or if a bound is passed. */

#pragma once

#include "policy/gstclscheduler.h"

#define WORLD_DEVICES 5
#define WORLD_STREAMS 64

typedef enum
{
  WORLD_TRUSTED,
  WORLD_HEALTHY, /* a user's */
  WORLD_CRASHING, /* from its tenth frame on, it spoils its context */
  WORLD_ENDLESS, /* from its tenth frame on, it takes a minute */
} WorldKernel;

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

  GstClockTime stall_timeout;
  WorldKernel kernels[WORLD_STREAMS];

  /* Out: */
  gdouble rate, least_rate; /* frames a second */
  guint64 failed; /* the bits of streams that have ended with an error */
  guint64 blamed; /* of those, where it names their kernel's fault */
} World;

void world_run (World *world);
