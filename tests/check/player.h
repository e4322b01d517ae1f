/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Plays a scenario, and records what comes of it. */

#pragma once

#include "scenario.h"

/* A frame that has reached the sink. */
typedef struct
{
  /* Stands for all that was left to timing on its way, such as the caps on each
   * link. Frames with the same trail must be the same. 0 if it is unknown. */
  guint64 trail;
  gchar
      *content; /* its pixels' checksum, and its metas; NULL if it never came */
} Arrival;

typedef struct
{
  gchar *fault; /* the first thing that was wrong, or NULL */
  Arrival arrivals[SCENARIO_FRAMES];
  guint conversions; /* that were compared with the reference */
} Record;

/* With @plain it runs with fuse=false on the first device, the incidents of
 * devices are left out, and conversions are compared with the reference. */
Record *record_scenario (const Scenario *scenario, gboolean plain);
void record_free (Record *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Record, record_free)
