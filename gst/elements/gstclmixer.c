/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * SECTION:element-clmixer
 * @title: clmixer
 *
 * Runs an OpenCL C kernel over the frames of several streams, which it matches
 * by time as compositor does. It has the properties of clfilter. sink_0 is the
 * kernel's input, and sets the output's size and rate.
 *
 * ## Example launch line
 * |[
 * gst-launch-1.0 videotestsrc ! clmixer name=mix kernel=blend ! \
 *     videoconvert ! autovideosink videotestsrc pattern=ball ! mix.
 * ]|
 */

#include "gstclmixer.h"

#include "base/gstclmatcher.h"
#include "user/gstclframeargs.h"

/* The request pads are ghosts of the matcher's, which feeds the base class's
 * sink pad. The matcher is in no bin, so this does a bin's work for it. */
struct _GstClMixer
{
  GstClKernelFilter parent;
  GstElement *matcher;
};

G_DEFINE_TYPE (GstClMixer, gst_cl_mixer, GST_TYPE_CL_KERNEL_FILTER)
GST_ELEMENT_REGISTER_DEFINE (
    clmixer, "clmixer", GST_RANK_NONE, GST_TYPE_CL_MIXER);

static GstPad *
get_own_sinkpad (gpointer self)
{
  return gst_cl_base_filter_get_sinkpad (GST_CL_BASE_FILTER_CAST (self));
}

/* The lowest that is free, unless @name has one. NULL if that cannot be had. */
static gchar *
choose_name (GstElement *element, const gchar *name)
{
  for (guint i = 0; i <= GST_CL_MAX_OTHERS; i++) {
    g_autofree gchar *candidate = g_strdup_printf ("sink_%u", i);
    g_autoptr (GstPad) taken = gst_element_get_static_pad (element, candidate);

    if (!taken &&
        (!name || strchr (name, '%') || g_str_equal (name, candidate)))
      return g_steal_pointer (&candidate);
  }
  GST_ELEMENT_WARNING (element, CORE, PAD,
      ("The pad %s is taken, or is not one of sink_0 to sink_%d",
          name ? name : "that comes next", GST_CL_MAX_OTHERS),
      (NULL));
  return NULL;
}

static GstPad *
gst_cl_mixer_request_new_pad (GstElement *element, GstPadTemplate *template,
    const gchar *wanted, const GstCaps *caps)
{
  g_autofree gchar *name = choose_name (element, wanted);
  g_autoptr (GstPad) target = name
      ? gst_element_request_pad_simple (GST_CL_MIXER (element)->matcher, name)
      : NULL;
  GstPad *pad =
      target ? gst_ghost_pad_new_from_template (name, target, template) : NULL;

  return pad && gst_element_add_pad (element, pad) ? pad : NULL;
}

static void
gst_cl_mixer_release_pad (GstElement *element, GstPad *pad)
{
  g_autoptr (GstPad) target = gst_ghost_pad_get_target (GST_GHOST_PAD (pad));

  /* That first, since it wakes an upstream that waits in this pad. */
  if (target)
    gst_element_release_request_pad (GST_CL_MIXER (element)->matcher, target);
  gst_pad_set_active (pad, FALSE);
  gst_element_remove_pad (element, pad);
}

static GstBusSyncReply
forward_message (GstBus *bus, GstMessage *message, gpointer self)
{
  const GstStructure *fields = gst_message_get_structure (message);

  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_ERROR ||
      GST_MESSAGE_TYPE (message) == GST_MESSAGE_WARNING ||
      GST_MESSAGE_TYPE (message) == GST_MESSAGE_LATENCY)
    gst_element_post_message (self,
        gst_message_new_custom (GST_MESSAGE_TYPE (message), self,
            fields ? gst_structure_copy (fields) : NULL));
  gst_message_unref (message);
  return GST_BUS_DROP;
}

static gboolean
gst_cl_mixer_set_clock (GstElement *element, GstClock *clock)
{
  return gst_element_set_clock (GST_CL_MIXER (element)->matcher, clock) &&
      GST_ELEMENT_CLASS (gst_cl_mixer_parent_class)->set_clock (element, clock);
}

