/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The passes that run a user's kernel on frames of given formats and sizes.
 * They depend on its arguments, which only a compiler can tell. So a call
 * starts as a draft, which is built to learn them, and is then designed. For
 * most kernels the two have one program. Reference counted, and immutable once
 * designed. */

#pragma once

#include "gstclframeargs.h"
#include "gstclgrid.h"
#include "model/gstcljob.h"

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
  GstClKernelSource *source;
  GstClSite site;
  GstClTask *draft;

  /* Once it is designed: */
  GstClTask *task; /* its images 0 and 1 are the input and the output */
  GstClSignature *signature;
  GstClFrameArgs frame_args;
  guint images[GST_CL_N_ROLES]; /* of the task, for the roles that the kernel
                                   takes */
  guint first_pass, n_passes; /* the kernel's, one for each plane */
  gboolean guesses_rows; /* they are packed, and its output will show if that is
                            right */
  GPtrArray *warnings; /* of what could only be guessed */
} GstClCall;

gboolean gst_cl_call_has_output (
    const GstClKernelSource *source, GstClOutputKind output);

/* Fails with GST_CL_ERROR_ARGUMENT if the settings do not suit @source. */
gboolean gst_cl_call_check_settings (const GstClKernelSource *source,
    const GstClCallSettings *settings, GError **error);

GstClCall *gst_cl_call_new (GstClKernelSource *source, const GstClSite *site);
GstClCall *gst_cl_call_ref (GstClCall *self);
void gst_cl_call_unref (GstClCall *self);

/* The next two fail with GST_CL_ERROR_ARGUMENT, and a message that lists the
 * arguments. @signature is the draft's. */
gboolean gst_cl_call_design (GstClCall *self, GstClSignature *signature,
    const GstStructure *parameters, GError **error);

/* The GstClArgs of each pass. The tables of @previous, an earlier result or
 * NULL, are kept where they are equal. */
GPtrArray *gst_cl_call_bind (const GstClCall *self,
    const GstStructure *parameters, const GPtrArray *previous, GError **error);

/* The format and the size of the frame with @role. */
GstVideoInfo gst_cl_call_get_info (const GstClCall *self, guint role);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstClCall, gst_cl_call_unref)
