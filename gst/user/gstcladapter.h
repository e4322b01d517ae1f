/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Converts between the frames of a plan and the formats that its kernels are
 * written for, in the job of the kernels. For the thread that binds. */

#pragma once

#include "gstclcall.h"
#include "convert/gstclconverter.h"

/* What is kept for one frame's way. */
typedef struct
{
  GstClConverter *converter; /* NULL until it is needed */
  GstClChain chain; /* of its task and the kernels' */
  GstClHostStep *step; /* NULL until it is needed */
} GstClWay;

typedef struct
{
  GstClPlan *plan; /* borrowed */
  GStrv formats; /* of the kernels */
  GstClVideo *in, *out; /* as the kernels have them */
  gboolean keeps_frames; /* the plan's input is its output as it is */
  GstClWay ways[GST_CL_N_FRAME_ROLES];
  GstClWay past; /* from the plan's input to its output */
} GstClAdapter;

/* The @formats are comma-separated. */
void gst_cl_adapter_init (GstClAdapter *self, GstClPlan *plan,
    const gchar *formats, GstClOutputKind output);
void gst_cl_adapter_clear (GstClAdapter *self);

/* Whether a mixer's further input is converted on the host. */
gboolean gst_cl_adapter_uses_host (
    const GstClAdapter *self, const GstClPicture *picture);

/* The rest return what a plan's bind does. Where a frame needs passes of its
 * own, they replace *@job with one that has those too. */

/* Makes @picture the earlier frame or the further input with @role. */
GstFlowReturn gst_cl_adapter_bind_input (GstClAdapter *self,
    GstClFrameSet *frames, GstClPicture *picture, const GstClCall *call,
    guint role, GstClJob **job, GError **error);

/* After those: makes it a job from the plan's input to its output. *@job is
 * NULL if no kernel runs, and stays so if the input can be handed on. */
GstFlowReturn gst_cl_adapter_bind_ends (
    GstClAdapter *self, GstClFrameSet *frames, GstClJob **job, GError **error);
