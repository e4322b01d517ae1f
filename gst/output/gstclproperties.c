/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclproperties.h"

#include "gstcloutput-private.h"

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

/* Called with the lock. */
static GstStructure *
create_stats (GstClOutput *self)
{
  const GstClStats engine =
      self->stream ? gst_cl_stream_get_stats (self->stream) : (GstClStats){ 0 };
  g_autoptr (GArray) devices = engine.devices;
  GstStructure *stats = gst_structure_new ("application/x-opencl-stats",
      "frames-in", G_TYPE_UINT64, self->frames_in, "frames-out", G_TYPE_UINT64,
      self->frames_out, "frames-dropped", G_TYPE_UINT64, self->frames_dropped,
      "frames-flushed", G_TYPE_UINT64, self->frames_flushed + engine.flushed,
      "frames-retried", G_TYPE_UINT64, engine.retried, NULL);

  add_device_stats (stats, devices);
  return stats;
}

void
gst_cl_output_set_property (
    GstClOutput *self, guint id, const GValue *value, GParamSpec *pspec)
{
  GST_CL_LOCKED (&self->lock);

  switch (id) {
    case PROP_DEVICES:
      g_free (self->devices);
      self->devices =
          g_strdup (g_value_get_string (value) ? g_value_get_string (value)
                                               : DEFAULT_DEVICES);
      break;
    case PROP_SCHEDULER:
      self->settings.policy = g_value_get_enum (value);
      break;
    case PROP_FRAMES_PER_DEVICE:
      self->settings.depth = g_value_get_uint (value);
      break;
    case PROP_STALL_TIMEOUT:
      self->settings.stall_timeout = g_value_get_uint (value) * GST_MSECOND;
      break;
    case PROP_RECOVERY_TIMEOUT:
      self->settings.recovery_timeout = g_value_get_uint (value) * GST_MSECOND;
      break;
    case PROP_QOS:
      self->qos = g_value_get_boolean (value);
      break;
    case PROP_FUSE:
      self->fuse = g_value_get_boolean (value);
      break;
    case PROP_TRACE_FILE:
      g_free (self->trace_file);
      self->trace_file = g_value_dup_string (value);
      break;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID (self->element, id, pspec);
  }

  if (self->stream)
    gst_cl_stream_configure (self->stream, &self->settings);
}

void
gst_cl_output_get_property (
    GstClOutput *self, guint id, GValue *value, GParamSpec *pspec)
{
  GST_CL_LOCKED (&self->lock);

  switch (id) {
    case PROP_DEVICES:
      g_value_set_string (value, self->devices);
      break;
    case PROP_SCHEDULER:
      g_value_set_enum (value, (gint) self->settings.policy);
      break;
    case PROP_FRAMES_PER_DEVICE:
      g_value_set_uint (value, self->settings.depth);
      break;
    case PROP_STALL_TIMEOUT:
      g_value_set_uint (value, self->settings.stall_timeout / GST_MSECOND);
      break;
    case PROP_RECOVERY_TIMEOUT:
      g_value_set_uint (value, self->settings.recovery_timeout / GST_MSECOND);
      break;
    case PROP_QOS:
      g_value_set_boolean (value, self->qos);
      break;
    case PROP_FUSE:
      g_value_set_boolean (value, self->fuse);
      break;
    case PROP_TRACE_FILE:
      g_value_set_string (value, self->trace_file);
      break;
    case PROP_STATS:
      g_value_take_boxed (value, create_stats (self));
      break;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID (self->element, id, pspec);
  }
}

void
gst_cl_output_set_defaults (GstClOutput *self)
{
  self->devices = g_strdup (DEFAULT_DEVICES);
  self->settings.stall_timeout = DEFAULT_STALL_TIMEOUT * GST_MSECOND;
  self->settings.recovery_timeout = DEFAULT_RECOVERY_TIMEOUT * GST_MSECOND;
  self->qos = DEFAULT_QOS;
  self->fuse = DEFAULT_FUSE;
}

void
gst_cl_output_install_properties (GObjectClass *object_class)
{
  static const GEnumValue policies[] = {
    { GST_CL_POLICY_LEAST_LOADED,
        "The device that is expected to finish the frame first",
        "least-loaded" },
    { GST_CL_POLICY_ROUND_ROBIN, "Each healthy device in turn", "round-robin" },
    { 0, NULL, NULL },
  };

  g_object_class_install_property (object_class, PROP_DEVICES,
      g_param_spec_string ("devices", "Devices",
          "Comma-separated devices to use: all, an index, gpu, cpu, "
          "accelerator, a UUID, or part of a device's or platform's name",
          DEFAULT_DEVICES, GST_CL_PARAM_READY));
  g_object_class_install_property (object_class, PROP_SCHEDULER,
      g_param_spec_enum ("scheduler", "Scheduler",
          "Which device gets the next frame",
          gst_cl_register_enum ("GstClScheduler", policies),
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
}
