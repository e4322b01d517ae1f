/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The state that the files of gst/output/ share. */

#pragma once

#include "gstclmessenger.h"
#include "gstcloutput.h"
#include "gstclreciperunner.h"
#include "os/gstclsystem.h"

struct _GstClOutput
{
  GstClOutputSetup setup;
  GstElement *element;
  GstClNegotiator negotiator;
  gint changed; /* atomic: a property has, since the plan was built */

  /* Replaced under the lock, while nothing streams. The stream stays after a
   * stop, for its stats. */
  GstClStream *stream;
  GstClMessenger *messenger; /* NULL unless it is started */
  GstClRecipeRunner *runner;
  GType recipe_api; /* of its devices */

  GMutex lock; /* for the next four groups */

  gchar *devices, *trace_file;
  GstClSettings settings;
  gboolean qos, fuse;

  guint64 frames_in, frames_out, frames_dropped;
  guint64 frames_flushed; /* outside the window */

  GstFlowReturn flow; /* what upstream is to be told */
  gboolean flow_reported; /* it has been told */
  gboolean downstream_ended; /* it wants no more frames of this segment */
  guint segments_waiting; /* in the window; stream-starts count too */
  GstQuery *allocation; /* downstream's last answer, or NULL */
  guint downstream_buffers; /* the least that it asked for in that */
  GstClPlacement
      placement; /* of the last frame that left; all 0 before any caps */
  gboolean downstream_changed; /* since the output thread last asked it */

  gboolean sends_recipes; /* so an element downstream runs its passes */
  gboolean live; /* upstream is, by the last latency query */
  gboolean latency_queried;
  GstClockTime latency, frame_duration;
  GstClockTime earliest_time; /* from downstream's last QoS event */
  gdouble proportion;

  /* Streaming thread. */
  GstClPlan *plan; /* of the frames that come; NULL before any caps */
  guint lagging_frames; /* since upstream was to follow downstream's change */
  gboolean dropped; /* the last frame was late */
  gboolean dropped_discont; /* upstream had marked one of those */

  /* Output thread. */
  GstClPlan *out_plan; /* of the frames that leave */
  gboolean outdated; /* downstream no longer takes those */
  GstClPlan *second_plan; /* by which they are reprocessed then, or NULL */
};

/* Clears what a flush or a start makes void. Nothing may be streaming. */
void gst_cl_output_reset_flow (GstClOutput *self);

/* Counts a frame that does not leave because of @flow. */
static inline void
gst_cl_output_count_loss (GstClOutput *self, GstFlowReturn flow)
{
  GST_CL_LOCKED (&self->lock);

  if (flow == GST_FLOW_FLUSHING)
    self->frames_flushed++;
  else
    self->frames_dropped++;
}
