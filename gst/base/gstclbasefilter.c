/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclbasefilter.h"

#include "gstclsinkpad.h"
#include "gstclsrcpad.h"
#include "output/gstclrecipe.h"

#define DEFAULT_DEVICES "all"
#define DEFAULT_STALL_TIMEOUT 1000
#define DEFAULT_RECOVERY_TIMEOUT 60000
#define DEFAULT_QOS TRUE
#define DEFAULT_FUSE TRUE
#define MAX_FRAMES_PER_DEVICE 16

enum
{
  PROP_0,
  PROP_DEVICES,
  PROP_SCHEDULER,
  PROP_FRAMES_PER_DEVICE,
  PROP_STALL_TIMEOUT,
  PROP_RECOVERY_TIMEOUT,
  PROP_QOS,
  PROP_FUSE,
  PROP_TRACE_FILE,
  PROP_STATS,
};

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (
    GstClBaseFilter, gst_cl_base_filter, GST_TYPE_ELEMENT)

static GType
gst_cl_policy_get_type (void)
{
  static const GEnumValue values[] = {
    { GST_CL_POLICY_LEAST_LOADED,
        "The device that is expected to finish the frame first",
        "least-loaded" },
    { GST_CL_POLICY_ROUND_ROBIN, "Each healthy device in turn", "round-robin" },
    { 0, NULL, NULL },
  };
  static gsize type;

  if (g_once_init_enter (&type))
    g_once_init_leave (
        &type, g_enum_register_static ("GstClScheduler", values));
  return type;
}

void
gst_cl_base_filter_reconfigure (GstClBaseFilter *self)
{
  gst_pad_mark_reconfigure (self->priv->srcpad);
}

GstPad *
gst_cl_base_filter_get_sinkpad (GstClBaseFilter *self)
{
  return self->priv->sinkpad;
}

/* GValueArray is deprecated, but plain PyGObject can read no other array. */
G_GNUC_BEGIN_IGNORE_DEPRECATIONS
static void
add_device_stats (GstStructure *stats, const GArray *devices)
{
  GValueArray *array = g_value_array_new (0);
  GValue value = G_VALUE_INIT;

  for (guint i = 0; devices && i < devices->len; i++) {
    const GstClDeviceStats *device =
        &g_array_index (devices, GstClDeviceStats, i);

    g_value_array_append (array, NULL);
    g_value_take_boxed (
        g_value_init (g_value_array_get_nth (array, i), GST_TYPE_STRUCTURE),
        gst_structure_new ("device", "index", G_TYPE_UINT,
            device->device->index, "name", G_TYPE_STRING, device->device->name,
            "state", G_TYPE_STRING, gst_cl_state_name (device->state), "frames",
            G_TYPE_UINT64, device->frames, "failures", G_TYPE_UINT64,
            device->failures, "frame-time", G_TYPE_UINT64, device->frame_time,
            "busy", G_TYPE_DOUBLE, device->busy, "in-flight", G_TYPE_UINT,
            device->in_flight, NULL));
  }

  g_value_take_boxed (g_value_init (&value, g_value_array_get_type ()), array);
  gst_structure_take_value (stats, "devices", &value);
}
G_GNUC_END_IGNORE_DEPRECATIONS

/* Called with the object lock. */
static GstStructure *
create_stats (GstClBaseFilterPrivate *priv)
{
  const GstClStats engine =
      priv->stream ? gst_cl_stream_get_stats (priv->stream) : (GstClStats){ 0 };
  g_autoptr (GArray) devices = engine.devices;
  GstStructure *stats = gst_structure_new ("application/x-opencl-stats",
      "frames-in", G_TYPE_UINT64, priv->frames_in, "frames-out", G_TYPE_UINT64,
      priv->frames_out, "frames-dropped", G_TYPE_UINT64, priv->frames_dropped,
      "frames-flushed", G_TYPE_UINT64, priv->frames_flushed + engine.flushed,
      "frames-retried", G_TYPE_UINT64, engine.retried, NULL);

  add_device_stats (stats, devices);
  return stats;
}

