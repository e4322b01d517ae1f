/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Makes the jobs that convert pictures into one format and size. It builds a
 * task for the first picture, and keeps it for those that are alike. One thread
 * at a time. */

#pragma once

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

/* Has @plan convert its first picture. Where that would change nothing, the
 * picture passes through. */
void gst_cl_plan_use_converter (
    GstClPlan *plan, GstClConvertSettings *settings);

/* The same, with what @properties have accepted for each frame. It borrows
 * them. */
void gst_cl_plan_use_properties (
    GstClPlan *plan, GstClConvertProperties *properties);
