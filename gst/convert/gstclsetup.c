/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclsetup.h"

#include <math.h>

#include "gstclcolor.h"
#include "gstclgeometry.h"
#include "model/gstcllayout.h"

#define N_RESAMPLERS 4

/* In taps. */
#define HEAVY_WORK 2e8
#define MAX_TAPS_IN_ONE_PASS 256

/* A CPU reads the lines of weights in whole vectors. */
#define MAX_LANES 32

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

/* The bias is taken from the rounded weights, so that black stays black. */
static void
set_colors (Builder *self)
{
  const GstClConversion *conversion = self->conversion;
  const gdouble weight_unit = self->wide ? 1 << 29 : 1 << 13,
                sum_unit = 1 << 27;
  GstClSetup *setup = &self->setup;
  GstVideoInfo in = *conversion->in;
  GstClColorMatrix colors;

  if (conversion->bayer)
    gst_video_info_set_format (&in, GST_VIDEO_FORMAT_RGB, 1, 1);
  gst_cl_color_matrix_init (&colors, &in, conversion->out, conversion->gray,
      conversion->gray_weights);

  for (guint i = 0; i < GST_VIDEO_INFO_N_COMPONENTS (conversion->out); i++) {
    const gdouble levels = 1 << GST_VIDEO_INFO_COMP_DEPTH (conversion->out, i);
    gdouble bias = colors.black_out[i] + 0.5 / levels;

    for (guint j = 0; j < 4; j++) {
      setup->matrix[i][j] = (gint) lround (colors.weights[i][j] * weight_unit);
      bias -= setup->matrix[i][j] / weight_unit * colors.black_in[j];
    }
    setup->bias[i] = (gint) lround (bias * sum_unit);
    setup->border[i] = (gint) lround (colors.black_out[i] * levels);
  }
  setup->by_alpha = setup->matrix[3][3] != 0 &&
      (conversion->to.w != conversion->from.w ||
          conversion->to.h != conversion->from.h);
}

/* A plane whose components are all constant is left to its blank. */
static void
choose_components (Builder *self, GstClSetupNeeds *needs)
{
  const GstVideoFormatInfo *in = self->conversion->in->finfo,
                           *out = self->conversion->out->finfo;

  for (guint i = 0; i < out->n_components; i++) {
    for (guint j = 0; j < 4; j++) {
      if (self->setup.matrix[i][j] == 0)
        continue;

      self->setup
          .resamplers[2 * gst_cl_lattice_of (out, i) +
              gst_cl_lattice_of (in, j)]
          .components |= 1 << j;
      needs->src_planes |= GST_CL_PLANE_BIT (in->plane[j]);
      needs->dst_planes |= GST_CL_PLANE_BIT (out->plane[i]);
    }
  }
}

static void
set_lattices (Builder *self)
{
  for (guint i = 0; i < 2; i++) {
    const GstVideoRectangle picture =
        gst_cl_geometry_get_picture (self->conversion, i);

    self->setup.lattices[i] =
        (GstClLattice){ GST_VIDEO_INFO_COMP_WIDTH (self->conversion->out, i),
          GST_VIDEO_INFO_COMP_HEIGHT (self->conversion->out, i), picture.x,
          picture.x + picture.w, picture.y, picture.y + picture.h };
  }
}

static gint
count_rows (const GstClGeometry *geometry)
{
  return MAX (geometry->down[0].taps, geometry->down[1].taps);
}

