/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-clcompositor
 * @title: clcompositor
 *
 * Draws several streams onto one canvas, as compositor does, on all OpenCL
 * devices of the machine. Each pad takes any format, and can crop, turn, scale
 * and tone-map its picture as clconvert does.
 *
 * ## Example launch line
 * |[
 * gst-launch-1.0 clcompositor name=mix sink_1::xpos=320 ! autovideosink \
 *     videotestsrc ! mix. videotestsrc pattern=ball ! mix.
 * ]|
 */

#include "gstclcompositor.h"

#include "mixer/gstclcanvas.h"
#include "video/gstclcaps.h"
#include "video/gstclsurfaces.h"

enum
{
  PROP_0,
  PROP_BACKGROUND,
  PROP_ZERO_SIZE_IS_UNSCALED,
  PROP_MAX_THREADS,
  PROP_IGNORE_INACTIVE_PADS,
};

struct _GstClCompositor
{
  GstClBaseMixer parent;

  /* Atomic. */
  gint background, zero_is_unscaled, max_threads, ignores_inactive, started;

  /* Aggregator's thread. */
  GstCaps *downstream; /* what it took at the last negotiation, or NULL */
  GstClVideo *canvas; /* NULL until a pad has caps */
  gboolean canvas_is_stale;
  gboolean has_played;
};

G_DEFINE_TYPE (GstClCompositor, gst_cl_compositor, GST_TYPE_CL_BASE_MIXER)
GST_ELEMENT_REGISTER_DEFINE (
    clcompositor, "clcompositor", GST_RANK_NONE, GST_TYPE_CL_COMPOSITOR);

#define CONVERSION(pad) gst_cl_layer_pad_get_conversion (GST_CL_LAYER_PAD (pad))

static void
gst_cl_compositor_stop (GstElement *element)
{
  GstClCompositor *self = GST_CL_COMPOSITOR (element);
  g_autoptr (GPtrArray) pads = gst_cl_mixer_pads_of (self);

  g_atomic_int_set (&self->started, FALSE);
  for (guint i = 0; i < pads->len; i++)
    gst_cl_convert_properties_stop (CONVERSION (pads->pdata[i]));
  gst_clear_caps (&self->downstream);
  self->has_played = FALSE;
  g_clear_pointer (&self->canvas, gst_cl_video_unref);
}

static gboolean
gst_cl_compositor_start (GstElement *element, GError **error)
{
  g_atomic_int_set (&GST_CL_COMPOSITOR (element)->started, TRUE);

  g_autoptr (GPtrArray) pads = gst_cl_mixer_pads_of (element);
  for (guint i = 0; i < pads->len; i++) {
    if (!gst_cl_convert_properties_start (CONVERSION (pads->pdata[i]), error)) {
      g_prefix_error (error, "%s: ", GST_PAD_NAME (pads->pdata[i]));
      gst_cl_compositor_stop (element);
      return FALSE;
    }
  }
  return TRUE;
}

/* The pad is started before anyone can set its LUT. */
static GstAggregatorPad *
gst_cl_compositor_create_new_pad (GstAggregator *aggregator,
    GstPadTemplate *template, const gchar *name, const GstCaps *caps)
{
  GstAggregatorPad *pad =
      GST_AGGREGATOR_CLASS (gst_cl_compositor_parent_class)
          ->create_new_pad (aggregator, template, name, caps);

  if (pad && g_atomic_int_get (&GST_CL_COMPOSITOR (aggregator)->started))
    gst_cl_convert_properties_start (CONVERSION (pad), NULL);
  return pad;
}

static GstCaps *
gst_cl_compositor_get_sink_caps (
    GstClBaseMixer *mixer, GstClMixerPad *pad, GstCaps *filter)
{
  g_autoptr (GstCaps) all = gst_pad_get_pad_template_caps (GST_PAD (pad));

  return filter
      ? gst_caps_intersect_full (all, filter, GST_CAPS_INTERSECT_FIRST)
      : g_steal_pointer (&all);
}

static gboolean
gst_cl_compositor_negotiate (GstAggregator *aggregator)
{
  GstClCompositor *self = GST_CL_COMPOSITOR (aggregator);

  g_autoptr (GstCaps) downstream =
      gst_pad_peer_query_caps (aggregator->srcpad, NULL);

  gst_caps_take (&self->downstream, gst_cl_caps_to_host (downstream));
  self->canvas_is_stale = TRUE;
  return GST_AGGREGATOR_CLASS (gst_cl_compositor_parent_class)
      ->negotiate (aggregator);
}

static gboolean
has_not_ended (GstElement *element, GstPad *pad, gpointer data)
{
  return !gst_aggregator_pad_is_eos (GST_AGGREGATOR_PAD (pad));
}

