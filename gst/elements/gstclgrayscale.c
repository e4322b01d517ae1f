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

#include "convert/gstclcolor.h"
#include "convert/gstclconverter.h"
#include "convert/gstclgray.h"
#include "convert/gstcllight.h"
#include "model/gstclformat.h"
#include "video/gstclcaps.h"

enum
{
  PROP_0,
  PROP_WEIGHTS,
  PROP_TONE_MAP,
};

struct _GstClGrayscale
{
  GstClBaseFilter parent;

  gint weights; /* atomic; a Weights */
  gint tone_map; /* atomic */
};

G_DEFINE_TYPE (GstClGrayscale, gst_cl_grayscale, GST_TYPE_CL_BASE_FILTER)
GST_ELEMENT_REGISTER_DEFINE (
    clgrayscale, "clgrayscale", GST_RANK_NONE, GST_TYPE_CL_GRAYSCALE);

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
get_standard (
    GstElement *element, const GstVideoInfo *in, GstVideoColorimetry *standard)
{
  Weights weights = g_atomic_int_get (&GST_CL_GRAYSCALE (element)->weights);

  return weights != WEIGHTS_AUTO && GST_VIDEO_INFO_IS_RGB (in) &&
      gst_video_colorimetry_from_string (
          standard, weights_values[weights].value_nick);
}

/* The first choice is what the gray kernel does. */
static gboolean
gst_cl_grayscale_transform (GstElement *element, GstPadDirection direction,
    GstClChoice choice, GstStructure *fields)
{
  if (choice == GST_CL_CHOICE_SECOND) {
    gst_cl_fields_set_formats (fields, NULL);
    return TRUE;
  }
  if (direction == GST_PAD_SRC &&
      gst_cl_fields_allow (fields, GST_CL_GRAY_OUTPUTS)) {
    gst_cl_fields_set_formats (
        fields, GST_CL_RGB_FORMATS ", " GST_CL_GRAY_INPUTS);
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
    GstElement *element, const GstVideoInfo *in, GstVideoFormat format)
{
  GstVideoColorimetry standard;
  GstVideoInfo out;

  gst_video_info_set_format (&out, format, in->width, in->height);
  if (GST_VIDEO_INFO_IS_RGB (&out))
    return GST_VIDEO_INFO_IS_RGB (in) ? in->colorimetry : out.colorimetry;

  if (get_standard (element, in, &standard)) {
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
    GstElement *element, const GstVideoInfo *in, GstStructure *out)
{
  GstVideoFormat format =
      gst_video_format_from_string (gst_structure_get_string (out, "format"));
  GstVideoColorimetry wanted = default_colorimetry (element, in, format),
                      standard;
  const GValue *offers = gst_structure_get_value (out, "colorimetry");
  const gboolean constrained = get_standard (element, in, &standard);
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
  if (g_atomic_int_get (&GST_CL_GRAYSCALE (element)->tone_map))
    gst_cl_light_drop_levels (in, out);
  return chosen || !offers;
}

static gboolean
has_same_luma_plane (const GstClPlan *plan)
{
  const GstClFormat *in = gst_cl_format_get (plan->in->info.finfo);
  const GstClFormat *out = gst_cl_format_get (plan->out->info.finfo);

  return gst_cl_format_has_luma_plane (in) &&
      gst_cl_format_has_luma_plane (out) &&
      memcmp (in->components, out->components, sizeof *in->components) == 0 &&
      !gst_cl_has_alpha (&plan->out->info);
}

static void
gst_cl_grayscale_build_plan (GstElement *element, GstClPlan *plan)
{
  const GstVideoInfo *in = &plan->in->info, *out = &plan->out->info;
  GstVideoColorimetry colorimetry = out->colorimetry;

  if (!gst_cl_matrix_names_weights (colorimetry.matrix))
    get_standard (element, in, &colorimetry);

  g_autoptr (GstClConvertSettings) settings = gst_cl_convert_settings_new ();
  settings->fit = GST_CL_FIT_STRETCH;
  settings->gray = TRUE;
  settings->gray_weights = colorimetry.matrix;
  settings->color.tone_map =
      g_atomic_int_get (&GST_CL_GRAYSCALE (element)->tone_map) &&
      gst_cl_light_needs_tone_map (plan->in, &out->colorimetry);
  settings->by_gray_kernel =
      !settings->color.tone_map && gst_cl_gray_suits (plan->in, out);

  if (gst_cl_plan_may_pass_through (plan) && !settings->color.tone_map &&
      !gst_cl_color_get_luma (in, out, colorimetry.matrix).changes_range &&
      has_same_luma_plane (plan))
    plan->passes_through =
        GST_VIDEO_INFO_IS_GRAY (in) && in->finfo == out->finfo
        ? GST_CL_PASS_THROUGH_WHOLE
        : GST_CL_PASS_THROUGH_PLANE;

  /* In a chain the gray kernel copies the plane, so that the chain goes on. */
  if (!plan->passes_through ||
      (plan->passes_through == GST_CL_PASS_THROUGH_PLANE &&
          settings->by_gray_kernel))
    gst_cl_plan_use_converter (plan, settings);
}

static void
gst_cl_grayscale_set_property (
    GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  GstClGrayscale *self = GST_CL_GRAYSCALE (object);

  if (id == PROP_WEIGHTS)
    g_atomic_int_set (&self->weights, g_value_get_enum (value));
  else if (id == PROP_TONE_MAP)
    g_atomic_int_set (&self->tone_map, g_value_get_boolean (value));
  else
    G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
  gst_cl_base_filter_reconfigure (GST_CL_BASE_FILTER_CAST (object));
}

static void
gst_cl_grayscale_get_property (
    GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  if (id == PROP_WEIGHTS)
    g_value_set_enum (
        value, g_atomic_int_get (&GST_CL_GRAYSCALE (object)->weights));
  else if (id == PROP_TONE_MAP)
    g_value_set_boolean (
        value, g_atomic_int_get (&GST_CL_GRAYSCALE (object)->tone_map));
  else
    G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
}

static void
gst_cl_grayscale_init (GstClGrayscale *self)
{
  self->tone_map = TRUE;
}

static void
gst_cl_grayscale_class_init (GstClGrayscaleClass *klass)
{
  static const GstClHooks hooks = { { gst_cl_grayscale_transform,
                                        gst_cl_grayscale_fixate,
                                        .insists_on_first = TRUE },
    gst_cl_grayscale_build_plan };
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GstElementClass *element_class = GST_ELEMENT_CLASS (klass);

  object_class->set_property = gst_cl_grayscale_set_property;
  object_class->get_property = gst_cl_grayscale_get_property;
  klass->parent_class.hooks = &hooks;

  g_object_class_install_property (object_class, PROP_WEIGHTS,
      g_param_spec_enum ("weights", "Weights",
          "How red, green and blue are weighted, for RGB input",
          gst_cl_register_enum ("GstClWeights", weights_values), WEIGHTS_AUTO,
          GST_CL_PARAM_PLAYING));
  g_object_class_install_property (object_class, PROP_TONE_MAP,
      g_param_spec_boolean ("tone-map", "Tone map",
          "Convert between HDR and SDR where the caps ask for that", TRUE,
          GST_CL_PARAM_PLAYING));

  gst_cl_add_open_templates (
      element_class, "GRAY8, " GST_CL_RGB_FORMATS ", I420, NV12", FALSE);
  gst_element_class_set_static_metadata (element_class,
      "OpenCL grayscale converter", "Filter/Converter/Video/Hardware",
      "Converts video to gray on all OpenCL devices", "The gst-opencl project");
}
