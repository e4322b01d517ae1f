/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclshipped.h"

#include <math.h>

#include "gstclkernels.h"
#include "gstclvalues.h"
#include "model/gstcllayout.h"

/* The taps of a pixel up to which a frame needs no bands. */
#define LIGHT_TAPS 32

static const GstClShipped shipped[] = {
  { "invert", GST_CL_KERNEL_INVERT, GST_CL_KERNEL_POINTS, .by_pixel = TRUE },
  { "threshold", GST_CL_KERNEL_THRESHOLD, GST_CL_KERNEL_POINTS, NULL,
      { { "level", 128, 0, 255 } }, .by_pixel = TRUE },
  { "sobel", GST_CL_KERNEL_SOBEL, GST_CL_KERNEL_POINTS },
  { "blur", GST_CL_KERNEL_BLUR, GST_CL_KERNEL_SEPARABLE, gst_cl_count_separable,
      { { "radius", 2, 0, 100 } } },
  { "denoise", GST_CL_KERNEL_DENOISE, GST_CL_KERNEL_WINDOWS,
      gst_cl_count_window,
      { { "radius", 5, 0, 15 }, { "strength", 40, 1, 255 } } },
  { "histogram", GST_CL_KERNEL_HISTOGRAM, GST_CL_KERNEL_COUNTS, .results = 256,
      .only_counts = TRUE },
  { "histogram3d", GST_CL_KERNEL_HISTOGRAM3D, GST_CL_KERNEL_COUNTS,
      gst_cl_count_cells, { { "bins", 16, 1, 256 } }, .results = 2,
      .only_counts = TRUE, .per_cell = TRUE },
  { "gaussian", GST_CL_KERNEL_GAUSSIAN, GST_CL_KERNEL_SEPARABLE,
      gst_cl_derive_gaussian, { { "sigma", 1, 0, 16, TRUE } },
      .hides_arguments = TRUE },
  { "median", GST_CL_KERNEL_MEDIAN, GST_CL_KERNEL_WINDOWS, gst_cl_count_median,
      { { "radius", 1, 0, 7 } } },
  { "erode", GST_CL_KERNEL_ERODE, GST_CL_KERNEL_SEPARABLE,
      gst_cl_count_separable, { { "radius", 1, 0, 100 } } },
  { "dilate", GST_CL_KERNEL_DILATE, GST_CL_KERNEL_SEPARABLE,
      gst_cl_count_separable, { { "radius", 1, 0, 100 } } },
  { "sharpen", GST_CL_KERNEL_SHARPEN, GST_CL_KERNEL_WINDOWS, NULL,
      { { "amount", 1, 0, 16, TRUE } } },
  { "convolve", GST_CL_KERNEL_CONVOLVE, GST_CL_KERNEL_WINDOWS,
      gst_cl_derive_convolve,
      { { "divisor", 0, -1e9, 1e9, TRUE }, { "bias", 0, -255, 255 } },
      .table = "mask", .hides_arguments = TRUE },
  { "motion", GST_CL_KERNEL_MOTION, GST_CL_KERNEL_POINTS, NULL,
      { { "level", 16, 0, 255 } }, .results = 1, .by_pixel = TRUE },
  { "blend", GST_CL_KERNEL_BLEND, NULL, NULL, { { "amount", 0.5, 0, 1, TRUE } },
      .by_pixel = TRUE },
  { "balance", GST_CL_KERNEL_BALANCE, GST_CL_KERNEL_LEVELS,
      gst_cl_derive_balance,
      { { "brightness", 0, -1, 1, TRUE }, { "contrast", 1, 0, 2, TRUE },
          { "hue", 0, -1, 1, TRUE }, { "saturation", 1, 0, 2, TRUE },
          { "gamma", 1, 0.01, 10, TRUE } },
      .by_pixel = TRUE, .hides_arguments = TRUE },
  { "remap", GST_CL_KERNEL_REMAP, GST_CL_KERNEL_PLACES, gst_cl_derive_remap,
      .table = "map", .resizes = TRUE },
  { "background", GST_CL_KERNEL_BACKGROUND, GST_CL_KERNEL_LEVELS,
      gst_cl_derive_background,
      { { "rate", 0.05, 0, 1, TRUE }, { "level", 16, 0, 255 } }, .results = 1,
      .by_pixel = TRUE, .state = "mean", .hides_arguments = TRUE },
};

const GstClShipped *
gst_cl_shipped_find (const gchar *name)
{
  for (guint i = 0; i < G_N_ELEMENTS (shipped); i++) {
    if (g_strcmp0 (name, shipped[i].name) == 0)
      return &shipped[i];
  }
  return NULL;
}

#define FOR_EACH_SETTING(self, setting) \
  for (const GstClSetting *(setting) = (self)->settings; \
       (setting) < (self)->settings + G_N_ELEMENTS ((self)->settings) && \
       (setting)->name; \
       (setting)++)

