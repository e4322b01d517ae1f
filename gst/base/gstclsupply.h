/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Whether upstream can do without a buffer for as long as someone keeps it.
 * Keeps no state. */

#pragma once

#include "model/gstclinput.h"

typedef enum
{
  GST_CL_SUPPLY_ENDLESS, /* a pool that allocates more, or a recipe */
  GST_CL_SUPPLY_UNKNOWN, /* perhaps a ring in a camera's SDK, or a decoder's
                            surfaces */
  GST_CL_SUPPLY_FIXED, /* it may also wait for every buffer when it renegotiates
                        */
} GstClSupply;

/* @count, unless NULL, is set to the buffers of a fixed one. */
GstClSupply gst_cl_supply_of (GstBuffer *buffer, guint *count);

/* A buffer of @pool with the @planes of @input in @layout, and the rest blank.
 */
GstBuffer *gst_cl_copy_input (const GstClInput *input,
    const GstClLayout *layout, guint planes, GstBufferPool *pool,
    GError **error);
