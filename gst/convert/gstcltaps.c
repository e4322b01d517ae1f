/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstcltaps.h"

#include <math.h>

gint
gst_cl_axis_get_first (const GstClAxis *self)
{
  return self->start / self->pixels;
}

gint
gst_cl_axis_get_end (const GstClAxis *self)
{
  return (self->start + self->length + self->pixels - 1) / self->pixels;
}

static gdouble
get_site (const GstClAxis *self)
{
  return self->cosited ? 0.5 : self->pixels / 2.0;
}

gdouble
gst_cl_resampling_locate (const GstClResampling *self, gint index)
{
  const gdouble ahead =
      index * self->to.pixels + get_site (&self->to) - self->to.start;
  const gdouble in_picture = self->mirrors ? self->to.length - ahead : ahead;

  return (in_picture * self->from.length / self->to.length + self->from.start -
             get_site (&self->from)) /
      self->from.pixels;
}

static gdouble
sinc (gdouble x)
{
  return x == 0 ? 1 : sin (G_PI * x) / (G_PI * x);
}

/* Mitchell and Netravali's family. */
static gdouble
cubic (gdouble x, gdouble b, gdouble c)
{
  if (x < 1)
    return (((12 - 9 * b - 6 * c) * x - 18 + 12 * b + 6 * c) * x * x + 6 -
               2 * b) /
        6;
  return x < 2 ? (2 - x) * (2 - x) * (b * (2 - x) / 6 + c * (1 - x)) : 0;
}

/* @distance is in the input's samples, and @step of them make one output. */
static gdouble
weight_at (GstClMethod method, gdouble distance, gdouble step)
{
  const gdouble x = fabs (distance) / step;

  switch (method) {
    case GST_CL_METHOD_BICUBIC:
    case GST_CL_METHOD_CATROM:
      return x < 1 ? (1.5 * x - 2.5) * x * x + 1
          : x < 2  ? ((2.5 - 0.5 * x) * x - 4) * x + 2
                   : 0;
    case GST_CL_METHOD_HERMITE:
      return cubic (x, 0, 0);
    case GST_CL_METHOD_SPLINE:
      return cubic (x, 1, 0);
    case GST_CL_METHOD_MITCHELL:
      return cubic (x, 1 / 3.0, 1 / 3.0);
    case GST_CL_METHOD_LANCZOS:
    case GST_CL_METHOD_SINC:
      return x < 3 ? sinc (x) * sinc (x / 3) : 0;
    case GST_CL_METHOD_CHROMA:
      return CLAMP ((step + 1) / 2 - fabs (distance), 0, 1);
    default:
      return MAX (1 - x, 0);
  }
}

gint
gst_cl_resampling_weigh (const GstClResampling *self, gdouble position,
    gint least, gint most, GArray *weights)
{
  static const gint reaches[] = { 0, 1, 2, 3, 1, 3, 1, 2, 2, 2, 1 };
  const gdouble step = self->stays_narrow
      ? 1
      : MAX ((gdouble) self->from.length * self->to.pixels / self->to.length /
                self->from.pixels,
            1);
  gint left = (gint) floor (position - reaches[self->method] * step),
       right = (gint) ceil (position + reaches[self->method] * step);
  gdouble total = 0, sum = 0;
  gint first = CLAMP (left, least, most), given = 0;

  g_array_set_size (weights, 0);
  if (self->method == GST_CL_METHOD_NEAREST) {
    g_array_append_val (weights, self->one);
    return CLAMP (
        (gint) floor (position + 0.5 + (self->mirrors ? -1e-9 : 1e-9)), least,
        most);
  }

  if (self->trims && position > least - 1 && position < most + 1) {
    left = MAX (left, least);
    right = MIN (right, most);
  }
  for (gint i = left; i <= right; i++)
    total += weight_at (self->method, i - position, step);

  /* The running sum is rounded, so that the weights add up exactly. */
  for (gint i = left; i <= right; i++) {
    sum += weight_at (self->method, i - position, step);
    if (i < right && (i < least || i >= most))
      continue;

    const gint weight = (gint) lround (sum / total * self->one) - given;
    given += weight;
    if (weight == 0 && weights->len == 0)
      first++;
    else
      g_array_append_val (weights, weight);
  }
  while (g_array_index (weights, gint, weights->len - 1) == 0)
    g_array_set_size (weights, weights->len - 1);
  return first;
}
