/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "reference.h"

#include <math.h>

#include <stdlib.h>

static guint
white (const GstVideoInfo *info)
{
  return (1U << GST_VIDEO_INFO_COMP_DEPTH (info, 0)) - 1;
}

static Pixel
gray (guint value, guint fourth)
{
  return (Pixel){ { value, value, value, fourth } };
}

Pixel
picture_get (const Picture *self, gint x, gint y)
{
  const GstVideoInfo *info = self->info;
  const gsize size = GST_VIDEO_INFO_COMP_PSTRIDE (info, 0);
  const guint8 *bytes = self->data +
      CLAMP (y, 0, info->height - 1) * self->stride +
      CLAMP (x, 0, info->width - 1) * size;
  Pixel pixel = gray (0, 255);

  if (!GST_VIDEO_INFO_IS_RGB (info))
    return gray (
        white (info) > 255 ? GST_READ_UINT16_LE (bytes) : bytes[0], 255);

  for (guint i = 0; i < size; i++) {
    guint channel = 0;

    while (channel < 3 && GST_VIDEO_INFO_COMP_POFFSET (info, channel) != i)
      channel++;
    pixel.v[channel] = bytes[i];
  }
  return pixel;
}

guint
reference_luma (Pixel pixel)
{
  return (9798 * pixel.v[0] + 19235 * pixel.v[1] + 3735 * pixel.v[2] + 16384) >>
      15;
}

Pixel
reference_gray (
    const Picture *in, gint x, gint y, const KernelSettings *settings)
{
  Pixel pixel = picture_get (in, x, y);

  return gray (reference_luma (pixel), pixel.v[3]);
}

Pixel
reference_invert (
    const Picture *in, gint x, gint y, const KernelSettings *settings)
{
  Pixel pixel = picture_get (in, x, y);

  for (guint i = 0; i < 3; i++)
    pixel.v[i] ^= white (in->info);
  return pixel;
}

Pixel
reference_threshold (
    const Picture *in, gint x, gint y, const KernelSettings *settings)
{
  Pixel pixel = picture_get (in, x, y);

  return gray (reference_luma (pixel) * 255 < settings->level * white (in->info)
          ? 0
          : white (in->info),
      pixel.v[3]);
}

Pixel
reference_sobel (
    const Picture *in, gint x, gint y, const KernelSettings *settings)
{
  gint gx = 0, gy = 0;

  for (gint dy = -1; dy <= 1; dy++) {
    for (gint dx = -1; dx <= 1; dx++) {
      gint luma = (gint) reference_luma (picture_get (in, x + dx, y + dy));

      gx += dx * (2 - abs (dy)) * luma;
      gy += dy * (2 - abs (dx)) * luma;
    }
  }
  return gray (MIN ((guint) (abs (gx) + abs (gy)), white (in->info)),
      picture_get (in, x, y).v[3]);
}

/* With a strength of 0 all weights are equal. */
static Pixel
weighted_mean (const Picture *in, gint x, gint y, gint radius, gint strength)
{
  Pixel centre = picture_get (in, x, y);
  guint64 sums[3] = { 0 }, total = 0;

  for (gint dy = -radius; dy <= radius; dy++) {
    for (gint dx = -radius; dx <= radius; dx++) {
      Pixel other = picture_get (in, x + dx, y + dy);
      gint64 weight = 1, distance = 0;

      for (guint i = 0; i < 3; i++)
        distance += labs ((glong) other.v[i] - (glong) centre.v[i]);
      if (strength) {
        const gint64 reach = radius * radius + 1, limit = 3L * strength;
        const gint64 near = reach - (dx * dx + dy * dy),
                     like = limit - distance * 255 / white (in->info);

        weight = near > 0 && like > 0
            ? near * like * ((64 << 20) / (reach * limit)) >> 20
            : 0;
      }
      for (guint i = 0; i < 3; i++)
        sums[i] += weight * other.v[i];
      total += weight;
    }
  }

  for (guint i = 0; total && i < 3; i++)
    centre.v[i] = (sums[i] + total / 2) / total;
  return centre;
}

Pixel
reference_blur (
    const Picture *in, gint x, gint y, const KernelSettings *settings)
{
  return weighted_mean (in, x, y, settings->radius, 0);
}

Pixel
reference_denoise (
    const Picture *in, gint x, gint y, const KernelSettings *settings)
{
  return weighted_mean (in, x, y, settings->radius, settings->strength);
}

static gint
compare_values (gconstpointer a, gconstpointer b)
{
  return (gint) * (const guint *) a - (gint) * (const guint *) b;
}

/* @rank is 0 for the lowest value, 1 for the median and 2 for the highest. */
static Pixel
pick (const Picture *in, gint x, gint y, gint radius, gsize rank)
{
  const gint side = 2 * radius + 1, count = side * side;
  g_autofree guint *values = g_new (guint, count);
  Pixel pixel = picture_get (in, x, y);

  for (guint c = 0; c < 3; c++) {
    for (gint i = 0; i < count; i++)
      values[i] =
          picture_get (in, x - radius + i % side, y - radius + i / side).v[c];
    qsort (values, count, sizeof *values, compare_values);
    pixel.v[c] = values[count / 2 * rank];
  }
  return pixel;
}

static Pixel
reference_erode (
    const Picture *in, gint x, gint y, const KernelSettings *settings)
{
  return pick (in, x, y, settings->radius, 0);
}

static Pixel
reference_median (
    const Picture *in, gint x, gint y, const KernelSettings *settings)
{
  return pick (in, x, y, settings->radius, 1);
}

