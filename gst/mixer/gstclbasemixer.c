/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <string.h>

#include "gstcllead.h"
#include "gstclmixerevents.h"
#include "gstclmixerframes.h"
#include "output/gstcloutputthread.h"
#include "output/gstclproperties.h"

static guint
gst_cl_base_mixer_get_children_count (GstChildProxy *proxy)
{
  g_autoptr (GPtrArray) pads = gst_cl_mixer_pads_of (proxy);

  return pads->len +
      (GST_CL_BASE_MIXER_GET_CLASS (proxy)->get_own_child != NULL);
}

static GObject *
gst_cl_base_mixer_get_child_by_index (GstChildProxy *proxy, guint index)
{
  const GstClBaseMixerClass *klass = GST_CL_BASE_MIXER_GET_CLASS (proxy);
  g_autoptr (GPtrArray) pads = gst_cl_mixer_pads_of (proxy);

  if (klass->get_own_child && index-- == 0)
    return klass->get_own_child (GST_ELEMENT (proxy));
  return index < pads->len ? gst_object_ref (pads->pdata[index]) : NULL;
}

static void
gst_cl_base_mixer_init_child_proxy (GstChildProxyInterface *iface)
{
  iface->get_children_count = gst_cl_base_mixer_get_children_count;
  iface->get_child_by_index = gst_cl_base_mixer_get_child_by_index;
}

G_DEFINE_ABSTRACT_TYPE_WITH_CODE (GstClBaseMixer, gst_cl_base_mixer,
    GST_TYPE_VIDEO_AGGREGATOR,
    G_ADD_PRIVATE (GstClBaseMixer) G_IMPLEMENT_INTERFACE (
        GST_TYPE_CHILD_PROXY, gst_cl_base_mixer_init_child_proxy))

/* With the lowest number that is free, unless @wanted has one. */
static GstAggregatorPad *
gst_cl_base_mixer_create_new_pad (GstAggregator *aggregator,
    GstPadTemplate *template, const gchar *wanted, const GstCaps *caps)
{
  const guint max_pads = GST_CL_BASE_MIXER_GET_CLASS (aggregator)->max_pads;

  for (guint i = 0; i < max_pads; i++) {
    g_autofree gchar *name = g_strdup_printf ("sink_%u", i);
    g_autoptr (GstPad) taken =
        gst_element_get_static_pad (GST_ELEMENT (aggregator), name);

    if (taken ||
        (wanted && !strchr (wanted, '%') && !g_str_equal (wanted, name)))
      continue;

    GstAggregatorPad *pad = GST_CL_MIXER_PARENT_CLASS->create_new_pad (
        aggregator, template, name, caps);
    if (pad)
      GST_CL_MIXER_PAD (pad)->index = i;
    return pad;
  }

  GST_ELEMENT_WARNING (aggregator, CORE, PAD,
      ("The pad %s is taken, or is not one of sink_0 to sink_%u",
          wanted ? wanted : "that comes next", max_pads - 1),
      (NULL));
  return NULL;
}

static GstPad *
gst_cl_base_mixer_request_new_pad (GstElement *element,
    GstPadTemplate *template, const gchar *name, const GstCaps *caps)
{
  GstPad *pad = GST_ELEMENT_CLASS (gst_cl_base_mixer_parent_class)
                    ->request_new_pad (element, template, name, caps);

  if (pad)
    gst_child_proxy_child_added (
        GST_CHILD_PROXY (element), G_OBJECT (pad), GST_PAD_NAME (pad));
  return pad;
}

static void
gst_cl_base_mixer_release_pad (GstElement *element, GstPad *pad)
{
  gst_child_proxy_child_removed (
      GST_CHILD_PROXY (element), G_OBJECT (pad), GST_PAD_NAME (pad));
  gst_cl_mixer_pad_reset (GST_CL_MIXER_PAD (pad), TRUE);
  GST_ELEMENT_CLASS (gst_cl_base_mixer_parent_class)
      ->release_pad (element, pad);
}

static GstFlowReturn
gst_cl_base_mixer_push (GstElement *element, GstBuffer *buffer)
{
  return GST_CL_MIXER_PARENT_CLASS->finish_buffer (
      GST_AGGREGATOR (element), buffer);
}

static gboolean
gst_cl_base_mixer_src_activate (
    GstAggregator *aggregator, GstPadMode mode, gboolean active)
{
  return mode == GST_PAD_MODE_PUSH &&
      gst_cl_output_activate (GST_CL_MIXER_PRIV (aggregator)->output, active);
}

