/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstcllayout.h"

#include <string.h>

#include "gstclformat.h"

void
gst_cl_layout_init (GstClLayout *self, const GstVideoInfo *info)
{
  const GstClFormat *format = gst_cl_format_get (info->finfo);

  *self = (GstClLayout){ info->width, GST_VIDEO_INFO_FIELD_HEIGHT (info),
    info->size, GST_VIDEO_INFO_N_PLANES (info) };
  for (guint i = 0; i < GST_VIDEO_INFO_N_COMPONENTS (info); i++) {
    const guint index = GST_VIDEO_INFO_COMP_PLANE (info, i);
    GstClPlane *plane = &self->planes[index];

    plane->row = MAX (plane->row,
        (gsize) GST_VIDEO_INFO_COMP_WIDTH (info, i) *
            GST_VIDEO_INFO_COMP_PSTRIDE (info, i));
    plane->rows = GST_VIDEO_INFO_COMP_HEIGHT (info, i);
    plane->stride = info->stride[index];
    plane->offset = info->offset[index];
    plane->sample_size = GST_VIDEO_INFO_COMP_DEPTH (info, i) > 8 ? 2 : 1;
    plane->channels =
        GST_VIDEO_INFO_COMP_PSTRIDE (info, i) / plane->sample_size;
    if (format->plain && i > 0)
      plane->blank = gst_cl_component_encode (&format->components[i],
          i == GST_VIDEO_COMP_A ? (1U << format->components[i].depth) - 1
                                : 1U << (format->components[i].depth - 1));
  }

  /* Six pixels in 16 bytes. */
  if (GST_VIDEO_INFO_FORMAT (info) == GST_VIDEO_FORMAT_v210)
    self->planes[0].row = (gsize) (info->width + 5) / 6 * 16;
}

GstClLayout
gst_cl_layout_repack (const GstClLayout *self, guint pixel_size)
{
  GstClLayout packed = { self->width, self->height, 0, self->n_planes };

  for (guint i = 0; i < self->n_planes; i++) {
    const gsize row = gst_cl_plane_get_width (&self->planes[i]) * pixel_size;

    packed.planes[i] = (GstClPlane){ row, self->planes[i].rows, row,
      packed.size, pixel_size, 1 };
    packed.size += gst_cl_plane_get_size (&packed.planes[i]);
  }
  return packed;
}

gboolean
gst_cl_layout_equal (const GstClLayout *a, const GstClLayout *b)
{
  gboolean equal = a->width == b->width && a->height == b->height &&
      a->size == b->size && a->n_planes == b->n_planes;

  for (guint i = 0; equal && i < a->n_planes; i++) {
    const GstClPlane *one = &a->planes[i], *other = &b->planes[i];

    equal = one->row == other->row && one->rows == other->rows &&
        one->stride == other->stride && one->offset == other->offset;
  }
  return equal;
}

void
gst_cl_plane_fill_blank (const GstClPlane *self, guint8 *data, gsize size)
{
  if (self->blank % 0x101 == 0) {
    memset (data, self->blank / 0x101, size);
    return;
  }

  memcpy (data, &self->blank, MIN (size, sizeof self->blank));
  for (gsize done = sizeof self->blank; done < size; done *= 2)
    memcpy (data + done, data, MIN (done, size - done));
}

void
gst_cl_layout_fill_rest (const GstClLayout *self, guint written, guint8 *data)
{
  for (guint i = 0; i < self->n_planes; i++) {
    const GstClPlane *plane = &self->planes[i];
    const gsize end = i + 1 < self->n_planes ? plane[1].offset : self->size;
    const gsize padding = plane->stride - plane->row;
    guint8 *row = data + plane->offset;

    if (!(written & GST_CL_PLANE_BIT (i))) {
      gst_cl_plane_fill_blank (plane, row, end - plane->offset);
      continue;
    }
    for (guint y = 0; padding > 0 && y < plane->rows; y++)
      memset (row + y * plane->stride + plane->row, 0, padding);
    row += gst_cl_plane_get_size (plane);
    memset (row, 0, data + end - row);
  }
}
