/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The state that the files of the base class share. */

#pragma once

#include "gstclbasefilter.h"
#include "output/gstclmessenger.h"
#include "output/gstclreciperunner.h"

struct _GstClBaseFilterPrivate
{
  GstPad *sinkpad, *srcpad;

  /* Replaced under the object lock, while the pads are inactive. The stream
   * stays after a stop, for its stats. */
  GstClStream *stream;
  GstClMessenger *messenger;
  GstClRecipeRunner *runner;
  GType recipe_api; /* of its devices */

  /* Object lock. */
  gchar *devices;
  gchar *trace_file;
  GstClSettings settings;
  gboolean qos;
  gboolean fuse;
  gboolean defers; /* an element downstream runs its passes */
  gboolean live; /* upstream is, by the last latency query */
  guint64 frames_in, frames_out, frames_dropped;
  guint64 frames_flushed; /* outside the window */
  GstFlowReturn flow; /* downstream's last answer */
  gboolean flow_reported; /* upstream has been given it */
  guint segments_waiting; /* in the window; stream-starts count too */
  GstClockTime latency;
  GstClockTime frame_duration;
  gboolean latency_queried;
  GstClockTime earliest_time;
  gdouble proportion;

  GstQuery *allocation; /* downstream's last answer, or NULL */
  guint downstream_buffers; /* the least that it asked for in that */
  gboolean downstream_changed; /* since the output task last asked it */

  gint reconfigures; /* atomic: such events from downstream */

  /* Streaming thread. */
  GstSegment segment;
  gboolean discont;
  GstClLoans *loans;
  GstClPlan *plan; /* of the frames that come; NULL before any caps */
  guint lagging_frames; /* since upstream was to follow downstream's change */

  /* Output task. */
  GstSegment out_segment;
  GstClPlan *out_plan; /* of the frames that leave */
  gboolean outdated; /* downstream no longer takes those */
  GstClPlan *rescue_plan; /* for them then, if there is one */
  GstBuffer *loan_token; /* see gstclhandon.c */
};
