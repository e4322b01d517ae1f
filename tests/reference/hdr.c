/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "hdr.h"

#include <math.h>

#define M1 (2610 / 16384.0)
#define M2 (2523 / 4096.0 * 128)
#define C1 (3424 / 4096.0)
#define C2 (2413 / 4096.0 * 32)
#define C3 (2392 / 4096.0 * 32)

#define A 0.17883277
#define B (1 - 4 * A)
#define C (0.5 - A * log (4 * A))

static const gdouble whites[] = { 203, 203, 10000, 1000 };

static gdouble
to_light (Signal signal, gdouble e)
{
  switch (signal) {
    case SIGNAL_SRGB:
      return e <= 0.04045 ? e / 12.92 : pow ((e + 0.055) / 1.055, 2.4);
    case SIGNAL_BT709:
      return pow (e, 2.4);
    case SIGNAL_PQ:
      return pow (
          fmax (pow (e, 1 / M2) - C1, 0) / (C2 - C3 * pow (e, 1 / M2)), 1 / M1);
    default:
      return e <= 0.5 ? e * e / 3 : (exp ((e - C) / A) + B) / 12;
  }
}

static gdouble
to_signal (Signal signal, gdouble l)
{
  switch (signal) {
    case SIGNAL_SRGB:
      return l <= 0.0031308 ? 12.92 * l : 1.055 * pow (l, 1 / 2.4) - 0.055;
    case SIGNAL_BT709:
      return pow (l, 1 / 2.4);
    case SIGNAL_PQ:
      return pow ((C1 + C2 * pow (l, M1)) / (1 + C3 * pow (l, M1)), M2);
    default:
      return l <= 1 / 12.0 ? sqrt (3 * l) : A * log (12 * l - B) + C;
  }
}

static gdouble
eetf (gdouble nits, gdouble peak, gdouble target)
{
  const gdouble white = to_signal (SIGNAL_PQ, peak / 10000),
                max_lum = to_signal (SIGNAL_PQ, target / 10000) / white,
                ks = 1.5 * max_lum - 0.5,
                e1 = fmin (to_signal (SIGNAL_PQ, nits / 10000) / white, 1),
                t = (e1 - ks) / (1 - ks);

  if (peak <= target || e1 < ks)
    return fmin (nits, target);
  return 10000 *
      to_light (SIGNAL_PQ,
          white *
              ((2 * pow (t, 3) - 3 * t * t + 1) * ks +
                  (pow (t, 3) - 2 * t * t + t) * (1 - ks) +
                  (-2 * pow (t, 3) + 3 * t * t) * max_lum));
}

static void
scale (gdouble rgb[3], gdouble factor)
{
  for (guint c = 0; c < 3; c++)
    rgb[c] *= factor;
}

static void
apply_system_gamma (gdouble rgb[3], gdouble gamma)
{
  const gdouble y = 0.2627 * rgb[0] + 0.6780 * rgb[1] + 0.0593 * rgb[2];

  scale (rgb, y > 0 ? pow (y, gamma - 1) : 0);
}

static void
change_primaries (gdouble rgb[3], gboolean widens)
{
  static const gdouble matrices[2][3][3] = {
    { { 1.66049100, -0.58764114, -0.07284986 },
        { -0.12455047, 1.13289990, -0.00834942 },
        { -0.01815076, -0.10057890, 1.11872966 } },
    { { 0.62740390, 0.32928304, 0.04331307 },
        { 0.06909729, 0.91954040, 0.01136232 },
        { 0.01639144, 0.08801331, 0.89559525 } },
  };
  const gdouble r = rgb[0], g = rgb[1], b = rgb[2];

  for (guint c = 0; c < 3; c++) {
    const gdouble *row = matrices[widens][c];

    rgb[c] = fmin (fmax (row[0] * r + row[1] * g + row[2] * b, 0), 1);
  }
}

void
tone_map (gdouble rgb[3], gconstpointer data)
{
  const ToneMap *self = data;
  const gdouble target = whites[self->to];

  for (guint c = 0; c < 3; c++)
    rgb[c] = to_light (self->from, rgb[c]);
  if (self->from == SIGNAL_HLG)
    apply_system_gamma (rgb, 1.2);
  scale (rgb, whites[self->from]);

  const gdouble largest = fmax (fmax (rgb[0], rgb[1]), rgb[2]);
  scale (rgb,
      largest > 0 ? eetf (largest, self->peak, target) / largest / target : 0);
  if ((self->from >= SIGNAL_PQ) != (self->to >= SIGNAL_PQ))
    change_primaries (rgb, self->to >= SIGNAL_PQ);
  if (self->to == SIGNAL_HLG)
    apply_system_gamma (rgb, 1 / 1.2);
  for (guint c = 0; c < 3; c++)
    rgb[c] = to_signal (self->to, fmin (rgb[c], 1));
}
