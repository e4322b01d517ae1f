/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A source, built and warmed up for one context. Reference counted and
 * thread-safe. _build() and _unref() call the driver, and may block for ever.
 */

#pragma once

#include "gstclcontext.h"
#include "model/gstclsignature.h"
#include "model/gstclsource.h"

typedef struct _GstClProgram GstClProgram;

/* Runs none of a user's code. Fails with GST_CL_ERROR_BUILD if the source is
 * at fault, else with GST_CL_ERROR_DEVICE or GST_CL_ERROR_SYSTEM. */
GstClProgram *gst_cl_program_build (GstClContext *context,
    const GstClSource *source, GstClActivity *activity, GError **error);
GstClProgram *gst_cl_program_ref (GstClProgram *self);
void gst_cl_program_unref (GstClProgram *self);

GstClSignature *gst_cl_program_get_signature (GstClProgram *self);
