/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclprogramtext.h"

#include "gstclaccessors.h"
#include "gstclkernels.h"
#include "model/gstclformat.h"
#include "model/gstcllayout.h"

static void
define (GString *text, const gchar *name, guint value)
{
  g_string_append_printf (text, "#define %s %u\n", name, value);
}

static void
define_four (GString *text, const gchar *name, const guint values[4])
{
  g_string_append_printf (text, "constant int %s[4] = { %u, %u, %u, %u };\n",
      name, values[0], values[1], values[2], values[3]);
}

/* Returns the set of the components that can be of use. */
static guint
describe_input (GString *text, const GstClConversion *conversion)
{
  const GstVideoFormatInfo *format = conversion->in->finfo;
  const GstClComponent *components = gst_cl_format_get (format)->components;
  const gboolean takes_alpha =
      gst_cl_has_alpha (conversion->out) || conversion->stroke;
  const guint count = conversion->video->bayer
      ? 3
      : MIN (format->n_components, takes_alpha ? 4 : 3);
  guint lattices[4] = { 0 }, steps[4] = { 0 }, offsets[4] = { 0 },
        siblings[4] = { 0 };

  for (guint c = 0; c < count; c++) {
    guint first = 0;

    lattices[c] = gst_cl_lattice_of (format, c);
    steps[c] = components[c].step;
    offsets[c] = components[c].offset;
    while (format->plane[first] != format->plane[c] ||
        lattices[first] != lattices[c])
      first++;
    siblings[first] |= 1U << c;
  }

  define (text, "SRC_COMPONENTS", (1U << count) - 1);
  define (text, "SRC_DEPTH", gst_cl_conversion_get_depth (conversion));
  define (text, "SRC_SIZE", components->size);
  define (text, "SRC_SHIFT", components->shift);
  define (text, "SRC_SWAPS", components->big_endian);
  define (text, "CHROMA_X", format->w_sub[1]);
  define (text, "CHROMA_Y", format->h_sub[1]);
  define (text, "V210", format->format == GST_VIDEO_FORMAT_v210);
  define (text, "BAYER", conversion->video->bayer != NULL);
  if (conversion->video->bayer) {
    define (text, "MOSAIC_DEPTH", conversion->video->depth);
    define (text, "RED_X", strcspn (conversion->video->bayer, "r") % 2);
    define (text, "RED_Y", strcspn (conversion->video->bayer, "r") / 2);
  }
  define_four (text, "SRC_PLANE", format->plane);
  define_four (text, "SRC_LATTICE", lattices);
  define_four (text, "SRC_STEP", steps);
  define_four (text, "SRC_OFFSET", offsets);
  define_four (text, "SIBLINGS", siblings);
  return (1U << count) - 1;
}

static void
describe_output (GString *text, const GstVideoFormatInfo *format, guint planes)
{
  guint components = 0, firsts = 0, lattices[4] = { 0 }, samples[2][2] = { 0 };

  for (guint c = 0; c < format->n_components; c++) {
    lattices[c] = gst_cl_lattice_of (format, c);
    if (planes & GST_CL_PLANE_BIT (format->plane[c])) {
      if (c == 0 || format->plane[c] != format->plane[c - 1])
        firsts |= 1U << c;
      components |= 1U << c;
      samples[format->h_sub[c] > 0][lattices[c]] =
          gst_cl_cell_get_samples (format, c);
    }
  }

  define (text, "DST_COMPONENTS", components);
  define (text, "DST_FIRSTS", firsts);
  define (text, "DST_DEPTH", format->depth[0]);
  define (text, "CELL_WIDTH", gst_cl_cell_get_width (format));
  define (text, "CELL_HEIGHT", 1U << format->h_sub[1]);
  define (text, "MOST_SAMPLES", samples[0][0]);
  define_four (text, "DST_LATTICE", lattices);
  g_string_append_printf (text,
      "constant int SAMPLES[2][2] = { { %u, %u }, { 0, %u } };\n",
      samples[0][0], samples[0][1], samples[1][1]);
}

static void
describe_shortcut (GString *text, const GstClConversion *conversion)
{
  const GstVideoFormatInfo *format = conversion->out->finfo;
  const GstClComponent *components = gst_cl_format_get (format)->components;
  guint steps[4] = { 0 }, offsets[4] = { 0 }, terms[4] = { 0 },
        alike[4] = { 0 };

  for (guint c = 0; c < format->n_components; c++) {
    steps[c] = components[c].step;
    offsets[c] = components[c].offset;
    terms[c] = gst_cl_conversion_get_usual_terms (conversion, c);
  }
  for (guint lattice = 0; lattice < 2; lattice++)
    alike[lattice] = gst_cl_conversion_get_alike_lattices (conversion, lattice);

  define (text, "HAS_SHORTCUT",
      gst_cl_conversion_may_be_short (conversion) && format->w_sub[1] <= 1);
  define (text, "COPIES", gst_cl_conversion_may_copy (conversion));
  define_four (text, "DST_PLANE", format->plane);
  define_four (text, "DST_STEP", steps);
  define_four (text, "DST_OFFSET", offsets);
  define_four (text, "TERMS", terms);
  define_four (text, "ALIKE", alike);
}

static void
describe_canvas (GString *text, const GstClConversion *conversion)
{
  const GstVideoFormatInfo *format = conversion->out->finfo;
  const GstClComponent *components = gst_cl_format_get (format)->components;
  guint cell_sizes[4] = { 0 }, shifts[4] = { 0 };

  for (guint c = 0; c < format->n_components; c++) {
    cell_sizes[format->plane[c]] = components[c].step *
        (gst_cl_cell_get_width (format) >> format->w_sub[c]);
    shifts[format->plane[c]] = format->h_sub[c];
  }

  define (text, "BLENDS", conversion->stroke != NULL);
  define (text, "DST_SIZE", components->size);
  define (text, "DST_SHIFT", components->shift);
  define (text, "DST_SWAPS", components->big_endian);
  define_four (text, "DST_CELL_SIZE", cell_sizes);
  define_four (text, "DST_PLANE_Y", shifts);
}

gchar *
gst_cl_conversion_make_text (
    const GstClConversion *conversion, guint dst_planes)
{
  GString *text = g_string_new (NULL);
  const guint components = describe_input (text, conversion);

  describe_output (text, conversion->out->finfo, dst_planes);
  describe_shortcut (text, conversion);
  describe_canvas (text, conversion);
  define (text, "MAX_SIDE", GST_CL_MAX_SIDE);
  define (text, "WIDE", gst_cl_conversion_is_wide (conversion));
  define (text, "MAY_BE_SHORT", gst_cl_conversion_may_be_short (conversion));
  define (text, "BY_ALPHA", components >> GST_VIDEO_COMP_A);

  g_string_append (text, GST_CL_KERNEL_SETUP GST_CL_KERNEL_INPUT);
  gst_cl_accessors_append_write (text, conversion->out->finfo, dst_planes);
  g_string_append (text,
      GST_CL_KERNEL_SAMPLES GST_CL_KERNEL_ALPHA GST_CL_KERNEL_LAYERS
          GST_CL_KERNEL_VECTORS GST_CL_KERNEL_CURVES GST_CL_KERNEL_UNSCALED
              GST_CL_KERNEL_CELLS GST_CL_KERNEL_BLOCKS GST_CL_KERNEL_RESAMPLE
                  GST_CL_KERNEL_PIECES GST_CL_KERNEL_SHORTCUT
                      GST_CL_KERNEL_LINES);
  return g_string_free (text, FALSE);
}
