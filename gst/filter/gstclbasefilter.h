/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The base class of elements with one input. A subclass adds the pad templates
 * "sink" and "src", and sets the hooks. */

#pragma once

#include "video/gstclhooks.h"

#define GST_TYPE_CL_BASE_FILTER (gst_cl_base_filter_get_type ())
#define GST_CL_BASE_FILTER_CAST(object) ((GstClBaseFilter *) (object))
#define GST_CL_BASE_FILTER_CLASS(klass) ((GstClBaseFilterClass *) (klass))
#define GST_IS_CL_BASE_FILTER(object) \
  G_TYPE_CHECK_INSTANCE_TYPE (object, GST_TYPE_CL_BASE_FILTER)

typedef struct _GstClBaseFilterPrivate GstClBaseFilterPrivate;

typedef struct
{
  GstElement parent;
  GstClBaseFilterPrivate *priv;
} GstClBaseFilter;

typedef struct
{
  GstElementClass parent_class;
  const GstClHooks *hooks;
} GstClBaseFilterClass;

GType gst_cl_base_filter_get_type (void);

/* Any thread. Negotiates and builds a new plan before the next frame. */
void gst_cl_base_filter_reconfigure (GstClBaseFilter *self);

/* Any thread. The same, but the plan stays if the caps do. */
void gst_cl_base_filter_renegotiate (GstClBaseFilter *self);

/* Streaming thread. Has upstream's tags go through follow_event again. */
void gst_cl_base_filter_resend_tags (GstClBaseFilter *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstClBaseFilter, gst_object_unref)
