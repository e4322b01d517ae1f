/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "conversion.h"

#include <math.h>

/* Where samples lie in one direction. */
typedef struct
{
  gint start, length; /* of the picture, in pixels */
  gint pixels; /* for each sample */
  gdouble site; /* of the first sample */
  gint first, last; /* the samples that have a part in the picture */
  gint top_parity; /* of the samples of the top field */
} Axis;

/* The samples of one component, as their codes. */
typedef struct
{
  gint width, height;
  gdouble *codes;
  Axis across, down;
} Component;

static void
unpack (const GstVideoInfo *info, const guint8 *data, Component *components)
{
  const GstVideoFormatInfo *format = info->finfo;
  const guint bits = gst_video_format_get_info (format->unpack_format)->bits;
  g_autofree guint16 *line = g_new0 (guint16, 4 * (gsize) (info->width + 16));
  gpointer planes[GST_VIDEO_MAX_PLANES];

  /* GStreamer swaps U and V in the last pixel of an odd row of VYUY. */
  const gint width = info->width +
      (format->format == GST_VIDEO_FORMAT_VYUY && info->width % 2);

  for (guint i = 0; i < GST_VIDEO_MAX_PLANES; i++)
    planes[i] = (gpointer) (data + info->offset[i]);

  for (guint c = 0; c < format->n_components; c++) {
    Component *self = &components[c];

    self->width = GST_VIDEO_INFO_COMP_WIDTH (info, c);
    self->height = GST_VIDEO_INFO_COMP_HEIGHT (info, c);
    self->codes = g_new (gdouble, (gsize) self->width * self->height);
    for (gint y = 0; y < self->height; y++) {
      format->unpack_func (format, GST_VIDEO_PACK_FLAG_TRUNCATE_RANGE, line,
          planes, info->stride, 0, y << format->h_sub[c], width);
      for (gint x = 0; x < self->width; x++) {
        const guint at = 4 * (x << format->w_sub[c]) + (c + 1) % 4;

        self->codes[y * self->width + x] =
            (bits == 8 ? ((guint8 *) line)[at] : line[at]) >>
            (bits - format->depth[c]);
      }
    }
  }
}

static Axis
make_axis (gint start, gint length, gint pixels, gboolean cosited)
{
  return (Axis){ start, length, pixels, cosited ? 0.5 : pixels / 2.0,
    start / pixels, (start + length - 1) / pixels };
}

static void
place (const GstVideoInfo *info, GstVideoRectangle area, Component *components)
{
  for (guint c = 0; c < GST_VIDEO_INFO_N_COMPONENTS (info); c++) {
    components[c].across = make_axis (area.x, area.w ? area.w : info->width,
        1 << info->finfo->w_sub[c],
        (info->chroma_site & GST_VIDEO_CHROMA_SITE_H_COSITED) != 0);
    components[c].down = make_axis (area.y, area.h ? area.h : info->height,
        1 << info->finfo->h_sub[c],
        (info->chroma_site & GST_VIDEO_CHROMA_SITE_V_COSITED) != 0);
  }
}

static void
transpose (Component *self)
{
  const Component old = *self;

  *self = (Component){ old.height, old.width,
    g_new (gdouble, (gsize) old.width * old.height), old.down, old.across };
  for (gint n = 0; n < old.width * old.height; n++)
    self->codes[n] = old.codes[n % old.height * old.width + n / old.height];
  g_free (old.codes);
}

/* Top to bottom. */
static void
mirror (Component *self)
{
  const Axis old = self->down;
  const gint last = self->height - 1;

  for (gint n = 0; n < self->height / 2 * self->width; n++) {
    gdouble *other = &self->codes[(last - n / self->width) * self->width +
                n % self->width],
            code = *other;

    *other = self->codes[n];
    self->codes[n] = code;
  }
  self->down = (Axis){ self->height * old.pixels - old.start - old.length,
    old.length, old.pixels, old.pixels - old.site, last - old.last,
    last - old.first, last % 2 };
}

