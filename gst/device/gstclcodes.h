/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <glib.h>

/* The CL_ name of an OpenCL error code. */
const gchar *gst_cl_code_name (gint code);
