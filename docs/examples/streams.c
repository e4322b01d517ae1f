/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Converts three streams at once. They share the machine's devices. */

#include <gst/gst.h>

#define STREAM(name) \
  "videotestsrc num-buffers=300 ! video/x-raw,format=RGB ! clgrayscale " \
  "name=" name " ! fakesink "

static void
print_stats (GstElement *pipeline, const gchar *name)
{
  g_autoptr (GstElement) element =
      gst_bin_get_by_name (GST_BIN (pipeline), name);
  g_autoptr (GstStructure) stats = NULL;
  guint64 frames = 0;

  g_object_get (element, "stats", &stats, NULL);
  gst_structure_get_uint64 (stats, "frames-out", &frames);
  g_print ("%s: %" G_GUINT64_FORMAT " frames\n", name, frames);

  const GValueArray *devices =
      g_value_get_boxed (gst_structure_get_value (stats, "devices"));
  for (guint i = 0; i < devices->n_values; i++) {
    const GstStructure *device = gst_value_get_structure (&devices->values[i]);

    gst_structure_get_uint64 (device, "frames", &frames);
    g_print ("  %" G_GUINT64_FORMAT " on %s\n", frames,
        gst_structure_get_string (device, "name"));
  }
}

/* The video goes on by itself. This is the place to alert someone. */
static void
on_device_change (GstMessage *message)
{
  const GstStructure *change = gst_message_get_structure (message);

  g_print ("%s: %s is %s: %s\n", GST_MESSAGE_SRC_NAME (message),
      gst_structure_get_string (change, "name"),
      gst_structure_get_string (change, "state"),
      gst_structure_get_string (change, "reason"));
}

int
main (int argc, char **argv)
{
  gst_init (&argc, &argv);

  g_autoptr (GError) error = NULL;
  g_autoptr (GstElement) pipeline = gst_parse_launch (
      STREAM ("front") STREAM ("side") STREAM ("rear"), &error);
  gboolean ended = FALSE;

  if (!error)
    gst_element_set_state (pipeline, GST_STATE_PLAYING);

  while (!error && !ended) {
    g_autoptr (GstMessage) message =
        gst_bus_timed_pop (GST_ELEMENT_BUS (pipeline), GST_CLOCK_TIME_NONE);

    if (gst_message_has_name (message, "opencl-device"))
      on_device_change (message);
    else if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_LATENCY)
      gst_bin_recalculate_latency (GST_BIN (pipeline));
    else if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_ERROR)
      gst_message_parse_error (message, &error, NULL);
    ended = GST_MESSAGE_TYPE (message) == GST_MESSAGE_EOS;
  }

  if (pipeline)
    gst_element_set_state (pipeline, GST_STATE_NULL);
  if (error) {
    g_printerr ("%s\n", error->message);
    return 1;
  }

  print_stats (pipeline, "front");
  print_stats (pipeline, "side");
  print_stats (pipeline, "rear");
  return 0;
}
