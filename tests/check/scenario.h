/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A pipeline that is drawn from a seed, and what happens to it while it plays.
 * Any of its steps and incidents can be left out, and it still plays. */

#pragma once

#include <gst/gst.h>

#define SCENARIO_FRAMES 16
#define MAX_STEPS 6

typedef struct
{
  /* Part of a launch line. "@" follows each of our elements. One that is called
   * cl and the step's number is watched, and may have a change. */
  gchar *text;
  gchar *change; /* "property=value", or NULL */
  guint change_at;
} Step;

typedef enum
{
  INCIDENT_UPSTREAM_CAPS,
  INCIDENT_DOWNSTREAM_CAPS,
  INCIDENT_SEEK,
  INCIDENT_QOS,
  INCIDENT_EOS,
  INCIDENT_PAD_GOES,
  INCIDENT_PAD_COMES,
  INCIDENT_FAULT,
  INCIDENT_HANG, /* of all devices, and then a stop */
  N_INCIDENTS,
} IncidentKind;

typedef struct
{
  gchar *value; /* NULL if it does not happen */
  guint at; /* the frame */
} Incident;

typedef struct
{
  gchar *source;
  Step steps[MAX_STEPS]; /* the text is NULL where one is left out */
  Incident incidents[N_INCIDENTS];
} Scenario;

Scenario *scenario_draw (guint seed);
void scenario_free (Scenario *self);

/* With @settings for each of our elements. */
gchar *scenario_get_line (const Scenario *self, const gchar *settings);

/* The launch line and the incidents, for a message. */
gchar *scenario_describe (const Scenario *self);

/* Leaves out all that it can while @fails still returns TRUE. */
void scenario_shrink (Scenario *self, gboolean (*fails) (const Scenario *));

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Scenario, scenario_free)