static void
list_parameters (const GstClShipped *self, GString *text)
{
  const gchar *gap = self->table ? ", " : "";

  g_string_append_printf (text, " (%s", self->table ? self->table : "");
  FOR_EACH_SETTING (self, setting) {
    gchar usual[G_ASCII_DTOSTR_BUF_SIZE];

    g_string_append_printf (text, "%s%s=%s", gap, setting->name,
        g_ascii_formatd (usual, sizeof usual, "%g", setting->usual));
    gap = ", ";
  }
  g_string_append_c (text, ')');
}

void
gst_cl_shipped_list (GString *text, gboolean with_parameters)
{
  for (guint i = 0; i < G_N_ELEMENTS (shipped); i++) {
    g_string_append_printf (text, "%s%s", i ? ", " : "", shipped[i].name);
    if (with_parameters && (shipped[i].table || shipped[i].settings[0].name))
      list_parameters (&shipped[i], text);
  }
}

void
gst_cl_shipped_append_tuned (const GstClShipped *self, GString *text)
{
  g_autofree gchar *upper = g_ascii_strup (self->name, -1);

  g_string_append_printf (text,
      "#define TUNED_%s\n#define MAX_SIDE %d\n#define kernel static "
      "inline\n%s#undef kernel\n%s%s%s",
      upper, GST_CL_MAX_SIDE, self->text, GST_CL_KERNEL_COMMON, self->family,
      GST_CL_KERNEL_ENTRIES);
}

void
gst_cl_shipped_add_defaults (const GstClShipped *self, GstStructure *parameters)
{
  FOR_EACH_SETTING (self, setting) {
    if (!gst_structure_has_field (parameters, setting->name))
      gst_structure_set (
          parameters, setting->name, G_TYPE_DOUBLE, setting->usual, NULL);
  }
}

gboolean
gst_cl_shipped_takes (const GstClShipped *self, const gchar *parameter)
{
  gboolean takes = g_strcmp0 (parameter, self->table) == 0;

  FOR_EACH_SETTING (self, setting)
    takes |= g_str_equal (parameter, setting->name);
  return takes;
}

static gboolean
read_setting (const GstClShipped *self, const GstClSetting *setting,
    const GstStructure *parameters, gdouble *number, GError **error)
{
  return (gst_cl_value_to_double (
              gst_structure_get_value (parameters, setting->name), number) &&
             *number >= setting->least && *number <= setting->most &&
             (setting->real || *number == floor (*number))) ||
      GST_CL_REFUSE (error, ARGUMENT,
          "The parameter \"%s\" of the kernel \"%s\" must be a %snumber from "
          "%g to %g",
          setting->name, self->name, setting->real ? "" : "whole ",
          setting->least, setting->most);
}

/* With a wrong value for any other argument, the kernel would overrun its
 * buffers. */
static gboolean
check_name (const GstClShipped *self, const gchar *name, GError **error)
{
  static const gchar *const layout[] = { "width", "height", "src_stride",
    "dst_stride", "previous1", "results", "src1", "src1_stride", "src1_width",
    "src1_height", "dst_width", NULL };

  if (g_strv_contains (layout, name))
    return GST_CL_REFUSE (error, ARGUMENT,
        "The kernel \"%s\" takes \"%s\" from the frame, not from parameters",
        self->name, name);
  return !self->hides_arguments || gst_cl_shipped_takes (self, name) ||
      (self->state && g_str_equal (name, "age")) ||
      GST_CL_REFUSE (error, ARGUMENT,
          "The kernel \"%s\" has no parameter \"%s\"; set \"%s\"%s", self->name,
          name, self->table ? self->table : self->settings[0].name,
          self->settings[1].name ? ", or another that gst-inspect-1.0 lists"
                                 : "");
}

gboolean
gst_cl_shipped_complete (const GstClShipped *self, const GstVideoInfo *out,
    GstStructure *parameters, guint *results_size, gboolean *light,
    GError **error)
{
  gdouble values[G_N_ELEMENTS (self->settings)] = { 0 };

  for (gint i = 0; i < gst_structure_n_fields (parameters); i++) {
    if (!check_name (self, gst_structure_nth_field_name (parameters, i), error))
      return FALSE;
  }
  gst_cl_shipped_add_defaults (self, parameters);
  FOR_EACH_SETTING (self, setting) {
    if (!read_setting (self, setting, parameters,
            &values[setting - self->settings], error))
      return FALSE;
  }

  const guint taps = self->derive
      ? self->derive (&(GstClDerivation){ values, out, parameters }, error)
      : 1;
  const guint needed =
      self->results * (self->per_cell ? (guint) pow (values[0], 3) : 1);
  *light = taps <= LIGHT_TAPS;
  if (*results_size == 0)
    *results_size = needed;
  if (*results_size < needed)
    return GST_CL_REFUSE (error, ARGUMENT,
        "The kernel \"%s\" writes %u results, but results-size is %u; leave it "
        "at 0",
        self->name, needed, *results_size);
  return taps > 0;
}
