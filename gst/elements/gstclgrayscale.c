/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * SECTION:element-clgrayscale
 * @title: clgrayscale
 *
 * Converts video to gray on all OpenCL devices of the machine. RGB becomes
 * luma with the weights and range of the output's colorimetry; YUV and gray
 * input keeps its luma, brought to the output's range.
 *
 * ## Example launch lines
 * |[
 * gst-launch-1.0 videotestsrc ! clgrayscale ! videoconvert ! autovideosink
 * gst-launch-1.0 filesrc location=in.mp4 ! decodebin ! clgrayscale ! \
 *     vp8enc ! webmmux ! filesink location=gray.webm
 * ]|
 */

#include "gstclgrayscale.h"

#include "gstclkernels.h"
#include "convert/gstclaccessors.h"
#include "convert/gstclcolor.h"
#include "model/gstclformat.h"

enum
{
  PROP_0,
  PROP_WEIGHTS,
};

struct _GstClGrayscale
{
  GstClBaseFilter parent;

  gint weights; /* atomic; a Weights */
};

G_DEFINE_TYPE (GstClGrayscale, gst_cl_grayscale, GST_TYPE_CL_BASE_FILTER)
GST_ELEMENT_REGISTER_DEFINE (
    clgrayscale, "clgrayscale", GST_RANK_NONE, GST_TYPE_CL_GRAYSCALE);

/* The first choice: any of these inputs to any of these outputs, and each of
 * the RGB formats to itself. */
#define LUMA_INPUTS "I420, YV12, NV12, YUY2, GRAY8"
#define USUAL_OUTPUTS "GRAY8, I420, NV12"

/* The gray kernel reads these too, so they give the same bytes with and without
 * a converter upstream. */
#define OTHER_LUMA_INPUTS \
  "UYVY, YVYU, NV21, NV16, NV61, NV24, Y444, Y42B, Y41B, YUV9, YVU9"

typedef enum
{
  WEIGHTS_AUTO,
  WEIGHTS_BT601,
  WEIGHTS_BT709,
  WEIGHTS_BT2020,
} Weights;

static const GEnumValue weights_values[] = {
  { WEIGHTS_AUTO, "Those of the output caps, else BT.601", "auto" },
  { WEIGHTS_BT601, "ITU-R BT.601", GST_VIDEO_COLORIMETRY_BT601 },
  { WEIGHTS_BT709, "ITU-R BT.709", GST_VIDEO_COLORIMETRY_BT709 },
  { WEIGHTS_BT2020, "ITU-R BT.2020", GST_VIDEO_COLORIMETRY_BT2020 },
  { 0, NULL, NULL },
};

/* The standard that the property asks for, if it does and @in is RGB. */
static gboolean
get_standard (GstClBaseFilter *filter, const GstVideoInfo *in,
    GstVideoColorimetry *standard)
{
  Weights weights = g_atomic_int_get (&GST_CL_GRAYSCALE (filter)->weights);

  return weights != WEIGHTS_AUTO && GST_VIDEO_INFO_IS_RGB (in) &&
      gst_video_colorimetry_from_string (
          standard, weights_values[weights].value_nick);
}

static gboolean
gst_cl_grayscale_transform (GstClBaseFilter *filter, GstPadDirection direction,
    GstClChoice choice, GstStructure *fields)
{
  if (choice == GST_CL_CHOICE_SECOND) {
    gst_cl_fields_set_formats (fields, NULL);
    return TRUE;
  }
  if (direction == GST_PAD_SRC && gst_cl_fields_allow (fields, USUAL_OUTPUTS)) {
    gst_cl_fields_set_formats (fields, GST_CL_RGB_FORMATS ", " LUMA_INPUTS);
    return TRUE;
  }

  g_auto (GStrv) rgb = g_strsplit (GST_CL_RGB_FORMATS, ", ", -1);
  g_autoptr (GString) formats =
      g_string_new (direction == GST_PAD_SINK ? "GRAY8, " : "");

  for (gchar **name = rgb; *name; name++) {
    if (gst_cl_fields_allow (fields, *name))
      g_string_append_printf (formats, "%s, ", *name);
  }
  if (direction == GST_PAD_SINK)
    g_string_append (formats, "I420, NV12");
  else if (formats->len > 0)
    g_string_truncate (formats, formats->len - 2);
  else
    return FALSE;
  gst_cl_fields_set_formats (fields, formats->str);
  return TRUE;
}

