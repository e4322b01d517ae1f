/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Hands the parameters out to the kernels of a call that is designed. Keeps no
 * state. */

#pragma once

#include "gstclcall.h"

/* The GstClArgs of each pass. The tables of @previous, an earlier result or
 * NULL, are kept where they are equal. Fails with GST_CL_ERROR_ARGUMENT, and a
 * message that lists the arguments. */
GPtrArray *gst_cl_call_bind (const GstClCall *self,
    const GstStructure *parameters, const GPtrArray *previous, GError **error);

gboolean gst_cl_call_takes (const GstClCall *self, const gchar *parameter);

/* Whether a kernel takes that @parameter as a whole number. */
gboolean gst_cl_call_rounds (const GstClCall *self, const gchar *parameter);
