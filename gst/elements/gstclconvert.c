/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * SECTION:element-clconvert
 * @title: clconvert
 *
 * Converts video between any two formats and sizes on all OpenCL devices of the
 * machine. In the same step it demosaics, crops, turns, tone-maps and applies a
 * LUT. The matrix, range and chroma siting come from the caps.
 *
 * ## Example launch line
 * |[
 * gst-launch-1.0 filesrc location=in.mp4 ! decodebin ! clconvert ! \
 *     video/x-raw,format=BGRx,width=640,height=360 ! autovideosink
 * ]|
 */

#include "gstclconvert.h"

#include "convert/gstclconverter.h"
#include "convert/gstcllight.h"
#include "video/gstclcaps.h"

#define PROP_ADD_BORDERS 1

struct _GstClConvert
{
  GstClBaseConvert parent;
};

G_DEFINE_TYPE (GstClConvert, gst_cl_convert, GST_TYPE_CL_BASE_CONVERT)
GST_ELEMENT_REGISTER_DEFINE (
    clconvert, "clconvert", GST_RANK_NONE, GST_TYPE_CL_CONVERT);

/* The first choice is only to crop and to turn. */
static gboolean
gst_cl_convert_transform (GstElement *element, GstPadDirection direction,
    GstClChoice choice, GstStructure *fields)
{
  g_autoptr (GstClConvertSettings) settings =
      gst_cl_convert_properties_get_wanted (
          GST_CL_CONVERT_PROPERTIES_OF (element));

  if (choice == GST_CL_CHOICE_FIRST)
    return gst_cl_convert_settings_reshape_fields (settings, direction, fields);
  gst_cl_fields_open (fields);
  return TRUE;
}

static gboolean
gst_cl_convert_fixate (
    GstElement *element, const GstVideoInfo *in, GstStructure *fields)
{
  g_autoptr (GstClConvertSettings) settings =
      gst_cl_convert_properties_get_accepted (
          GST_CL_CONVERT_PROPERTIES_OF (element));

  gst_cl_fields_follow (fields, in);
  if (settings->color.tone_map)
    gst_cl_light_drop_levels (in, fields);
  return TRUE;
}

static gboolean
gst_cl_convert_passes_foreign (GstElement *element)
{
  g_autoptr (GstClConvertSettings) settings =
      gst_cl_convert_properties_get_wanted (
          GST_CL_CONVERT_PROPERTIES_OF (element));

  return !gst_cl_convert_settings_change_any_frame (settings);
}

static void
gst_cl_convert_build_plan (GstElement *element, GstClPlan *plan)
{
  gst_cl_plan_use_properties (plan, GST_CL_CONVERT_PROPERTIES_OF (element));
}

static void
gst_cl_convert_set_property (
    GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  gst_cl_convert_properties_set_fit (GST_CL_CONVERT_PROPERTIES_OF (object),
      g_value_get_boolean (value) ? GST_CL_FIT_LETTERBOX : GST_CL_FIT_STRETCH);
}

static void
gst_cl_convert_get_property (
    GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  g_autoptr (GstClConvertSettings) settings =
      gst_cl_convert_properties_get_wanted (
          GST_CL_CONVERT_PROPERTIES_OF (object));

  g_value_set_boolean (value, settings->fit == GST_CL_FIT_LETTERBOX);
}

static void
gst_cl_convert_init (GstClConvert *self)
{
}

static void
gst_cl_convert_class_init (GstClConvertClass *klass)
{
  static GstClHooks hooks;
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GstElementClass *element_class = GST_ELEMENT_CLASS (klass);

  hooks = gst_cl_base_convert_get_hooks ();
  hooks.caps.transform = gst_cl_convert_transform;
  hooks.caps.fixate = gst_cl_convert_fixate;
  hooks.caps.passes_foreign = gst_cl_convert_passes_foreign;
  hooks.build_plan = gst_cl_convert_build_plan;
  klass->parent_class.hooks = &hooks;
  object_class->set_property = gst_cl_convert_set_property;
  object_class->get_property = gst_cl_convert_get_property;

  g_object_class_install_property (object_class, PROP_ADD_BORDERS,
      g_param_spec_boolean ("add-borders", "Add borders",
          "Keep the display aspect ratio with borders", TRUE,
          GST_CL_PARAM_PLAYING | GST_PARAM_CONTROLLABLE));
  gst_cl_add_open_templates (
      element_class, "I420, NV12, " GST_CL_RGB_FORMATS, TRUE);
  gst_element_class_set_static_metadata (element_class,
      "OpenCL video converter and scaler",
      "Filter/Converter/Video/Scaler/Colorspace/Hardware",
      "Converts and scales video on all OpenCL devices",
      "The gst-opencl project");
}
