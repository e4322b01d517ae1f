/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclsetup.h"

#include <math.h>

#include "gstclcolor.h"
#include "gstclcurves.h"
#include "gstclgeometry.h"
#include "model/gstclformat.h"
#include "model/gstcllayout.h"

#define N_RESAMPLERS 4

/* In taps. */
#define HEAVY_WORK 2e8
#define MAX_TAPS_IN_ONE_PASS 256
#define CURVE_TAPS 20

/* In bytes. A CPU works on eight windows at once. */
#define WINDOW_SIZE 16
#define WINDOWS_AT_ONCE 8

/* A tile takes little of each row, and so is soon done with it. */
#define TILE_ROWS_AHEAD 4

/* What the weights add up to, unless they are wide. */
#define ONE (1 << 14)

typedef struct
{
  const GstClConversion *conversion;
  gboolean wide;
  GstClSetup setup;
  GstClGeometry geometries[N_RESAMPLERS];
  GArray *table; /* of gint */
} Builder;

/* Of what the kernel has before its matrix. */
static GstClColorMatrix
get_color_matrix (const Builder *self)
{
  const GstClConversion *conversion = self->conversion;
  const GstClConvertSettings *settings = conversion->settings;
  const gboolean has_alpha = gst_cl_has_alpha (conversion->in);
  GstVideoInfo in = gst_cl_conversion_get_colors (conversion);
  GstClColorMatrix colors;

  if (self->setup.has_curves)
    gst_video_info_set_format (
        &in, has_alpha ? GST_VIDEO_FORMAT_RGBA : GST_VIDEO_FORMAT_RGB, 1, 1);
  gst_cl_color_matrix_init (&colors, &in,
      self->setup.has_curves ? (guint) gst_cl_conversion_get_depth (conversion)
                             : gst_cl_conversion_get_sample_depth (conversion),
      conversion->out, settings->gray, settings->gray_weights);

  if (gst_cl_convert_settings_change_alpha (
          settings, conversion->in, conversion->out)) {
    colors.black_out[3] *= settings->alpha_value;
    colors.weights[3][3] *= settings->alpha_mode == GST_VIDEO_ALPHA_MODE_MULT
        ? settings->alpha_value
        : 0;
  }
  return colors;
}

static gboolean
blends_by_alpha (const GstClConversion *conversion)
{
  return conversion->stroke && gst_cl_has_alpha (conversion->in);
}

/* The bias is taken from the rounded weights, so that black stays black. */
static void
set_colors (Builder *self)
{
  const GstClConversion *conversion = self->conversion;
  const gdouble weight_unit = self->wide ? 1 << 29 : 1 << 13,
                sum_unit = 1 << 27;
  const GstClColorMatrix colors = get_color_matrix (self);
  const GstVideoRectangle from = gst_cl_direction_transpose (
      gst_cl_conversion_get_direction (conversion), conversion->from);
  GstClSetup *setup = &self->setup;

  for (guint i = 0; i < GST_VIDEO_INFO_N_COMPONENTS (conversion->out); i++) {
    const gdouble levels = 1 << GST_VIDEO_INFO_COMP_DEPTH (conversion->out, i);
    gdouble bias = colors.black_out[i] + 0.5 / levels;

    for (guint j = 0; j < 4; j++) {
      setup->matrix[i][j] = (gint) lround (colors.weights[i][j] * weight_unit);
      bias -= setup->matrix[i][j] / weight_unit * colors.black_in[j];
    }
    setup->bias[i] = (gint) lround (bias * sum_unit);
    setup->border[i] = gst_cl_color_get_sample (
        conversion->out, i, conversion->settings->border_color);
  }

  const gboolean scales =
      conversion->to.w != from.w || conversion->to.h != from.h;
  setup->by_alpha = blends_by_alpha (conversion)
      ? scales || gst_cl_lattice_of (conversion->out->finfo, 1)
      : scales && setup->matrix[3][3] != 0;
}

/* The set of the input's components that make the output's @component. */
static guint
get_terms (const Builder *self, guint component)
{
  const GstVideoInfo in = gst_cl_conversion_get_colors (self->conversion);
  guint terms = 0;

  for (guint i = 0; i < 4; i++)
    terms |= (guint) (self->setup.matrix[component][i] != 0) << i;
  if (self->setup.has_curves && terms & 0x7)
    return GST_VIDEO_INFO_IS_GRAY (&in) ? 0x1 : 0x7;
  return terms;
}

