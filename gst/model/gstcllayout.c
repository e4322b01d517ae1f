/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstcllayout.h"

#include <string.h>

#define NEUTRAL_CHROMA 128

void
gst_cl_layout_init (GstClLayout *self, const GstVideoInfo *info)
{
  *self = (GstClLayout){ info->width, info->height, info->size,
    GST_VIDEO_INFO_N_PLANES (info) };

  for (guint i = 0; i < self->n_planes; i++) {
    gint components[GST_VIDEO_MAX_COMPONENTS];

    gst_video_format_info_component (info->finfo, i, components);
    self->planes[i] = (GstClPlane){
      .row = (gsize) GST_VIDEO_INFO_COMP_WIDTH (info, components[0]) *
          GST_VIDEO_INFO_COMP_PSTRIDE (info, components[0]),
      .rows = GST_VIDEO_FORMAT_INFO_SCALE_HEIGHT (
          info->finfo, components[0], info->height),
      .stride = info->stride[i],
      .offset = info->offset[i],
      .blank = i > 0 ? NEUTRAL_CHROMA : 0,
    };
  }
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
      memset (row, plane->blank, end - plane->offset);
      continue;
    }
    for (guint y = 0; padding > 0 && y < plane->rows; y++)
      memset (row + y * plane->stride + plane->row, 0, padding);
    row += gst_cl_plane_get_size (plane);
    memset (row, 0, data + end - row);
  }
}
