/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* demo OUTPUT [VIDEO]: converts a video, or a generated one, to a gray WebM
 * file, and says which device did how many frames. */

#include <gst/gst.h>

/* Through RGB, so that the devices have work: YUV needs none to become gray. */
#define CONVERT \
  "videoconvert ! video/x-raw,format=RGB ! clgrayscale name=gray ! " \
  "vp8enc deadline=1 cpu-used=8 target-bitrate=4000000 ! webmmux ! filesink " \
  "name=sink"
#define FROM_FILE "filesrc name=source ! decodebin ! "
#define GENERATED \
  "videotestsrc num-buffers=300 horizontal-speed=4 ! " \
  "video/x-raw,width=1280,height=720 ! "

static void
set_location (GstElement *pipeline, const gchar *name, const gchar *location)
{
  g_autoptr (GstElement) element =
      gst_bin_get_by_name (GST_BIN (pipeline), name);

  g_object_set (element, "location", location, NULL);
}

static guint64
get_number (const GstStructure *structure, const gchar *name)
{
  return g_value_get_uint64 (gst_structure_get_value (structure, name));
}

static void
print_progress (GstElement *gray, gboolean with_devices)
{
  g_autoptr (GstStructure) stats = NULL;

  g_object_get (gray, "stats", &stats, NULL);
  g_print ("\r%" G_GUINT64_FORMAT " frames%s", get_number (stats, "frames-out"),
      with_devices ? "\n" : "");

  const GValueArray *devices =
      g_value_get_boxed (gst_structure_get_value (stats, "devices"));
  for (guint i = 0; with_devices && i < devices->n_values; i++) {
    const GstStructure *device = gst_value_get_structure (&devices->values[i]);

    g_print ("  device %u, %s: %" G_GUINT64_FORMAT
             " frames, %.2f ms each (%s)\n",
        g_value_get_uint (gst_structure_get_value (device, "index")),
        gst_structure_get_string (device, "name"),
        get_number (device, "frames"),
        (gdouble) get_number (device, "frame-time") / GST_MSECOND,
        gst_structure_get_string (device, "state"));
  }
}

static gboolean
play (GstElement *pipeline, GstElement *gray, GError **error)
{
  gst_element_set_state (pipeline, GST_STATE_PLAYING);

  while (TRUE) {
    g_autoptr (GstMessage) message = gst_bus_timed_pop_filtered (
        GST_ELEMENT_BUS (pipeline), 200 * GST_MSECOND,
        GST_MESSAGE_EOS | GST_MESSAGE_ERROR | GST_MESSAGE_WARNING);
    g_autoptr (GError) warning = NULL;

    if (!message) {
      print_progress (gray, FALSE);
    } else if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_WARNING) {
      gst_message_parse_warning (message, &warning, NULL);
      g_printerr ("\rWarning: %s\n", warning->message);
    } else if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_ERROR) {
      gst_message_parse_error (message, error, NULL);
      return FALSE;
    } else {
      return TRUE;
    }
  }
}

int
main (int argc, char **argv)
{
  gst_init (&argc, &argv);
  if (argc < 2 || argc > 3) {
    g_printerr ("usage: %s OUTPUT [VIDEO]\n", argv[0]);
    return 2;
  }

  g_autoptr (GError) error = NULL;
  g_autoptr (GstElement) pipeline = gst_parse_launch (
      argc > 2 ? FROM_FILE CONVERT : GENERATED CONVERT, &error);
  if (!error) {
    g_autoptr (GstElement) gray =
        gst_bin_get_by_name (GST_BIN (pipeline), "gray");

    set_location (pipeline, "sink", argv[1]);
    if (argc > 2)
      set_location (pipeline, "source", argv[2]);
    if (play (pipeline, gray, &error))
      print_progress (gray, TRUE);
    gst_element_set_state (pipeline, GST_STATE_NULL);
  }

  if (error)
    g_printerr ("\rCannot convert %s: %s\n",
        argc > 2 ? argv[2] : "the generated video", error->message);
  return error != NULL;
}
