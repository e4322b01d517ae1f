/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclgeometry.h"

#define MAX_PERIOD 4
#define MAX_ADVANCE 8

#define SPAN(taps, index) \
  (&g_array_index ((taps)->spans, GstClSpanOfTaps, index))

typedef enum
{
  SCAN_PROGRESSIVE,
  SCAN_INTERLEAVED,
  SCAN_TOP_FIELD,
  SCAN_BOTTOM_FIELD,
} Scan;

static void
taps_init (GstClTaps *self)
{
  *self = (GstClTaps){ g_array_new (FALSE, FALSE, sizeof (GstClSpanOfTaps)),
    g_array_new (FALSE, FALSE, sizeof (gint)), .stride = 1 };
}

static void
taps_clear (GstClTaps *self)
{
  g_clear_pointer (&self->spans, g_array_unref);
  g_clear_pointer (&self->weights, g_array_unref);
}

static void
add_span (GstClTaps *self, gint first, const GArray *weights)
{
  const GstClSpanOfTaps span = { first, (gint) weights->len,
    self->weights->len };

  g_array_append_val (self->spans, span);
  g_array_append_vals (self->weights, weights->data, weights->len);
  self->taps = MAX (self->taps, span.count);
}

/* The output's bytes depend on these steps. */
static gint
round_taps (gint taps)
{
  if (taps <= 4 || taps > GST_CL_MAX_SHORT_TAPS)
    return taps;
  return taps <= 8 ? GST_ROUND_UP_2 (taps) : GST_ROUND_UP_4 (taps);
}

static void
gather_bits (GstClTaps *self)
{
  for (guint i = 0; i < self->spans->len; i++) {
    for (gint t = 0; t < SPAN (self, i)->count; t++)
      self->bits |=
          g_array_index (self->weights, gint, SPAN (self, i)->offset + t);
  }
}

static GstClAxis
get_axis (const GstVideoInfo *info, const GstVideoRectangle *area,
    guint lattice, gboolean vertical)
{
  if (vertical)
    return (GstClAxis){ area->y, area->h, 1 << info->finfo->h_sub[lattice],
      (info->chroma_site & GST_VIDEO_CHROMA_SITE_V_COSITED) != 0 };
  return (GstClAxis){ area->x, area->w, 1 << info->finfo->w_sub[lattice],
    (info->chroma_site & GST_VIDEO_CHROMA_SITE_H_COSITED) != 0 };
}

/* Down the input's columns if it is @vertical, else along its rows. */
static GstClResampling
get_resampling (
    const GstClConversion *conversion, guint from, guint to, gboolean vertical)
{
  const GstClConvertSettings *settings = conversion->settings;
  const GstClDirection direction = gst_cl_conversion_get_direction (conversion);
  const gboolean goes_down = vertical != direction.transposes;
  GstClResampling resampling = { settings->method,
    get_axis (conversion->in, &conversion->from, from, vertical),
    get_axis (conversion->out, &conversion->to, to, goes_down),
    1 << (gst_cl_conversion_is_wide (conversion) ? 30 : 14),
    goes_down ? direction.mirrors_y : direction.mirrors_x,
    !settings->antialias };

  resampling.trims = settings->trims_edges && settings->antialias &&
      resampling.from.length > resampling.to.length;
  if (resampling.from.length != resampling.to.length)
    return resampling;

  const gboolean repeats = resampling.from.pixels > resampling.to.pixels &&
      settings->chroma_resampler == GST_VIDEO_RESAMPLER_METHOD_NEAREST;
  resampling.method = repeats ? GST_CL_METHOD_NEAREST : GST_CL_METHOD_CHROMA;
  resampling.from.cosited &= !repeats;
  resampling.stays_narrow = FALSE;
  return resampling;
}

static gboolean
is_alternate (const GstVideoInfo *info)
{
  return info->interlace_mode == GST_VIDEO_INTERLACE_MODE_ALTERNATE;
}

/* No field is left of a picture on its side, nor in a progressive output. There
 * a field that comes alone makes a whole picture. */
static Scan
get_scan (const GstClConversion *conversion, guint field)
{
  if (gst_cl_conversion_get_direction (conversion).transposes ||
      (!GST_VIDEO_INFO_IS_INTERLACED (conversion->out) &&
          !is_alternate (conversion->in)))
    return SCAN_PROGRESSIVE;

  switch (GST_VIDEO_INFO_INTERLACE_MODE (conversion->in)) {
    case GST_VIDEO_INTERLACE_MODE_INTERLEAVED:
      return SCAN_INTERLEAVED;
    case GST_VIDEO_INTERLACE_MODE_MIXED:
      return field ? SCAN_INTERLEAVED : SCAN_PROGRESSIVE;
    case GST_VIDEO_INTERLACE_MODE_ALTERNATE:
      return field ? SCAN_BOTTOM_FIELD : SCAN_TOP_FIELD;
    default:
      return SCAN_PROGRESSIVE;
  }
}

/* A field's samples lie where they do in the frame, and are made only of
 * samples of that field. */