/* The matcher runs only while the base class is started. */
static GstStateChangeReturn
gst_cl_mixer_change_state (GstElement *element, GstStateChange transition)
{
  GstElement *matcher = GST_CL_MIXER (element)->matcher;
  const GstState next = GST_STATE_TRANSITION_NEXT (transition);
  const gboolean rising = next > GST_STATE_TRANSITION_CURRENT (transition);

  if (transition == GST_STATE_CHANGE_PAUSED_TO_READY)
    gst_pad_set_active (get_own_sinkpad (element), FALSE);
  if (!rising)
    gst_element_set_state (matcher, next);

  const GstStateChangeReturn result =
      GST_ELEMENT_CLASS (gst_cl_mixer_parent_class)
          ->change_state (element, transition);
  if (!rising || result == GST_STATE_CHANGE_FAILURE)
    return result;

  if (transition == GST_STATE_CHANGE_READY_TO_PAUSED)
    gst_pad_set_active (get_own_sinkpad (element), TRUE);
  gst_element_set_base_time (matcher, gst_element_get_base_time (element));
  return gst_element_set_state (matcher, next) == GST_STATE_CHANGE_FAILURE
      ? GST_STATE_CHANGE_FAILURE
      : result;
}

static void
gst_cl_mixer_constructed (GObject *object)
{
  GstClMixer *self = GST_CL_MIXER (object);

  G_OBJECT_CLASS (gst_cl_mixer_parent_class)->constructed (object);
  gst_pad_link_full (GST_AGGREGATOR_SRC_PAD (self->matcher),
      get_own_sinkpad (self), GST_PAD_LINK_CHECK_NOTHING);
}

static void
gst_cl_mixer_finalize (GObject *object)
{
  gst_pad_unlink (GST_AGGREGATOR_SRC_PAD (GST_CL_MIXER (object)->matcher),
      get_own_sinkpad (object));
  gst_object_unref (GST_CL_MIXER (object)->matcher);
  gst_object_unparent (GST_OBJECT (get_own_sinkpad (object)));
  G_OBJECT_CLASS (gst_cl_mixer_parent_class)->finalize (object);
}

static void
gst_cl_mixer_init (GstClMixer *self)
{
  g_autoptr (GstBus) bus = gst_object_ref_sink (
      g_object_new (GST_TYPE_BUS, "enable-async", FALSE, NULL));

  self->matcher =
      gst_object_ref_sink (g_object_new (GST_TYPE_CL_MATCHER, NULL));
  gst_bus_set_sync_handler (bus, forward_message, self, NULL);
  gst_element_set_bus (self->matcher, bus);
}

static void
gst_cl_mixer_class_init (GstClMixerClass *klass)
{
  static GstStaticPadTemplate sink_template =
      GST_STATIC_PAD_TEMPLATE ("sink_%u", GST_PAD_SINK, GST_PAD_REQUEST,
          GST_STATIC_CAPS (GST_CL_CAPS (GST_CL_KERNEL_FORMATS)));
  GstElementClass *element_class = GST_ELEMENT_CLASS (klass);

  G_OBJECT_CLASS (klass)->constructed = gst_cl_mixer_constructed;
  G_OBJECT_CLASS (klass)->finalize = gst_cl_mixer_finalize;
  element_class->request_new_pad = gst_cl_mixer_request_new_pad;
  element_class->release_pad = gst_cl_mixer_release_pad;
  element_class->set_clock = gst_cl_mixer_set_clock;
  element_class->change_state = gst_cl_mixer_change_state;
  klass->parent_class.mixes = TRUE;

  gst_element_class_add_static_pad_template (element_class, &sink_template);
  gst_element_class_set_static_metadata (element_class, "OpenCL video mixer",
      "Filter/Editor/Video/Compositor/Hardware",
      "Runs an OpenCL C kernel over the frames of several streams on all "
      "OpenCL devices",
      "The gst-opencl project");
}
