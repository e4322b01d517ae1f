/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Compiles OpenCL C and reads what it declares. For the device layer only. */

#pragma once

#include "gstclcontext-private.h"
#include "model/gstclsignature.h"

/* @options may be NULL. A refusal is GST_CL_ERROR_BUILD, with
 * the compiler's log. The caller releases the result. */
cl_program gst_cl_compile (GstClContext *context, const gchar *text,
    const gchar *options, GstClActivity *activity, GError **error);

/* The signature of kernel @name, or of the only one if @name is NULL. */
GstClSignature *gst_cl_inspect (GstClContext *context, cl_program program,
    const gchar *name, GstClActivity *activity, GError **error);
