/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclconversion.h"

#include <math.h>
#include <string.h>

#include "gstclaccessors.h"
#include "gstclcolor.h"
#include "gstclgeometry.h"
#include "gstclkernels.h"

/* More taps than this may take a small GPU a good part of a second. */
#define HEAVY_WORK 2e8

/* A Bayer sample is read as the sum of four. */
#define BAYER_DEPTH 10

enum
{
  USE_INPUT,
  USE_OUTPUT,
  USE_SCRATCH
};

/* All that the kernel's text depends on. */
typedef struct
{
  const GstClConversion *conversion;
  GstClGeometry geometry;
  gint src_depth[4], src_lattice[4], dst_depth[4], dst_lattice[4];
  gint matrix[4][4], bias[4], black[4];
  gint samples[2][2];
  gint line_of[GST_CL_N_FILTERS][4], n_lines;
  guint src_components, src_planes, dst_planes;
  gboolean two_passes, many_taps;
} Design;

/* The bias is taken from the rounded weights, so that black stays black. */
static void
design_colors (Design *self)
{
  const GstClConversion *conversion = self->conversion;
  const gdouble weight_unit = self->geometry.wide ? 1 << 29 : 1 << 13,
                sum_unit = 1 << 27;
  GstVideoInfo in = *conversion->in;
  GstClColorMatrix colors;

  if (conversion->bayer)
    gst_video_info_set_format (&in, GST_VIDEO_FORMAT_RGB, 1, 1);
  gst_cl_color_matrix_init (&colors, &in, conversion->out, conversion->gray,
      conversion->gray_weights);

  for (guint i = 0; i < GST_VIDEO_INFO_N_COMPONENTS (&in); i++) {
    self->src_depth[i] = conversion->bayer
        ? BAYER_DEPTH
        : (gint) GST_VIDEO_INFO_COMP_DEPTH (&in, i);
    self->src_lattice[i] = gst_cl_lattice_of (in.finfo, i);
  }

  for (guint i = 0; i < GST_VIDEO_INFO_N_COMPONENTS (conversion->out); i++) {
    const gdouble levels = 1 << GST_VIDEO_INFO_COMP_DEPTH (conversion->out, i);
    gdouble bias = colors.black_out[i] + 0.5 / levels;

    for (guint j = 0; j < 4; j++) {
      self->matrix[i][j] = (gint) lround (colors.weights[i][j] * weight_unit);
      bias -= self->matrix[i][j] / weight_unit * colors.black_in[j];
    }
    self->bias[i] = (gint) lround (bias * sum_unit);
    self->black[i] = (gint) lround (colors.black_out[i] * levels);
  }
}

/* A plane whose components are all constant is left to its blank. */
static void
design_planes (Design *self)
{
  const GstVideoFormatInfo *in = self->conversion->in->finfo,
                           *out = self->conversion->out->finfo;

  for (guint i = 0; i < out->n_components; i++) {
    for (guint j = 0; j < 4; j++) {
      if (self->matrix[i][j] == 0)
        continue;

      self->geometry
          .components[2 * gst_cl_lattice_of (out, i) + self->src_lattice[j]] |=
          1 << j;
      self->src_components |= 1U << j;
      self->src_planes |= GST_CL_PLANE_BIT (in->plane[j]);
      self->dst_planes |= GST_CL_PLANE_BIT (out->plane[i]);
    }
  }

  for (guint i = 0; i < out->n_components; i++) {
    self->dst_depth[i] = (gint) out->depth[i];
    self->dst_lattice[i] = gst_cl_lattice_of (out, i);
    if (self->dst_planes & GST_CL_PLANE_BIT (out->plane[i]))
      self->samples[out->h_sub[i] > 0][self->dst_lattice[i]] =
          (gint) gst_cl_cell_get_samples (out, i);
  }
}

