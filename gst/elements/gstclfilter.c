/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * SECTION:element-clfilter
 * @title: clfilter
 *
 * Runs an OpenCL C kernel over each pixel of each frame, on all OpenCL devices
 * of the machine. The kernel's first two arguments are the input and the
 * output; the others are bound by name.
 *
 * ## Example launch lines
 * |[
 * gst-launch-1.0 videotestsrc ! clfilter kernel=sobel ! videoconvert ! \
 *     autovideosink
 * gst-launch-1.0 videotestsrc ! clfilter location=gain.cl \
 *     parameters="p,amount=0.5" ! videoconvert ! autovideosink
 * ]|
 */

#include "gstclfilter.h"

#include "base/gstclmessenger.h"
#include "gstclkernels.h"
#include "kernel/gstclbinding.h"
#include "kernel/gstclkernelsource.h"
#include "kernel/gstclpixels.h"
#include "kernel/gstclresults.h"
#include "kernel/gstclshipped.h"

#define MAX_RESULTS_SIZE 67108864
#define FORMATS GST_CL_RGB_FORMATS ", GRAY8, GRAY16_LE"

typedef enum
{
  OUTPUT_SAME,
  OUTPUT_GRAY8,
  OUTPUT_PASSTHROUGH,
} Output;

enum
{
  PROP_0,
  PROP_LOCATION,
  PROP_SOURCE,
  PROP_KERNEL,
  PROP_BUILD_OPTIONS,
  PROP_PARAMETERS,
  PROP_OUTPUT,
  PROP_RESULTS_SIZE,
  PROP_POST_RESULTS,
};

struct _GstClFilter
{
  GstClBaseFilter parent;

  /* All under the object lock. The properties: */
  gchar *strings[PROP_BUILD_OPTIONS + 1]; /* by id */
  GstStructure *parameters;
  Output output;
  guint results_size;
  gboolean post_results;

  /* What they were at the start: */
  gboolean started;
  GstClSource source;
  const GstClShipped *shipped;
  Output used_output;

  /* From the first frame on: */
  GstClBinding binding;
  GstClArgs *args;
};

G_DEFINE_TYPE (GstClFilter, gst_cl_filter, GST_TYPE_CL_BASE_FILTER)
GST_ELEMENT_REGISTER_DEFINE (
    clfilter, "clfilter", GST_RANK_NONE, GST_TYPE_CL_FILTER);

static GstStaticPadTemplate sink_template = GST_STATIC_PAD_TEMPLATE ("sink",
    GST_PAD_SINK, GST_PAD_ALWAYS, GST_STATIC_CAPS (GST_CL_CAPS (FORMATS)));

static GstStaticPadTemplate src_template = GST_STATIC_PAD_TEMPLATE ("src",
    GST_PAD_SRC, GST_PAD_ALWAYS, GST_STATIC_CAPS (GST_CL_CAPS (FORMATS)));

static gboolean
gst_cl_filter_start (GstClBaseFilter *filter, GError **error)
{
  GstClFilter *self = GST_CL_FILTER (filter);
  g_autofree gchar *location = NULL;
  g_autofree gchar *text = NULL;
  GstClSource source = { 0 };
  guint results_size;

  g_object_get (self, "location", &location, "source", &text, "kernel",
      &source.kernel, "build-options", &source.options, "results-size",
      &results_size, NULL);

  if (results_size > MAX_RESULTS_SIZE)
    g_set_error (error, GST_CL_ERROR, GST_CL_ERROR_SIZE,
        "results-size is %u, and the limit is %d", results_size,
        MAX_RESULTS_SIZE);
  if (results_size > MAX_RESULTS_SIZE ||
      !gst_cl_source_load (&source, location, text, error)) {
    gst_cl_source_clear (&source);
    return FALSE;
  }

  GST_OBJECT_LOCK (self);
  gst_cl_source_clear (&self->source);
  self->source = source;
  self->shipped = location || text ? NULL : gst_cl_shipped_find (source.kernel);
  self->used_output = self->output;
  if (self->shipped && !gst_cl_shipped_has_output (self->shipped) &&
      self->output == OUTPUT_SAME)
    self->used_output = OUTPUT_PASSTHROUGH;
  self->binding.results_size = results_size;
  self->started = TRUE;
  GST_OBJECT_UNLOCK (self);
  return TRUE;
}

