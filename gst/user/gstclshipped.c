/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclshipped.h"

#include <math.h>

#include "gstclkernels.h"
#include "gstclvalues.h"
#include "model/gstcllayout.h"

/* The taps of a pixel up to which a frame needs no bands. */
#define LIGHT_TAPS 32
#define MAX_MASK_SIDE 15

typedef struct
{
  const gchar *name;
  gdouble usual, least, most;
  gboolean real;
} Setting;

/* Is given the values of the settings. It sets what else the kernel takes in
 * @parameters, and returns the taps of a pixel, or 0 with an error. */
typedef guint (*Derive) (
    const gdouble *values, GstStructure *parameters, GError **error);

struct _GstClShipped
{
  const gchar *name;
  const gchar *text;
  const gchar *family; /* the text of its tuned form, or NULL */
  Derive derive; /* NULL for a light one that takes its settings as they are */
  Setting settings[2];
  guint results;
  gboolean by_pixel; /* it reads no neighbours */
  gboolean only_counts; /* it has no output */
  gboolean per_cell; /* there are that many for each of settings[0]^3 cells */
};

static guint
count_separable (
    const gdouble *values, GstStructure *parameters, GError **error)
{
  return 2 * (2 * (guint) values[0] + 1);
}

static guint
count_window (const gdouble *values, GstStructure *parameters, GError **error)
{
  return (2 * (guint) values[0] + 1) * (2 * (guint) values[0] + 1);
}

static guint
count_median (const gdouble *values, GstStructure *parameters, GError **error)
{
  return count_window (values, parameters, error) * (values[0] > 1 ? 8 : 1);
}

/* Atomics on one cell are slow on some devices. */
static guint
count_cells (const gdouble *values, GstStructure *parameters, GError **error)
{
  return G_MAXUINT;
}

static void
set_weights (
    GstStructure *parameters, const gint16 *weights, guint count, guint radius)
{
  g_autoptr (GBytes) bytes = g_bytes_new (weights, count * sizeof *weights);

  gst_structure_set (parameters, "weights", G_TYPE_BYTES, bytes, "radius",
      G_TYPE_UINT, radius, NULL);
}

/* The running sum is rounded, from the outside in, so that the weights are
 * symmetric and add up. */
static guint
derive_gaussian (
    const gdouble *values, GstStructure *parameters, GError **error)
{
  const gdouble sigma = values[0];
  const gint radius = (gint) ceil (3 * sigma);
  gint16 *weights = g_newa (gint16, 2 * radius + 1);
  gdouble total = 1, sum = 0;
  gint given = 0;

  for (gint i = 1; i <= radius; i++)
    total += 2 * exp (-i * i / (2 * sigma * sigma));
  for (gint i = radius; i > 0; i--) {
    sum += exp (-i * i / (2 * sigma * sigma));
    weights[radius - i] = weights[radius + i] =
        (gint16) (lround (256 * sum / total) - given);
    given += weights[radius + i];
  }
  weights[radius] = (gint16) (256 - 2 * given);

  gst_structure_remove_field (parameters, "sigma");
  set_weights (parameters, weights, 2 * radius + 1, radius);
  return 2 * (2 * radius + 1);
}

static GBytes *
read_mask (const GstStructure *parameters, guint *side, GError **error)
{
  static const GstClParam as_floats = { .is_pointer = TRUE,
    .scalar = GST_CL_SCALAR_FLOAT,
    .scalar_size = sizeof (gfloat),
    .lanes = 1,
    .size = sizeof (gfloat) };
  const GValue *value = gst_structure_get_value (parameters, "mask");
  g_autoptr (GBytes) mask =
      value ? gst_cl_value_to_bytes (value, &as_floats, NULL) : NULL;
  const gsize count = mask ? g_bytes_get_size (mask) / sizeof (gfloat) : 0;

  *side = (guint) sqrt ((gdouble) count);
  if ((gsize) *side * *side == count && *side % 2 == 1 &&
      *side <= MAX_MASK_SIDE)
    return g_steal_pointer (&mask);

  g_set_error (error, GST_CL_ERROR, GST_CL_ERROR_ARGUMENT,
      "The kernel \"convolve\" needs a square \"mask\" of numbers with an odd "
      "side up to %d, as in parameters=\"p,mask=<1,2,1,2,4,2,1,2,1>\"",
      MAX_MASK_SIDE);
  return NULL;
}

/* The weights get as many bits as leave a sum of 16-bit samples in an int. */
static guint
derive_convolve (
    const gdouble *values, GstStructure *parameters, GError **error)
{
  gint16 weights[MAX_MASK_SIDE * MAX_MASK_SIDE];
  gdouble total = 0, size = 0, sum = 0;
  gint shift = 14, given = 0;
  guint side;

  g_autoptr (GBytes) bytes = read_mask (parameters, &side, error);
  if (!bytes)
    return 0;

  const gfloat *mask = g_bytes_get_data (bytes, NULL);
  for (guint i = 0; i < side * side; i++) {
    total += mask[i];
    size += fabsf (mask[i]);
  }
  const gdouble divisor = values[0] != 0 ? values[0]
      : fabs (total) > size * 1e-6       ? total
                                         : 1;
  if (!(size / fabs (divisor) <= 1000))
    return GST_CL_REFUSE (error, ARGUMENT,
        "The weights of \"mask\" over the divisor %g are too large: without "
        "their signs they may add up to 1000",
        divisor);

  while (ldexp (size / fabs (divisor), shift) > 32000)
    shift--;
  for (guint i = 0; i < side * side; i++) {
    sum += ldexp (mask[i] / divisor, shift);
    weights[i] = (gint16) (lround (sum) - given);
    given += weights[i];
  }

  gst_structure_remove_fields (parameters, "mask", "divisor", NULL);
  gst_structure_set (parameters, "shift", G_TYPE_INT, shift, NULL);
  set_weights (parameters, weights, side * side, side / 2);
  return side * side;
}