static void
design_filters (Design *self)
{
  gst_cl_geometry_init (&self->geometry, self->conversion);
  for (guint f = 0; f < GST_CL_N_FILTERS; f++) {
    self->two_passes |= self->geometry.v_taps[f] > GST_CL_MAX_TAPS;
    for (guint c = 0; c < 4; c++) {
      if (self->geometry.components[f] >> c & 1)
        self->line_of[f][c] = self->n_lines++;
    }
  }

  /* 0 has the kernel take the number from the table. */
  for (guint f = 0; f < GST_CL_N_FILTERS; f++) {
    if (self->two_passes)
      self->geometry.v_taps[f] = 0;
    if (self->geometry.h_taps[f] > GST_CL_MAX_TAPS) {
      self->geometry.h_taps[f] = 0;
      self->many_taps = TRUE;
    }
  }
}

typedef struct
{
  GArray *args;
  GString *declared, *passed;
} Params;

static void
add_param (Params *self, const gchar *type, const gchar *name, GstClArg arg)
{
  g_autofree gchar *number = arg.kind == GST_CL_ARG_TABLE ||
          arg.use == USE_SCRATCH || arg.kind == GST_CL_ARG_WIDTH ||
          arg.kind == GST_CL_ARG_HEIGHT
      ? g_strdup ("")
      : g_strdup_printf ("%u", arg.plane);
  const gchar *comma = self->args->len ? ", " : "";

  g_string_append_printf (self->declared, "%s%s %s %s%s", comma, type,
      strchr (type, '*') ? "qualifier" : "", name, number);
  g_string_append_printf (self->passed, "%s%s%s", comma, name, number);
  g_array_append_val (self->args, arg);
}

/* Returns the arguments, of which the first is the table and has no bytes yet.
 */
static GArray *
append_params (const Design *self, GString *text)
{
  g_autoptr (GString) declared = g_string_new (NULL);
  g_autoptr (GString) passed = g_string_new (NULL);
  Params params = { g_array_new (FALSE, FALSE, sizeof (GstClArg)), declared,
    passed };

  add_param (&params, "global const int *", "geometry",
      (GstClArg){ GST_CL_ARG_TABLE });
  for (guint i = 0; i < GST_CL_MAX_PLANES; i++) {
    if (self->src_planes & GST_CL_PLANE_BIT (i)) {
      add_param (&params, "global const uchar *", "src",
          (GstClArg){ GST_CL_ARG_PLANE, USE_INPUT, i });
      add_param (&params, "int", "src_stride",
          (GstClArg){ GST_CL_ARG_STRIDE, USE_INPUT, i });
    }
    if (self->dst_planes & GST_CL_PLANE_BIT (i)) {
      add_param (&params, "global uchar *", "dst",
          (GstClArg){ GST_CL_ARG_PLANE, USE_OUTPUT, i });
      add_param (&params, "int", "dst_stride",
          (GstClArg){ GST_CL_ARG_STRIDE, USE_OUTPUT, i });
    }
  }
  if (self->conversion->bayer) {
    add_param (
        &params, "int", "src_width", (GstClArg){ GST_CL_ARG_WIDTH, USE_INPUT });
    add_param (&params, "int", "src_height",
        (GstClArg){ GST_CL_ARG_HEIGHT, USE_INPUT });
  }
  if (self->two_passes) {
    add_param (&params, "global uchar *", "scratch",
        (GstClArg){ GST_CL_ARG_PLANE, USE_SCRATCH });
    add_param (&params, "int", "scratch_stride",
        (GstClArg){ GST_CL_ARG_STRIDE, USE_SCRATCH });
  }

  g_string_append_printf (text,
      "#define DECLARE(qualifier) %s\n#define PARAMS DECLARE ()\n#define ARGS "
      "%s\n",
      declared->str, passed->str);
  return params.args;
}

/* @counts are the array's dimensions, and end with 0. */
static const gint *
append_values (GString *text, const gint *values, const gint *counts)
{
  if (*counts == 0) {
    g_string_append_printf (text, "%d", *values);
    return values + 1;
  }
  for (gint i = 0; i < *counts; i++) {
    g_string_append_c (text, i ? ',' : '{');
    values = append_values (text, values, counts + 1);
  }
  g_string_append_c (text, '}');
  return values;
}

