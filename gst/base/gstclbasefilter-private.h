/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The state that the files of the base class share. */

#pragma once

#include "gstclbasefilter.h"
#include "gstclmessenger.h"

struct _GstClBaseFilterPrivate
{
  GstPad *sinkpad, *srcpad;

  /* Replaced under the object lock, while the pads are inactive. The stream
   * stays after a stop, for its stats. */
  GstClStream *stream;
  GstClMessenger *messenger;

  /* Object lock. */
  gchar *devices;
  gchar *trace_file;
  GstClSettings settings;
  gboolean qos;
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

  /* Streaming thread. */
  GstSegment segment;
  gboolean discont;

  GstCaps *in_caps, *out_caps;
  GstClPlan plan;
  GPtrArray *signatures; /* by pass; NULL until the task is prepared */
  GstAllocationParams out_params;
  gboolean downstream_has_video_meta;
  GstMemory *chroma;

  /* Output task. */
  GstSegment out_segment;
};
