/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Chooses devices for one stream's frames. A plain state machine that is
 * given the time; its owner does the locking.
 *
 * Whenever something changes, the owner fills in the candidates, calls
 * _begin() and _rank(), and then _place() for each frame that needs a device,
 * oldest first. Before a frame whose work differs from that of the one before,
 * it updates the candidates and calls _rank(). A frame that is told to wait
 * keeps its place in that round's plan, and is planned afresh in the next. */

#pragma once

#include "gstclload.h"
#include "gstclweaktest.h"
#include "model/gstcldeviceinfo.h"

#define GST_CL_WAIT (-1)

typedef enum
{
  GST_CL_POLICY_LEAST_LOADED,
  GST_CL_POLICY_ROUND_ROBIN,
} GstClPolicy;

/* A device as one stream sees it. */
typedef struct
{
  gboolean usable;
  gboolean suspect; /* it has an overdue frame */
  gboolean on_host; /* it uses the cores that the rest of the pipeline needs */
  guint depth; /* how many frames the stream may have on it */
  guint running; /* how many it has */
  guint room; /* how many more the device can take, from anyone */
  GstClockTime free_at;
  GstClTiming timing;
} GstClCandidate;

/* Starts zeroed. The owner sets the first four members. */
typedef struct
{
  GstClPolicy policy;
  guint n_candidates;
  GstClCandidate candidates[GST_CL_MAX_DEVICES];
  guint64 home; /* the device that has the stream's state, as a set; or 0 */

  guint turn;
  guint64 useful; /* measured, and fast enough */
  GstClWeakTest weak_test;

  /* This round. */
  GstClockTime now;
  guint64 ranks[3]; /* chosen, in reserve, suspect */
  guint64 slow; /* measured, and too slow to be of use */
  guint64 left_out;
  gboolean has_weak_device;
  gboolean saturated; /* a frame was told to wait */
  guint64 full; /* devices that one waits for only because they have no room */
} GstClScheduler;

void gst_cl_scheduler_begin (GstClScheduler *self, GstClockTime now);
void gst_cl_scheduler_rank (GstClScheduler *self);

/* A device outside @excluded to start a frame on now, or GST_CL_WAIT. */
gint gst_cl_scheduler_place (GstClScheduler *self, guint64 excluded);

/* After the placing: an idle device outside @excluded that should be measured
 * with a duplicate of a frame, or GST_CL_WAIT. */
gint gst_cl_scheduler_probe (GstClScheduler *self, guint64 excluded);

/* Whether a frame that runs on @device is better started again elsewhere. */
gboolean gst_cl_scheduler_regrets (const GstClScheduler *self, guint device);

/* How many frames the window must hold to keep the chosen devices busy. */
guint gst_cl_scheduler_get_window_size (const GstClScheduler *self);

void gst_cl_scheduler_frame_done (GstClScheduler *self, GstClockTime now);