/* Returns the work of a frame, in taps. */
static gdouble
choose_arithmetic (Builder *self)
{
  GstClSetup *setup = &self->setup;
  gdouble work = 0;

  setup->is_short = gst_cl_conversion_may_be_short (self->conversion);
  for (guint r = 0; r < N_RESAMPLERS; r++) {
    const GstClGeometry *geometry = &self->geometries[r];
    const gint rows = count_rows (geometry), columns = geometry->across.taps;

    setup->is_short &= MAX (rows, columns) <= GST_CL_MAX_SHORT_TAPS &&
        (geometry->across.bits | geometry->down[0].bits |
            geometry->down[1].bits) >= 0;
    setup->two_passes |=
        rows > GST_CL_MAX_SHORT_TAPS || rows * columns > MAX_TAPS_IN_ONE_PASS;
    work += (gdouble) setup->lattices[r / 2].width *
        setup->lattices[r / 2].height * rows * columns;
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
  const gint unit =
      gst_cl_conversion_get_depth (self->conversion) == 8 ? 1 << 7 : 1 << 9;

  return (geometry->down[0].bits | geometry->down[1].bits) % unit == 0;
}

static void
append_rows (Builder *self, GstClResampler *resampler,
    const GstClGeometry *geometry, guint field)
{
  const GstClTaps *taps = &geometry->down[field];
  const gint most = has_exact_rows (self, geometry) ? 2 * ONE : 2 * ONE - 1;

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

/* Of the taps from @tap on. Those outside the @span weigh nothing. */
static gint
get_word (const Builder *self, const GstClTaps *taps,
    const GstClSpanOfTaps *span, gint tap)
{
  gint weights[2];

  for (gint i = 0; i < 2; i++) {
    weights[i] = tap + i >= 0 && tap + i < span->count
        ? g_array_index (taps->weights, gint, span->offset + tap + i)
        : 0;
    if (self->setup.is_short)
      weights[i] = MIN (4 * weights[i], G_MAXUINT16);
  }
  return self->wide ? weights[0]
                    : (gint) ((guint16) weights[0] | (guint) weights[1] << 16);
}

static void
append_columns (Builder *self, GstClResampler *resampler, const GstClTaps *taps)
{
  const GstClSpanOfTaps *spans = (const GstClSpanOfTaps *) taps->spans->data;
  const gint count = (gint) taps->spans->len, shift = self->wide ? 0 : 1;
  gint least = G_MAXINT;

  /* A CPU takes the first column of a piece for its least. */
  g_autofree gint *firsts = g_new (gint, count);
  for (gint x = count - 1; x >= 0; x--) {
    firsts[x] = least = MIN (least, spans[x].first >> shift);
    resampler->words = MAX (resampler->words,
        ((spans[x].first + spans[x].count - 1) >> shift) - least + 1);
  }

  resampler->across_pitch = GST_ROUND_UP_N (count, MAX_LANES);
  resampler->across =
      reserve (self, (1 + resampler->words) * resampler->across_pitch);
  gint *table = &g_array_index (self->table, gint, resampler->across);
  for (gint x = 0; x < resampler->across_pitch; x++) {
    table[x] = firsts[MIN (x, count - 1)];
    for (gint i = 0; x < count && i < resampler->words; i++)
      table[(1 + i) * resampler->across_pitch + x] = get_word (self, taps,
          &spans[x], (table[x] + i) * (1 << shift) - spans[x].first);
  }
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

  for (gint i = 0; resampler->step > GST_CL_STEP_SAME && i < 2; i++) {
    const GstClSpanOfTaps *phase = &spans[i % taps->period];

    resampler->phase_columns[i] = phase->first;
    resampler->phase_words[i] = get_word (
        self, taps, phase, resampler->step == GST_CL_STEP_HALF ? 2 * i : 0);
  }
}

static void
set_resampler (
    Builder *self, GstClResampler *resampler, const GstClGeometry *geometry)
{
  resampler->left = geometry->left;
  resampler->columns = geometry->columns;
  resampler->down_pitch = 2 + count_rows (geometry);

  /* Sums start with what their short products lose, or with a half to round. */
  if (self->setup.is_short) {
    resampler->down_start =
        has_exact_rows (self, geometry) ? 0 : count_rows (geometry) / 2;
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

GBytes *
gst_cl_setup_new (
    const GstClConversion *conversion, GstClSetupNeeds *needs, gboolean *heavy)
{
  Builder self = { conversion, gst_cl_conversion_is_wide (conversion),
    .table = g_array_new (FALSE, TRUE, sizeof (gint)) };
  GstClResampler *resamplers = self.setup.resamplers;

  *needs = (GstClSetupNeeds){ 0 };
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
      if (resamplers[r].components >> c & 1)
        resamplers[r].lines[c] = (gint) needs->scratch_lines++;
    }
    gst_cl_geometry_clear (&self.geometries[r]);
  }

  const gsize size = self.table->len * sizeof (gint);
  memcpy (self.table->data, &self.setup, sizeof self.setup);
  return g_bytes_new_take (g_array_free (self.table, FALSE), size);
}