static GstVideoColorimetry
default_colorimetry (
    GstClBaseFilter *filter, const GstVideoInfo *in, GstVideoFormat format)
{
  GstVideoColorimetry standard;
  GstVideoInfo out;

  gst_video_info_set_format (&out, format, in->width, in->height);
  if (GST_VIDEO_INFO_IS_RGB (&out))
    return GST_VIDEO_INFO_IS_RGB (in) ? in->colorimetry : out.colorimetry;

  if (get_standard (filter, in, &standard)) {
    if (GST_VIDEO_INFO_IS_YUV (&out))
      return standard;
    out.colorimetry.matrix = standard.matrix;
  } else if (GST_VIDEO_INFO_IS_GRAY (in) ? GST_VIDEO_INFO_IS_GRAY (&out)
                                         : GST_VIDEO_INFO_IS_YUV (in) &&
              gst_cl_matrix_names_weights (in->colorimetry.matrix)) {
    /* Luma keeps its meaning; only its range changes. */
    GstVideoColorRange range = out.colorimetry.range;

    out.colorimetry = in->colorimetry;
    out.colorimetry.range = range;
  }
  return out.colorimetry;
}

static gboolean
gst_cl_grayscale_fixate (
    GstClBaseFilter *filter, const GstVideoInfo *in, GstStructure *out)
{
  GstVideoFormat format =
      gst_video_format_from_string (gst_structure_get_string (out, "format"));
  GstVideoColorimetry wanted = default_colorimetry (filter, in, format),
                      standard;
  const GValue *offers = gst_structure_get_value (out, "colorimetry");
  const gboolean constrained = get_standard (filter, in, &standard);
  g_autofree gchar *chosen =
      offers ? NULL : gst_video_colorimetry_to_string (&wanted);
  const gboolean is_list = offers && GST_VALUE_HOLDS_LIST (offers);
  const guint n_offers =
      is_list ? gst_value_list_get_size (offers) : offers != NULL;

  for (guint i = 0; i < n_offers; i++) {
    const GValue *offer =
        is_list ? gst_value_list_get_value (offers, i) : offers;
    GstVideoColorimetry colorimetry;

    if (!G_VALUE_HOLDS_STRING (offer) ||
        !gst_video_colorimetry_from_string (
            &colorimetry, g_value_get_string (offer)) ||
        (constrained && gst_cl_matrix_names_weights (colorimetry.matrix) &&
            colorimetry.matrix != standard.matrix))
      continue;
    if (!chosen || gst_video_colorimetry_is_equal (&colorimetry, &wanted)) {
      g_free (chosen);
      chosen = g_value_dup_string (offer);
    }
  }

  if (chosen)
    gst_structure_set (out, "colorimetry", G_TYPE_STRING, chosen, NULL);
  return chosen || !offers;
}

static gboolean
is_one_of (const GstCaps *caps, const gchar *formats)
{
  return gst_cl_fields_allow (gst_caps_get_structure (caps, 0), formats);
}

static gboolean
has_same_luma_plane (const GstClPlan *plan)
{
  const GstClFormat *in = gst_cl_format_get (plan->in.finfo);
  const GstClFormat *out = gst_cl_format_get (plan->out.finfo);

  return gst_cl_format_has_luma_plane (in) &&
      gst_cl_format_has_luma_plane (out) &&
      memcmp (in->components, out->components, sizeof *in->components) == 0 &&
      !GST_VIDEO_INFO_HAS_ALPHA (&plan->out);
}

/* kernels/internal/grayscale.cl, which does the first choice faster than a
 * conversion.
 */