/* The parent class counts the pads that it ignores as ended, and would end a
 * wall whose cameras are all late. So until a pad has really ended, they are
 * only ignored in the wait between frames. */
static GstFlowReturn
gst_cl_compositor_aggregate (GstAggregator *aggregator, gboolean timeout)
{
  const gboolean ignores =
      g_atomic_int_get (&GST_CL_COMPOSITOR (aggregator)->ignores_inactive);

  gst_aggregator_set_ignore_inactive_pads (aggregator,
      ignores &&
          !gst_element_foreach_sink_pad (
              GST_ELEMENT (aggregator), has_not_ended, NULL));
  const GstFlowReturn flow =
      GST_AGGREGATOR_CLASS (gst_cl_compositor_parent_class)
          ->aggregate (aggregator, timeout);
  gst_aggregator_set_ignore_inactive_pads (aggregator, ignores);
  return flow;
}

/* The canvas follows the pads' caps, but not their properties. */
static GstClVideo *
gst_cl_compositor_find_lead (GstClBaseMixer *mixer, const GPtrArray *pads)
{
  GstClCompositor *self = GST_CL_COMPOSITOR (mixer);

  for (guint i = 0; i < pads->len; i++)
    self->canvas_is_stale |= gst_cl_layer_pad_has_changed (pads->pdata[i]);

  GstClVideo *canvas = self->canvas_is_stale && self->downstream
      ? gst_cl_canvas_choose (pads, self->downstream,
            g_atomic_int_get (&self->zero_is_unscaled),
            !self->canvas &&
                gst_aggregator_get_force_live (GST_AGGREGATOR (self)))
      : NULL;
  if (canvas) {
    g_clear_pointer (&self->canvas, gst_cl_video_unref);
    self->canvas = canvas;
  }
  self->canvas_is_stale = FALSE;
  return self->canvas ? gst_cl_video_ref (self->canvas) : NULL;
}

static GstFlowReturn
gst_cl_compositor_await_lead (
    GstClBaseMixer *mixer, const GPtrArray *pads, gboolean timeout)
{
  return gst_cl_mixer_pads_skip_gaps (pads) ? GST_FLOW_EOS : GST_FLOW_OK;
}

static gboolean
gst_cl_compositor_gather (GstClBaseMixer *mixer, const GPtrArray *pads,
    GstClFrameSet *frames, GError **error)
{
  GstClCompositor *self = GST_CL_COMPOSITOR (mixer);
  const GstClSizing sizing = { mixer->parent.info.par_n,
    mixer->parent.info.par_d, g_atomic_int_get (&self->zero_is_unscaled) };

  gst_cl_frame_set_add_canvas (frames, g_atomic_int_get (&self->background),
      self->has_played && gst_cl_base_mixer_is_live (mixer));
  self->has_played = TRUE;
  for (guint i = 0; i < pads->len; i++) {
    if (!gst_cl_layer_pad_add_to (pads->pdata[i], frames, &sizing, error))
      return FALSE;
  }
  return TRUE;
}

static void
gst_cl_compositor_build_plan (GstElement *element, GstClPlan *plan)
{
  gst_cl_plan_use_painter (plan);
  if (plan->pack)
    gst_cl_host_step_set_threads (plan->pack,
        g_atomic_int_get (&GST_CL_COMPOSITOR (element)->max_threads));
}

static gboolean
gst_cl_compositor_sink_event (
    GstAggregator *aggregator, GstAggregatorPad *pad, GstEvent *event)
{
  return GST_AGGREGATOR_CLASS (gst_cl_compositor_parent_class)
      ->sink_event (aggregator, pad,
          gst_cl_convert_properties_follow_event (CONVERSION (pad), event));
}

static gboolean
gst_cl_compositor_src_event (GstAggregator *aggregator, GstEvent *event)
{
  if (GST_EVENT_TYPE (event) != GST_EVENT_NAVIGATION ||
      !gst_navigation_event_get_coordinates (event, NULL, NULL))
    return GST_AGGREGATOR_CLASS (gst_cl_compositor_parent_class)
        ->src_event (aggregator, event);

  g_autoptr (GPtrArray) pads = gst_cl_mixer_pads_of (aggregator);
  gboolean handled = FALSE;
  for (guint i = 0; i < pads->len; i++)
    handled |= gst_cl_layer_pad_navigate (pads->pdata[i], event);
  gst_event_unref (event);
  return handled;
}

static void
gst_cl_compositor_set_property (
    GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  GstClCompositor *self = GST_CL_COMPOSITOR (object);

  if (id == PROP_BACKGROUND)
    g_atomic_int_set (&self->background, g_value_get_enum (value));
  else if (id == PROP_ZERO_SIZE_IS_UNSCALED)
    g_atomic_int_set (&self->zero_is_unscaled, g_value_get_boolean (value));
  else if (id == PROP_MAX_THREADS)
    g_atomic_int_set (&self->max_threads, g_value_get_uint (value));
  else
    g_atomic_int_set (&self->ignores_inactive, g_value_get_boolean (value));
}

