/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-cltensor
 * @title: cltensor
 *
 * Makes a neural network's input of any video, on all OpenCL devices of the
 * machine. It converts, scales, letterboxes and normalises in one step. Its
 * caps are those of NNStreamer.
 *
 * ## Example launch line
 * |[
 * gst-launch-1.0 filesrc location=in.mp4 ! decodebin ! \
 *     cltensor width=640 height=640 fit=letterbox ! appsink
 * ]|
 */

#include "gstcltensor.h"

#include "convert/gstclnormalization.h"
#include "convert/gstcltensorplan.h"
#include "os/gstclsystem.h"
#include "video/gstclcaps.h"

enum
{
  PROP_0,
  PROP_WIDTH,
  PROP_HEIGHT,
  PROP_LAYOUT,
  PROP_DATA_TYPE,
  PROP_CHANNELS,
  PROP_MEAN,
  PROP_STD,
  PROP_FIT,
};

struct _GstClTensor
{
  GstClBaseConvert parent;

  GMutex lock;
  GstClTensorInfo wanted;
  gchar *mean, *std;
  const gchar *advice; /* the last that was given, or NULL */
};

G_DEFINE_TYPE (GstClTensor, gst_cl_tensor, GST_TYPE_CL_BASE_CONVERT)
GST_ELEMENT_REGISTER_DEFINE (
    cltensor, "cltensor", GST_RANK_NONE, GST_TYPE_CL_TENSOR);

/* Only the rate is left to the caps queries, so that any other mismatch gets a
 * message that names it. */
static gboolean
is_rate (GQuark name, GValue *value, gpointer unused)
{
  return name == g_quark_from_static_string ("framerate");
}

static gboolean
gst_cl_tensor_transform (GstElement *element, GstPadDirection direction,
    GstClChoice choice, GstStructure *fields)
{
  gst_structure_filter_and_map_in_place (fields, is_rate, NULL);
  return choice == GST_CL_CHOICE_FIRST;
}

static GstClVideo *
gst_cl_tensor_choose (GstElement *element, const GstVideoInfo *in,
    GstCaps *offers, GError **error)
{
  GstClTensor *self = GST_CL_TENSOR (element);
  GST_CL_LOCKED (&self->lock);
  GstClTensorInfo tensor = self->wanted;
  g_autoptr (GstCaps) caps =
      gst_cl_tensor_info_negotiate (&tensor, in, offers, error);

  if (!caps ||
      !gst_cl_normalization_read (&tensor, self->mean, self->std, error))
    return NULL;
  return gst_cl_video_new_tensor (caps, &tensor);
}

static void
gst_cl_tensor_build_plan (GstElement *element, GstClPlan *plan)
{
  GstClTensor *self = GST_CL_TENSOR (element);
  const gchar *advice = gst_cl_normalization_advise (&plan->out->tensor);

  g_mutex_lock (&self->lock);
  const gboolean is_new = advice != self->advice;
  self->advice = advice;
  g_mutex_unlock (&self->lock);

  if (advice && is_new)
    gst_cl_post (element, GST_MESSAGE_WARNING, GST_CL_ERROR_ARGUMENT, advice);
  gst_cl_plan_make_tensor (plan, GST_CL_CONVERT_PROPERTIES_OF (element));
}

/* Each is as large as an int. */
static gint *
get_number (GstClTensor *self, guint id)
{
  GstClTensorInfo *wanted = &self->wanted;
  const gpointer numbers[] = { NULL, &wanted->width, &wanted->height,
    &wanted->layout, &wanted->type, &wanted->channels };

  return numbers[id];
}

/* A mistake is left to the negotiation, unless frames are flowing. */
static gboolean
check_text (GstClTensor *self, guint id, const gchar *text)
{
  g_autoptr (GError) error = NULL;

  if (!gst_pad_has_current_caps (GST_ELEMENT (self)->srcpads->data) ||
      gst_cl_normalization_read (&(GstClTensorInfo){ 0 },
          id == PROP_MEAN ? text : NULL, id == PROP_STD ? text : NULL, &error))
    return TRUE;
  g_prefix_error (&error, "The old value stays. ");
  gst_cl_post_warning (GST_ELEMENT (self), error);
  return FALSE;
}

static void
gst_cl_tensor_set_property (
    GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  GstClTensor *self = GST_CL_TENSOR (object);
  gchar **text = id == PROP_MEAN ? &self->mean : &self->std;

  if (id == PROP_FIT) {
    gst_cl_convert_properties_set_fit (
        GST_CL_CONVERT_PROPERTIES_OF (self), g_value_get_enum (value));
    return;
  }
  if (id >= PROP_MEAN && !check_text (self, id, g_value_get_string (value)))
    return;

  GST_CL_LOCKED (&self->lock);
  if (id < PROP_MEAN) {
    *get_number (self, id) = G_VALUE_HOLDS_ENUM (value)
        ? g_value_get_enum (value)
        : g_value_get_int (value);
  } else {
    g_free (*text);
    *text = g_value_dup_string (value);
  }
  gst_cl_base_filter_reconfigure (GST_CL_BASE_FILTER_CAST (self));
}