static void
gst_cl_base_filter_set_property (
    GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  GstClBaseFilterPrivate *priv = GST_CL_BASE_FILTER_CAST (object)->priv;

  GST_OBJECT_LOCK (object);
  switch (id) {
    case PROP_DEVICES:
      g_free (priv->devices);
      priv->devices =
          g_strdup (g_value_get_string (value) ? g_value_get_string (value)
                                               : DEFAULT_DEVICES);
      break;
    case PROP_SCHEDULER:
      priv->settings.policy = g_value_get_enum (value);
      break;
    case PROP_FRAMES_PER_DEVICE:
      priv->settings.depth = g_value_get_uint (value);
      break;
    case PROP_STALL_TIMEOUT:
      priv->settings.stall_timeout = g_value_get_uint (value) * GST_MSECOND;
      break;
    case PROP_RECOVERY_TIMEOUT:
      priv->settings.recovery_timeout = g_value_get_uint (value) * GST_MSECOND;
      break;
    case PROP_QOS:
      priv->qos = g_value_get_boolean (value);
      break;
    case PROP_FUSE:
      priv->fuse = g_value_get_boolean (value);
      break;
    case PROP_TRACE_FILE:
      g_free (priv->trace_file);
      priv->trace_file = g_value_dup_string (value);
      break;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
  }

  if (priv->stream)
    gst_cl_stream_configure (priv->stream, &priv->settings);
  GST_OBJECT_UNLOCK (object);
}

static void
gst_cl_base_filter_get_property (
    GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  GstClBaseFilterPrivate *priv = GST_CL_BASE_FILTER_CAST (object)->priv;

  GST_OBJECT_LOCK (object);
  switch (id) {
    case PROP_DEVICES:
      g_value_set_string (value, priv->devices);
      break;
    case PROP_SCHEDULER:
      g_value_set_enum (value, (gint) priv->settings.policy);
      break;
    case PROP_FRAMES_PER_DEVICE:
      g_value_set_uint (value, priv->settings.depth);
      break;
    case PROP_STALL_TIMEOUT:
      g_value_set_uint (value, priv->settings.stall_timeout / GST_MSECOND);
      break;
    case PROP_RECOVERY_TIMEOUT:
      g_value_set_uint (value, priv->settings.recovery_timeout / GST_MSECOND);
      break;
    case PROP_QOS:
      g_value_set_boolean (value, priv->qos);
      break;
    case PROP_FUSE:
      g_value_set_boolean (value, priv->fuse);
      break;
    case PROP_TRACE_FILE:
      g_value_set_string (value, priv->trace_file);
      break;
    case PROP_STATS:
      g_value_take_boxed (value, create_stats (priv));
      break;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
  }
  GST_OBJECT_UNLOCK (object);
}

static gboolean
open_stream (GstClBaseFilter *self)
{
  GstClBaseFilterPrivate *priv = self->priv;
  g_autofree gchar *name = gst_element_get_name (self);
  g_autoptr (GError) error = NULL;
  GstClTrace *trace = NULL;

  GST_OBJECT_LOCK (self);
  g_autofree gchar *devices = g_strdup (priv->devices);
  g_autofree gchar *trace_file = g_strdup (priv->trace_file);
  const GstClSettings settings = priv->settings;
  GST_OBJECT_UNLOCK (self);

  if (trace_file && *trace_file &&
      !(trace = gst_cl_trace_open (trace_file, name, &error))) {
    GST_ELEMENT_ERROR (
        self, RESOURCE, OPEN_WRITE, ("%s", error->message), (NULL));
    return FALSE;
  }

  GstClStream *stream =
      gst_cl_stream_open (name, devices, &settings, trace != NULL, &error);
  if (!stream) {
    g_clear_pointer (&trace, gst_cl_trace_close);
    gst_cl_post_error (GST_ELEMENT (self), error);
    return FALSE;
  }
  g_weak_ref_set (&gst_cl_stream_get_owner (stream)->element, self);
  GstClMessenger *messenger =
      gst_cl_messenger_new (GST_ELEMENT (self), stream, trace);

  GST_OBJECT_LOCK (self);
  gst_cl_stream_configure (stream, &priv->settings);
  g_clear_pointer (&priv->stream, gst_cl_stream_unref);
  priv->stream = stream;
  priv->messenger = messenger;
  priv->runner = gst_cl_recipe_runner_new (stream, devices);
  priv->recipe_api = gst_cl_recipe_get_api (devices);
  priv->frames_in = priv->frames_out = 0;
  priv->frames_dropped = priv->frames_flushed = 0;
  priv->latency = priv->frame_duration = 0;
  priv->latency_queried = priv->defers = priv->live = FALSE;
  GST_OBJECT_UNLOCK (self);

  priv->loan_token = gst_buffer_new ();
  priv->loans = g_atomic_rc_box_new0 (GstClLoans);
  gst_cl_base_filter_reset_flow (self);
  return TRUE;
}