/* As a word of transpositions and mirrorings. */
static void
turn (Component *self, GstVideoOrientationMethod direction)
{
  static const gchar *const steps[] = { "", "mt", "mtmt", "tm", "tmt", "m", "t",
    "mtm" };

  for (const gchar *step = steps[direction]; self->width && *step; step++)
    (*step == 't' ? transpose : mirror) (self);
}

/* Mitchell and Netravali's cubics, and the others. */
static gdouble
response (const gchar *method, gdouble x)
{
  const gboolean mitchell = g_str_equal (method, "mitchell");
  const gdouble b = mitchell ? 1 / 3.0 : g_str_equal (method, "spline"),
                c = mitchell ? 1 / 3.0 : g_str_equal (method, "bicubic") / 2.0;

  if (g_str_equal (method, "bilinear"))
    return x < 1 ? 1 - x : 0;
  if (g_str_equal (method, "lanczos"))
    return x < 1e-9 ? 1
        : x < 3 ? 3 * sin (G_PI * x) * sin (G_PI * x / 3) / pow (G_PI * x, 2)
                : 0;
  if (x < 1)
    return (12 - 9 * b - 6 * c) * pow (x, 3) + (-18 + 12 * b + 6 * c) * x * x +
        6 - 2 * b;
  return x < 2 ? (-b - 6 * c) * pow (x, 3) + (6 * b + 30 * c) * x * x +
          (-12 * b - 48 * c) * x + 8 * b + 24 * c
               : 0;
}

/* Output sample @index, of the line of samples that are @pitch apart. */
static gdouble
resample (const Conversion *self, Axis from, Axis to, gboolean fields,
    gint index, const gdouble *line, gssize pitch)
{
  const gchar *method = self->method;
  const gdouble zoom = (gdouble) from.length / to.length;
  const gdouble pixel =
      (index * to.pixels + to.site - to.start) * zoom + from.start;
  const gdouble centre = (pixel - from.site) / from.pixels;
  const gdouble width =
      self->narrow && zoom != 1 ? 1 : MAX (zoom * to.pixels / from.pixels, 1);
  const gint step = fields ? 2 : 1, parity = (index + from.top_parity) % step;
  const gint nearest =
                 step * (gint) floor ((centre - parity) / step + 0.5 + 1e-9) +
      parity,
             reach = step * (gint) (3 * width + 2);
  gint first = from.first, last = from.last;
  gdouble sum = 0, total = 0;

  first += first % step != parity;
  last -= last % step != parity;
  if (zoom != 1 && g_str_equal (method, "nearest"))
    return line[CLAMP (nearest, first, last) * pitch];

  /* At the same size, a sample counts by how much of it the output's covers. */
  for (gint i = nearest - reach; i <= nearest + reach; i += step) {
    const gdouble offset = (i - centre) / step;
    const gdouble weight = zoom == 1
        ? MAX (
              MIN (offset + 0.5, width / 2) - MAX (offset - 0.5, -width / 2), 0)
        : response (method, fabs (offset) / width);

    sum += weight * line[CLAMP (i, first, last) * pitch];
    total += weight;
  }
  return sum / total;
}

/* A code is @black plus @span times the signal. */
static void
get_range (const GstVideoInfo *info, guint c, gdouble *black, gdouble *span)
{
  const gdouble unit = pow (2, (gint) info->finfo->depth[c] - 8);
  const gboolean chroma = GST_VIDEO_INFO_IS_YUV (info) && (c == 1 || c == 2);
  const gboolean limited =
      c < 3 && info->colorimetry.range == GST_VIDEO_COLOR_RANGE_16_235;

  *black = unit * (chroma ? 128 : limited ? 16 : 0);
  *span = limited ? unit * (chroma ? 224 : 219) : 256 * unit - 1;
}

static void
get_weights (const GstVideoInfo *info, gdouble *kr, gdouble *kb)
{
  const GstVideoColorMatrix matrix = info->colorimetry.matrix;

  *kr = matrix == GST_VIDEO_COLOR_MATRIX_BT709  ? 0.2126
      : matrix == GST_VIDEO_COLOR_MATRIX_BT2020 ? 0.2627
                                                : 0.299;
  *kb = matrix == GST_VIDEO_COLOR_MATRIX_BT709  ? 0.0722
      : matrix == GST_VIDEO_COLOR_MATRIX_BT2020 ? 0.0593
                                                : 0.114;
}

