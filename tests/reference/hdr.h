/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Tone mapping in floating point, from the formulas of ITU-R BT.2100, BT.2390
 * and BT.2087. HDR has the primaries of BT.2020, and SDR those of BT.709. */

#pragma once

#include <glib.h>

typedef enum
{
  SIGNAL_SRGB,
  SIGNAL_BT709,
  SIGNAL_PQ,
  SIGNAL_HLG,
} Signal;

typedef struct
{
  Signal from, to;
  gdouble peak; /* of the input, in cd/m² */
} ToneMap;

/* The map of a Conversion, whose data is a ToneMap. */
void tone_map (gdouble rgb[3], gconstpointer data);