/* Called with the object lock. */
static void
unbind (GstClFilter *self)
{
  g_clear_pointer (&self->binding.signature, gst_cl_signature_unref);
  g_clear_pointer (&self->args, gst_cl_args_unref);
}

static void
gst_cl_filter_stop (GstClBaseFilter *filter)
{
  GstClFilter *self = GST_CL_FILTER (filter);

  GST_OBJECT_LOCK (self);
  unbind (self);
  self->started = FALSE;
  GST_OBJECT_UNLOCK (self);
}

static gboolean
gst_cl_filter_keeps_caps (GstClBaseFilter *filter)
{
  GstClFilter *self = GST_CL_FILTER (filter);

  GST_OBJECT_LOCK (self);
  Output output = self->started ? self->used_output : self->output;
  GST_OBJECT_UNLOCK (self);
  return output != OUTPUT_GRAY8;
}

static gboolean
gst_cl_filter_transform (GstClBaseFilter *filter, GstPadDirection direction,
    GstClChoice choice, GstStructure *fields)
{
  if (choice != GST_CL_CHOICE_FIRST ||
      (direction == GST_PAD_SRC && !gst_cl_fields_allow (fields, "GRAY8")))
    return FALSE;

  gst_cl_fields_set_formats (
      fields, direction == GST_PAD_SINK ? "GRAY8" : NULL);
  return TRUE;
}

static void
gst_cl_filter_add_passes (GstClBaseFilter *filter, GstClPlan *plan)
{
  GstClFilter *self = GST_CL_FILTER (filter);
  g_autoptr (GString) text = g_string_new (NULL);

  gst_cl_pixels_define (text, &plan->in, &plan->out);
  gst_cl_pixels_define_gray (text, &plan->in, &plan->out);

  GST_OBJECT_LOCK (self);
  GstClSource source = self->source;
  if (self->shipped && plan->in.finfo == plan->out.finfo) {
    gst_cl_shipped_append_tuned (
        self->shipped, g_string_append (text, GST_CL_KERNEL_PIXELS));
    source.shape = GST_CL_LAUNCH_TUNED;
  } else {
    g_string_append (text, source.text);
  }
  source.text = text->str;

  GstClPass *pass =
      gst_cl_task_add_pass (plan->task, plan->owner, &source, GST_CL_INPUT);
  pass->banded = TRUE;
  pass->trusted = self->shipped != NULL;
  gst_cl_task_read (plan->task, GST_CL_INPUT, GST_CL_PLANE_BIT (0));
  if (self->used_output != OUTPUT_PASSTHROUGH)
    gst_cl_task_write (plan->task, GST_CL_OUTPUT, GST_CL_PLANE_BIT (0));
  GST_OBJECT_UNLOCK (self);
}

/* Called with the object lock. Changes nothing if it fails. */
static gboolean
rebind (GstClFilter *self, const GstStructure *given, GError **error)
{
  g_autoptr (GstStructure) parameters = gst_structure_copy (given);
  GstClBinding binding = self->binding;
  gboolean light = FALSE;

  if (self->shipped &&
      !gst_cl_shipped_complete (
          self->shipped, parameters, &binding.results_size, &light, error))
    return FALSE;

  binding.parameters = parameters;
  binding.previous = self->args;
  GstClArgs *args = gst_cl_bind (&binding, error);
  if (!args)
    return FALSE;

  args->light = light;
  g_clear_pointer (&self->args, gst_cl_args_unref);
  self->args = args;
  return TRUE;
}

static GstClArgs *
gst_cl_filter_get_args (GstClBaseFilter *filter, const GstClPlan *plan,
    guint pass, GstClSignature *signature, GError **error)
{
  GstClFilter *self = GST_CL_FILTER (filter);
  const GstVideoFormat in = GST_VIDEO_INFO_FORMAT (&plan->in);

  GST_OBJECT_LOCK (self);
  if (!self->args || self->binding.signature != signature ||
      self->binding.in != in) {
    unbind (self);
    self->binding.signature = gst_cl_signature_ref (signature);
    self->binding.in = in;
    self->binding.out = self->used_output == OUTPUT_PASSTHROUGH
        ? GST_VIDEO_FORMAT_UNKNOWN
        : GST_VIDEO_INFO_FORMAT (&plan->out);
    rebind (self, self->parameters, error);
  }
  GstClArgs *args = self->args ? gst_cl_args_ref (self->args) : NULL;
  GST_OBJECT_UNLOCK (self);
  return args;
}