/* A plane whose components are all blank is not written. */
static void
choose_components (Builder *self, GstClSetupNeeds *needs)
{
  const GstClConversion *conversion = self->conversion;
  const GstVideoFormatInfo *in = conversion->in->finfo,
                           *out = conversion->out->finfo;

  for (guint i = 0; i < out->n_components; i++) {
    const guint terms =
        get_terms (self, i) | blends_by_alpha (conversion) << GST_VIDEO_COMP_A;

    if (terms || conversion->stroke ||
        conversion->settings->border_color != GST_CL_OPAQUE_BLACK ||
        (i == GST_VIDEO_COMP_A &&
            gst_cl_convert_settings_change_alpha (
                conversion->settings, conversion->in, conversion->out)))
      needs->dst_planes |= GST_CL_PLANE_BIT (out->plane[i]);
    for (guint j = 0; j < 4; j++) {
      if (!(terms >> j & 1))
        continue;

      self->setup
          .resamplers[2 * gst_cl_lattice_of (out, i) +
              gst_cl_lattice_of (in, j)]
          .components |= 1 << j;
      needs->src_planes |= GST_CL_PLANE_BIT (in->plane[j]);
    }
  }
}

static void
set_lattices (Builder *self)
{
  for (guint i = 0; i < 2; i++) {
    const GstVideoRectangle picture =
        gst_cl_geometry_get_picture (self->conversion, i);
    const gint width = GST_VIDEO_INFO_COMP_WIDTH (self->conversion->out, i),
               height = GST_VIDEO_INFO_COMP_HEIGHT (self->conversion->out, i);

    self->setup.lattices[i] = (GstClLattice){ width, height, MAX (picture.x, 0),
      MIN (picture.x + picture.w, width), MAX (picture.y, 0),
      MIN (picture.y + picture.h, height) };
  }
}

static gint
count_rows (const GstClGeometry *geometry)
{
  return MAX (geometry->down[0].taps, geometry->down[1].taps);
}

/* As in a mirrored picture. */
static gboolean
descends (const GstClTaps *taps)
{
  const GstClSpanOfTaps *spans = (const GstClSpanOfTaps *) taps->spans->data;

  return spans[0].first > spans[taps->spans->len - 1].first;
}

/* Returns the work of a frame, in taps. */
static gdouble
choose_arithmetic (Builder *self)
{
  GstClSetup *setup = &self->setup;
  gdouble work = 0;

  setup->is_short = gst_cl_conversion_may_be_short (self->conversion) &&
      !setup->has_curves && !setup->dithers;
  for (guint r = 0; r < N_RESAMPLERS; r++) {
    const GstClGeometry *geometry = &self->geometries[r];
    const gint rows = count_rows (geometry), columns = geometry->across.taps;
    const GstClLattice *lattice = &setup->lattices[r / 2];

    setup->is_short &= MAX (rows, columns) <= GST_CL_MAX_SHORT_TAPS &&
        (geometry->across.bits | geometry->down[0].bits |
            geometry->down[1].bits) >= 0;
    setup->two_passes |=
        rows > GST_CL_MAX_SHORT_TAPS || rows * columns > MAX_TAPS_IN_ONE_PASS;
    work += (gdouble) lattice->width * lattice->height *
        (rows * columns + (setup->has_curves ? CURVE_TAPS : 0));
  }

  /* Short products lose a little, and the bias makes up for that. */
  for (guint c = 0; setup->is_short && c < 4; c++)
    setup->bias[c] = (setup->bias[c] >> 15) + 1 +
        (setup->matrix[c][0] && setup->matrix[c][1] && setup->matrix[c][2]);
  return work;
}

/* Returns the offset of @count zeros. */
static gint
reserve (Builder *self, gint count)
{
  const guint offset = GST_ROUND_UP_16 (self->table->len);

  g_array_set_size (self->table, offset + count);
  return (gint) offset;
}

