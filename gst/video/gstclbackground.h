/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The picture that lies under all layers of a canvas. Keeps no state. */

#pragma once

#include "gstclpicture.h"

typedef enum
{
  GST_CL_BACKGROUND_CHECKER,
  GST_CL_BACKGROUND_BLACK,
  GST_CL_BACKGROUND_WHITE,
  GST_CL_BACKGROUND_TRANSPARENT,
} GstClBackground;

/* In a buffer of @pool, which is one of @canvas. Devices keep it. */
GstClPicture *gst_cl_background_new (GstClBackground kind,
    const GstVideoInfo *canvas, GstBufferPool *pool, GError **error);
