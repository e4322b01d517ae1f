/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Binds the arguments of a user's kernel by their roles and names. Keeps no
 * state. */

#pragma once

#include <gst/video/video.h>

#include "gstclframeargs.h"
#include "model/gstclargs.h"

typedef struct
{
  const GstClSignature *signature;
  const GstClFrameArgs *frame_args;
  const GstVideoFormatInfo *in, *out;

  const GstStructure *parameters;
  guint results_size; /* in uints */
  const GstClArgs *previous; /* its tables are kept where equal; or NULL */
} GstClBinding;

/* Each frame's argument is for its first plane. Fails with
 * GST_CL_ERROR_ARGUMENT, and a clause that says why. */
GstClArgs *gst_cl_bind (const GstClBinding *binding, GError **error);