static void
gst_cl_filter_add_results (GstClBaseFilter *filter, GstBuffer *buffer,
    const GstClResult *result, const GstSegment *segment)
{
  GstClFilter *self = GST_CL_FILTER (filter);

  GST_OBJECT_LOCK (self);
  gboolean post = self->post_results;
  GST_OBJECT_UNLOCK (self);

  GBytes *data = result->results->pdata[result->results->len - 1];

  gst_cl_results_add_meta (buffer, result->frame, data);
  if (post)
    gst_cl_results_post (
        GST_ELEMENT (self), buffer, segment, result->frame, data);
}

/* Called with the object lock. NULL forgets all values. */
static void
merge_parameters (
    GstClFilter *self, const GstStructure *changes, GError **error)
{
  g_autoptr (GstStructure) merged = changes
      ? gst_structure_copy (self->parameters)
      : gst_structure_new_empty ("parameters");

  for (gint i = 0; changes && i < gst_structure_n_fields (changes); i++) {
    const gchar *name = gst_structure_nth_field_name (changes, i);

    gst_structure_set_value (
        merged, name, gst_structure_get_value (changes, name));
  }

  if (self->args && !rebind (self, merged, error)) {
    g_prefix_error (error, "The parameters stay as they were. ");
    return;
  }
  gst_structure_free (self->parameters);
  self->parameters = g_steal_pointer (&merged);
}

static void
gst_cl_filter_set_property (
    GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  GstClFilter *self = GST_CL_FILTER (object);
  g_autoptr (GError) error = NULL;

  GST_OBJECT_LOCK (self);
  switch (id) {
    case PROP_LOCATION:
    case PROP_SOURCE:
    case PROP_KERNEL:
    case PROP_BUILD_OPTIONS:
      g_free (self->strings[id]);
      self->strings[id] = g_strcmp0 (g_value_get_string (value), "") == 0
          ? NULL
          : g_value_dup_string (value);
      break;
    case PROP_PARAMETERS:
      merge_parameters (self, gst_value_get_structure (value), &error);
      break;
    case PROP_OUTPUT:
      self->output = g_value_get_enum (value);
      break;
    case PROP_RESULTS_SIZE:
      self->results_size = g_value_get_uint (value);
      break;
    case PROP_POST_RESULTS:
      self->post_results = g_value_get_boolean (value);
      break;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
  }
  GST_OBJECT_UNLOCK (self);

  if (error)
    gst_cl_post_warning (GST_ELEMENT (self), error);
}

static void
gst_cl_filter_get_property (
    GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  GstClFilter *self = GST_CL_FILTER (object);

  GST_OBJECT_LOCK (self);
  switch (id) {
    case PROP_LOCATION:
    case PROP_SOURCE:
    case PROP_KERNEL:
    case PROP_BUILD_OPTIONS:
      g_value_set_string (value, self->strings[id]);
      break;
    case PROP_PARAMETERS:
      gst_value_set_structure (value, self->parameters);
      break;
    case PROP_OUTPUT:
      g_value_set_enum (value, (gint) self->output);
      break;
    case PROP_RESULTS_SIZE:
      g_value_set_uint (value, self->results_size);
      break;
    case PROP_POST_RESULTS:
      g_value_set_boolean (value, self->post_results);
      break;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
  }
  GST_OBJECT_UNLOCK (self);
}

static void
gst_cl_filter_finalize (GObject *object)
{
  GstClFilter *self = GST_CL_FILTER (object);

  for (guint i = 0; i < G_N_ELEMENTS (self->strings); i++)
    g_free (self->strings[i]);
  gst_structure_free (self->parameters);
  gst_cl_source_clear (&self->source);
  G_OBJECT_CLASS (gst_cl_filter_parent_class)->finalize (object);
}

