/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Passes single frames through a converting element, and compares them with the
 * reference. */

#pragma once

#include "conversion.h"
#include "rig.h"

#define RAW(format, width, height) \
  "video/x-raw,framerate=25/1,format=" #format ",width=" #width \
  ",height=" #height
#define SQUARE ",pixel-aspect-ratio=1/1"
#define FIELDS ",interlace-mode=interleaved"

/* Pushes @buffer into a new @element, between those caps. Returns what comes
 * out. */
GstSample *convert_buffer (const gchar *element, const gchar *in_caps,
    const gchar *out_caps, GstBuffer *buffer);

/* Seeded noise in all of a frame of @caps. */
GstBuffer *make_noise (const gchar *caps);
GstVideoInfo info_of (const gchar *caps);

/* With @conversion's output taken from @sample. */
gdouble get_error (Conversion conversion, GstBuffer *input, GstSample *sample);

gboolean have_same_bytes (GstBuffer *a, GstBuffer *b);

/* After use_two_vendors(): @input must become the same bytes on both, which are
 * returned. */
GstSample *convert_on_both (const gchar *element, const gchar *in_caps,
    const gchar *out_caps, GstBuffer *input);

/* Appends the rows of a sample's planes with no padding, or all of a tensor. */
void append_pixels (GByteArray *all, GstSample *sample);
