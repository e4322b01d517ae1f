/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* One kernel of a list, at its place there: what it takes, and in which formats
 * it has its frames. */

#pragma once

#include "gstclframeargs.h"
#include "gstclgrid.h"

#include "model/gstclformat.h"
#include "model/gstcltask.h"

typedef enum
{
  GST_CL_OUTPUT_SAME,
  GST_CL_OUTPUT_GRAY8,
  GST_CL_OUTPUT_PASSTHROUGH,
  GST_CL_OUTPUT_ANY,
} GstClOutputKind;

/* What stays the same from the element's start to its stop. */
typedef struct
{
  GstClOutputKind output;
  GstClGridSettings grid;
  guint results_size; /* in uints */
  gboolean mixes; /* there are further inputs */
} GstClCallSettings;

/* Where a kernel is called. The pointers are borrowed. */
typedef struct
{
  GstClCallSettings settings;
  GstClOwner *owner;
  GstBufferPool *pool;
  GstVideoInfo in, out;

  guint other_sizes[GST_CL_MAX_OTHERS][2]; /* they have the input's format */
} GstClSite;

typedef struct
{
  const GstClKernelSource *source; /* borrowed */
  GstClSite site; /* its input is the latest output before it */

  /* Once it is designed: */
  GstClSignature *signature;
  GstClFrameArgs frame_args;
  guint first_pass; /* of its own, which are one for each plane */
} GstClMember;

/* Whether the tuned form of a shipped kernel runs. */
gboolean gst_cl_member_is_tuned (const GstClMember *self);

/* The format and the size of the frame with @role. */
GstVideoInfo gst_cl_member_get_info (const GstClMember *self, guint role);

/* The same as the kernel has it, which may be in another format. */
GstVideoInfo gst_cl_member_get_own_info (const GstClMember *self, guint role);

/* The frame that has a work item for each pixel. */
guint gst_cl_member_get_covered_role (const GstClMember *self);

/* That of its grid. */
gboolean gst_cl_member_knows_size (const GstClMember *self);

/* Whether it takes the frame with @role, but no stride for it. */
gboolean gst_cl_member_lacks_stride (const GstClMember *self, guint role);

gboolean gst_cl_member_takes_parameter (
    const GstClMember *self, const gchar *name);

/* Whether its frames suit it. Fails with GST_CL_ERROR_ARGUMENT, and a clause
 * that says why. */
gboolean gst_cl_member_check (const GstClMember *self, GError **error);

static inline gboolean
gst_cl_gains_alpha (const GstVideoInfo *in, const GstVideoInfo *out)
{
  return !gst_cl_has_alpha (in) && gst_cl_has_alpha (out);
}

/* What an image2d_t with four channels holds. */
GstVideoInfo gst_cl_info_new_rgba (gboolean deep, guint width, guint height);
