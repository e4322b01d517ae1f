/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* How an element's frames reach a device and leave again. Each base class owns
 * one. It has the properties that all our elements share, the stream to the
 * engine, the current plan and the output thread.
 *
 * The streaming thread is the one that brings frames: upstream's for a filter,
 * and the aggregator's for a mixer. A function that waits returns
 * GST_FLOW_FLUSHING once the output is interrupted. */

#pragma once

#include "video/gstclhooks.h"

typedef struct _GstClOutput GstClOutput;

/* The output borrows all of it. */
typedef struct
{
  GstElement *element;
  const GstClHooks *hooks;
  GstPadTemplate *sink_template;
  GstPad *srcpad;
  GstPad *task_pad; /* its task is the output thread */

  /* Sends a frame downstream, in the output thread. */
  GstFlowReturn (*push) (GstElement *element, GstBuffer *buffer);
} GstClOutputSetup;

GstClOutput *gst_cl_output_new (const GstClOutputSetup *setup);
void gst_cl_output_free (GstClOutput *self);

/* Posts an error if it fails. The output thread is started apart. */
gboolean gst_cl_output_start (GstClOutput *self);

/* Does nothing unless it is started. */
void gst_cl_output_stop (GstClOutput *self);
gboolean gst_cl_output_is_started (GstClOutput *self);

/* Any thread. Borrowed. */
GstClNegotiator *gst_cl_output_get_negotiator (GstClOutput *self);

/* Any thread. Has a new plan built before the next frame. */
void gst_cl_output_reconfigure (GstClOutput *self);

/* Any thread. Takes note of an event that goes upstream. */
void gst_cl_output_note_upstream_event (GstClOutput *self, GstEvent *event);

/* Any thread. Takes a navigation @event, and returns it with the coordinates
 * that its point had in the input. */
GstEvent *gst_cl_output_map_navigation (GstClOutput *self, GstEvent *event);