/* Halves and quarters give short products that lose nothing. */
static gboolean
has_exact_rows (const Builder *self, const GstClGeometry *geometry)
{
  const gint depth = gst_cl_conversion_get_depth (self->conversion),
             bits = geometry->down[0].bits | geometry->down[1].bits;
  const gint64 unit = G_GINT64_CONSTANT (1)
      << (depth - 1 + (self->wide ? 16 : 0));

  return bits >= 0 && bits % unit == 0;
}

static void
append_rows (Builder *self, GstClResampler *resampler,
    const GstClGeometry *geometry, guint field)
{
  const GstClTaps *taps = &geometry->down[field];
  const gint most = resampler->has_exact_rows ? 2 * ONE : 2 * ONE - 1;

  resampler->row_step[field] = taps->stride;
  resampler->down[field] =
      reserve (self, (gint) taps->spans->len * resampler->down_pitch);
  for (guint y = 0; y < taps->spans->len; y++) {
    const GstClSpanOfTaps *span =
        &g_array_index (taps->spans, GstClSpanOfTaps, y);
    const gint *weights = &g_array_index (taps->weights, gint, span->offset);
    gint *entry = &g_array_index (
        self->table, gint, resampler->down[field] + y * resampler->down_pitch);

    entry[0] = span->first;
    entry[1] = span->count;

    /* A short weight fills both halves of its word. */
    for (gint t = 0; t < span->count; t++)
      entry[2 + t] = self->setup.is_short
          ? (gint) (0x10001U * MIN (2 * weights[t], most))
          : weights[t];
  }
}

static gint
get_value_size (const Builder *self)
{
  return self->wide ? sizeof (gint32) : sizeof (gint16);
}

/* The smallest group of taps for which each window holds all of its samples'.
 * Whole products are added in pairs. */
static gint
choose_group_shift (const Builder *self, const gint *firsts, gint count)
{
  const gint values = WINDOW_SIZE / get_value_size (self);
  gint shift = self->wide || self->setup.is_short ? 0 : 1;

  for (gint x = 0; x < count; x++) {
    const gint other = firsts[GST_ROUND_DOWN_N (x, values >> shift)];

    if (ABS (firsts[x] - other) + (1 << shift) > values) {
      shift++;
      x = 0;
    }
  }
  return shift;
}

static void
append_windows (
    Builder *self, GstClResampler *resampler, const gint *firsts, gint count)
{
  const gint size = get_value_size (self),
             group_size = size << resampler->group_shift,
             samples = WINDOW_SIZE / group_size,
             n_windows = (count + samples - 1) / samples + WINDOWS_AT_ONCE,
             n_groups = ((resampler->taps - 1) >> resampler->group_shift) + 1;

  resampler->across_pitch = GST_ROUND_UP_2 (n_windows) * WINDOW_SIZE / size;
  resampler->windows = reserve (self, n_windows);
  resampler->picks = reserve (self,
      (1 + n_groups) * resampler->across_pitch * size / (gint) sizeof (gint));

  gint *windows = &g_array_index (self->table, gint, resampler->windows);
  guint8 *picks =
      (guint8 *) &g_array_index (self->table, gint, resampler->picks);
  for (gint i = 0; i < n_windows; i++)
    windows[i] = MIN (firsts[MIN (i * samples, count - 1)],
        firsts[MIN ((i + 1) * samples, count) - 1]);
  for (gint x = 0; x < count; x++) {
    for (gint i = 0; i < group_size; i++)
      *picks++ = (firsts[x] - windows[x / samples]) * size + i;
  }
}

static guint
shorten (gint weight)
{
  return MIN (4 * weight, G_MAXUINT16);
}

static void
set_weight (Builder *self, const GstClResampler *resampler, gint x, gint tap,
    gint weight)
{
  const gint shift = resampler->group_shift,
             index = (1 + (tap >> shift)) * resampler->across_pitch +
      (x << shift) + tap % (1 << shift);
  gint *values = &g_array_index (self->table, gint, resampler->picks);

  if (self->wide)
    values[index] = weight;
  else
    ((guint16 *) values)[index] =
        self->setup.is_short ? shorten (weight) : (guint) weight;
}

