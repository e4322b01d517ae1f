/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Shared by the files of the base class: gstclbasefilter.c (properties and
 * states), gstclnegotiation.c, gstclsinkpad.c and gstclsrcpad.c. */

#pragma once

#include "gstclbasefilter.h"
#include "gstclmessenger.h"

GST_DEBUG_CATEGORY_EXTERN (gst_cl_base_filter_debug);
#define GST_CAT_DEFAULT gst_cl_base_filter_debug

typedef struct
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
} GstClBaseFilterPrivate;

GstClBaseFilterPrivate *gst_cl_base_filter_priv (gpointer self);

/* gstclnegotiation.c */

gboolean gst_cl_base_filter_query_caps (
    GstClBaseFilter *self, GstPad *pad, GstQuery *query);

/* Lets all frames leave, and then settles the output for @in_caps. */
GstFlowReturn gst_cl_base_filter_negotiate (
    GstClBaseFilter *self, GstCaps *in_caps);
gboolean gst_cl_base_filter_propose_allocation (
    GstClBaseFilter *self, GstQuery *query);
void gst_cl_base_filter_forget_caps (GstClBaseFilter *self);

/* gstclsinkpad.c */

void gst_cl_base_filter_setup_sinkpad (GstPad *pad);

/* Clears what a flush or a start makes void. The pads must be idle. */
void gst_cl_base_filter_reset_flow (GstClBaseFilter *self);

/* gstclsrcpad.c */

void gst_cl_base_filter_setup_srcpad (GstPad *pad);
gboolean gst_cl_base_filter_start_output (GstClBaseFilter *self);

/* Drops all frames, and wakes both streaming threads. */
void gst_cl_base_filter_interrupt (GstClBaseFilter *self);
void gst_cl_base_filter_set_frame_duration (
    GstClBaseFilter *self, GstClockTime duration);
