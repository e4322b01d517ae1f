/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* How frames of one pair of caps are processed. Frames of several plans can be
 * in flight together. Reference counted. */

#pragma once

#include "convert/gstclconversion.h"
#include "video/gstclframes.h"
#include "video/gstclhoststep.h"

/* The images that a plan's task starts with. */
#define GST_CL_INPUT 0
#define GST_CL_OUTPUT 1

typedef struct
{
  /* Given to the subclass. */
  GstCaps *in_caps, *out_caps;
  GstVideoInfo in, out;
  const gchar *bayer; /* the order of a mosaic, or NULL */
  GstClCrop crop;
  GstVideoInfo
      frame; /* what an input buffer holds: uncropped, and GRAY8 for a mosaic */
  GstVideoInfo src, dst; /* the task's images: @frame and @out, in formats that
                            have accessors */
  GstClOwner *owner; /* for its passes */

  /* The subclass adds the passes. If none writes the output, the input is
   * handed on. The task's pool is there in any case, for copies. */
  GstClTask *task;

  /* Those of all passes. The second are for
   * an interlaced frame among progressive ones, and for the bottom one of
   * alternate fields. */
  GstClArgs *args[2];

  /* The output is the input's first plane, with neutral chroma if it has more,
   * so no pass is needed. If there are passes, they do the same for a frame
   * that is in a chain. FALSE by default. */
  gboolean copies_plane;

  gboolean expects_passes; /* see gst_cl_plan_expect_passes() */
  gboolean needs_pixels; /* so it asks for no recipes; FALSE by default */
  gboolean holds_inputs; /* its jobs do, even if their pixels are copied; FALSE
                            by default */
  gpointer
      data; /* the subclass's, for the thread that makes its jobs, or NULL */
  GDestroyNotify free_data;

  /* The base class's. */
  GstAllocationParams params; /* of the pool */
  GstClHostStep *unpack; /* from @frame to @src, or NULL */
  GstClHostStep *pack; /* to @out, or NULL: from @dst, or from @frame if that is
                          handed on */
  gboolean prepared; /* a device has built the task */
  GstBufferPool *input_pool; /* NULL until it is needed */
  /* The last recipe's task and the own one that followed it; and both as one,
   * or NULL if no device can run that. */
  GstClTask *links[2], *chain;
  GstMemory *chroma; /* NULL until the output task needs it */
} GstClPlan;

/* With no passes and no pool yet. NULL if the caps describe no video. */
GstClPlan *gst_cl_plan_new (GstClOwner *owner, GstCaps *in_caps,
    const GstClCrop *crop, GstCaps *out_caps);
GstClPlan *gst_cl_plan_ref (GstClPlan *self);
void gst_cl_plan_unref (GstClPlan *self);

/* The conversion of all of the input to all of the output, for a subclass to
 * change. */
GstClConversion gst_cl_plan_get_conversion (const GstClPlan *self);
void gst_cl_plan_add_conversion (
    GstClPlan *self, const GstClConversion *conversion);

/* In place of passes: each job comes with a task of its own, which starts with
 * the same two images, and which most likely @writes the second. */
void gst_cl_plan_expect_passes (GstClPlan *self, gboolean writes);

static inline gboolean
gst_cl_plan_has_passes (const GstClPlan *self)
{
  return self->expects_passes || self->task->n_passes > 0;
}

/* Whether both do the same to a frame. */
gboolean gst_cl_plan_equal (const GstClPlan *a, const GstClPlan *b);

/* Whether an output may be, or hold, upstream's buffer. */
gboolean gst_cl_plan_hands_on (const GstClPlan *self);

/* Of such a plan: whether it is all of that buffer. */
gboolean gst_cl_plan_hands_on_whole (const GstClPlan *self);

/* For copies of inputs, in the layout of @src. Borrowed. For the thread that
 * makes the plan's jobs. */
GstBufferPool *gst_cl_plan_get_input_pool (GstClPlan *self);

/* The caps event that takes a plan through the window, to the output task. */
GstEvent *gst_cl_plan_to_event (GstClPlan *self);
GstClPlan *gst_cl_plan_take_from_event (GstEvent *event);

/* Like gst_video_info_from_caps(), but with the colorimetry as written: that
 * function replaces a matrix it finds odd for the format. A mosaic counts as
 * RGB. */
gboolean gst_cl_parse_caps (GstVideoInfo *info, GstCaps *caps);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstClPlan, gst_cl_plan_unref)
