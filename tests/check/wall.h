/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A compositor in a pipeline, with an appsrc for each pad and an appsink. */

#pragma once

#include "convert.h"

#define MAX_PICTURES 8

typedef struct
{
  GstElement *pipeline, *mixer, *sink;
  Log *log;
  guint count;
  GstElement *sources[MAX_PICTURES];
  GstPad *pads[MAX_PICTURES];
  GstBuffer *pictures[MAX_PICTURES]; /* noise at first */
  GstVideoInfo infos[MAX_PICTURES];
  guint pushed[MAX_PICTURES];
} Wall;

/* @line is the compositor with its properties. */
Wall *wall_new (const gchar *line, const gchar *out_caps);
void wall_free (Wall *self);

/* @settings are the pad's properties, with spaces between them. */
void wall_add (Wall *self, const gchar *caps, const gchar *settings);
void wall_set (Wall *self, guint index, const gchar *settings, ...)
    G_GNUC_PRINTF (3, 4);

/* The pad's picture, in memory of its own, as its next @count frames. */
void wall_push (Wall *self, guint index, guint count);
void wall_end (Wall *self, guint index);

/* NULL at the end. */
GstSample *wall_pull (Wall *self);

/* Pushes a frame to each pad, and pulls one. */
GstSample *wall_step (Wall *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Wall, wall_free)