static void
append_array (
    GString *text, const gchar *name, gconstpointer values, const gint *counts)
{
  g_string_append_printf (text, "constant int %s", name);
  for (const gint *count = counts; *count; count++)
    g_string_append_printf (text, "[%d]", *count);
  g_string_append (text, " = ");
  append_values (text, values, counts);
  g_string_append (text, ";\n");
}

#define APPEND_ARRAY(name, values, ...) \
  append_array (text, name, values, (const gint[]){ __VA_ARGS__, 0 })
#define QUOTE(...) #__VA_ARGS__
#define EXPAND_AND_QUOTE(...) QUOTE (__VA_ARGS__)

static guint
get_cell_width (const GstVideoFormatInfo *format)
{
  return MAX (gst_cl_cell_get_samples (format, 0), 1U << format->w_sub[1]);
}

/* 1 at least, over the filters for which @only, unless NULL, is not 0. */
static gint
get_most (const gint *values, const gint *only)
{
  gint most = 1;

  for (guint f = 0; f < GST_CL_N_FILTERS; f++)
    most = !only || only[f] ? MAX (most, values[f]) : most;
  return most;
}

static void
append_constants (const Design *self, GString *text)
{
  const GstClGeometry *geometry = &self->geometry;
  const GstVideoInfo *out = self->conversion->out;
  const GstVideoRectangle *to = &self->conversion->to,
                          *from = &self->conversion->from;

  const struct
  {
    const gchar *name;
    gint value;
  } values[] = {
    { "MAX_SIDE", GST_CL_MAX_SIDE },
    { "MOST_V_TAPS", get_most (geometry->v_taps, NULL) },
    { "MOST_H_TAPS", get_most (geometry->h_taps, NULL) },
    { "MOST_PHASE_TAPS", get_most (geometry->h_taps, geometry->period) },
    { "MOST_PERIOD", get_most (geometry->period, NULL) },
    { "MOST_SAMPLES", MAX (self->samples[0][0], 1) },
    { "WIDE", geometry->wide },
    { "SHORT",
        self->dst_depth[0] == 8 && self->src_depth[0] <= 10 &&
            !geometry->overshoots && !self->two_passes && !self->many_taps },
    { "ONE", 1 << (geometry->wide ? 30 : 14) },
    { "TWO_PASSES", self->two_passes },
    { "OVERSHOOTS", geometry->overshoots },
    { "BORDERS", to->w < out->width || to->h < out->height },
    { "N_LINES", self->n_lines },
    { "BY_ALPHA",
        self->matrix[3][3] != 0 && (to->w != from->w || to->h != from->h) },
    { "CHROMA_X", (gint) self->conversion->in->finfo->w_sub[1] },
    { "CHROMA_Y", (gint) self->conversion->in->finfo->h_sub[1] },
    { "CELL_WIDTH", (gint) get_cell_width (out->finfo) },
    { "CELL_HEIGHT", 1 << out->finfo->h_sub[1] },
  };

  g_string_append (
      text, "#define INLINE static inline __attribute__ ((always_inline))\n");
  g_string_append_printf (
      text, "enum { %s };\n", EXPAND_AND_QUOTE (GST_CL_GEOMETRY_FIELDS));
  for (guint i = 0; i < G_N_ELEMENTS (values); i++)
    g_string_append_printf (
        text, "#define %s %d\n", values[i].name, values[i].value);

  APPEND_ARRAY ("SRC_DEPTH", self->src_depth, 4);
  APPEND_ARRAY ("SRC_LATTICE", self->src_lattice, 4);
  APPEND_ARRAY ("DST_DEPTH", self->dst_depth, 4);
  APPEND_ARRAY ("DST_LATTICE", self->dst_lattice, 4);
  APPEND_ARRAY ("MATRIX", self->matrix, 4, 4);
  APPEND_ARRAY ("BIAS", self->bias, 4);
  APPEND_ARRAY ("BLACK", self->black, 4);
  APPEND_ARRAY ("SAMPLES", self->samples, 2, 2);
  APPEND_ARRAY ("LINE_OF", self->line_of, GST_CL_N_FILTERS, 4);
  APPEND_ARRAY ("COMPONENTS", geometry->components, GST_CL_N_FILTERS);
  APPEND_ARRAY ("V_TAPS", geometry->v_taps, GST_CL_N_FILTERS);
  APPEND_ARRAY ("V_ZEROS", geometry->v_zeros, GST_CL_N_FILTERS);
  APPEND_ARRAY ("H_TAPS", geometry->h_taps, GST_CL_N_FILTERS);
  APPEND_ARRAY ("PERIOD", geometry->period, GST_CL_N_FILTERS);
  APPEND_ARRAY ("STEP", geometry->step, GST_CL_N_FILTERS);
  APPEND_ARRAY ("PHASES", geometry->phases, GST_CL_N_FILTERS, GST_CL_MAX_PERIOD,
      1 + GST_CL_MAX_TAPS);
}

