/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The caps and the rows of Bayer mosaics. Keeps no state. */

#pragma once

#include <gst/video/video.h>

#define GST_CL_BAYER_FORMATS "bggr, rggb, grbg, gbrg"

#define GST_CL_BAYER_DEPTHS(order) \
  order "10le, " order "10be, " order "12le, " order "12be, " order \
        "14le, " order "14be, " order "16le, " order "16be, " order \
        "10, " order "12, " order "16"
#define GST_CL_DEEP_BAYER_FORMATS \
  GST_CL_BAYER_DEPTHS ("bggr") \
  ", " GST_CL_BAYER_DEPTHS ("rggb") ", " GST_CL_BAYER_DEPTHS ( \
      "grbg") ", " GST_CL_BAYER_DEPTHS ("gbrg")

typedef struct
{
  const gchar *order; /* such as "bggr"; it lasts as long as the process */
  guint depth; /* the lowest bits of a sample count */
  GstVideoFormat format; /* the gray one that stores its samples */
} GstClBayer;

/* Of fixed caps in one of those formats. FALSE if "bpp" does not fit it. */
gboolean gst_cl_bayer_parse (GstClBayer *self, const GstStructure *fields);

/* Whether @fields allow deep mosaics and nothing else. */
gboolean gst_cl_bayer_is_deep (const GstStructure *fields);

/* Gives the gray @stored the stride that a mosaic has with no GstVideoMeta. The
 * size of @buffer, which may be NULL, shows whether deep rows are packed. */
void gst_cl_bayer_set_rows (GstVideoInfo *stored, GstBuffer *buffer);