/* The output's signal @c, of the input's signals @v. */
static gdouble
mix (const Conversion *self, const gdouble *v, guint c)
{
  const gboolean rgb_in = GST_VIDEO_INFO_IS_RGB (self->in);
  gdouble r = v[0], g = v[1], b = v[2], kr, kb;

  if (!rgb_in) {
    get_weights (self->in, &kr, &kb);
    r = v[0] + 2 * (1 - kr) * v[2];
    b = v[0] + 2 * (1 - kb) * v[1];
    g = (v[0] - kr * r - kb * b) / (1 - kr - kb);
  }

  if (self->map) {
    gdouble rgb[] = { CLAMP (r, 0, 1), CLAMP (g, 0, 1), CLAMP (b, 0, 1) };

    self->map (rgb, self->map_data);
    r = rgb[0];
    g = rgb[1];
    b = rgb[2];
  }

  get_weights (self->out, &kr, &kb);
  gdouble y = kr * r + (1 - kr - kb) * g + kb * b;
  if (self->gray)
    r = g = b = y = rgb_in || self->map ? y : v[0];

  const gdouble rgb[] = { r, g, b, v[3] },
                yuv[] = { y, (b - y) / (2 - 2 * kb), (r - y) / (2 - 2 * kr),
                  v[3] };
  return (GST_VIDEO_INFO_IS_RGB (self->out) ? rgb : yuv)[c];
}

static gboolean
is_inside (Axis axis, gint index)
{
  return (index + 1) * axis.pixels > axis.start &&
      index * axis.pixels < axis.start + axis.length;
}

/* The rows of @in that make row @y of @out. */
static gdouble *
resample_rows (
    const Conversion *self, const Component *in, const Component *out, gint y)
{
  gdouble *row = g_new (gdouble, in->width);

  for (gint x = 0; x < in->width; x++)
    row[x] = resample (
        self, in->down, out->down, self->fields, y, in->codes + x, in->width);
  return row;
}

/* After the input's components come its colours times its alpha, and that alpha
 * at their samples. Their width is 0 where alpha is no weight. */
#define WEIGHTED 4
#define ALPHAS 8
#define N_PARTS 12

static void
weigh_by_alpha (const Conversion *self, Component *in, const Component *out)
{
  const gboolean on_side = conversion_transposes (self->direction);
  const gboolean scales =
      in->across.length != (on_side ? out->down : out->across).length ||
      in->down.length != (on_side ? out->across : out->down).length;

  const gboolean weighs = self->opacity > 0
      ? scales || self->out->finfo->w_sub[1] > 0
      : scales && GST_VIDEO_INFO_HAS_ALPHA (self->out);

  for (guint i = 0; weighs && GST_VIDEO_INFO_HAS_ALPHA (self->in) && i < 3;
       i++) {
    const gint width = in[i].width, count = width * in[i].height;

    in[WEIGHTED + i] = in[ALPHAS + i] = in[i];
    in[WEIGHTED + i].codes = g_new (gdouble, count);
    in[ALPHAS + i].codes = g_new (gdouble, count);
    for (gint n = 0; n < count; n++) {
      const gint x = n % width << self->in->finfo->w_sub[i],
                 y = n / width << self->in->finfo->h_sub[i];

      in[ALPHAS + i].codes[n] = in[3].codes[y * in[3].width + x] /
          ((1 << self->in->finfo->depth[3]) - 1);
      in[WEIGHTED + i].codes[n] = in[ALPHAS + i].codes[n] * in[i].codes[n];
    }
  }
}

/* The share of a sample's pixels that lie in the picture, of those within
 * @size. */
static gdouble
get_coverage (Axis axis, gint index, gint size)
{
  const gint first = index * axis.pixels, end = MIN (first + axis.pixels, size);

  return (gdouble) MAX (
             MIN (end, axis.start + axis.length) - MAX (first, axis.start), 0) /
      (end - first);
}

