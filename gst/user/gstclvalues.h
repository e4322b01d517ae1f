/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Turns a parameter's GValue into the bytes of a kernel's argument. */

#pragma once

#include <gst/gst.h>

#include "model/gstclsignature.h"

/* Fails with GST_CL_ERROR_ARGUMENT, and a clause that says why. */
GBytes *gst_cl_value_to_bytes (
    const GValue *value, const GstClParam *param, GError **error);

/* FALSE unless it is one number, in any form that a parameter may have. */
gboolean gst_cl_value_to_double (const GValue *value, gdouble *number);