static gboolean
start (GstClBaseFilter *self)
{
  GstClBaseFilterClass *klass = GST_CL_BASE_FILTER_GET_CLASS (self);
  g_autoptr (GError) error = NULL;

  if (klass->start && !klass->start (self, &error)) {
    gst_cl_post_error (GST_ELEMENT (self), error);
    return FALSE;
  }

  const gboolean opened = open_stream (self);
  if (!opened && klass->stop)
    klass->stop (self);
  return opened;
}

static void
stop (GstClBaseFilter *self)
{
  GstClBaseFilterClass *klass = GST_CL_BASE_FILTER_GET_CLASS (self);
  GstClBaseFilterPrivate *priv = self->priv;

  if (!priv->messenger)
    return;

  gst_cl_stream_close (priv->stream);
  gst_pad_stop_task (priv->srcpad);
  g_clear_pointer (&priv->messenger, gst_cl_messenger_free);
  g_clear_pointer (&priv->plan, gst_cl_plan_unref);
  g_clear_pointer (&priv->out_plan, gst_cl_plan_unref);
  g_clear_pointer (&priv->rescue_plan, gst_cl_plan_unref);
  g_clear_pointer (&priv->runner, gst_cl_recipe_runner_unref);
  g_clear_pointer (&priv->loans, g_atomic_rc_box_release);
  gst_clear_buffer (&priv->loan_token);
  gst_clear_query (&priv->allocation);
  if (klass->stop)
    klass->stop (self);
}

static GstStateChangeReturn
gst_cl_base_filter_change_state (GstElement *element, GstStateChange transition)
{
  GstClBaseFilter *self = GST_CL_BASE_FILTER_CAST (element);
  const gboolean starting = transition == GST_STATE_CHANGE_READY_TO_PAUSED;

  if (starting && !start (self))
    return GST_STATE_CHANGE_FAILURE;

  GstStateChangeReturn result =
      GST_ELEMENT_CLASS (gst_cl_base_filter_parent_class)
          ->change_state (element, transition);

  if (transition == GST_STATE_CHANGE_PAUSED_TO_READY ||
      (starting && result == GST_STATE_CHANGE_FAILURE))
    stop (self);
  return result;
}

static void
gst_cl_base_filter_constructed (GObject *object)
{
  GstClBaseFilterPrivate *priv = GST_CL_BASE_FILTER_CAST (object)->priv;
  GstElement *element = GST_ELEMENT (object);

  G_OBJECT_CLASS (gst_cl_base_filter_parent_class)->constructed (object);

  GstPadTemplate *always = gst_element_get_pad_template (element, "sink");
  priv->sinkpad = gst_pad_new_from_template (
      always ? always : gst_element_get_pad_template (element, "sink_%u"),
      "sink");
  gst_cl_base_filter_setup_sinkpad (priv->sinkpad);
  if (always)
    gst_element_add_pad (element, priv->sinkpad);
  else
    gst_object_set_parent (GST_OBJECT (priv->sinkpad), GST_OBJECT (element));

  priv->srcpad = gst_pad_new_from_template (
      gst_element_get_pad_template (element, "src"), "src");
  gst_cl_base_filter_setup_srcpad (priv->srcpad);
  gst_element_add_pad (element, priv->srcpad);
}

