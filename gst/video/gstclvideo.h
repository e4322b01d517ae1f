/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Fixed video caps, and what they say. Immutable and reference counted. */

#pragma once

#include "gstcltensorinfo.h"

typedef struct
{
  GstCaps *caps;
  /* The colorimetry is as the caps write it, although GStreamer would replace
   * one that it finds odd for the format. A mosaic counts as RGB. */
  GstVideoInfo info;
  const gchar *bayer; /* the order of a mosaic, such as "bggr", or NULL */
  guint depth; /* of its samples, in bits */
  gboolean states_transfer; /* so that of @info is no guess */
  GstVideoInfo stored; /* what a buffer holds: @info, or gray for a mosaic */
  gboolean foreign; /* its buffers are not in plain system memory */
  gboolean
      is_surface; /* but in a GPU's. Other foreign ones can only be passed on */
  GstClTensorInfo
      tensor; /* that a buffer holds of the picture; all 0 for video */
} GstClVideo;

/* NULL if @caps describe no video. */
GstClVideo *gst_cl_video_new (GstCaps *caps);

/* Its info is that of the samples which become the values of @tensor. Of what
 * it stores, only the size counts. */
GstClVideo *gst_cl_video_new_tensor (
    GstCaps *caps, const GstClTensorInfo *tensor);
GstClVideo *gst_cl_video_ref (GstClVideo *self);
void gst_cl_video_unref (GstClVideo *self);

/* Either may be NULL. */
gboolean gst_cl_video_equal (const GstClVideo *a, const GstClVideo *b);

/* @info with another format or size, and all else the same. */
GstVideoInfo gst_cl_info_change (
    const GstVideoInfo *info, GstVideoFormat format, guint width, guint height);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstClVideo, gst_cl_video_unref)
