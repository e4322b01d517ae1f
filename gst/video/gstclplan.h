/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* How an element makes the frames of one pair of caps. The element builds a
 * plan after each negotiation, and the plan then binds each frame set to a job.
 * Frames of several plans can be in flight together. Reference counted. */

#pragma once

#include "gstclframeset.h"
#include "engine/gstclstream.h"
#include "model/gstclchain.h"

typedef struct _GstClPlan GstClPlan;

/* What an output that no pass writes is made of. */
typedef enum
{
  GST_CL_PASS_THROUGH_NOTHING,
  GST_CL_PASS_THROUGH_WHOLE, /* the first picture */
  GST_CL_PASS_THROUGH_PLANE, /* its first plane, with neutral chroma */
} GstClPassThrough;

typedef struct
{
  /* Makes the job for @frames, or leaves @job NULL to pass the frame through.
   * If the job's main input is the first picture as it is, that input is left
   * NULL, for the caller to map or to join. One thread at a time.
   *
   * It may wait for a device. GST_FLOW_ERROR comes with @error, unless the
   * stream has told of it. */
  GstFlowReturn (*bind) (
      GstClPlan *plan, GstClFrameSet *frames, GstClJob **job, GError **error);

  /* Optional, in the output thread. A frame is about to leave as the writable
   * @buffer, and its passes have given @results. */
  gboolean (*add_results) (GstClPlan *plan, const GstClFrameSet *frames,
      const GPtrArray *results, GstBuffer *buffer, GError **error);

  GDestroyNotify free_data;

  /* Optional, in the output thread. FALSE if @result shows that the job rested
   * on a wrong guess. The frame is then bound again. */
  gboolean (*confirm) (
      GstClPlan *plan, const GstClFrameSet *frames, const GstClResult *result);

  /* Optional, in the output thread. Passes have made the writable @buffer. */
  void (*add_metas) (const GstClFrameSet *frames, GstBuffer *buffer);
} GstClPlanFuncs;

struct _GstClPlan
{
  /* Given to the element. */
  GstClVideo *in, *out;
  GstVideoInfo dst; /* @out, in a format that has an accessor */
  GstClStream *stream;
  GstBufferPool *pool; /* of @dst */
  gboolean
      foreign; /* its frames are in other memory, and pass through unseen */
  GObject *outlet; /* for its jobs if they make surfaces, or NULL */

  /* Set by the element. They start zeroed. */
  const GstClPlanFuncs *funcs; /* NULL if all frames pass through */
  gpointer data; /* for those */
  GstClPassThrough passes_through; /* as a rule */
  gboolean has_passes; /* as a rule */
  gboolean needs_pixels; /* so it asks for no recipes */
  gboolean crops; /* it applies a GstVideoCropMeta */
  gboolean outdated; /* set by bind: the next frame needs a new plan */

  /* For the thread that binds. */
  GstClHostStep *adapter; /* for a first picture in other caps, or NULL */
  GstClChain chain; /* behind the last recipe */
  gboolean chain_fits; /* a device can run it */

  /* For the output thread. */
  GstAllocationParams params; /* that downstream has asked for */
  GstBufferPool *out_pool; /* of @out */
  GstClHostStep *pack; /* from @dst to @out, or NULL if they are the same */
  GstMemory *chroma; /* for a plane that passes through, or NULL */
};

GstClPlan *gst_cl_plan_new (GstClStream *stream, GstClVideo *in,
    GstClVideo *out, const GstAllocationParams *params);
GstClPlan *gst_cl_plan_ref (GstClPlan *self);
void gst_cl_plan_unref (GstClPlan *self);

/* Whether an output may be made of the input's own memory. */
static inline gboolean
gst_cl_plan_may_pass_through (const GstClPlan *self)
{
  return !self->in->is_surface && !self->out->is_surface;
}

/* The caps event that takes a plan through the window, to the output thread. */
GstEvent *gst_cl_plan_to_event (GstClPlan *self);
GstClPlan *gst_cl_plan_take_from_event (GstEvent *event);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstClPlan, gst_cl_plan_unref)