static void
append_columns (Builder *self, GstClResampler *resampler, const GstClTaps *taps)
{
  const GstClSpanOfTaps *spans = (const GstClSpanOfTaps *) taps->spans->data;
  const gint count = (gint) taps->spans->len;
  gint least = G_MAXINT;

  /* A CPU takes one end of a piece or a window for its least column. */
  gint *firsts = g_new (gint, count);
  for (gint i = 0; i < count; i++) {
    const gint x = descends (taps) ? i : count - 1 - i;

    firsts[x] = least = MIN (least, spans[x].first);
    resampler->taps =
        MAX (resampler->taps, spans[x].first + spans[x].count - least);
  }
  resampler->firsts = reserve (self, 0);
  g_array_append_vals (self->table, firsts, count);

  resampler->group_shift = choose_group_shift (self, firsts, count);
  append_windows (self, resampler, firsts, count);
  for (gint x = 0; x < count; x++) {
    for (gint t = 0; t < spans[x].count; t++)
      set_weight (self, resampler, x, spans[x].first - firsts[x] + t,
          g_array_index (taps->weights, gint, spans[x].offset + t));
  }
  g_free (firsts);
}

static void
choose_step (
    const Builder *self, GstClResampler *resampler, const GstClTaps *taps)
{
  const GstClSpanOfTaps *spans = (const GstClSpanOfTaps *) taps->spans->data;

  if (taps->period == 1 && taps->advance == 1 && taps->taps == 1 &&
      spans[0].first == 0)
    resampler->step = GST_CL_STEP_SAME;
  else if (self->setup.is_short && taps->period == 1 && taps->advance == 2 &&
      taps->taps <= 4)
    resampler->step = GST_CL_STEP_HALF;
  else if (self->setup.is_short && taps->period == 2 && taps->advance == 1 &&
      taps->taps <= 2 && taps->spans->len > 1)
    resampler->step = GST_CL_STEP_DOUBLE;

  for (gint i = 0; resampler->step > GST_CL_STEP_SAME && i < 4; i++) {
    const GstClSpanOfTaps *phase = &spans[i / 2 % taps->period];
    const gint tap = resampler->step == GST_CL_STEP_HALF ? i : i % 2;

    resampler->phase_columns[i / 2] = phase->first;
    if (tap < phase->count)
      resampler->phase_weights[i / 2] |=
          (gint) (shorten (
                      g_array_index (taps->weights, gint, phase->offset + tap))
              << i % 2 * 16);
  }
}

static void
set_resampler (
    Builder *self, GstClResampler *resampler, const GstClGeometry *geometry)
{
  resampler->left = geometry->left;
  resampler->columns = geometry->columns;
  resampler->has_exact_rows = has_exact_rows (self, geometry);
  resampler->down_pitch = 2 + count_rows (geometry);
  resampler->rows_ahead = (count_rows (geometry) * geometry->down[0].stride +
                              (self->setup.transposes ? TILE_ROWS_AHEAD : 0)) *
      (descends (&geometry->down[0]) ? -1 : 1);

  /* Sums start with what their short products lose, or with a half to round. */
  if (self->setup.is_short) {
    resampler->down_start =
        resampler->has_exact_rows ? 0 : count_rows (geometry) / 2;
    resampler->across_start = geometry->across.taps / 2;
  } else if (!self->wide) {
    resampler->down_start =
        1 << gst_cl_conversion_get_depth (self->conversion) >> 1;
    resampler->across_start = ONE / 2;
  }

  append_rows (self, resampler, geometry, 0);
  resampler->down[1] = resampler->down[0];
  resampler->row_step[1] = resampler->row_step[0];
  if (geometry->down[1].spans)
    append_rows (self, resampler, geometry, 1);
  append_columns (self, resampler, &geometry->across);
  choose_step (self, resampler, &geometry->across);
}

/* What the shortcut takes for granted of the matrix's row for component @c. */
static gboolean
has_usual_weights (const Builder *self, guint c)
{
  const guint terms = gst_cl_conversion_get_usual_terms (self->conversion, c);
  const gint *weights = self->setup.matrix[c];

  if (get_terms (self, c) != terms)
    return FALSE;
  if (terms && gst_cl_conversion_may_copy (self->conversion))
    return weights[c] == 1 << 13 &&
        self->setup.bias[c] == GST_CL_SHORT_ROUNDING;
  return !GST_VIDEO_INFO_IS_RGB (self->conversion->out) || !(terms & 1) ||
      weights[0] == self->setup.matrix[0][0];
}

