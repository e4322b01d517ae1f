/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclaccessors.h"

#include <string.h>

#include "model/gstclformat.h"

#define SWAP "(ushort) (word << 8 | word >> 8)"

/* v210 has three samples in each 32-bit word, in the order of UYVY. */
static const gchar write_v210[] =
    "  global uint *words = (global uint *) (job->dst[0] + (size_t) y * "
    "job->dst_stride[0]) "
    "+ 4 * cell;\n"
    "  words[0] = out[1][0] | out[0][0] << 10 | out[2][0] << 20;\n"
    "  words[1] = out[0][1] | out[1][1] << 10 | out[0][2] << 20;\n"
    "  words[2] = out[2][1] | out[0][3] << 10 | out[1][2] << 20;\n"
    "  words[3] = out[0][4] | out[2][2] << 10 | out[0][5] << 20;\n";

guint
gst_cl_cell_get_samples (const GstVideoFormatInfo *format, guint component)
{
  if (format->h_sub[1] > 0)
    return 1;
  return (format->format == GST_VIDEO_FORMAT_v210 ? 6
                                                  : 1U << format->w_sub[1]) >>
      format->w_sub[component];
}

guint
gst_cl_cell_get_width (const GstVideoFormatInfo *format)
{
  return MAX (gst_cl_cell_get_samples (format, 0), 1U << format->w_sub[1]);
}

/* A cell of two or four bytes is gathered in `whole`, and stored at once. */
static gboolean
is_one_word (guint cell_size)
{
  return cell_size == 2 || cell_size == 4;
}

static void
append_store (GString *text, const GstClComponent *component, guint cell_size,
    guint byte, const gchar *value)
{
  const gchar *type = component->size == 2 ? "ushort" : "uchar",
              *word = component->big_endian ? SWAP : "word";

  g_string_append_printf (
      text, "    word = %s << %u; ", value, component->shift);
  if (is_one_word (cell_size))
    g_string_append_printf (
        text, "whole |= (uint) (%s) %s << %u;\n", type, word, 8 * byte);
  else
    g_string_append_printf (text,
        "*(global %s *) (row + cell * %u + %u) = %s;\n", type, cell_size, byte,
        word);
}

/* A byte that no component has, as in RGBx, is written too: a compiler
 * vectorises only stores that leave no gap. */
static void
append_write_of (GString *text, const GstVideoFormatInfo *format,
    const GstClComponent *components, guint plane)
{
  const GstClComponent *last = NULL;
  guint cell_size = 0, written = 0;

  for (guint c = 0; c < format->n_components; c++) {
    if (components[c].plane != plane)
      continue;

    const guint samples = gst_cl_cell_get_samples (format, c);
    if (!last)
      g_string_append_printf (text,
          "  if (group == %d) {\n    global uchar *row = job->dst[%u] + "
          "(size_t) y * job->dst_stride[%u];\n    uint whole = 0;\n",
          format->h_sub[c] > 0, plane, plane);
    last = &components[c];
    cell_size = samples * last->step;

    for (guint i = 0; i < samples; i++) {
      g_autofree gchar *value = g_strdup_printf ("out[%u][%u]", c, i);

      append_store (
          text, last, cell_size, last->offset + i * last->step, value);
      written |= 1U << (last->offset + i * last->step);
    }
  }

  for (guint byte = 0; last && byte < cell_size; byte += last->size) {
    if (!(written >> byte & 1))
      append_store (text, last, cell_size, byte, "65535");
  }
  if (is_one_word (cell_size))
    g_string_append_printf (text, "    ((global %s *) row)[cell] = whole;\n",
        cell_size == 2 ? "ushort" : "uint");
  g_string_append (text, "  }\n");
}

void
gst_cl_accessors_append_write (
    GString *text, const GstVideoFormatInfo *format, guint planes)
{
  const GstClFormat *layout = gst_cl_format_get (format);

  g_string_append (text,
      "INLINE void write_cell (const Job *job, int group, Index cell, int y, "
      "int "
      "out[4][6]) {\n");
  g_string_append (text, layout->plain ? "  int word;\n" : write_v210);
  for (guint plane = 0; layout->plain && plane < format->n_planes; plane++) {
    if (planes >> plane & 1)
      append_write_of (text, format, layout->components, plane);
  }
  g_string_append (text, "}\n");
}

static void
define_pixel (GString *text, const gchar *side, const GstVideoInfo *info)
{
  const GstClComponent *components =
      gst_cl_format_get (info->finfo)->components;

  g_string_append_printf (
      text, "#define %s_PIXEL_SIZE %u\n", side, components[0].step);
  for (guint i = 0; i < 3; i++)
    g_string_append_printf (text, "#define %s_%c %u\n", side, "RGB"[i],
        components[GST_VIDEO_INFO_IS_RGB (info) ? i : 0].offset);
}

void
gst_cl_accessors_define_pixels (
    GString *text, const GstVideoInfo *in, const GstVideoInfo *out)
{
  define_pixel (text, "SRC", in);
  define_pixel (text, "DST", out);
}
