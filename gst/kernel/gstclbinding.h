/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Binds the arguments of a user's kernel by name, for a pass whose first use is
 * the input and whose second, if any, is the output. Keeps no state. */

#pragma once

#include <gst/video/video.h>

#include "model/gstcljob.h"
#include "model/gstclsignature.h"

typedef struct
{
  GstClSignature *signature;
  GstVideoFormat in;
  GstVideoFormat out; /* unknown for passthrough */
  const GstStructure *parameters;
  guint results_size; /* in uints */
  const GstClArgs *previous; /* its tables are kept where equal; or NULL */
} GstClBinding;

/* Fails with GST_CL_ERROR_ARGUMENT, and a message that lists the arguments. */
GstClArgs *gst_cl_bind (const GstClBinding *binding, GError **error);
