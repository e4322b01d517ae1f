/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclderive.h"

#include <math.h>

#include "gstclvalues.h"

#define MAX_MASK_SIDE 15

/* As in balance.cl. */
#define ONE 4096
#define CURVE_STEPS 4096

guint
gst_cl_count_separable (const GstClDerivation *self, GError **error)
{
  return 2 * (2 * (guint) self->values[0] + 1);
}

guint
gst_cl_count_window (const GstClDerivation *self, GError **error)
{
  return (2 * (guint) self->values[0] + 1) * (2 * (guint) self->values[0] + 1);
}

guint
gst_cl_count_median (const GstClDerivation *self, GError **error)
{
  return gst_cl_count_window (self, error) * (self->values[0] > 1 ? 8 : 1);
}

/* Atomics on one cell are slow on some devices. */
guint
gst_cl_count_cells (const GstClDerivation *self, GError **error)
{
  return G_MAXUINT;
}

static void
set_weights (
    GstStructure *parameters, const gint16 *weights, guint count, guint radius)
{
  g_autoptr (GBytes) bytes = g_bytes_new (weights, count * sizeof *weights);

  gst_structure_set (parameters, "weights", G_TYPE_BYTES, bytes, "radius",
      G_TYPE_UINT, radius, NULL);
}

/* The running sum is rounded, from the outside in, so that the weights are
 * symmetric and add up. */
guint
gst_cl_derive_gaussian (const GstClDerivation *self, GError **error)
{
  const gdouble sigma = self->values[0];
  const gint radius = (gint) ceil (3 * sigma);
  gint16 *weights = g_newa (gint16, 2 * radius + 1);
  gdouble total = 1, sum = 0;
  gint given = 0;

  for (gint i = 1; i <= radius; i++)
    total += 2 * exp (-i * i / (2 * sigma * sigma));
  for (gint i = radius; i > 0; i--) {
    sum += exp (-i * i / (2 * sigma * sigma));
    weights[radius - i] = weights[radius + i] =
        (gint16) (lround (256 * sum / total) - given);
    given += weights[radius + i];
  }
  weights[radius] = (gint16) (256 - 2 * given);

  gst_structure_remove_field (self->parameters, "sigma");
  set_weights (self->parameters, weights, 2 * radius + 1, radius);
  return 2 * (2 * radius + 1);
}

/* NULL if there is no such table. */
static GBytes *
read_floats (const GstStructure *parameters, const gchar *name)
{
  static const GstClParam as_floats = { .is_pointer = TRUE,
    .scalar = GST_CL_SCALAR_FLOAT,
    .scalar_size = sizeof (gfloat),
    .lanes = 1,
    .size = sizeof (gfloat) };
  const GValue *value = gst_structure_get_value (parameters, name);

  return value ? gst_cl_value_to_bytes (value, &as_floats, NULL) : NULL;
}

static GBytes *
read_mask (const GstStructure *parameters, guint *side, GError **error)
{
  g_autoptr (GBytes) mask = read_floats (parameters, "mask");
  const gsize count = mask ? g_bytes_get_size (mask) / sizeof (gfloat) : 0;

  *side = (guint) sqrt ((gdouble) count);
  if ((gsize) *side * *side == count && *side % 2 == 1 &&
      *side <= MAX_MASK_SIDE)
    return g_steal_pointer (&mask);

  g_set_error (error, GST_CL_ERROR, GST_CL_ERROR_ARGUMENT,
      "The kernel \"convolve\" needs a square \"mask\" of numbers with an odd "
      "side up to %d, as in parameters=\"p,mask=<1,2,1,2,4,2,1,2,1>\"",
      MAX_MASK_SIDE);
  return NULL;
}

