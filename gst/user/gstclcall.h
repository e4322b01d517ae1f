/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The task that runs a list of kernels on frames of given formats and sizes. It
 * depends on their arguments, which only a compiler can tell. So a call starts
 * as a draft, which is built to learn them, and is then designed. For most
 * kernels the two have one program. Reference counted, and immutable once
 * designed. */

#pragma once

#include "gstclmemberpasses.h"
#include "model/gstcljob.h"

typedef struct
{
  GstClKernelList *list;
  GstClSite site;
  GstClTask *draft; /* with a pass for each kernel */
  GstClMember *members; /* one for each kernel */

  /* Once it is designed. The task's images 0 and 1 are the input and the
   * output. */
  GstClAssembly assembly;
  const GstClMember *guessing; /* its rows are packed, and its output will show
                                if that is right; or NULL */
} GstClCall;

gboolean gst_cl_call_has_output (
    const GstClKernelList *list, GstClOutputKind output);

/* Fails with GST_CL_ERROR_ARGUMENT if the settings do not suit @list. */
gboolean gst_cl_call_check_settings (const GstClKernelList *list,
    const GstClCallSettings *settings, GError **error);

GstClCall *gst_cl_call_new (GstClKernelList *list, const GstClSite *site);
GstClCall *gst_cl_call_ref (GstClCall *self);
void gst_cl_call_unref (GstClCall *self);

/* @signatures are the draft's. Fails with GST_CL_ERROR_ARGUMENT, and a message
 * that lists the arguments. */
gboolean gst_cl_call_design (GstClCall *self, const GPtrArray *signatures,
    const GstStructure *parameters, GError **error);

/* The task's image for a @role that is neither the input nor the output, or 0
 * if no kernel takes it. */
static inline guint
gst_cl_call_get_image (const GstClCall *self, guint role)
{
  return self->assembly.images[role];
}

/* Sets @error to the @reason why @member cannot be called, or the whole list if
 * that is NULL. Returns FALSE. */
gboolean gst_cl_call_refuse (const GstClCall *self, const GstClMember *member,
    const gchar *reason, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstClCall, gst_cl_call_unref)
