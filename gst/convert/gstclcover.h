/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What is still to be seen of a canvas, as its layers are gone through from the
 * top down. */

#pragma once

#include <gst/video/video.h>

typedef struct
{
  const GstVideoInfo *canvas;
  GArray *open; /* of GstVideoRectangle, in whole cells, that do not overlap */
} GstClCover;

/* All 0 if they do not meet. */
GstVideoRectangle gst_cl_rectangle_intersect (
    GstVideoRectangle a, GstVideoRectangle b);

/* It borrows @canvas. */
GstClCover gst_cl_cover_start (const GstVideoInfo *canvas);
void gst_cl_cover_clear (GstClCover *self);

/* The smallest block of cells with all that can be seen of @area. All 0 if
 * nothing can. */
GstVideoRectangle gst_cl_cover_get_window (
    const GstClCover *self, GstVideoRectangle area);

/* Hides the cells that lie wholly in @area. */
void gst_cl_cover_hide (GstClCover *self, GstVideoRectangle area);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GstClCover, gst_cl_cover_clear)
