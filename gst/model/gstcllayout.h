/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Where the pixels of an image lie in memory. Plain values. */

#pragma once

#include <gst/video/video.h>

#define GST_CL_MAX_SIDE 16384
#define GST_CL_MAX_PLANES GST_VIDEO_MAX_PLANES

/* Sets of planes are the bits of a guint. */
#define GST_CL_PLANE_BIT(index) (1U << (index))

typedef struct
{
  gsize row; /* bytes of pixels in a row */
  guint rows;
  gsize stride;
  gsize offset; /* from the start of the image */
  guint channels, sample_size; /* of its pixels, where those are all alike */
  guint16 blank; /* fills an output's plane that no pass writes */
} GstClPlane;

typedef struct
{
  guint width, height;
  gsize size;
  guint n_planes;
  GstClPlane planes[GST_CL_MAX_PLANES];
} GstClLayout;

/* For a format with an accessor. Blank is neutral for chroma, and opaque for
 * alpha. Of alternate fields it describes one. */
void gst_cl_layout_init (GstClLayout *self, const GstVideoInfo *info);

/* The planes of @self, with @pixel_size bytes for each pixel and no padding. */
GstClLayout gst_cl_layout_repack (const GstClLayout *self, guint pixel_size);

/* Whether the pixels of both lie alike. */
gboolean gst_cl_layout_equal (const GstClLayout *a, const GstClLayout *b);

/* Fills @size bytes at @data with the blank of a plane. */
void gst_cl_plane_fill_blank (const GstClPlane *self, guint8 *data, gsize size);

/* Writes all of the image at @data that lies outside the rows of the planes in
 * @written, so that no stale byte leaves. */
void gst_cl_layout_fill_rest (
    const GstClLayout *self, guint written, guint8 *data);

static inline gsize
gst_cl_plane_get_size (const GstClPlane *self)
{
  return self->stride * self->rows;
}

/* The size of a device's buffer for it. That has room for padded rows even
 * where they are packed, for a kernel that works GStreamer's stride out for
 * itself. */
static inline gsize
gst_cl_plane_get_room (const GstClPlane *self)
{
  return GST_ROUND_UP_16 (GST_ROUND_UP_4 (self->stride) * self->rows);
}

/* The bytes from its first pixel to its last, if rows are @stride apart. */
static inline guint64
gst_cl_plane_get_span (const GstClPlane *self, gsize stride)
{
  return (guint64) stride * (self->rows - 1) + self->row;
}

/* In pixels, where those are all alike. */
static inline gsize
gst_cl_plane_get_width (const GstClPlane *self)
{
  return self->row / self->channels / self->sample_size;
}