static void
gst_cl_tensor_get_property (
    GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  GstClTensor *self = GST_CL_TENSOR (object);
  g_autoptr (GstClConvertSettings) settings =
      gst_cl_convert_properties_get_wanted (
          GST_CL_CONVERT_PROPERTIES_OF (self));
  GST_CL_LOCKED (&self->lock);

  if (G_VALUE_HOLDS_STRING (value))
    g_value_set_string (value, id == PROP_MEAN ? self->mean : self->std);
  else if (G_VALUE_HOLDS_INT (value))
    g_value_set_int (value, *get_number (self, id));
  else
    g_value_set_enum (
        value, id == PROP_FIT ? (gint) settings->fit : *get_number (self, id));
}

static void
gst_cl_tensor_finalize (GObject *object)
{
  GstClTensor *self = GST_CL_TENSOR (object);

  g_free (self->mean);
  g_free (self->std);
  g_mutex_clear (&self->lock);
  G_OBJECT_CLASS (gst_cl_tensor_parent_class)->finalize (object);
}

static void
gst_cl_tensor_init (GstClTensor *self)
{
  g_mutex_init (&self->lock);
  self->mean = g_strdup ("0");
  self->std = g_strdup ("1");
  gst_cl_convert_properties_trim_edges (GST_CL_CONVERT_PROPERTIES_OF (self));
  gst_cl_convert_properties_set_fit (
      GST_CL_CONVERT_PROPERTIES_OF (self), GST_CL_FIT_STRETCH);
}

static void
install_properties (GObjectClass *object_class)
{
  static const GEnumValue fits[] = {
    { GST_CL_FIT_STRETCH, "Fill the tensor, whatever its shape", "stretch" },
    { GST_CL_FIT_LETTERBOX, "Keep the aspect ratio with borders", "letterbox" },
    { GST_CL_FIT_CROP, "Keep the aspect ratio, and cut the ends off", "crop" },
    { 0, NULL, NULL },
  };
  const GParamFlags flags = GST_CL_PARAM_PLAYING;
  GParamSpec *specs[] = { NULL,
    g_param_spec_int ("width", "Width",
        "In pixels (0: downstream's, or else the input's)", 0, GST_CL_MAX_SIDE,
        0, flags),
    g_param_spec_int ("height", "Height",
        "In pixels (0: downstream's, or else the input's)", 0, GST_CL_MAX_SIDE,
        0, flags),
    g_param_spec_enum ("layout", "Layout", "The order of the dimensions",
        gst_cl_register_enum ("GstClTensorLayout", gst_cl_tensor_layouts), 0,
        flags),
    g_param_spec_enum ("data-type", "Data type", "The type of a value",
        gst_cl_register_enum ("GstClTensorType", gst_cl_tensor_types), 0,
        flags),
    g_param_spec_enum ("channels", "Channels", "The channels, in their order",
        gst_cl_register_enum ("GstClTensorChannels", gst_cl_tensor_channels), 0,
        flags),
    g_param_spec_string ("mean", "Mean",
        "What is taken from samples from 0 to 1: one number, or one for each "
        "channel",
        "0", flags),
    g_param_spec_string ("std", "Standard deviation",
        "What they are then divided by: one number, or one for each channel",
        "1", flags),
    g_param_spec_enum ("fit", "Fit",
        "What is done to a picture of another shape",
        gst_cl_register_enum ("GstClFit", fits), GST_CL_FIT_STRETCH, flags) };

  for (guint id = PROP_WIDTH; id < G_N_ELEMENTS (specs); id++)
    g_object_class_install_property (object_class, id, specs[id]);
}

static void
gst_cl_tensor_class_init (GstClTensorClass *klass)
{
  static GstClHooks hooks;
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GstElementClass *element_class = GST_ELEMENT_CLASS (klass);

  hooks = gst_cl_base_convert_get_hooks ();
  hooks.caps.transform = gst_cl_tensor_transform;
  hooks.caps.choose = gst_cl_tensor_choose;
  hooks.build_plan = gst_cl_tensor_build_plan;
  klass->parent_class.hooks = &hooks;
  object_class->set_property = gst_cl_tensor_set_property;
  object_class->get_property = gst_cl_tensor_get_property;
  object_class->finalize = gst_cl_tensor_finalize;

  install_properties (object_class);
  gst_cl_tensor_register_meta ();
  gst_cl_add_tensor_templates (element_class);
  gst_element_class_set_static_metadata (element_class,
      "OpenCL tensor converter", "Filter/Converter/Video/Tensor/Hardware",
      "Makes a neural network's input of video on all OpenCL devices",
      "The gst-opencl project");
}