static void
gst_cl_filter_init (GstClFilter *self)
{
  self->parameters = gst_structure_new_empty ("parameters");
}

static void
install_properties (GObjectClass *object_class)
{
  static const GEnumValue outputs[] = {
    { OUTPUT_SAME, "A frame of the input's format", "same" },
    { OUTPUT_GRAY8, "A GRAY8 frame", "gray8" },
    { OUTPUT_PASSTHROUGH, "None: the input is handed on, with the results",
        "passthrough" },
    { 0, NULL, NULL },
  };
  GType output_type = g_enum_register_static ("GstClOutput", outputs);

  g_object_class_install_property (object_class, PROP_LOCATION,
      g_param_spec_string ("location", "Location",
          "The OpenCL C file that holds the kernel (4 MiB at most)", NULL,
          GST_CL_PARAM_READY));
  g_object_class_install_property (object_class, PROP_SOURCE,
      g_param_spec_string ("source", "Source",
          "The OpenCL C text that holds the kernel, in place of a file", NULL,
          GST_CL_PARAM_READY));
  g_object_class_install_property (object_class, PROP_KERNEL,
      g_param_spec_string ("kernel", "Kernel",
          "The kernel's name, where the source holds several. With no source, "
          "a shipped one: invert, threshold, sobel, blur, denoise, histogram, "
          "histogram3d, gaussian, median, erode, dilate, sharpen or convolve",
          NULL, GST_CL_PARAM_READY));
  g_object_class_install_property (object_class, PROP_BUILD_OPTIONS,
      g_param_spec_string ("build-options", "Build options",
          "Options for the OpenCL compiler", NULL, GST_CL_PARAM_READY));
  g_object_class_install_property (object_class, PROP_PARAMETERS,
      g_param_spec_boxed ("parameters", "Parameters",
          "Values of the kernel's arguments by name, such as \"p,amount=0.5\". "
          "Setting merges",
          GST_TYPE_STRUCTURE, GST_CL_PARAM_PLAYING));
  g_object_class_install_property (object_class, PROP_OUTPUT,
      g_param_spec_enum ("output", "Output", "What the kernel writes",
          output_type, OUTPUT_SAME, GST_CL_PARAM_READY));
  g_object_class_install_property (object_class, PROP_RESULTS_SIZE,
      g_param_spec_uint ("results-size", "Results size",
          "How many uints the kernel's \"results\" argument holds "
          "(" G_STRINGIFY (MAX_RESULTS_SIZE) " at most)",
          0, G_MAXUINT, 0, GST_CL_PARAM_READY));
  g_object_class_install_property (object_class, PROP_POST_RESULTS,
      g_param_spec_boolean ("post-results", "Post results",
          "Post each frame's results as an \"opencl-results\" element message",
          FALSE, GST_CL_PARAM_PLAYING));
  gst_type_mark_as_plugin_api (output_type, 0);
}

static void
gst_cl_filter_class_init (GstClFilterClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GstElementClass *element_class = GST_ELEMENT_CLASS (klass);
  GstClBaseFilterClass *filter_class = GST_CL_BASE_FILTER_CLASS (klass);

  object_class->set_property = gst_cl_filter_set_property;
  object_class->get_property = gst_cl_filter_get_property;
  object_class->finalize = gst_cl_filter_finalize;
  filter_class->start = gst_cl_filter_start;
  filter_class->stop = gst_cl_filter_stop;
  filter_class->keeps_caps = gst_cl_filter_keeps_caps;
  filter_class->transform = gst_cl_filter_transform;
  filter_class->add_passes = gst_cl_filter_add_passes;
  filter_class->get_args = gst_cl_filter_get_args;
  filter_class->add_results = gst_cl_filter_add_results;

  install_properties (object_class);
  gst_cl_results_register_meta ();

  gst_element_class_add_static_pad_template (element_class, &sink_template);
  gst_element_class_add_static_pad_template (element_class, &src_template);
  gst_element_class_set_static_metadata (element_class, "OpenCL video filter",
      "Filter/Effect/Analyzer/Video/Hardware",
      "Runs an OpenCL C kernel over each frame on all OpenCL devices",
      "The gst-opencl project");
}