static void
gst_cl_base_filter_finalize (GObject *object)
{
  GstClBaseFilterPrivate *priv = GST_CL_BASE_FILTER_CAST (object)->priv;

  g_clear_pointer (&priv->stream, gst_cl_stream_unref);
  g_free (priv->devices);
  g_free (priv->trace_file);
  G_OBJECT_CLASS (gst_cl_base_filter_parent_class)->finalize (object);
}

static void
gst_cl_base_filter_init (GstClBaseFilter *self)
{
  GstClBaseFilterPrivate *priv = gst_cl_base_filter_get_instance_private (self);

  self->priv = priv;
  priv->devices = g_strdup (DEFAULT_DEVICES);
  priv->settings.stall_timeout = DEFAULT_STALL_TIMEOUT * GST_MSECOND;
  priv->settings.recovery_timeout = DEFAULT_RECOVERY_TIMEOUT * GST_MSECOND;
  priv->qos = DEFAULT_QOS;
  priv->fuse = DEFAULT_FUSE;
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

  g_object_class_install_property (object_class, PROP_DEVICES,
      g_param_spec_string ("devices", "Devices",
          "Comma-separated devices to use: all, an index, gpu, cpu, "
          "accelerator, a UUID, or part of a device's or platform's name",
          DEFAULT_DEVICES, GST_CL_PARAM_READY));
  g_object_class_install_property (object_class, PROP_SCHEDULER,
      g_param_spec_enum ("scheduler", "Scheduler",
          "Which device gets the next frame", gst_cl_policy_get_type (),
          GST_CL_POLICY_LEAST_LOADED, GST_CL_PARAM_PLAYING));
  g_object_class_install_property (object_class, PROP_FRAMES_PER_DEVICE,
      g_param_spec_uint ("frames-per-device", "Frames per device",
          "Frames in flight on each device (0 = automatic, 1 = no overlap of "
          "transfers and compute)",
          0, MAX_FRAMES_PER_DEVICE, 0, GST_CL_PARAM_PLAYING));
  g_object_class_install_property (object_class, PROP_STALL_TIMEOUT,
      g_param_spec_uint ("stall-timeout", "Stall timeout",
          "Milliseconds without progress after which a device is set aside "
          "with a warning (0 = never)",
          0, G_MAXUINT, DEFAULT_STALL_TIMEOUT, GST_CL_PARAM_PLAYING));
  g_object_class_install_property (object_class, PROP_RECOVERY_TIMEOUT,
      g_param_spec_uint ("recovery-timeout", "Recovery timeout",
          "Milliseconds that a frame waits with no usable device before the "
          "stream ends with an error (0 = for ever)",
          0, G_MAXUINT, DEFAULT_RECOVERY_TIMEOUT, GST_CL_PARAM_PLAYING));
  g_object_class_install_property (object_class, PROP_QOS,
      g_param_spec_boolean ("qos", "QoS", "Drop frames that are already late",
          DEFAULT_QOS, GST_CL_PARAM_PLAYING));
  g_object_class_install_property (object_class, PROP_FUSE,
      g_param_spec_boolean ("fuse", "Fuse",
          "Run as one job with the OpenCL elements downstream", DEFAULT_FUSE,
          GST_CL_PARAM_PLAYING));
  g_object_class_install_property (object_class, PROP_TRACE_FILE,
      g_param_spec_string ("trace-file", "Trace file",
          "File for a Chrome trace (JSON) of each upload, kernel and download",
          NULL, GST_CL_PARAM_READY));
  g_object_class_install_property (object_class, PROP_STATS,
      g_param_spec_boxed ("stats", "Statistics",
          "Frame counts, and each device's state and speed", GST_TYPE_STRUCTURE,
          G_PARAM_READABLE | G_PARAM_STATIC_STRINGS));

  gst_type_mark_as_plugin_api (GST_TYPE_CL_BASE_FILTER, 0);
  gst_type_mark_as_plugin_api (gst_cl_policy_get_type (), 0);
}