static void
add_gray_pass (GstClPlan *plan, const GstClLuma *luma)
{
  g_autoptr (GString) text = g_string_new (NULL);

  gst_cl_accessors_define_pixels (text, &plan->in, &plan->out);
  g_string_append_printf (text,
      "#define WEIGHT_R %d\n#define WEIGHT_G %d\n#define WEIGHT_B %d\n"
      "#define BIAS (%d)\n#define NEEDS_CLAMP %d\n%s",
      luma->red, luma->green, luma->blue, luma->bias, luma->bias < 0,
      GST_CL_KERNEL_GRAYSCALE);

  const GstClSource source = { .text = text->str,
    .origin = "the grayscale kernel",
    .shape = GST_CL_LAUNCH_OWN_ENTRIES };
  gst_cl_task_add_pass (plan->task, plan->owner, &source, GST_CL_OUTPUT)
      ->trusted = TRUE;
  gst_cl_task_read (plan->task, GST_CL_INPUT, GST_CL_PLANE_BIT (0));
  gst_cl_task_write (plan->task, GST_CL_OUTPUT, GST_CL_PLANE_BIT (0));

  plan->args[0] = gst_cl_args_new_for_planes ();
  plan->args[1] = gst_cl_args_ref (plan->args[0]);
}

static void
gst_cl_grayscale_add_passes (GstClBaseFilter *filter, GstClPlan *plan)
{
  GstVideoColorimetry colorimetry = plan->out.colorimetry;
  GstClConversion conversion = gst_cl_plan_get_conversion (plan);

  if (!gst_cl_matrix_names_weights (colorimetry.matrix))
    get_standard (filter, &plan->in, &colorimetry);

  const GstClLuma luma =
      gst_cl_color_get_luma (&plan->in, &plan->out, colorimetry.matrix);
  plan->copies_plane = !luma.changes_range && has_same_luma_plane (plan);
  if (plan->copies_plane && gst_cl_plan_hands_on_whole (plan))
    return;

  if (is_one_of (plan->out_caps, USUAL_OUTPUTS)
          ? is_one_of (plan->in_caps,
                GST_CL_RGB_FORMATS ", " LUMA_INPUTS ", " OTHER_LUMA_INPUTS)
          : plan->in.finfo == plan->out.finfo &&
              is_one_of (plan->in_caps, GST_CL_RGB_FORMATS)) {
    add_gray_pass (plan, &luma);
    return;
  }

  conversion.gray = TRUE;
  conversion.gray_weights = colorimetry.matrix;
  if (!plan->copies_plane)
    gst_cl_plan_add_conversion (plan, &conversion);
}

static void
gst_cl_grayscale_set_property (
    GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  if (id != PROP_WEIGHTS) {
    G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
    return;
  }

  g_atomic_int_set (
      &GST_CL_GRAYSCALE (object)->weights, g_value_get_enum (value));
  gst_cl_base_filter_reconfigure (GST_CL_BASE_FILTER_CAST (object));
}

static void
gst_cl_grayscale_get_property (
    GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  if (id == PROP_WEIGHTS)
    g_value_set_enum (
        value, g_atomic_int_get (&GST_CL_GRAYSCALE (object)->weights));
  else
    G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
}

static void
gst_cl_grayscale_init (GstClGrayscale *self)
{
}

static void
gst_cl_grayscale_class_init (GstClGrayscaleClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GstElementClass *element_class = GST_ELEMENT_CLASS (klass);
  GstClBaseFilterClass *filter_class = GST_CL_BASE_FILTER_CLASS (klass);
  GType weights_type = g_enum_register_static ("GstClWeights", weights_values);

  object_class->set_property = gst_cl_grayscale_set_property;
  object_class->get_property = gst_cl_grayscale_get_property;

  filter_class->transform = gst_cl_grayscale_transform;
  filter_class->fixate = gst_cl_grayscale_fixate;
  filter_class->add_passes = gst_cl_grayscale_add_passes;
  filter_class->insists_on_first = TRUE;

  g_object_class_install_property (object_class, PROP_WEIGHTS,
      g_param_spec_enum ("weights", "Weights",
          "How red, green and blue are weighted, for RGB input", weights_type,
          WEIGHTS_AUTO, GST_CL_PARAM_PLAYING));
  gst_type_mark_as_plugin_api (weights_type, 0);

  gst_cl_add_open_templates (
      element_class, "GRAY8, " GST_CL_RGB_FORMATS ", I420, NV12");
  gst_element_class_set_static_metadata (element_class,
      "OpenCL grayscale converter", "Filter/Converter/Video/Hardware",
      "Converts video to gray on all OpenCL devices", "The gst-opencl project");
}