static const GstClShipped shipped[] = {
  { "invert", GST_CL_KERNEL_INVERT, GST_CL_KERNEL_POINTS, .by_pixel = TRUE },
  { "threshold", GST_CL_KERNEL_THRESHOLD, GST_CL_KERNEL_POINTS, NULL,
      { { "level", 128, 0, 255 } }, .by_pixel = TRUE },
  { "sobel", GST_CL_KERNEL_SOBEL, GST_CL_KERNEL_POINTS },
  { "blur", GST_CL_KERNEL_BLUR, GST_CL_KERNEL_SEPARABLE, count_separable,
      { { "radius", 2, 0, 100 } } },
  { "denoise", GST_CL_KERNEL_DENOISE, GST_CL_KERNEL_WINDOWS, count_window,
      { { "radius", 5, 0, 15 }, { "strength", 40, 1, 255 } } },
  { "histogram", GST_CL_KERNEL_HISTOGRAM, GST_CL_KERNEL_COUNTS, .results = 256,
      .only_counts = TRUE },
  { "histogram3d", GST_CL_KERNEL_HISTOGRAM3D, GST_CL_KERNEL_COUNTS, count_cells,
      { { "bins", 16, 1, 256 } }, .results = 2, .only_counts = TRUE,
      .per_cell = TRUE },
  { "gaussian", GST_CL_KERNEL_GAUSSIAN, GST_CL_KERNEL_SEPARABLE,
      derive_gaussian, { { "sigma", 1, 0, 16, TRUE } } },
  { "median", GST_CL_KERNEL_MEDIAN, GST_CL_KERNEL_WINDOWS, count_median,
      { { "radius", 1, 0, 7 } } },
  { "erode", GST_CL_KERNEL_ERODE, GST_CL_KERNEL_SEPARABLE, count_separable,
      { { "radius", 1, 0, 100 } } },
  { "dilate", GST_CL_KERNEL_DILATE, GST_CL_KERNEL_SEPARABLE, count_separable,
      { { "radius", 1, 0, 100 } } },
  { "sharpen", GST_CL_KERNEL_SHARPEN, GST_CL_KERNEL_WINDOWS, NULL,
      { { "amount", 1, 0, 16, TRUE } } },
  { "convolve", GST_CL_KERNEL_CONVOLVE, GST_CL_KERNEL_WINDOWS, derive_convolve,
      { { "divisor", 0, -1e9, 1e9, TRUE }, { "bias", 0, -255, 255 } } },
  { "motion", GST_CL_KERNEL_MOTION, GST_CL_KERNEL_POINTS, NULL,
      { { "level", 16, 0, 255 } }, .results = 1, .by_pixel = TRUE },
  { "blend", GST_CL_KERNEL_BLEND, NULL, NULL, { { "amount", 0.5, 0, 1, TRUE } },
      .by_pixel = TRUE },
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

void
gst_cl_shipped_list (GString *text)
{
  for (guint i = 0; i < G_N_ELEMENTS (shipped); i++)
    g_string_append_printf (text, "%s%s", i ? ", " : "", shipped[i].name);
}

gboolean
gst_cl_shipped_has_output (const GstClShipped *self)
{
  return !self->only_counts;
}

gboolean
gst_cl_shipped_mixes_rows (const GstClShipped *self)
{
  return !self->by_pixel && !self->only_counts;
}

gboolean
gst_cl_shipped_is_tuned (const GstClShipped *self)
{
  return self->family != NULL;
}

const gchar *
gst_cl_shipped_get_text (const GstClShipped *self)
{
  return self->text;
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

#define FOR_EACH_SETTING(self, setting) \
  for (const Setting *(setting) = (self)->settings; \
       (setting) < (self)->settings + G_N_ELEMENTS ((self)->settings) && \
       (setting)->name; \
       (setting)++)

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
  gboolean takes =
      self->derive == derive_convolve && g_str_equal (parameter, "mask");

  FOR_EACH_SETTING (self, setting)
    takes |= g_str_equal (parameter, setting->name);
  return takes;
}

static gboolean
read_setting (const GstClShipped *self, const Setting *setting,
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
    "src1_height", NULL };
  static const gchar *const derived[] = { "radius", "weights", "shift", NULL };

  if (g_strv_contains (layout, name))
    return GST_CL_REFUSE (error, ARGUMENT,
        "The kernel \"%s\" takes \"%s\" from the frame, not from parameters",
        self->name, name);
  return (self->derive != derive_gaussian && self->derive != derive_convolve) ||
      !g_strv_contains (derived, name) ||
      GST_CL_REFUSE (error, ARGUMENT,
          "The kernel \"%s\" has no parameter \"%s\"; set \"%s\"", self->name,
          name, self->derive == derive_gaussian ? "sigma" : "mask");
}

gboolean
gst_cl_shipped_complete (const GstClShipped *self, GstStructure *parameters,
    guint *results_size, gboolean *light, GError **error)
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

  const guint taps =
      self->derive ? self->derive (values, parameters, error) : 1;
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
