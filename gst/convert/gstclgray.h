/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The kernel kernels/internal/grayscale.cl, which makes gray of the usual 8-bit
 * formats faster than the conversion kernel does. Keeps no state. */

#pragma once

#include "gstclpasses.h"
#include "video/gstclvideo.h"

/* It makes any of these outputs of any of these inputs and of 8-bit RGB, and
 * each RGB format of itself. */
#define GST_CL_GRAY_INPUTS "I420, YV12, NV12, YUY2, GRAY8"
#define GST_CL_GRAY_OUTPUTS "GRAY8, I420, NV12"

/* Whether the kernel can do a conversion to gray from @in to @out. */
gboolean gst_cl_gray_suits (const GstClVideo *in, const GstVideoInfo *out);

/* As gst_cl_passes_update(), for a conversion that it suits. */
void gst_cl_gray_update (GstClPasses *passes, const GstClConversion *conversion,
    GstClOwner *owner, GstBufferPool *pool);
