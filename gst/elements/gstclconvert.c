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

#define PROPERTIES(element) (GST_CL_CONVERT (element)->properties)

struct _GstClConvert
{
  GstClBaseFilter parent;
  GstClConvertProperties *properties;
};

G_DEFINE_TYPE_WITH_CODE (GstClConvert, gst_cl_convert, GST_TYPE_CL_BASE_FILTER,
    G_IMPLEMENT_INTERFACE (GST_TYPE_VIDEO_DIRECTION, NULL))
GST_ELEMENT_REGISTER_DEFINE (
    clconvert, "clconvert", GST_RANK_NONE, GST_TYPE_CL_CONVERT);

/* The first choice is only to crop and to turn. */
static gboolean
gst_cl_convert_transform (GstElement *element, GstPadDirection direction,
    GstClChoice choice, GstStructure *fields)
{
  g_autoptr (GstClConvertSettings) settings =
      gst_cl_convert_properties_get_wanted (PROPERTIES (element));

  if (choice == GST_CL_CHOICE_FIRST)
    return gst_cl_convert_settings_reshape_fields (settings, direction, fields);
  gst_cl_fields_open (fields);
  return TRUE;
}

static void
gst_cl_convert_reshape (GstElement *element, GstVideoInfo *in)
{
  g_autoptr (GstClConvertSettings) settings =
      gst_cl_convert_properties_get_accepted (PROPERTIES (element));

  gst_cl_convert_settings_reshape (settings, in, NULL);
}

static gboolean
gst_cl_convert_fixate (
    GstElement *element, const GstVideoInfo *in, GstStructure *fields)
{
  g_autoptr (GstClConvertSettings) settings =
      gst_cl_convert_properties_get_accepted (PROPERTIES (element));

  gst_cl_fields_follow (fields, in);
  if (settings->color.tone_map)
    gst_cl_light_drop_levels (in, fields);
  return TRUE;
}

static gboolean
gst_cl_convert_passes_foreign (GstElement *element)
{
  g_autoptr (GstClConvertSettings) settings =
      gst_cl_convert_properties_get_wanted (PROPERTIES (element));

  return !gst_cl_convert_settings_change_any_frame (settings);
}

static void
gst_cl_convert_build_plan (GstElement *element, GstClPlan *plan)
{
  gst_cl_plan_use_properties (plan, PROPERTIES (element));
}

static gboolean
gst_cl_convert_start (GstElement *element, GError **error)
{
  return gst_cl_convert_properties_start (PROPERTIES (element), error);
}

static void
gst_cl_convert_stop (GstElement *element)
{
  gst_cl_convert_properties_stop (PROPERTIES (element));
}

static gboolean
gst_cl_convert_prepare (
    GstElement *element, const GstClVideo *in, GstBuffer *frame, GError **error)
{
  gboolean changed;

  if (!gst_cl_convert_properties_accept (
          PROPERTIES (element), in, frame, &changed, error))
    return FALSE;
  if (changed)
    gst_cl_base_filter_renegotiate (GST_CL_BASE_FILTER_CAST (element));
  if (gst_cl_convert_properties_has_stale_tags (PROPERTIES (element)))
    gst_cl_base_filter_resend_tags (GST_CL_BASE_FILTER_CAST (element));
  return TRUE;
}

static GstEvent *
gst_cl_convert_follow_event (GstElement *element, GstEvent *event)
{
  return gst_cl_convert_properties_follow_event (PROPERTIES (element), event);
}

static void
gst_cl_convert_set_property (
    GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  gst_cl_convert_properties_set (PROPERTIES (object), id, value);
}

static void
gst_cl_convert_get_property (
    GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  gst_cl_convert_properties_get (PROPERTIES (object), id, value);
}

static void
gst_cl_convert_finalize (GObject *object)
{
  gst_cl_convert_properties_free (PROPERTIES (object));
  G_OBJECT_CLASS (gst_cl_convert_parent_class)->finalize (object);
}

static void
gst_cl_convert_init (GstClConvert *self)
{
  self->properties = gst_cl_convert_properties_new (GST_OBJECT (self));
}

static void
gst_cl_convert_class_init (GstClConvertClass *klass)
{
  static const GstClHooks hooks = {
    .caps = { .transform = gst_cl_convert_transform,
        .reshape = gst_cl_convert_reshape,
        .fixate = gst_cl_convert_fixate,
        .passes_foreign = gst_cl_convert_passes_foreign },
    .build_plan = gst_cl_convert_build_plan,
    .start = gst_cl_convert_start,
    .stop = gst_cl_convert_stop,
    .prepare = gst_cl_convert_prepare,
    .follow_event = gst_cl_convert_follow_event,
  };
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GstElementClass *element_class = GST_ELEMENT_CLASS (klass);

  object_class->set_property = gst_cl_convert_set_property;
  object_class->get_property = gst_cl_convert_get_property;
  object_class->finalize = gst_cl_convert_finalize;
  klass->parent_class.hooks = &hooks;

  gst_cl_convert_properties_install (object_class);
  gst_cl_add_open_templates (
      element_class, "I420, NV12, " GST_CL_RGB_FORMATS, TRUE);
  gst_element_class_set_static_metadata (element_class,
      "OpenCL video converter and scaler",
      "Filter/Converter/Video/Scaler/Colorspace/Hardware",
      "Converts and scales video on all OpenCL devices",
      "The gst-opencl project");
}
