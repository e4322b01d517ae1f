/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Makes the jobs that convert pictures into one format and size. It builds a
 * task for the first picture, and keeps it for those that are alike. One thread
 * at a time. */

#pragma once

#include "gstclconversion.h"
#include "gstclconvertproperties.h"
#include "video/gstclplan.h"

typedef struct _GstClConverter GstClConverter;

/* Its jobs belong to @plan, which it borrows. @out has an accessor. */
GstClConverter *gst_cl_converter_new (const GstClPlan *plan,
    const GstVideoInfo *out, GstClConvertSettings *settings);
void gst_cl_converter_free (GstClConverter *self);
const GstVideoInfo *gst_cl_converter_get_output (const GstClConverter *self);

/* As the bind function of a plan, for one @picture of @frames. */
GstFlowReturn gst_cl_converter_bind (GstClConverter *self,
    GstClFrameSet *frames, GstClPicture *picture, GstClJob **job,
    GError **error);

/* Makes its passes draw @picture onto its output, with other @settings. Returns
 * their task, borrowed, for which no device may be ready yet. */
GstClTask *gst_cl_converter_aim (GstClConverter *self,
    const GstClPicture *picture, GstClConvertSettings *settings,
    const GstClStroke *stroke, GError **error);

/* The job of those passes. If its input is @picture as it is, that is left for
 * the caller to map. */
GstClJob *gst_cl_converter_make_job (GstClConverter *self,
    const GstClFrameSet *frames, const GstClPicture *picture, GError **error);

/* Has @plan convert its first picture. Where that would change nothing, the
 * picture passes through. The converter is the plan's data. */
void gst_cl_plan_use_converter (
    GstClPlan *plan, GstClConvertSettings *settings);

/* The same, with what @properties have accepted for each frame. It borrows
 * them. */
void gst_cl_plan_use_properties (
    GstClPlan *plan, GstClConvertProperties *properties);

/* The bind function of such a plan. */
GstFlowReturn gst_cl_converter_bind_first (GstClConverter *self,
    GstClPlan *plan, GstClFrameSet *frames, GstClJob **job, GError **error);
