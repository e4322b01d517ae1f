/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the kernels must compute, in plain C that shares no code with them. */

#pragma once

#include <gst/video/video.h>

/* The first plane of a frame. */
typedef struct
{
  const GstVideoInfo *info;
  const guint8 *data;
  gssize stride;
} Picture;

/* Red, green, blue and the fourth byte; gray and luma are three equal channels.
 */
typedef struct
{
  guint v[4];
} Pixel;

typedef struct
{
  gint radius, strength, level, bins;
  gdouble amount; /* or sigma, or the divisor */
  const gint *mask;
  gint tolerance; /* in levels of 255 */
} KernelSettings;

typedef Pixel (*Reference) (
    const Picture *in, gint x, gint y, const KernelSettings *settings);

/* The border's pixels repeat outwards. */
Pixel picture_get (const Picture *self, gint x, gint y);

guint reference_luma (Pixel pixel);
Pixel reference_gray (
    const Picture *in, gint x, gint y, const KernelSettings *settings);
Pixel reference_invert (
    const Picture *in, gint x, gint y, const KernelSettings *settings);
Pixel reference_threshold (
    const Picture *in, gint x, gint y, const KernelSettings *settings);
Pixel reference_sobel (
    const Picture *in, gint x, gint y, const KernelSettings *settings);
Pixel reference_blur (
    const Picture *in, gint x, gint y, const KernelSettings *settings);
Pixel reference_denoise (
    const Picture *in, gint x, gint y, const KernelSettings *settings);

/* A shipped filter's reference, and its default settings; NULL if there is no
 * such filter. */
Reference reference_find (const gchar *kernel, KernelSettings *usual);

/* What convolve gets as its default. */
#define USUAL_MASK "<1,2,0,-1,4,3,0,-2,1>"

/* Whether @got is @wanted, within the tolerance of @settings, which may be
 * NULL. */
gboolean pixel_is_near (Pixel got, Pixel wanted, const GstVideoInfo *info,
    const KernelSettings *settings);

/* Add to @results. */
void reference_histogram (const Picture *in, guint32 *results);
void reference_histogram3d (const Picture *in, guint bins, guint32 *results);

/* What @pixel, computed from @in, reads as once it is stored in @out. */
Pixel reference_store (
    Pixel pixel, const GstVideoInfo *in, const GstVideoInfo *out);

void fill_random (guint8 *data, gsize size, guint64 seed);
