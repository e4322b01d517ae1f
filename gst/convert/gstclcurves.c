/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclcurves.h"

#include <math.h>

#include "gstclcolor.h"
#include "gstcllight.h"
#include "internal/convert/setup.h"

/* A LUT's results are cut off there before they are interpolated. */
#define MAX_ENTRY 15

typedef struct
{
  GstClCurves curves;
  GArray *table; /* of gint */

  GstVideoTransferFunction from, to;
  gboolean maps_tones; /* else the transfers are those of cameras */
  gdouble peak; /* of the input, in cd/m² */
} Builder;

typedef gdouble (*Function) (const Builder *self, gdouble x);

static gint
to_fixed (gdouble value, gint bits)
{
  return (gint) lround (ldexp (value, bits));
}

static void
append (Builder *self, gint entry)
{
  g_array_append_val (self->table, entry);
}

static gdouble
decode (const Builder *self, gdouble signal)
{
  return self->maps_tones
      ? gst_cl_light_decode (self->from, signal)
      : gst_video_transfer_function_decode (self->from, signal);
}

static gdouble
encode (const Builder *self, gdouble light)
{
  return self->maps_tones
      ? gst_cl_light_encode (self->to, light)
      : gst_video_transfer_function_encode (self->to, light);
}

static gdouble
get_display_gain (const Builder *self, gdouble luminance)
{
  return pow (luminance, GST_CL_HLG_GAMMA - 1);
}

static gdouble
get_scene_gain (const Builder *self, gdouble luminance)
{
  return pow (luminance, 1 / GST_CL_HLG_GAMMA - 1);
}

static gdouble
get_tone_gain (const Builder *self, gdouble largest)
{
  const gdouble full = gst_cl_light_get_full (self->to);

  return gst_cl_light_compress (
             largest * gst_cl_light_get_full (self->from), self->peak, full) /
      full / largest;
}

/* Of @function over 2^@shift, at light that rises by octaves. */
static GstClBend
append_bend (Builder *self, Function function, gint shift)
{
  const GstClBend bend = { (gint) self->table->len, shift };
  gint values[GST_CL_OCTAVES * GST_CL_OCTAVE_STEPS + 2];

  for (guint i = 0; i < G_N_ELEMENTS (values); i++) {
    const gdouble light =
        ldexp (1 + (gdouble) (i % GST_CL_OCTAVE_STEPS) / GST_CL_OCTAVE_STEPS,
            (gint) (i / GST_CL_OCTAVE_STEPS) - GST_CL_OCTAVES);
    const gdouble value = ldexp (function (self, MIN (light, 1)), -shift);

    values[i] = to_fixed (CLAMP (value, 0, 1), 17);
  }

  /* The least light stands for none. */
  values[0] = function == encode ? 0 : values[0];
  for (guint i = 0; i + 1 < G_N_ELEMENTS (values); i++)
    append (self,
        (gint) ((guint) values[i] << 14 |
            (guint) (CLAMP (values[i + 1] - values[i], -0x2000, 0x1fff) +
                0x2000)));
  return bend;
}

static void
set_gamut (Builder *self, gdouble matrix[3][3], gdouble scale)
{
  /* Dim light has to keep its lowest bits. */
  self->curves.gamut_shift = scale < 1 / 8.0 ? 0 : 3;
  for (guint i = 0; i < 3; i++) {
    for (guint j = 0; j < 3; j++)
      self->curves.gamut[i][j] =
          to_fixed (scale * matrix[i][j], 32 - self->curves.gamut_shift);
  }
}

/* Returns what is left for the gamut's matrix to scale. */
static gdouble
append_tone_map (Builder *self)
{
  const gdouble scale =
      gst_cl_light_get_full (self->from) / gst_cl_light_get_full (self->to);

  if (self->from == GST_VIDEO_TRANSFER_ARIB_STD_B67)
    self->curves.to_display = append_bend (self, get_display_gain, 0);
  if (self->to == GST_VIDEO_TRANSFER_ARIB_STD_B67)
    self->curves.to_scene = append_bend (self, get_scene_gain, 5);
  if (scale <= 1)
    return scale;

  self->curves.tone =
      append_bend (self, get_tone_gain, (gint) ceil (log2 (scale)));
  return 1;
}

static gboolean
remaps_gamma (const GstClColorOptions *options, const GstClVideo *in,
    const GstVideoColorimetry *out)
{
  const GstVideoTransferFunction from = in->info.colorimetry.transfer;

  return options->gamma_mode != GST_VIDEO_GAMMA_MODE_NONE &&
      from != GST_VIDEO_TRANSFER_UNKNOWN &&
      out->transfer != GST_VIDEO_TRANSFER_UNKNOWN;
}

/* Whether the colours go through linear light, or what stands for it. */
static gboolean
needs_light (const GstClColorOptions *options, const GstClVideo *in,
    const GstVideoColorimetry *out)
{
  const GstVideoColorimetry *from = &in->info.colorimetry;
  gdouble matrix[3][3];

  if (options->tone_map && gst_cl_light_needs_tone_map (in, out))
    return TRUE;
  if (remaps_gamma (options, in, out) &&
      !gst_video_transfer_function_is_equivalent (
          from->transfer, 8, out->transfer, 8))
    return TRUE;
  return options->primaries_mode != GST_VIDEO_PRIMARIES_MODE_NONE &&
      gst_cl_light_convert_primaries (from->primaries, out->primaries, matrix);
}

