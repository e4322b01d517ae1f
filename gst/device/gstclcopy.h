/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Copies the rows of a plane, with several threads if it is large. One core
 * moves a fraction of what a bus to a GPU does. Any thread. */

#pragma once

#include "model/gstcllayout.h"

void gst_cl_copy_rows (const GstClPlane *plane, guint8 *to, gsize to_stride,
    const guint8 *from, gsize from_stride);