/* The weights get as many bits as leave a sum of 16-bit samples in an int. */
guint
gst_cl_derive_convolve (const GstClDerivation *self, GError **error)
{
  gint16 weights[MAX_MASK_SIDE * MAX_MASK_SIDE];
  gdouble total = 0, size = 0, sum = 0;
  gint shift = 14, given = 0;
  guint side;

  g_autoptr (GBytes) bytes = read_mask (self->parameters, &side, error);
  if (!bytes)
    return 0;

  const gfloat *mask = g_bytes_get_data (bytes, NULL);
  for (guint i = 0; i < side * side; i++) {
    total += mask[i];
    size += fabsf (mask[i]);
  }
  const gdouble divisor = self->values[0] != 0 ? self->values[0]
      : fabs (total) > size * 1e-6             ? total
                                               : 1;
  if (!(size / fabs (divisor) <= 1000))
    return GST_CL_REFUSE (error, ARGUMENT,
        "The weights of \"mask\" over the divisor %g are too large: without "
        "their signs they may add up to 1000",
        divisor);

  while (ldexp (size / fabs (divisor), shift) > 32000)
    shift--;
  for (guint i = 0; i < side * side; i++) {
    sum += ldexp (mask[i] / divisor, shift);
    weights[i] = (gint16) (lround (sum) - given);
    given += weights[i];
  }

  gst_structure_remove_fields (self->parameters, "mask", "divisor", NULL);
  gst_structure_set (self->parameters, "shift", G_TYPE_INT, shift, NULL);
  set_weights (self->parameters, weights, side * side, side / 2);
  return side * side;
}

/* The hue turns the colour differences as BT.601 scales them. */
guint
gst_cl_derive_balance (const GstClDerivation *self, GError **error)
{
  const gdouble brightness = self->values[0], contrast = self->values[1],
                hue = self->values[2] * G_PI, saturation = self->values[3],
                gamma = self->values[4];
  const gdouble cosine = ONE * saturation * cos (hue),
                sine = ONE * saturation * sin (hue),
                blue_by_red = 1.772 / 1.402;
  const guint steps = gamma == 1 ? 0 : CURVE_STEPS;
  guint16 *curve = g_new0 (guint16, steps + 1);

  for (guint i = 1; i <= steps; i++)
    curve[i] = (guint16) lround (65535 * pow ((gdouble) i / steps, 1 / gamma));

  g_autoptr (GBytes) bytes =
      g_bytes_new_take (curve, (steps + 1) * sizeof *curve);
  gst_structure_remove_all_fields (self->parameters);
  gst_structure_set (self->parameters, "gain", G_TYPE_INT,
      (gint) lround (ONE * contrast), "offset", G_TYPE_INT,
      (gint) lround (65535 * brightness * 255 / 219), "cosine", G_TYPE_INT,
      (gint) lround (cosine), "red_to_blue", G_TYPE_INT,
      (gint) lround (sine * blue_by_red), "blue_to_red", G_TYPE_INT,
      (gint) lround (-sine / blue_by_red), "curve", G_TYPE_BYTES, bytes, NULL);
  return 1;
}

guint
gst_cl_derive_remap (const GstClDerivation *self, GError **error)
{
  g_autoptr (GBytes) map = read_floats (self->parameters, "map");
  const gsize size = map ? g_bytes_get_size (map) : 0,
              needed =
                  2 * sizeof (gfloat) * self->out->width * self->out->height;

  if (size == needed)
    return 4;
  return GST_CL_REFUSE (error, ARGUMENT,
      "The kernel \"remap\" needs a \"map\" with a pair of float32 for each "
      "pixel of its output, as in parameters=\"p,map=file:map.bin\". For %dx%d "
      "that is %" G_GSIZE_FORMAT " bytes, and it has got %" G_GSIZE_FORMAT,
      self->out->width, self->out->height, needed, size);
}

guint
gst_cl_derive_background (const GstClDerivation *self, GError **error)
{
  gst_structure_remove_field (self->parameters, "rate");
  gst_structure_set (self->parameters, "share", G_TYPE_INT,
      (gint) MIN (ldexp (self->values[0], 31), G_MAXINT), NULL);
  return 1;
}
