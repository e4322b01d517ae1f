/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The base class of filters that have the properties of a conversion. A
 * subclass says how a picture fits its output, and adds its own hooks to those
 * that it gets here. */

#pragma once

#include "convert/gstclconvertproperties.h"
#include "gstclbasefilter.h"

#define GST_TYPE_CL_BASE_CONVERT (gst_cl_base_convert_get_type ())
#define GST_CL_CONVERT_PROPERTIES_OF(object) \
  (((GstClBaseConvert *) (object))->properties)

typedef struct
{
  GstClBaseFilter parent;
  GstClConvertProperties *properties;
} GstClBaseConvert;

typedef GstClBaseFilterClass GstClBaseConvertClass;

GType gst_cl_base_convert_get_type (void);

/* Those that keep the properties. */
GstClHooks gst_cl_base_convert_get_hooks (void);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstClBaseConvert, gst_object_unref)
