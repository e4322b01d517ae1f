/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * SECTION:element-clconvert
 * @title: clconvert
 *
 * Converts video between any two formats and sizes on all OpenCL devices of the
 * machine, and demosaics Bayer video. The matrix, range and chroma siting come
 * from the caps. Primaries and transfer are not converted.
 *
 * ## Example launch line
 * |[
 * gst-launch-1.0 filesrc location=in.mp4 ! decodebin ! clconvert ! \
 *     video/x-raw,format=BGRx,width=640,height=360 ! autovideosink
 * ]|
 */

#include "gstclconvert.h"

#include "convert/gstclconverter.h"
#include "video/gstclcaps.h"

#define DEFAULT_METHOD GST_CL_METHOD_BILINEAR
#define DEFAULT_ADD_BORDERS TRUE

enum
{
  PROP_0,
  PROP_METHOD,
  PROP_ADD_BORDERS,
};

struct _GstClConvert
{
  GstClBaseFilter parent;
  gint method; /* atomic; a GstClMethod */
  gint add_borders; /* atomic */
};

G_DEFINE_TYPE (GstClConvert, gst_cl_convert, GST_TYPE_CL_BASE_FILTER)
GST_ELEMENT_REGISTER_DEFINE (
    clconvert, "clconvert", GST_RANK_NONE, GST_TYPE_CL_CONVERT);

/* The first choice is to change nothing. */
static gboolean
gst_cl_convert_transform (GstElement *element, GstPadDirection direction,
    GstClChoice choice, GstStructure *fields)
{
  if (choice == GST_CL_CHOICE_SECOND)
    gst_cl_fields_open (fields);
  return TRUE;
}

static gboolean
gst_cl_convert_fixate (
    GstElement *element, const GstVideoInfo *in, GstStructure *fields)
{
  gst_cl_fields_follow (fields, in);
  return TRUE;
}

static void
gst_cl_convert_build_plan (GstElement *element, GstClPlan *plan)
{
  GstClConvert *self = GST_CL_CONVERT (element);

  gst_cl_plan_use_converter (plan,
      &(GstClConverterSettings){ .method = g_atomic_int_get (&self->method),
          .add_borders = g_atomic_int_get (&self->add_borders),
          .crops = TRUE });
}

static void
gst_cl_convert_set_property (
    GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  GstClConvert *self = GST_CL_CONVERT (object);

  if (id == PROP_METHOD)
    g_atomic_int_set (&self->method, g_value_get_enum (value));
  else if (id == PROP_ADD_BORDERS)
    g_atomic_int_set (&self->add_borders, g_value_get_boolean (value));
  else
    G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
  gst_cl_base_filter_reconfigure (&self->parent);
}

static void
gst_cl_convert_get_property (
    GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  GstClConvert *self = GST_CL_CONVERT (object);

  if (id == PROP_METHOD)
    g_value_set_enum (value, g_atomic_int_get (&self->method));
  else if (id == PROP_ADD_BORDERS)
    g_value_set_boolean (value, g_atomic_int_get (&self->add_borders));
  else
    G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
}

static void
gst_cl_convert_init (GstClConvert *self)
{
  self->method = DEFAULT_METHOD;
  self->add_borders = DEFAULT_ADD_BORDERS;
}

static void
gst_cl_convert_class_init (GstClConvertClass *klass)
{
  static const GEnumValue methods[] = {
    { GST_CL_METHOD_NEAREST, "The nearest sample", "nearest" },
    { GST_CL_METHOD_BILINEAR, "A triangle filter", "bilinear" },
    { GST_CL_METHOD_BICUBIC, "The Catmull-Rom spline", "bicubic" },
    { GST_CL_METHOD_LANCZOS, "Lanczos with three lobes", "lanczos" },
    { 0, NULL, NULL },
  };
  static const GstClHooks hooks = {
    { gst_cl_convert_transform, gst_cl_convert_fixate, .passes_foreign = TRUE },
    gst_cl_convert_build_plan
  };
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GstElementClass *element_class = GST_ELEMENT_CLASS (klass);

  object_class->set_property = gst_cl_convert_set_property;
  object_class->get_property = gst_cl_convert_get_property;
  klass->parent_class.hooks = &hooks;

  g_object_class_install_property (object_class, PROP_METHOD,
      g_param_spec_enum ("method", "Method", "How a picture is scaled",
          gst_cl_register_enum ("GstClMethod", methods), DEFAULT_METHOD,
          GST_CL_PARAM_PLAYING));
  g_object_class_install_property (object_class, PROP_ADD_BORDERS,
      g_param_spec_boolean ("add-borders", "Add borders",
          "Keep the display aspect ratio with black borders",
          DEFAULT_ADD_BORDERS, GST_CL_PARAM_PLAYING));

  gst_cl_add_open_templates (
      element_class, "I420, NV12, " GST_CL_RGB_FORMATS, TRUE);
  gst_element_class_set_static_metadata (element_class,
      "OpenCL video converter and scaler",
      "Filter/Converter/Video/Scaler/Colorspace/Hardware",
      "Converts and scales video on all OpenCL devices",
      "The gst-opencl project");
}
