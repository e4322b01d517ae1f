/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclbaseconvert.h"

G_DEFINE_ABSTRACT_TYPE_WITH_CODE (GstClBaseConvert, gst_cl_base_convert,
    GST_TYPE_CL_BASE_FILTER,
    G_IMPLEMENT_INTERFACE (GST_TYPE_VIDEO_DIRECTION, NULL))

static void
gst_cl_base_convert_reshape (GstElement *element, GstVideoInfo *in)
{
  g_autoptr (GstClConvertSettings) settings =
      gst_cl_convert_properties_get_accepted (
          GST_CL_CONVERT_PROPERTIES_OF (element));

  gst_cl_convert_settings_reshape (settings, in, NULL);
}

static gboolean
gst_cl_base_convert_start (GstElement *element, GError **error)
{
  return gst_cl_convert_properties_start (
      GST_CL_CONVERT_PROPERTIES_OF (element), error);
}

static void
gst_cl_base_convert_stop (GstElement *element)
{
  gst_cl_convert_properties_stop (GST_CL_CONVERT_PROPERTIES_OF (element));
}

static gboolean
gst_cl_base_convert_prepare (
    GstElement *element, const GstClVideo *in, GstBuffer *frame, GError **error)
{
  gboolean changed;

  if (!gst_cl_convert_properties_accept (
          GST_CL_CONVERT_PROPERTIES_OF (element), in, frame, &changed, error))
    return FALSE;
  if (changed)
    gst_cl_base_filter_renegotiate (GST_CL_BASE_FILTER_CAST (element));
  if (gst_cl_convert_properties_has_stale_tags (
          GST_CL_CONVERT_PROPERTIES_OF (element)))
    gst_cl_base_filter_resend_tags (GST_CL_BASE_FILTER_CAST (element));
  return TRUE;
}

static GstEvent *
gst_cl_base_convert_follow_event (GstElement *element, GstEvent *event)
{
  return gst_cl_convert_properties_follow_event (
      GST_CL_CONVERT_PROPERTIES_OF (element), event);
}

GstClHooks
gst_cl_base_convert_get_hooks (void)
{
  return (GstClHooks){ .caps.reshape = gst_cl_base_convert_reshape,
    .start = gst_cl_base_convert_start,
    .stop = gst_cl_base_convert_stop,
    .prepare = gst_cl_base_convert_prepare,
    .follow_event = gst_cl_base_convert_follow_event };
}

static void
gst_cl_base_convert_set_property (
    GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  gst_cl_convert_properties_set (
      GST_CL_CONVERT_PROPERTIES_OF (object), id, value);
}

static void
gst_cl_base_convert_get_property (
    GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  gst_cl_convert_properties_get (
      GST_CL_CONVERT_PROPERTIES_OF (object), id, value);
}

static void
gst_cl_base_convert_finalize (GObject *object)
{
  gst_cl_convert_properties_free (GST_CL_CONVERT_PROPERTIES_OF (object));
  G_OBJECT_CLASS (gst_cl_base_convert_parent_class)->finalize (object);
}

static void
gst_cl_base_convert_init (GstClBaseConvert *self)
{
  self->properties = gst_cl_convert_properties_new (GST_OBJECT (self));
}

static void
gst_cl_base_convert_class_init (GstClBaseConvertClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->set_property = gst_cl_base_convert_set_property;
  object_class->get_property = gst_cl_base_convert_get_property;
  object_class->finalize = gst_cl_base_convert_finalize;
  gst_cl_convert_properties_install (object_class);
  gst_type_mark_as_plugin_api (GST_TYPE_CL_BASE_CONVERT, 0);
}
