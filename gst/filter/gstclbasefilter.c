/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclbasefilter-private.h"
#include "gstclsinkpad.h"
#include "output/gstcloutputthread.h"
#include "output/gstclproperties.h"
#include "output/gstcltiming.h"

#define PRIV(object) (GST_CL_BASE_FILTER_CAST (object)->priv)

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (
    GstClBaseFilter, gst_cl_base_filter, GST_TYPE_ELEMENT)

void
gst_cl_base_filter_reconfigure (GstClBaseFilter *self)
{
  gst_cl_output_reconfigure (self->priv->output);
}

void
gst_cl_base_filter_renegotiate (GstClBaseFilter *self)
{
  gst_pad_mark_reconfigure (self->priv->srcpad);
}

static GstFlowReturn
gst_cl_base_filter_push (GstElement *element, GstBuffer *buffer)
{
  return gst_pad_push (PRIV (element)->srcpad, buffer);
}

static gboolean
gst_cl_base_filter_src_activate_mode (
    GstPad *pad, GstObject *parent, GstPadMode mode, gboolean active)
{
  if (mode != GST_PAD_MODE_PUSH)
    return FALSE;
  return !parent || gst_cl_output_activate (PRIV (parent)->output, active);
}

static gboolean
gst_cl_base_filter_src_event (GstPad *pad, GstObject *parent, GstEvent *event)
{
  gst_cl_output_note_upstream_event (PRIV (parent)->output, event);
  if (GST_EVENT_TYPE (event) == GST_EVENT_NAVIGATION)
    event = gst_cl_output_map_navigation (PRIV (parent)->output, event);
  return gst_pad_event_default (pad, parent, event);
}

static gboolean
gst_cl_base_filter_src_query (GstPad *pad, GstObject *parent, GstQuery *query)
{
  GstClBaseFilterPrivate *priv = PRIV (parent);

  switch (GST_QUERY_TYPE (query)) {
    case GST_QUERY_CAPS:
    case GST_QUERY_ACCEPT_CAPS:
      gst_cl_negotiator_answer (
          gst_cl_output_get_negotiator (priv->output), priv->sinkpad, query);
      return TRUE;
    case GST_QUERY_LATENCY:
      if (!gst_pad_peer_query (priv->sinkpad, query))
        return FALSE;
      gst_cl_output_add_latency (priv->output, query);
      return TRUE;
    default:
      return gst_pad_query_default (pad, parent, query);
  }
}

static GstStateChangeReturn
gst_cl_base_filter_change_state (GstElement *element, GstStateChange transition)
{
  GstClBaseFilterPrivate *priv = PRIV (element);
  const gboolean starting = transition == GST_STATE_CHANGE_READY_TO_PAUSED;

  if (starting && !gst_cl_output_start (priv->output))
    return GST_STATE_CHANGE_FAILURE;
  if (starting)
    priv->loans = gst_cl_loans_new (0);

  const GstStateChangeReturn result =
      GST_ELEMENT_CLASS (gst_cl_base_filter_parent_class)
          ->change_state (element, transition);

  if (transition == GST_STATE_CHANGE_PAUSED_TO_READY ||
      (starting && result == GST_STATE_CHANGE_FAILURE)) {
    gst_cl_output_stop (priv->output);
    g_clear_pointer (&priv->loans, gst_cl_loans_unref);
    priv->invited_recipes = FALSE;
  }
  return result;
}

static void
gst_cl_base_filter_set_property (
    GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  gst_cl_output_set_property (PRIV (object)->output, id, value, pspec);
}

static void
gst_cl_base_filter_get_property (
    GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  gst_cl_output_get_property (PRIV (object)->output, id, value, pspec);
}

static void
gst_cl_base_filter_constructed (GObject *object)
{
  GstClBaseFilterPrivate *priv = PRIV (object);
  GstElement *element = GST_ELEMENT (object);
  GstPadTemplate *sink_template =
      gst_element_get_pad_template (element, "sink");

  G_OBJECT_CLASS (gst_cl_base_filter_parent_class)->constructed (object);

  priv->hooks = GST_CL_BASE_FILTER_CLASS (G_OBJECT_GET_CLASS (object))->hooks;
  priv->sinkpad = gst_pad_new_from_template (sink_template, "sink");
  gst_cl_base_filter_setup_sinkpad (priv->sinkpad);

  priv->srcpad = gst_pad_new_from_template (
      gst_element_get_pad_template (element, "src"), "src");
  gst_pad_set_event_function (priv->srcpad, gst_cl_base_filter_src_event);
  gst_pad_set_query_function (priv->srcpad, gst_cl_base_filter_src_query);
  gst_pad_set_activatemode_function (
      priv->srcpad, gst_cl_base_filter_src_activate_mode);

  priv->output = gst_cl_output_new (&(GstClOutputSetup){ .element = element,
      .hooks = priv->hooks,
      .sink_template = sink_template,
      .srcpad = priv->srcpad,
      .task_pad = priv->srcpad,
      .push = gst_cl_base_filter_push });
  gst_element_add_pad (element, priv->sinkpad);
  gst_element_add_pad (element, priv->srcpad);
}

static void
gst_cl_base_filter_finalize (GObject *object)
{
  gst_cl_output_free (PRIV (object)->output);
  G_OBJECT_CLASS (gst_cl_base_filter_parent_class)->finalize (object);
}

static void
gst_cl_base_filter_init (GstClBaseFilter *self)
{
  self->priv = gst_cl_base_filter_get_instance_private (self);
}

static void
gst_cl_base_filter_class_init (GstClBaseFilterClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->set_property = gst_cl_base_filter_set_property;
  object_class->get_property = gst_cl_base_filter_get_property;
  object_class->constructed = gst_cl_base_filter_constructed;
  object_class->finalize = gst_cl_base_filter_finalize;
  GST_ELEMENT_CLASS (klass)->change_state =
      GST_DEBUG_FUNCPTR (gst_cl_base_filter_change_state);

  gst_cl_output_install_properties (object_class);
  gst_type_mark_as_plugin_api (GST_TYPE_CL_BASE_FILTER, 0);
}