static void
append_light (Builder *self, const GstClConversion *conversion)
{
  const GstClColorOptions *options = &conversion->settings->color;
  const GstVideoColorimetry *from = &conversion->video->info.colorimetry,
                            *to = &conversion->out->colorimetry;
  gdouble matrix[3][3];

  self->maps_tones =
      options->tone_map && gst_cl_light_needs_tone_map (conversion->video, to);
  self->from = self->to = GST_VIDEO_TRANSFER_GAMMA10;
  if (self->maps_tones || remaps_gamma (options, conversion->video, to)) {
    self->from = from->transfer;
    self->to = to->transfer;
  }
  self->peak = gst_cl_light_get_peak (conversion->video);

  self->curves.decode = (gint) self->table->len;
  for (gint i = 0; i <= GST_CL_DECODE_STEPS + 1; i++) {
    const gdouble light =
        decode (self, MIN ((gdouble) i / GST_CL_DECODE_STEPS, 1));

    append (self, to_fixed (CLAMP (light, 0, 1), 30));
  }
  self->curves.encode = append_bend (self, encode, 0);

  gst_cl_light_convert_primaries (from->primaries,
      self->maps_tones ||
              options->primaries_mode != GST_VIDEO_PRIMARIES_MODE_NONE
          ? to->primaries
          : from->primaries,
      matrix);
  set_gamut (self, matrix, self->maps_tones ? append_tone_map (self) : 1);
}

/* From 0 to one less than its size. */
static gdouble
locate (const GstClCubeTable *table, guint channel, gdouble value)
{
  const gdouble part = (value - table->least[channel]) /
      (table->most[channel] - table->least[channel]);

  return fmin (fmax (part, 0), 1) * (table->size - 1);
}

static gdouble
apply_curve (const GstClCubeTable *curves, guint channel, gdouble value)
{
  const gdouble at = locate (curves, channel, value);
  const guint index = MIN ((guint) at, curves->size - 2);

  return curves->entries[index][channel] * (index + 1 - at) +
      curves->entries[index + 1][channel] * (at - index);
}

/* The curves and both domains become one shaper for each channel. */
static void
append_lut (Builder *self, const GstClCube *lut)
{
  const GstClCubeTable *cube = &lut->cube;

  for (guint c = 0; c < 3; c++) {
    self->curves.shapers[c] = (gint) self->table->len;
    for (gint i = 0; i <= GST_CL_SHAPER_STEPS + 1; i++) {
      gdouble value = (gdouble) i / GST_CL_SHAPER_STEPS;

      if (lut->curves.size)
        value = apply_curve (&lut->curves, c, value);
      append (self,
          cube->size ? to_fixed (locate (cube, c, value), 21)
                     : to_fixed (CLAMP (value, -MAX_ENTRY, MAX_ENTRY), 24));
    }
  }

  self->curves.cube = (gint) self->table->len;
  self->curves.cube_size = (gint) cube->size;
  for (guint i = 0; i < cube->size * cube->size * cube->size; i++) {
    for (guint c = 0; c < 3; c++)
      append (self,
          to_fixed (CLAMP (cube->entries[i][c], -MAX_ENTRY, MAX_ENTRY), 24));
  }
}

static void
set_matrix (Builder *self, const GstClConversion *conversion)
{
  const GstVideoInfo in = gst_cl_conversion_get_colors (conversion);
  const GstClColorMatrix to_rgb = gst_cl_color_matrix_to_signals (
      &in, gst_cl_conversion_get_sample_depth (conversion));

  for (guint i = 0; i < 3; i++) {
    gdouble bias = 0;

    for (guint j = 0; j < 3; j++) {
      self->curves.matrix[i][j] = to_fixed (to_rgb.weights[i][j], 29);
      bias -= to_rgb.weights[i][j] * to_rgb.black_in[j];
    }
    self->curves.bias[i] = to_fixed (bias, 27);
  }
}

gboolean
gst_cl_curves_are_needed (const GstClColorOptions *options,
    const GstClVideo *in, const GstVideoColorimetry *out)
{
  return options->lut || needs_light (options, in, out);
}

GBytes *
gst_cl_curves_new (const GstClConversion *conversion)
{
  const GstClColorOptions *options = &conversion->settings->color;
  Builder self = { .table = g_array_new (FALSE, FALSE, sizeof (gint)) };

  g_array_set_size (self.table, sizeof self.curves / sizeof (gint));
  set_matrix (&self, conversion);
  if (needs_light (options, conversion->video, &conversion->out->colorimetry))
    append_light (&self, conversion);
  if (options->lut)
    append_lut (&self, options->lut);

  const gsize size = self.table->len * sizeof (gint);
  memcpy (self.table->data, &self.curves, sizeof self.curves);
  return g_bytes_new_take (g_array_free (self.table, FALSE), size);
}