static void
weigh_rows (GstClTaps *self, const GstClResampling *resampling, gint rows,
    gint source_rows, Scan scan, gboolean makes_field)
{
  GstClResampling filter = *resampling;

  const gint top = gst_cl_axis_get_first (&resampling->from),
             bottom = gst_cl_axis_get_end (&resampling->from) - 1;
  g_autoptr (GArray) weights = g_array_new (FALSE, FALSE, sizeof (gint));

  taps_init (self);
  self->stride = scan == SCAN_INTERLEAVED ? 2 : 1;
  if (scan > SCAN_INTERLEAVED && !makes_field)
    filter.to.length *= 2;
  for (gint y = 0; y < rows; y++) {
    const gint parity =
        scan == SCAN_INTERLEAVED ? y % 2 : scan == SCAN_BOTTOM_FIELD;
    const gdouble position =
        gst_cl_resampling_locate (resampling, makes_field ? 2 * y + parity : y);

    if (scan == SCAN_PROGRESSIVE) {
      add_span (self,
          gst_cl_resampling_weigh (resampling, position, top, bottom, weights),
          weights);
      continue;
    }

    /* A picture of one row has none in its other field. */
    const gint least = (top - parity + 1) / 2,
               most = MAX ((bottom - parity) / 2, least);
    const gint first = gst_cl_resampling_weigh (
        &filter, (position - parity) / 2, least, most, weights);
    add_span (self,
        scan == SCAN_INTERLEAVED ? MIN (2 * first + parity, bottom)
                                 : MIN (first, source_rows - 1),
        weights);
  }
  self->taps = round_taps (self->taps);
  gather_bits (self);
}

/* FALSE unless the sizes are in a simple ratio. The edges are left to the
 * kernel, which repeats the outermost columns. */
static gboolean
weigh_periodic (
    GstClTaps *self, const GstClResampling *resampling, gint columns)
{
  const gint from = resampling->from.length * resampling->to.pixels,
             to = resampling->to.length * resampling->from.pixels;
  const gint common = gst_util_greatest_common_divisor (from, to),
             period = to / common, advance = from / common;

  if (period > MAX_PERIOD || advance > MAX_ADVANCE || resampling->mirrors ||
      resampling->trims || resampling->to.start != 0 ||
      gst_cl_axis_get_end (&resampling->to) < columns)
    return FALSE;

  g_autoptr (GArray) weights = g_array_new (FALSE, FALSE, sizeof (gint));
  taps_init (self);
  for (gint x = 0; x < period; x++) {
    const gint first = gst_cl_resampling_weigh (resampling,
        gst_cl_resampling_locate (resampling, x), -G_MAXINT, G_MAXINT, weights);

    add_span (self, first - gst_cl_axis_get_first (&resampling->from), weights);
  }
  if (self->taps > GST_CL_MAX_SHORT_TAPS) {
    taps_clear (self);
    return FALSE;
  }

  g_array_set_size (self->spans, MIN (period, columns));
  gather_bits (self);
  g_array_set_size (self->spans, columns);
  for (gint x = period; x < columns; x++) {
    *SPAN (self, x) = *SPAN (self, x - period);
    SPAN (self, x)->first += advance;
  }
  self->period = period;
  self->advance = advance;
  return TRUE;
}

static void
weigh_columns (GstClTaps *self, const GstClResampling *resampling, gint columns)
{
  const gint left = gst_cl_axis_get_first (&resampling->from),
             right = gst_cl_axis_get_end (&resampling->from) - 1;
  g_autoptr (GArray) weights = g_array_new (FALSE, FALSE, sizeof (gint));

  taps_init (self);
  for (gint x = 0; x < columns; x++)
    add_span (self,
        gst_cl_resampling_weigh (resampling,
            gst_cl_resampling_locate (resampling, x), left, right, weights) -
            left,
        weights);
  self->taps = round_taps (self->taps);
  gather_bits (self);
}

void
gst_cl_geometry_init (GstClGeometry *self, const GstClConversion *conversion,
    guint from, guint to)
{
  const GstClResampling across = get_resampling (conversion, from, to, FALSE),
                        down = get_resampling (conversion, from, to, TRUE);
  const GstVideoRectangle size = gst_cl_direction_transpose (
      gst_cl_conversion_get_direction (conversion),
      (GstVideoRectangle){ .w = GST_VIDEO_INFO_COMP_WIDTH (conversion->out, to),
          .h = GST_VIDEO_INFO_COMP_HEIGHT (conversion->out, to) });

  *self = (GstClGeometry){ gst_cl_axis_get_first (&across.from) };
  self->columns = gst_cl_axis_get_end (&across.from) - self->left;
  if (!weigh_periodic (&self->across, &across, size.w))
    weigh_columns (&self->across, &across, size.w);

  for (guint field = 0; field < 2; field++) {
    const Scan scan = get_scan (conversion, field);

    if (field == 0 || scan != get_scan (conversion, 0))
      weigh_rows (&self->down[field], &down, size.h,
          GST_VIDEO_INFO_COMP_HEIGHT (conversion->in, from), scan,
          is_alternate (conversion->out));
  }
}

void
gst_cl_geometry_clear (GstClGeometry *self)
{
  taps_clear (&self->across);
  taps_clear (&self->down[0]);
  taps_clear (&self->down[1]);
}

GstVideoRectangle
gst_cl_geometry_get_picture (const GstClConversion *conversion, guint lattice)
{
  const GstClAxis across = get_axis (
                      conversion->out, &conversion->to, lattice, FALSE),
                  down = get_axis (
                      conversion->out, &conversion->to, lattice, TRUE);
  const gint per_field = is_alternate (conversion->out) ? 2 : 1;
  const gint left = gst_cl_axis_get_first (&across),
             top = gst_cl_axis_get_first (&down) / per_field;

  return (GstVideoRectangle){ left, top, gst_cl_axis_get_end (&across) - left,
    (gst_cl_axis_get_end (&down) + per_field - 1) / per_field - top };
}
