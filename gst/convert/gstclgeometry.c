/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclgeometry.h"

#include <string.h>

#define MAX_STEP 8

enum
{
  GST_CL_GEOMETRY_FIELDS
};

typedef enum
{
  SCAN_PROGRESSIVE,
  SCAN_INTERLEAVED,
  SCAN_TOP_FIELD,
  SCAN_BOTTOM_FIELD,
} Scan;

/* What makes one output sample. */
typedef struct
{
  gint first, last;
  GArray *weights;
} Entry;

static void
entry_clear (gpointer entry)
{
  g_array_unref (((Entry *) entry)->weights);
}

static GArray *
entries_new (guint count)
{
  GArray *entries = g_array_new (FALSE, TRUE, sizeof (Entry));

  g_array_set_clear_func (entries, entry_clear);
  g_array_set_size (entries, count);
  for (guint i = 0; i < count; i++)
    g_array_index (entries, Entry, i).weights =
        g_array_new (FALSE, TRUE, sizeof (gint));
  return entries;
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

static GstClResampling
get_resampling (const GstClGeometry *self, const GstClConversion *conversion,
    guint filter, gboolean vertical)
{
  GstClResampling resampling = { conversion->method,
    get_axis (conversion->in, &conversion->from, filter % 2, vertical),
    get_axis (conversion->out, &conversion->to, filter / 2, vertical),
    1 << (self->wide ? 30 : 14) };

  if (resampling.from.length == resampling.to.length)
    resampling.method = GST_CL_METHOD_CHROMA;
  return resampling;
}

/* A field's samples lie where they do in the frame, and are made only of
 * samples of that field. */
static GArray *
weigh_rows (
    const GstClResampling *resampling, guint rows, guint source_rows, Scan scan)
{
  const gint top = gst_cl_axis_get_first (&resampling->from),
             bottom = gst_cl_axis_get_end (&resampling->from) - 1;
  GArray *entries = entries_new (rows);

  for (gint y = 0; y < (gint) rows; y++) {
    Entry *entry = &g_array_index (entries, Entry, y);
    const gint parity =
        scan == SCAN_INTERLEAVED ? y % 2 : scan == SCAN_BOTTOM_FIELD;
    const gdouble position = gst_cl_resampling_locate (
        resampling, scan > SCAN_INTERLEAVED ? 2 * y + parity : y);

    entry->last = bottom;
    if (scan == SCAN_PROGRESSIVE) {
      entry->first = gst_cl_resampling_weigh (
          resampling, position, top, bottom, entry->weights);
      continue;
    }

    const gint least = (top - parity + 1) / 2,
               most = MAX ((bottom - parity) / 2, least);
    entry->first = gst_cl_resampling_weigh (
        resampling, (position - parity) / 2, least, most, entry->weights);
    entry->last = MIN (most, (gint) source_rows - 1);
    if (scan == SCAN_INTERLEAVED) {
      entry->first = 2 * entry->first + parity;
      entry->last = MIN (2 * most + parity, bottom);
    }
  }
  return entries;
}

static gint
count_taps (const GArray *entries)
{
  guint most = 1;

  for (guint i = 0; i < entries->len; i++)
    most = MAX (most, g_array_index (entries, Entry, i).weights->len);
  return (gint) most;
}

static gint
count_zeros (const GArray *entries)
{
  gint bits = 0;

  for (guint i = 0; i < entries->len; i++) {
    const GArray *weights = g_array_index (entries, Entry, i).weights;

    for (guint t = 0; t < weights->len; t++)
      bits |= g_array_index (weights, gint, t);
  }
  return bits % (1 << 9) == 0 ? 9 : bits % (1 << 7) == 0 ? 7 : 0;
}

/* So that there are few kernels. */
static gint
round_taps (gint taps)
{
  if (taps <= 4 || taps > GST_CL_MAX_TAPS)
    return taps;
  return taps <= 8 ? GST_ROUND_UP_2 (taps) : GST_ROUND_UP_4 (taps);
}

/* The edges are left to the kernel, which repeats the outermost columns. */
static GArray *
weigh_periodic (GstClGeometry *self, guint filter,
    const GstClResampling *resampling, guint columns)
{
  const gint left = gst_cl_axis_get_first (&resampling->from);
  const gint from = resampling->from.length * resampling->to.pixels,
             to = resampling->to.length * resampling->from.pixels;
  const gint common = gst_util_greatest_common_divisor (from, to),
             period = to / common, step = from / common;

  if (period > GST_CL_MAX_PERIOD || step > MAX_STEP)
    return NULL;

  g_autoptr (GArray) phases = entries_new (period);
  for (gint i = 0; i < period; i++) {
    Entry *phase = &g_array_index (phases, Entry, i);

    phase->first = gst_cl_resampling_weigh (resampling,
                       gst_cl_resampling_locate (resampling, i), -G_MAXINT,
                       G_MAXINT, phase->weights) -
        left;
  }
  if (count_taps (phases) > GST_CL_MAX_TAPS)
    return NULL;

  self->period[filter] = period;
  self->step[filter] = step;
  GArray *entries = entries_new (columns);
  for (gint x = 0; x < MAX ((gint) columns, period); x++) {
    const Entry *phase = &g_array_index (phases, Entry, x % period);

    self->phases[filter][x % period][0] = phase->first;
    memcpy (&self->phases[filter][x % period][1], phase->weights->data,
        phase->weights->len * sizeof (gint));
    if (x < (gint) columns) {
      g_array_index (entries, Entry, x).first =
          phase->first + x / period * step;
      g_array_append_vals (g_array_index (entries, Entry, x).weights,
          phase->weights->data, phase->weights->len);
    }
  }
  self->h_taps[filter] = count_taps (phases);
  return entries;
}

static GArray *
weigh_columns (GstClGeometry *self, guint filter,
    const GstClResampling *resampling, guint columns)
{
  const gint left = gst_cl_axis_get_first (&resampling->from),
             end = gst_cl_axis_get_end (&resampling->from);
  const gboolean fills =
      gst_cl_axis_get_end (&resampling->to) == (gint) columns &&
      resampling->to.start == 0;
  GArray *entries =
      fills ? weigh_periodic (self, filter, resampling, columns) : NULL;

  if (entries)
    return entries;

  entries = entries_new (columns);
  for (gint x = 0; x < (gint) columns; x++) {
    Entry *entry = &g_array_index (entries, Entry, x);

    entry->first = gst_cl_resampling_weigh (resampling,
                       gst_cl_resampling_locate (resampling, x), left, end - 1,
                       entry->weights) -
        left;
  }
  self->h_taps[filter] = round_taps (count_taps (entries));

  /* Weights of 0 come first where they would lie beyond the last column. */
  for (guint x = 0; x < columns; x++) {
    Entry *entry = &g_array_index (entries, Entry, x);

    for (; entry->first > 0 && entry->first + self->h_taps[filter] > end - left;
         entry->first--)
      g_array_prepend_vals (entry->weights, &(gint){ 0 }, 1);
  }
  return entries;
}

static gint
append_entries (GstClGeometry *self, GArray *table, const GArray *entries,
    gint taps, gboolean with_last)
{
  const gint start = (gint) table->len;

  for (guint i = 0; i < entries->len; i++) {
    Entry *entry = &g_array_index (entries, Entry, i);

    g_array_append_val (table, entry->first);
    if (with_last)
      g_array_append_val (table, entry->last);
    g_array_set_size (entry->weights, taps);
    g_array_append_vals (table, entry->weights->data, taps);
    for (gint t = 0; t < taps; t++)
      self->overshoots |= g_array_index (entry->weights, gint, t) < 0;
  }
  return start;
}

static Scan
get_scan (const GstVideoInfo *info, guint variant)
{
  switch (GST_VIDEO_INFO_INTERLACE_MODE (info)) {
    case GST_VIDEO_INTERLACE_MODE_INTERLEAVED:
      return SCAN_INTERLEAVED;
    case GST_VIDEO_INTERLACE_MODE_MIXED:
      return variant ? SCAN_INTERLEAVED : SCAN_PROGRESSIVE;
    case GST_VIDEO_INTERLACE_MODE_ALTERNATE:
      return variant ? SCAN_BOTTOM_FIELD : SCAN_TOP_FIELD;
    default:
      return SCAN_PROGRESSIVE;
  }
}

static void
add_filter (GstClGeometry *self, const GstClConversion *conversion,
    guint filter, GArray **tables, guint n_tables)
{
  const GstClResampling across =
                            get_resampling (self, conversion, filter, FALSE),
                        down = get_resampling (self, conversion, filter, TRUE);
  const gint per_field = GST_VIDEO_INFO_INTERLACE_MODE (conversion->out) ==
          GST_VIDEO_INTERLACE_MODE_ALTERNATE
      ? 2
      : 1;
  gint fields[N_FIELDS] = {
    [UNIT] = 1,
    [LEFT] = gst_cl_axis_get_first (&across.from),
    [COLUMNS] = gst_cl_axis_get_end (&across.from) -
        gst_cl_axis_get_first (&across.from),
    [WIDTH] = GST_VIDEO_INFO_COMP_WIDTH (conversion->out, filter / 2),
    [HEIGHT] = GST_VIDEO_INFO_COMP_HEIGHT (conversion->out, filter / 2),
    [PICTURE_LEFT] = gst_cl_axis_get_first (&across.to),
    [PICTURE_RIGHT] = gst_cl_axis_get_end (&across.to),
    [PICTURE_TOP] = gst_cl_axis_get_first (&down.to) / per_field,
    [PICTURE_BOTTOM] =
        (gst_cl_axis_get_end (&down.to) + per_field - 1) / per_field,
  };
  const gboolean used = self->components[filter] != 0;
  g_autoptr (GArray) columns =
      used ? weigh_columns (self, filter, &across, fields[WIDTH]) : NULL;
  GArray *rows[2] = { NULL };

  for (guint i = 0; used && i < n_tables; i++) {
    rows[i] = weigh_rows (&down, fields[HEIGHT],
        GST_VIDEO_INFO_COMP_HEIGHT (conversion->in, filter % 2),
        get_scan (conversion->in, i));
    self->v_taps[filter] =
        MAX (self->v_taps[filter], round_taps (count_taps (rows[i])));
    self->v_zeros[filter] =
        MIN (i ? self->v_zeros[filter] : G_MAXINT, count_zeros (rows[i]));
  }

  fields[H_COUNT] = self->h_taps[filter];
  fields[V_COUNT] = self->v_taps[filter];
  for (guint i = 0; i < n_tables; i++) {
    if (used) {
      fields[ROW_STEP] =
          get_scan (conversion->in, i) == SCAN_INTERLEAVED ? 2 : 1;
      fields[H_TABLE] =
          append_entries (self, tables[i], columns, fields[H_COUNT], FALSE);
      fields[V_TABLE] =
          append_entries (self, tables[i], rows[i], fields[V_COUNT], TRUE);
      g_array_unref (rows[i]);
    }
    memcpy (&g_array_index (tables[i], gint, (gsize) filter * N_FIELDS), fields,
        sizeof fields);
  }

  self->most_columns = MAX (self->most_columns, used ? fields[COLUMNS] : 0);
  self->work += (gdouble) fields[WIDTH] * fields[HEIGHT] * fields[H_COUNT] *
      fields[V_COUNT];
}

void
gst_cl_geometry_init (GstClGeometry *self, const GstClConversion *conversion)
{
  const guint n_tables =
      get_scan (conversion->in, 0) == get_scan (conversion->in, 1) ? 1 : 2;
  GArray *tables[2];

  for (guint i = 0; i < n_tables; i++)
    tables[i] = g_array_set_size (
        g_array_new (FALSE, TRUE, sizeof (gint)), GST_CL_N_FILTERS * N_FIELDS);
  for (guint i = 0; i < GST_CL_N_FILTERS; i++)
    add_filter (self, conversion, i, tables, n_tables);

  for (guint i = 0; i < n_tables; i++) {
    const gsize size = tables[i]->len * sizeof (gint);

    self->tables[i] = g_bytes_new_take (g_array_free (tables[i], FALSE), size);
  }
  if (n_tables == 1)
    self->tables[1] = g_bytes_ref (self->tables[0]);
}
