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
#include "kernel/gstclluma.h"
#include "kernel/gstclpixels.h"

enum
{
  PROP_0,
  PROP_WEIGHTS,
};

struct _GstClGrayscale
{
  GstClBaseFilter parent;
  GstClArgs *args;
  gint weights; /* atomic; a Weights */
};

G_DEFINE_TYPE (GstClGrayscale, gst_cl_grayscale, GST_TYPE_CL_BASE_FILTER)
GST_ELEMENT_REGISTER_DEFINE (
    clgrayscale, "clgrayscale", GST_RANK_NONE, GST_TYPE_CL_GRAYSCALE);

static GstStaticPadTemplate sink_template = GST_STATIC_PAD_TEMPLATE ("sink",
    GST_PAD_SINK, GST_PAD_ALWAYS,
    GST_STATIC_CAPS (
        GST_CL_CAPS (GST_CL_RGB_FORMATS ", I420, YV12, NV12, YUY2, GRAY8")));

static GstStaticPadTemplate src_template =
    GST_STATIC_PAD_TEMPLATE ("src", GST_PAD_SRC, GST_PAD_ALWAYS,
        GST_STATIC_CAPS (
            GST_CL_CAPS ("GRAY8, " GST_CL_RGB_FORMATS ", I420, NV12")));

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
gst_cl_grayscale_converts (
    GstClBaseFilter *filter, GstVideoFormat in, GstVideoFormat out)
{
  return in == out ||
      !GST_VIDEO_FORMAT_INFO_IS_RGB (gst_video_format_get_info (out));
}

static GstVideoColorimetry
default_colorimetry (
    GstClBaseFilter *filter, const GstVideoInfo *in, GstVideoFormat format)
{
  GstVideoColorimetry standard;
  GstVideoInfo out;

  gst_video_info_set_format (&out, format, in->width, in->height);
  if (GST_VIDEO_INFO_IS_RGB (&out))
    return in->colorimetry;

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

static void
gst_cl_grayscale_add_passes (GstClBaseFilter *filter, GstClPlan *plan)
{
  GstVideoColorimetry colorimetry = plan->out.colorimetry;
  g_autoptr (GString) text = g_string_new (NULL);

  if (!gst_cl_matrix_names_weights (colorimetry.matrix))
    get_standard (filter, &plan->in, &colorimetry);

  const GstClLuma luma =
      gst_cl_luma_find (&plan->in, &plan->out, colorimetry.matrix);
  plan->copies_plane =
      GST_VIDEO_INFO_COMP_PSTRIDE (&plan->in, 0) == 1 && !luma.changes_range;
  if (plan->copies_plane)
    return;

  gst_cl_pixels_define (text, &plan->in, &plan->out);
  g_string_append_printf (text,
      "#define WEIGHT_R %d\n#define WEIGHT_G %d\n#define WEIGHT_B %d\n#define "
      "BIAS (%d)\n#define NEEDS_CLAMP %d\n%s",
      luma.red, luma.green, luma.blue, luma.bias, luma.bias < 0,
      GST_CL_KERNEL_GRAYSCALE);

  const GstClSource source = { .text = text->str,
    .origin = "the grayscale kernel",
    .shape = GST_CL_LAUNCH_OWN_ENTRIES };
  gst_cl_task_add_pass (plan->task, plan->owner, &source, GST_CL_OUTPUT)
      ->trusted = TRUE;
  gst_cl_task_read (plan->task, GST_CL_INPUT, GST_CL_PLANE_BIT (0));
  gst_cl_task_write (plan->task, GST_CL_OUTPUT, GST_CL_PLANE_BIT (0));
}

static GstClArgs *
gst_cl_grayscale_get_args (GstClBaseFilter *filter, const GstClPlan *plan,
    guint pass, GstClSignature *signature, GError **error)
{
  return gst_cl_args_ref (GST_CL_GRAYSCALE (filter)->args);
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
gst_cl_grayscale_finalize (GObject *object)
{
  gst_cl_args_unref (GST_CL_GRAYSCALE (object)->args);
  G_OBJECT_CLASS (gst_cl_grayscale_parent_class)->finalize (object);
}

static void
gst_cl_grayscale_init (GstClGrayscale *self)
{
  static const GstClArg args[] = { { GST_CL_ARG_PLANE, 0 },
    { GST_CL_ARG_PLANE, 1 }, { GST_CL_ARG_STRIDE, 0 },
    { GST_CL_ARG_STRIDE, 1 } };

  self->args = gst_cl_args_new (G_N_ELEMENTS (args));
  memcpy (self->args->args, args, sizeof args);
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
  object_class->finalize = gst_cl_grayscale_finalize;
  filter_class->converts = gst_cl_grayscale_converts;
  filter_class->fixate = gst_cl_grayscale_fixate;
  filter_class->add_passes = gst_cl_grayscale_add_passes;
  filter_class->get_args = gst_cl_grayscale_get_args;

  g_object_class_install_property (object_class, PROP_WEIGHTS,
      g_param_spec_enum ("weights", "Weights",
          "How red, green and blue are weighted, for RGB input", weights_type,
          WEIGHTS_AUTO, GST_CL_PARAM_PLAYING));
  gst_type_mark_as_plugin_api (weights_type, 0);

  gst_element_class_add_static_pad_template (element_class, &sink_template);
  gst_element_class_add_static_pad_template (element_class, &src_template);
  gst_element_class_set_static_metadata (element_class,
      "OpenCL grayscale converter", "Filter/Converter/Video/Hardware",
      "Converts video to gray on all OpenCL devices", "The gst-opencl project");
}
