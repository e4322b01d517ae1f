/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Format conversion and scaling in floating point, after ITU-R BT.601, BT.709,
 * BT.2020 and H.273. Frames are read with GStreamer's unpack functions, and
 * have their usual layout. */

#pragma once

#include <gst/video/video.h>

typedef struct
{
  const GstVideoInfo *in, *out;
  const gchar *method; /* as clconvert names it */
  gboolean gray;
  gboolean fields; /* the rows are those of two fields in turn */
  GstVideoRectangle from, to; /* all 0 for the whole frame */
  GstVideoOrientationMethod direction;
  gboolean narrow; /* the filter does not widen when it shrinks */
  gdouble opacity; /* of a layer; else 0 */

  /* Optional. Changes red, green and blue signals from 0 to 1. */
  void (*map) (gdouble rgb[3], gconstpointer data);
  gconstpointer map_data;
} Conversion;

static inline gboolean
conversion_transposes (GstVideoOrientationMethod direction)
{
  return direction == GST_VIDEO_ORIENTATION_90R ||
      direction == GST_VIDEO_ORIENTATION_90L ||
      direction >= GST_VIDEO_ORIENTATION_UL_LR;
}

/* The largest difference between a sample of @output and what @input should
 * become, in the output's own steps. */
gdouble conversion_get_error (
    const Conversion *self, const guint8 *input, const guint8 *output);

/* The same for @count @layers, of as many @inputs, that are blended onto black
 * from the first on. Their output has no alpha. */
gdouble composition_get_error (const Conversion *layers,
    const guint8 *const *inputs, guint count, const guint8 *output);
