/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* How frames of one pair of caps are processed. Frames of several plans can be
 * in flight together. Reference counted. */

#pragma once

#include "model/gstcltask.h"

/* The images that a plan's task starts with. */
#define GST_CL_INPUT 0
#define GST_CL_OUTPUT 1

typedef struct
{
  /* Given to the subclass. */
  GstCaps *in_caps, *out_caps;
  GstVideoInfo in, out;
  gchar *owner; /* the element's name, for its passes */

  /* The subclass adds the passes. If none writes the output, the input is
   * handed on. The task's pool is there in any case, for copies. */
  GstClTask *task;

  /* The output is the input's first plane, with neutral chroma if it has more,
   * so no pass is needed. FALSE by default. */
  gboolean copies_plane;

  /* The base class's. */
  GstAllocationParams params; /* of the pool */
  GPtrArray
      *signatures; /* by pass; NULL until the thread that feeds it has them */
  GstMemory *chroma; /* NULL until the output task needs it */
} GstClPlan;

/* With no passes and no pool yet. NULL if the caps describe no video. */
GstClPlan *gst_cl_plan_new (
    const gchar *owner, GstCaps *in_caps, GstCaps *out_caps);
GstClPlan *gst_cl_plan_ref (GstClPlan *self);
void gst_cl_plan_unref (GstClPlan *self);

/* Whether both do the same to a frame. */
gboolean gst_cl_plan_equal (const GstClPlan *a, const GstClPlan *b);

/* Whether an output may be, or hold, upstream's buffer. */
gboolean gst_cl_plan_hands_on (const GstClPlan *self);

/* The caps event that takes a plan through the window, to the output task. */
GstEvent *gst_cl_plan_to_event (GstClPlan *self);
GstClPlan *gst_cl_plan_take_from_event (GstEvent *event);

/* Like gst_video_info_from_caps(), but with the colorimetry as written: that
 * function replaces a matrix it finds odd for the format. */
gboolean gst_cl_parse_caps (GstVideoInfo *info, GstCaps *caps);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstClPlan, gst_cl_plan_unref)
