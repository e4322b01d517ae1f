/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* One frame's work: a task, its inputs and each pass's arguments. It is a
 * function of inputs that do not change, so any device can run it, any number
 * of times. Reference counted, and immutable once shared. */

#pragma once

#include "gstclargs.h"
#include "gstclgpu.h"
#include "gstclinput.h"
#include "gstcltask.h"
#include "os/gstclerror.h"

/* What one pass's owner says of the frame. */
typedef struct
{
  guint64 frame, pts;
  guint32 age, inputs;
  /* Both are FALSE by default. */
  gboolean checked; /* for how much of its output it writes */
  gboolean
      watched; /* for whether it takes its packed output for a padded one */
} GstClStamp;

/* It owns all that it points to. */
typedef struct
{
  gint refcount;
  GstClTask *task;
  GstClInput **inputs; /* by image: an input, the promise of a state, or NULL */
  GstClArgs **args; /* by pass */
  GstClStamp *stamps; /* by pass */
  guint64 frame; /* as its stream counts */
  gboolean shares_inputs; /* with a recipe that goes elsewhere too */
  GObject *outlet; /* a GstClOutlet if the output is a surface, or NULL */
  const GstClGpu *gpu; /* that has its surfaces, or NULL */
} GstClJob;

/* The caller fills in the inputs and the arguments. */
GstClJob *gst_cl_job_new (GstClTask *task, guint64 frame, guint64 pts);
GstClJob *gst_cl_job_ref (GstClJob *self);
void gst_cl_job_unref (GstClJob *self);

/* Gives it the inputs and the arguments of @part, whose task is a part of its
 * own from that image and that pass on. */
void gst_cl_job_take_over (
    GstClJob *self, const GstClJob *part, guint first_image, guint first_pass);

static inline gboolean
gst_cl_job_is_banded (const GstClJob *self, guint pass)
{
  return self->task->passes[pass].banded && !self->args[pass]->light;
}

/* Whether it brings the bytes of @image. */
static inline gboolean
gst_cl_job_reads (const GstClJob *self, guint image)
{
  return self->inputs[image] &&
      self->task->images[image].role == GST_CL_IMAGE_INPUT;
}

/* Whether it has results or leaves a state, so that its own element has to run
 * it. */
gboolean gst_cl_job_is_due (const GstClJob *self);

gboolean gst_cl_job_has_state (const GstClJob *self);

/* FALSE while it reads a state that an earlier job has yet to leave. */
gboolean gst_cl_job_is_ready (const GstClJob *self);

/* For a job that is lost, with the engine's lock. */
void gst_cl_job_break_promises (GstClJob *self);

/* Whether it can never be ready, as it reads such a job's state. */
gboolean gst_cl_job_is_stranded (const GstClJob *self);

gboolean gst_cl_job_is_watched (const GstClJob *self);

/* Whether its element's own passes write an output, and give nothing else. */
gboolean gst_cl_job_can_be_recipe (const GstClJob *self);

/* The memory that it takes on a device. */
guint64 gst_cl_job_get_footprint (const GstClJob *self);

/* Checks the device's limits, as some drivers report no breach. @args is a
 * job's, or NULL. */
gboolean gst_cl_task_fits (const GstClTask *task, GstClArgs *const *args,
    const GstClDeviceInfo *device, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstClJob, gst_cl_job_unref)