/* And no border. */
static gboolean
has_only_whole_cells (const GstClConversion *conversion)
{
  const GstVideoInfo *out = conversion->out;
  const GstVideoRectangle to = conversion->to;

  return to.x <= 0 && to.x + to.w >= out->width && to.y <= 0 &&
      to.y + to.h >= out->height &&
      out->width % (1 << out->finfo->w_sub[1]) == 0 &&
      GST_VIDEO_INFO_FIELD_HEIGHT (out) % (1 << out->finfo->h_sub[1]) == 0;
}

static void
choose_shortcut (Builder *self)
{
  const GstClConversion *conversion = self->conversion;
  GstClSetup *setup = &self->setup;

  setup->has_shortcut = setup->is_short;
  for (guint c = 0; c < 4; c++)
    setup->has_shortcut &= has_usual_weights (self, c);

  setup->is_unscaled = !setup->transposes;
  setup->needs_no_loop = setup->has_shortcut && !setup->by_alpha &&
      has_only_whole_cells (conversion);
  for (guint r = 0; r < N_RESAMPLERS; r++) {
    static const gint usual_steps[] = { GST_CL_STEP_SAME, GST_CL_STEP_DOUBLE,
      GST_CL_STEP_HALF, GST_CL_STEP_SAME };
    const GstClResampler *resampler = &setup->resamplers[r];
    const gint rows = count_rows (&self->geometries[r]);

    if (!resampler->components)
      continue;
    if (gst_cl_conversion_get_alike_lattices (conversion, r / 2) >> r % 2 & 1)
      setup->is_unscaled &= resampler->step == GST_CL_STEP_SAME && rows == 1;
    setup->needs_no_loop &= setup->is_unscaled &&
        resampler->step == usual_steps[r] && rows <= 2 &&
        self->geometries[r].across.taps <= 3;
  }
}

GBytes *
gst_cl_setup_new (
    const GstClConversion *conversion, GstClSetupNeeds *needs, gboolean *heavy)
{
  Builder self = { conversion, gst_cl_conversion_is_wide (conversion),
    .table = g_array_new (FALSE, TRUE, sizeof (gint)) };
  GstClResampler *resamplers = self.setup.resamplers;

  *needs = (GstClSetupNeeds){ 0 };
  self.setup.transposes =
      gst_cl_conversion_get_direction (conversion).transposes;
  self.setup.dithers = conversion->settings->dither != GST_VIDEO_DITHER_NONE;
  self.setup.has_curves =
      gst_cl_curves_are_needed (&conversion->settings->color, conversion->video,
          &conversion->out->colorimetry);
  set_colors (&self);
  choose_components (&self, needs);
  set_lattices (&self);
  for (guint r = 0; r < N_RESAMPLERS; r++) {
    if (resamplers[r].components)
      gst_cl_geometry_init (&self.geometries[r], conversion, r % 2, r / 2);
  }
  *heavy = choose_arithmetic (&self) > HEAVY_WORK;

  reserve (&self, sizeof self.setup / sizeof (gint));
  for (guint r = 0; r < N_RESAMPLERS; r++) {
    if (resamplers[r].components)
      set_resampler (&self, &resamplers[r], &self.geometries[r]);
    for (guint c = 0; self.setup.two_passes && c < 4; c++) {
      resamplers[r].scratch_rows[c] = (gint) needs->scratch_rows;
      if (resamplers[r].components >> c & 1)
        needs->scratch_rows += self.geometries[r].down[0].spans->len;
    }
  }
  if (self.setup.two_passes)
    needs->filtered_rows =
        (guint) (self.setup.transposes ? self.setup.lattices[0].width
                                       : self.setup.lattices[0].height);
  choose_shortcut (&self);
  for (guint r = 0; r < N_RESAMPLERS; r++)
    gst_cl_geometry_clear (&self.geometries[r]);

  const gsize size = self.table->len * sizeof (gint);
  memcpy (self.table->data, &self.setup, sizeof self.setup);
  return g_bytes_new_take (g_array_free (self.table, FALSE), size);
}
