/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Which of a kernel's arguments are frames and buffers. Keeps no state. */

#pragma once

#include "gstclkernellist.h"
#include "model/gstclsignature.h"

/* Beside the first. */
#define GST_CL_MAX_OTHERS 15

/* The frames and the buffers that a kernel can take. */
enum
{
  GST_CL_ROLE_INPUT,
  GST_CL_ROLE_OUTPUT,
  GST_CL_ROLE_PREVIOUS, /* previous1, and the others after it */
  GST_CL_ROLE_OTHER =
      GST_CL_ROLE_PREVIOUS + GST_CL_MAX_PREVIOUS, /* src1, and so on */
  GST_CL_N_FRAME_ROLES = GST_CL_ROLE_OTHER + GST_CL_MAX_OTHERS,
  GST_CL_ROLE_BUFFER = GST_CL_N_FRAME_ROLES, /* in the order of their list */
  GST_CL_ROLE_STATE = GST_CL_ROLE_BUFFER +
      GST_CL_MAX_BUFFERS, /* the same, as the frame before has left them */
  GST_CL_N_ROLES = GST_CL_ROLE_STATE + GST_CL_MAX_BUFFERS,
};

typedef struct
{
  const GstClParam *frames[GST_CL_N_ROLES]; /* borrowed; NULL for those that it
                                               does not take */
  const GstClParam *number; /* of the frame, as FFmpeg passes it, or NULL */
  gboolean images; /* the frames are, and not pointers */
  gboolean unsure; /* nothing says which is the input and which the output */
  gboolean loose; /* it may do without an input or an output */
} GstClFrameArgs;

/* What is expected of a kernel. The pointers are borrowed. */
typedef struct
{
  const GstStructure
      *parameters; /* arguments that have a value are no further inputs */
  gboolean has_output; /* it may have one */
  gboolean mixes; /* there are further inputs */
  gboolean in_list; /* then it need not take an input or an output, and neither
                       need one that takes a buffer */
  const GstClNamedBuffer *buffers; /* or NULL */
} GstClFrameRules;

/* Fails with GST_CL_ERROR_ARGUMENT, and a clause that says why. */
gboolean gst_cl_frame_args_find (GstClFrameArgs *self,
    const GstClSignature *signature, const GstClFrameRules *rules,
    GError **error);

/* -1 if it is no frame and no buffer. */
gint gst_cl_frame_args_get_role (
    const GstClFrameArgs *self, const GstClParam *param);

/* A pass uses its input, and then what else its kernel takes, in the order of
 * the roles. */
guint gst_cl_frame_args_get_use (const GstClFrameArgs *self, guint role);

/* The role that a name such as "src2" or "previous1" stands for, and what
 * follows it. -1 for any other. */
gint gst_cl_role_from_name (const gchar *name, const gchar **rest);

/* The role of the frame that an argument such as "width", "dst_stride" or
 * "mask_height" measures, and that last word. -1 for any other name. */
gint gst_cl_frame_args_find_measure (
    const GstClFrameArgs *self, const gchar *name, const gchar **measure);
