/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The image objects and the sampler that a slot keeps from run to run. Planes
 * lie in buffers, and are copied to and from an image on the device. For the
 * device layer, and for one thread. */

#pragma once

#include "gstclcontext-private.h"
#include "model/gstcllayout.h"

/* The owner sets the first member, and the rest start zeroed. */
typedef struct
{
  GstClContext *context;
  GArray *images;
  guint taken; /* by this run */
  cl_sampler sampler;
} GstClImages;

void gst_cl_images_clear (GstClImages *self);

/* A new run begins. Lets go of those that the last did not take. */
void gst_cl_images_begin (GstClImages *self);

/* The next one, with the size and the channels of @plane. */
cl_mem gst_cl_images_take (GstClImages *self, const GstClPlane *plane,
    GstClActivity *activity, GError **error);

/* Unnormalised, clamped to the edge, and nearest. */
cl_sampler gst_cl_images_get_sampler (
    GstClImages *self, GstClActivity *activity, GError **error);

/* Fails with GST_CL_ERROR_BUILD unless the device has images of one and of four
 * channels for that set of sizes of @samples. */
gboolean gst_cl_images_check_formats (GstClContext *context, guint samples,
    GstClActivity *activity, GError **error);
