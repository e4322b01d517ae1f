/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What goes with a frame's pixels: times, flags and metas. Keeps no state. */

#pragma once

#include "gstcldirection.h"

/* All 0 if the picture is the whole frame of the caps. */
typedef struct
{
  guint width, height; /* of the frame */
  GstVideoRectangle area;
} GstClCrop;

/* What the GstVideoCropMeta of @buffer asks for. */
gboolean gst_cl_metas_get_crop (GstBuffer *buffer, const GstVideoInfo *info,
    GstClCrop *crop, GError **error);

/* Whether a change of the pixels' values leaves a meta true. */
gboolean gst_cl_meta_stays_true (GType api);

/* Which part of an input has gone where in its output. */
typedef struct
{
  GstVideoRectangle from, to;
  GstClDirection direction;
  gint width, height; /* of the output, beyond which @to may reach */
} GstClPlacement;

/* All of @in to all of @out. */
GstClPlacement gst_cl_placement_fill (
    const GstVideoInfo *in, const GstVideoInfo *out);

/* Turns a point of the output into that of the input. */
void gst_cl_placement_map_back (
    const GstClPlacement *self, gdouble *x, gdouble *y);

/* Copies times, offsets, flags and such metas. Those that hold coordinates go
 * where their pixels went, or are left out if they cannot. @placement is NULL
 * if the output has the input's size. */
void gst_cl_metas_copy (
    GstBuffer *output, GstBuffer *input, const GstClPlacement *placement);