/* Takes @table. */
static GstClArgs *
make_args (const Design *self, const GArray *list, GBytes *table)
{
  const GstVideoInfo *in = self->conversion->in;
  GstClArgs *args = gst_cl_args_new (list->len);

  memcpy (args->args, list->data, list->len * sizeof (GstClArg));
  args->args[0].bytes = table;
  if (GST_VIDEO_INFO_COMP_DEPTH (in, 0) > 8)
    args->alignment =
        GST_VIDEO_INFO_FORMAT (in) == GST_VIDEO_FORMAT_v210 ? 4 : 2;
  return args;
}

void
gst_cl_conversion_add_passes (const GstClConversion *conversion,
    GstClTask *task, GstClOwner *owner, GstClArgs *args[2])
{
  const GstVideoInfo *out = conversion->out;
  const guint height = GST_VIDEO_INFO_FIELD_HEIGHT (out);
  Design self = { conversion,
    .geometry.wide = GST_VIDEO_INFO_COMP_DEPTH (out, 0) > 10 };
  g_autoptr (GString) text = g_string_new (NULL);
  guint scratch = 0;

  design_colors (&self);
  design_planes (&self);
  design_filters (&self);

  append_constants (&self, text);
  g_autoptr (GArray) list = append_params (&self, text);
  gst_cl_accessors_append_read (
      text, conversion->in->finfo, conversion->bayer, self.src_components);
  gst_cl_accessors_append_write (text, out->finfo, self.dst_planes);
  g_string_append (text, GST_CL_KERNEL_CONVERT);
  for (guint i = 0; i < 2; i++)
    args[i] = make_args (&self, list, self.geometry.tables[i]);

  if (self.two_passes)
    scratch = gst_cl_task_add_scratch (task,
        self.geometry.most_columns * sizeof (gint32), self.n_lines * height);

  for (gint columns = self.two_passes; columns >= 0; columns--) {
    g_autofree gchar *whole =
        g_strconcat (columns ? "#define COLUMNS_PASS\n" : "", text->str, NULL);
    const GstClSource source = { whole, .origin = "the conversion kernel",
      .shape = GST_CL_LAUNCH_OWN_ENTRIES };
    GstClPass *pass =
        gst_cl_task_add_pass (task, owner, &source, GST_CL_OUTPUT);
    const guint cell_width = get_cell_width (out->finfo);

    pass->trusted = TRUE;
    pass->banded = self.geometry.work > HEAVY_WORK;
    pass->width = columns ? (guint) self.geometry.most_columns
                          : (out->width + cell_width - 1) / cell_width;
    pass->height = columns
        ? height
        : (guint) GST_VIDEO_SUB_SCALE (out->finfo->h_sub[1], (gint) height);
    gst_cl_task_read (task, GST_CL_INPUT, self.src_planes);
    gst_cl_task_write (task, GST_CL_OUTPUT, columns ? 0 : self.dst_planes);
    if (columns)
      gst_cl_task_write (task, scratch, GST_CL_PLANE_BIT (0));
    else if (self.two_passes)
      gst_cl_task_read (task, scratch, GST_CL_PLANE_BIT (0));
  }
}