static Pixel
reference_dilate (
    const Picture *in, gint x, gint y, const KernelSettings *settings)
{
  return pick (in, x, y, settings->radius, 2);
}

/* In real numbers. */
static Pixel
weigh (const Picture *in, gint x, gint y, const KernelSettings *settings,
    gdouble (*weight) (gint dx, gint dy, const KernelSettings *settings))
{
  const gint radius = settings->radius;
  Pixel pixel = picture_get (in, x, y);
  gdouble sums[3] = { 0 };

  for (gint dy = -radius; dy <= radius; dy++) {
    for (gint dx = -radius; dx <= radius; dx++) {
      const Pixel other = picture_get (in, x + dx, y + dy);

      for (guint c = 0; c < 3; c++)
        sums[c] += weight (dx, dy, settings) * other.v[c];
    }
  }
  for (guint c = 0; c < 3; c++) {
    const gdouble value =
        floor (sums[c] + 0.5) + settings->level * (white (in->info) / 255.0);

    pixel.v[c] = (guint) CLAMP (value, 0, white (in->info));
  }
  return pixel;
}

static gdouble
gaussian_weight (gint dx, gint dy, const KernelSettings *settings)
{
  const gdouble spread = 2 * settings->amount * settings->amount;

  return exp (-(dx * dx + dy * dy) / spread) / (G_PI * spread);
}

static gdouble
sharpen_weight (gint dx, gint dy, const KernelSettings *settings)
{
  const gint distance = abs (dx) + abs (dy);

  return distance == 0 ? 1 + 4 * settings->amount
      : distance == 1  ? -settings->amount
                       : 0;
}

static gdouble
mask_weight (gint dx, gint dy, const KernelSettings *settings)
{
  const gint radius = settings->radius;

  return settings->mask[(dy + radius) * (2 * radius + 1) + dx + radius] /
      settings->amount;
}

static Pixel
reference_gaussian (
    const Picture *in, gint x, gint y, const KernelSettings *settings)
{
  return weigh (in, x, y, settings, gaussian_weight);
}

static Pixel
reference_sharpen (
    const Picture *in, gint x, gint y, const KernelSettings *settings)
{
  return weigh (in, x, y, settings, sharpen_weight);
}

static Pixel
reference_convolve (
    const Picture *in, gint x, gint y, const KernelSettings *settings)
{
  return weigh (in, x, y, settings, mask_weight);
}

Reference
reference_find (const gchar *kernel, KernelSettings *usual)
{
  static const gint mask[] = { 1, 2, 0, -1, 4, 3, 0, -2, 1 };
  static const struct
  {
    const gchar *kernel;
    Reference reference;
    KernelSettings usual;
  } all[] = {
    { "invert", reference_invert },
    { "threshold", reference_threshold, { .level = 128 } },
    { "sobel", reference_sobel },
    { "blur", reference_blur, { 2 } },
    { "denoise", reference_denoise, { 5, 40 } },
    { "gaussian", reference_gaussian, { 4, .amount = 1, .tolerance = 1 } },
    { "median", reference_median, { 1 } },
    { "erode", reference_erode, { 1 } },
    { "dilate", reference_dilate, { 1 } },
    { "sharpen", reference_sharpen, { 1, .amount = 1 } },
    { "convolve", reference_convolve, { 1, .amount = 8, .mask = mask } },
  };

  for (guint i = 0; i < G_N_ELEMENTS (all); i++) {
    if (g_str_equal (kernel, all[i].kernel)) {
      *usual = all[i].usual;
      return all[i].reference;
    }
  }
  return NULL;
}

gboolean
pixel_is_near (Pixel got, Pixel wanted, const GstVideoInfo *info,
    const KernelSettings *settings)
{
  const guint most = settings ? settings->tolerance * (white (info) / 255) : 0;
  gboolean near = got.v[3] == wanted.v[3];

  for (guint c = 0; c < 3; c++)
    near &= MAX (got.v[c], wanted.v[c]) - MIN (got.v[c], wanted.v[c]) <= most;
  return near;
}

static guint
luma8 (Pixel pixel, const GstVideoInfo *info)
{
  return reference_luma (pixel) >> (GST_VIDEO_INFO_COMP_DEPTH (info, 0) - 8);
}

void
reference_histogram (const Picture *in, guint32 *results)
{
  for (gint i = 0; i < in->info->width * in->info->height; i++)
    results[luma8 (picture_get (in, i % in->info->width, i / in->info->width),
        in->info)]++;
}

void
reference_histogram3d (const Picture *in, guint bins, guint32 *results)
{
  for (gint i = 0; i < in->info->width * in->info->height; i++) {
    Pixel pixel = picture_get (in, i % in->info->width, i / in->info->width);
    gsize cell = 0;

    for (guint c = 0; c < 3; c++)
      cell = cell * bins +
          (pixel.v[c] * bins >> GST_VIDEO_INFO_COMP_DEPTH (in->info, 0));
    results[2 * cell]++;
    results[2 * cell + 1] += luma8 (pixel, in->info);
  }
}

Pixel
reference_store (Pixel pixel, const GstVideoInfo *in, const GstVideoInfo *out)
{
  return in->finfo == out->finfo ? pixel : gray (luma8 (pixel, in), 255);
}

void
fill_random (guint8 *data, gsize size, guint64 seed)
{
  guint64 state = (seed + 1) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);

  for (gsize i = 0; i < size; i += sizeof state) {
    state ^= state << 13;
    state ^= state >> 7;
    state ^= state << 17;
    if (size - i >= sizeof state)
      memcpy (data + i, &state, sizeof state);
    else
      memcpy (data + i, &state, size - i);
  }
}
