/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* demo OUTPUT [VIDEO]: converts a video, or a generated one, to a gray WebM
 * file, and says which device did how many frames. demo OUTPUT FOLDER does so
 * for pictures. */

#include "demo.h"

/* Through RGB, so that the devices have work: YUV needs none to become gray. */
#define CONVERT \
  "videoconvert ! video/x-raw,format=RGB ! clgrayscale name=gray ! " \
  "vp8enc deadline=1 cpu-used=8 target-bitrate=4000000 ! webmmux ! filesink " \
  "name=sink"
#define FROM_FILE "filesrc name=source ! decodebin ! "
#define GENERATED \
  "videotestsrc num-buffers=300 horizontal-speed=4 ! " \
  "video/x-raw,width=1280,height=720 ! "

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
    g_printerr ("usage: %s OUTPUT [VIDEO | FOLDER]\n", argv[0]);
    return 2;
  }
  if (argc > 2 && g_file_test (argv[2], G_FILE_TEST_IS_DIR))
    return !convert_folder (argv[2], argv[1]);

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
