/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclimages.h"

#define MAX_FORMATS 256

typedef struct
{
  cl_mem handle;
  GstClPlane plane;
} Image;

static void
image_clear (gpointer data)
{
  g_clear_pointer (&((Image *) data)->handle, clReleaseMemObject);
}

void
gst_cl_images_clear (GstClImages *self)
{
  g_clear_pointer (&self->images, g_array_unref);
  g_clear_pointer (&self->sampler, clReleaseSampler);
}

void
gst_cl_images_begin (GstClImages *self)
{
  if (self->images)
    g_array_set_size (self->images, self->taken);
  self->taken = 0;
}

static cl_image_format
get_format (guint channels, guint sample_size)
{
  return (cl_image_format){ channels == 1 ? CL_R : CL_RGBA,
    sample_size == 1 ? CL_UNORM_INT8 : CL_UNORM_INT16 };
}

cl_mem
gst_cl_images_take (GstClImages *self, const GstClPlane *plane,
    GstClActivity *activity, GError **error)
{
  if (!self->images) {
    self->images = g_array_new (FALSE, TRUE, sizeof (Image));
    g_array_set_clear_func (self->images, image_clear);
  }
  if (self->taken == self->images->len)
    g_array_set_size (self->images, self->taken + 1);

  Image *image = &g_array_index (self->images, Image, self->taken++);
  if (image->handle && image->plane.row == plane->row &&
      image->plane.rows == plane->rows &&
      image->plane.channels == plane->channels &&
      image->plane.sample_size == plane->sample_size)
    return image->handle;

  const cl_image_format format =
      get_format (plane->channels, plane->sample_size);
  const cl_image_desc description = { CL_MEM_OBJECT_IMAGE2D,
    gst_cl_plane_get_width (plane), plane->rows };
  GST_CL_CLEAR (activity, image->handle, clReleaseMemObject);
  image->plane = *plane;
  return GST_CL_CREATE (activity, error, image->handle, clCreateImage,
             self->context->handle, CL_MEM_READ_WRITE, &format, &description,
             NULL)
      ? image->handle
      : NULL;
}

cl_sampler
gst_cl_images_get_sampler (
    GstClImages *self, GstClActivity *activity, GError **error)
{
  return self->sampler ||
          GST_CL_CREATE (activity, error, self->sampler, clCreateSampler,
              self->context->handle, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE,
              CL_FILTER_NEAREST)
      ? self->sampler
      : NULL;
}

gboolean
gst_cl_images_check_formats (GstClContext *context, guint samples,
    GstClActivity *activity, GError **error)
{
  cl_image_format formats[MAX_FORMATS];
  cl_uint count = 0;

  if (samples &&
      !GST_CL_CALL (activity, error, clGetSupportedImageFormats,
          context->handle, CL_MEM_READ_WRITE, CL_MEM_OBJECT_IMAGE2D,
          MAX_FORMATS, formats, &count))
    return FALSE;

  for (guint channels = 1; channels <= 4; channels *= 4) {
    for (guint size = 1; size <= 2; size++) {
      const cl_image_format wanted = get_format (channels, size);
      gboolean fine = !(samples & size);

      for (guint i = 0; i < MIN (count, MAX_FORMATS); i++)
        fine |= memcmp (&formats[i], &wanted, sizeof wanted) == 0;
      if (!fine)
        return GST_CL_REFUSE (error, BUILD,
            "the device has no images with %u channels of %u bits; use "
            "pointers in their place",
            channels, 8 * size);
    }
  }
  return TRUE;
}
