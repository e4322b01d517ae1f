/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The text of the conversion kernel for a pair of formats. Keeps no state. */

#pragma once

#include "gstclconversion.h"

/* It writes the set of @dst_planes. Nothing else of @conversion counts but its
 * formats. */
gchar *gst_cl_conversion_make_text (
    const GstClConversion *conversion, guint dst_planes);