static void
gst_cl_compositor_get_property (
    GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  GstClCompositor *self = GST_CL_COMPOSITOR (object);

  if (id == PROP_BACKGROUND)
    g_value_set_enum (value, g_atomic_int_get (&self->background));
  else if (id == PROP_ZERO_SIZE_IS_UNSCALED)
    g_value_set_boolean (value, g_atomic_int_get (&self->zero_is_unscaled));
  else if (id == PROP_MAX_THREADS)
    g_value_set_uint (value, g_atomic_int_get (&self->max_threads));
  else
    g_value_set_boolean (value, g_atomic_int_get (&self->ignores_inactive));
}

static void
gst_cl_compositor_init (GstClCompositor *self)
{
  self->zero_is_unscaled = TRUE;
}

static void
install_properties (GObjectClass *klass)
{
  static const GEnumValue backgrounds[] = {
    { GST_CL_BACKGROUND_CHECKER, "Gray squares", "checker" },
    { GST_CL_BACKGROUND_BLACK, "Black", "black" },
    { GST_CL_BACKGROUND_WHITE, "White", "white" },
    { GST_CL_BACKGROUND_TRANSPARENT, "Transparent, or black with no alpha",
        "transparent" },
    { 0, NULL, NULL },
  };

  klass->set_property = gst_cl_compositor_set_property;
  klass->get_property = gst_cl_compositor_get_property;
  g_object_class_install_property (klass, PROP_BACKGROUND,
      g_param_spec_enum ("background", "Background",
          "What lies under all pictures",
          gst_cl_register_enum ("GstClBackground", backgrounds),
          GST_CL_BACKGROUND_CHECKER, GST_CL_PARAM_PLAYING));
  g_object_class_install_property (klass, PROP_ZERO_SIZE_IS_UNSCALED,
      g_param_spec_boolean ("zero-size-is-unscaled", "Zero size is unscaled",
          "A pad's width or height of 0 keeps the input's, and does not hide "
          "it",
          TRUE, GST_CL_PARAM_PLAYING));
  g_object_class_install_property (klass, PROP_MAX_THREADS,
      g_param_spec_uint ("max-threads", "Max threads",
          "For output formats that go through the host; 0 is one for each core",
          0, G_MAXINT, 0, GST_CL_PARAM_READY));
  g_object_class_install_property (klass, PROP_IGNORE_INACTIVE_PADS,
      g_param_spec_boolean ("ignore-inactive-pads", "Ignore inactive pads",
          "When live, do not wait for pads that have never had a buffer", FALSE,
          GST_CL_PARAM_PLAYING));
}

static void
gst_cl_compositor_class_init (GstClCompositorClass *klass)
{
  static const GstClHooks hooks = {
    .caps = { .transform = gst_cl_canvas_transform,
        .fixate = gst_cl_canvas_fixate },
    .build_plan = gst_cl_compositor_build_plan,
    .start = gst_cl_compositor_start,
    .stop = gst_cl_compositor_stop,
  };
  GstElementClass *element_class = GST_ELEMENT_CLASS (klass);
  GstAggregatorClass *aggregator_class = GST_AGGREGATOR_CLASS (klass);
  GstClBaseMixerClass *mixer_class = &klass->parent_class;

  aggregator_class->create_new_pad = gst_cl_compositor_create_new_pad;
  aggregator_class->negotiate = gst_cl_compositor_negotiate;
  aggregator_class->aggregate = gst_cl_compositor_aggregate;
  aggregator_class->sink_event = gst_cl_compositor_sink_event;
  aggregator_class->src_event = gst_cl_compositor_src_event;
  mixer_class->hooks = &hooks;
  mixer_class->max_pads = GST_CL_MAX_LAYERS;
  mixer_class->get_sink_caps = gst_cl_compositor_get_sink_caps;
  mixer_class->find_lead = gst_cl_compositor_find_lead;
  mixer_class->await_lead = gst_cl_compositor_await_lead;
  mixer_class->gather = gst_cl_compositor_gather;

  install_properties (G_OBJECT_CLASS (klass));
  gst_cl_add_canvas_templates (
      element_class, GST_TYPE_CL_LAYER_PAD, GST_TYPE_AGGREGATOR_PAD);
  gst_element_class_set_static_metadata (element_class,
      "OpenCL video compositor", "Filter/Editor/Video/Compositor/Hardware",
      "Draws several streams onto one canvas on all OpenCL devices",
      "The gst-opencl project");
}