/* The error in a colour counts by its alpha, where that is a weight. A layer
 * has no error, and is blended into @out. */
static gdouble
take_row (const Conversion *self, const Component *in, const Component *out,
    guint c, gint y)
{
  const Axis across = out->across, down = out->down;
  const guint n_in = GST_VIDEO_INFO_N_COMPONENTS (self->in);
  gdouble *rows[N_PARTS] = { NULL };
  gdouble worst = 0, black, span;

  for (guint i = 0; i < N_PARTS; i++)
    rows[i] = in[i].width ? resample_rows (self, &in[i], out, y) : NULL;

  for (gint x = 0; x < out->width; x++) {
    gdouble signals[4] = { 0, 0, 0, 1 }, visible = 1;

    for (guint i = 0; i < n_in && is_inside (across, x) && is_inside (down, y);
         i++) {
      const Axis from = in[i].across;
      const gdouble alpha = rows[ALPHAS + i]
          ? resample (self, from, across, FALSE, x, rows[ALPHAS + i], 1)
          : 0;
      const gdouble code = resample (self, from, across, FALSE, x,
                               rows[alpha > 0 ? WEIGHTED + i : i], 1) /
          (alpha > 0 ? alpha : 1);

      if (rows[ALPHAS + i] && c < 3)
        visible = CLAMP (alpha, 0, visible);
      get_range (self->in, i, &black, &span);
      signals[i] =
          (CLAMP (code, 0, (1 << self->in->finfo->depth[i]) - 1) - black) /
          span;
    }

    get_range (self->out, c, &black, &span);
    gdouble *got = &out->codes[y * out->width + x];
    const gdouble error = CLAMP (black + span * mix (self, signals, c), 0,
                              (1 << self->out->finfo->depth[c]) - 1) -
        *got;

    *got += error * self->opacity * signals[3] *
        get_coverage (across, x, self->out->width) *
        get_coverage (down, y, self->out->height);
    worst = MAX (worst, visible * fabs (error));
  }
  for (guint i = 0; i < N_PARTS; i++)
    g_free (rows[i]);
  return worst;
}

static gdouble
take_picture (const Conversion *self, const guint8 *input, Component *out)
{
  Component in[N_PARTS] = { 0 };
  gdouble worst = 0;

  unpack (self->in, input, in);
  place (self->in, self->from, in);
  place (self->out, self->to, out);
  weigh_by_alpha (self, in, out);
  for (guint c = 0; c < N_PARTS; c++)
    turn (&in[c], self->direction);
  for (guint c = 0; c < 4; c++) {
    for (gint y = 0; y < out[c].height; y++)
      worst = fmax (worst, take_row (self, in, &out[c], c, y));
  }

  for (guint c = 0; c < N_PARTS; c++)
    g_free (in[c].codes);
  return worst;
}

gdouble
conversion_get_error (
    const Conversion *self, const guint8 *input, const guint8 *output)
{
  Component out[4] = { 0 };

  unpack (self->out, output, out);
  const gdouble worst = take_picture (self, input, out);
  for (guint c = 0; c < 4; c++)
    g_free (out[c].codes);
  return worst;
}

gdouble
composition_get_error (const Conversion *layers, const guint8 *const *inputs,
    guint count, const guint8 *output)
{
  Component got[4] = { 0 }, wanted[4] = { 0 };
  gdouble worst = 0, black, span;

  unpack (layers->out, output, got);
  unpack (layers->out, output, wanted);
  for (guint c = 0; c < 3; c++) {
    get_range (layers->out, c, &black, &span);
    for (gint n = 0; n < wanted[c].width * wanted[c].height; n++)
      wanted[c].codes[n] = black;
  }
  for (guint i = 0; i < count; i++)
    take_picture (&layers[i], inputs[i], wanted);

  for (guint c = 0; c < 4; c++) {
    for (gint n = 0; n < got[c].width * got[c].height; n++)
      worst = fmax (worst, fabs (got[c].codes[n] - wanted[c].codes[n]));
    g_free (got[c].codes);
    g_free (wanted[c].codes);
  }
  return worst;
}
