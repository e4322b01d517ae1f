/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* One measurement, in a process of its own so that its memory can be told. */

#pragma once

#include "reference.h"

#define MAX_STREAMS 1000

typedef struct
{
  gchar *element; /* a launch line */
  gchar *line; /* or a whole one, with sources and sinks */
  gchar *peer;
  gchar *source; /* pool, foreign or fresh */
  gchar *check; /* gray, near-gray, a shipped kernel, converted or none */
  gint threads;
  gint pipelines;
  gint buffers;
  gint rate;
  gint whole_checks;
  gint pictures;
  gint resizes;
  gint inputs; /* of a compositor */
  gboolean first_frame;
  gdouble warm_up, seconds;
  GstVideoInfo info;
  GstVideoInfo to; /* of a peer's conversion; its size is 0 if there is none */
} Options;

/* Collects the frames that are done between meter_start() and meter_stop().
 * Thread-safe. */
void meter_start (void);
void meter_add (guint stream, gint64 delay_us);
void meter_stop (void);

/* Waits out the warm-up, and collects for the seconds of @options. */
void meter_run (const Options *options);

/* Prints the figures as a line of JSON, with @extra members. */
void meter_print (guint streams, const gchar *extra);

/* In place of all those: prints the figures of one frame that began at @start.
 */
void meter_print_one (gint64 start);

/* Ends the process if @out is wrong: anywhere if @whole, else in a sample. */
void check_frame (
    const gchar *kind, const Picture *in, const Picture *out, gboolean whole);

/* Appends each device's frames so far to @frames, unless that is NULL. FALSE
 * while a device is starting. */
gboolean read_stats (GstObject *element, GString *frames);

/* A source of random frames, as @options say. */
GstElement *make_source (const Options *options);

/* Whether it has been through its buffers twice. */
gboolean source_is_warm (GstElement *source);

/* Ends the process at an error. */
void watch_errors (GstElement *pipeline);

void measure_pipelines (const Options *options);
void measure_wall (const Options *options);
void measure_line (const Options *options);
void measure_pictures (const Options *options);
void measure_resizing (const Options *options);
void measure_first_frame (const Options *options);
void measure_peer (const Options *options);