static void
stop (GstClBaseMixer *self)
{
  GstClBaseMixerPrivate *priv = self->priv;
  g_autoptr (GPtrArray) pads = gst_cl_mixer_pads_of (self);

  gst_cl_output_stop (priv->output);
  for (guint i = 0; i < pads->len; i++)
    gst_cl_mixer_pad_reset (pads->pdata[i], FALSE);
  g_clear_pointer (&priv->lead, gst_cl_video_unref);
  g_clear_pointer (&priv->black, gst_cl_picture_unref);
  gst_clear_caps (&priv->caps);
  priv->flushing = priv->ending = priv->told_of_loss = priv->segment_sent =
      FALSE;
  priv->waited = 0;
}

static GstStateChangeReturn
gst_cl_base_mixer_change_state (GstElement *element, GstStateChange transition)
{
  const gboolean starting = transition == GST_STATE_CHANGE_READY_TO_PAUSED;

  if (starting && !gst_cl_output_start (GST_CL_MIXER_PRIV (element)->output))
    return GST_STATE_CHANGE_FAILURE;

  const GstStateChangeReturn result =
      GST_ELEMENT_CLASS (gst_cl_base_mixer_parent_class)
          ->change_state (element, transition);

  if (transition == GST_STATE_CHANGE_PAUSED_TO_READY ||
      (starting && result == GST_STATE_CHANGE_FAILURE))
    stop (GST_CL_BASE_MIXER_CAST (element));
  return result;
}

static void
gst_cl_base_mixer_set_property (
    GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  gst_cl_output_set_property (
      GST_CL_MIXER_PRIV (object)->output, id, value, pspec);
}

static void
gst_cl_base_mixer_get_property (
    GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  gst_cl_output_get_property (
      GST_CL_MIXER_PRIV (object)->output, id, value, pspec);
}

static void
gst_cl_base_mixer_constructed (GObject *object)
{
  GstClBaseMixer *self = GST_CL_BASE_MIXER_CAST (object);

  G_OBJECT_CLASS (gst_cl_base_mixer_parent_class)->constructed (object);
  self->priv->task_pad =
      gst_object_ref_sink (gst_pad_new ("output", GST_PAD_SRC));
  self->priv->output =
      gst_cl_output_new (&(GstClOutputSetup){ .element = GST_ELEMENT (self),
          .hooks = GST_CL_BASE_MIXER_GET_CLASS (self)->hooks,
          .sink_template =
              gst_element_get_pad_template (GST_ELEMENT (self), "sink_%u"),
          .srcpad = GST_AGGREGATOR_SRC_PAD (self),
          .task_pad = self->priv->task_pad,
          .push = gst_cl_base_mixer_push });
  gst_cl_base_mixer_follow_flushes (self);
}

static void
gst_cl_base_mixer_finalize (GObject *object)
{
  gst_cl_output_free (GST_CL_MIXER_PRIV (object)->output);
  gst_object_unref (GST_CL_MIXER_PRIV (object)->task_pad);
  G_OBJECT_CLASS (gst_cl_base_mixer_parent_class)->finalize (object);
}

static void
gst_cl_base_mixer_init (GstClBaseMixer *self)
{
  self->priv = gst_cl_base_mixer_get_instance_private (self);
}

static void
gst_cl_base_mixer_class_init (GstClBaseMixerClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GstElementClass *element_class = GST_ELEMENT_CLASS (klass);
  GstAggregatorClass *aggregator_class = GST_AGGREGATOR_CLASS (klass);

  object_class->set_property = gst_cl_base_mixer_set_property;
  object_class->get_property = gst_cl_base_mixer_get_property;
  object_class->constructed = gst_cl_base_mixer_constructed;
  object_class->finalize = gst_cl_base_mixer_finalize;
  element_class->change_state = gst_cl_base_mixer_change_state;
  element_class->request_new_pad = gst_cl_base_mixer_request_new_pad;
  element_class->release_pad = gst_cl_base_mixer_release_pad;
  aggregator_class->create_new_pad = gst_cl_base_mixer_create_new_pad;
  aggregator_class->src_activate = gst_cl_base_mixer_src_activate;

  gst_cl_base_mixer_install_events (aggregator_class);
  gst_cl_base_mixer_install_frames (&klass->parent_class);
  gst_cl_base_mixer_install_lead (klass);
  gst_cl_output_install_properties (object_class);
  gst_type_mark_as_plugin_api (GST_TYPE_CL_BASE_MIXER, 0);
}
