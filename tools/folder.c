/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Sends a folder's pictures through one clgrayscale, each with its own caps. */

#include <errno.h>
#include <glib/gstdio.h>
#include <gst/app/app.h>
#include <gst/video/video.h>

#include "demo.h"

#define DECODE \
  "filesrc name=source ! %s decodebin ! appsink name=sink " \
  "caps=\"video/x-raw,width=[1,16384],height=[1,16384]\""

/* Decoding is slower than any device, so least-loaded would use only one. */
#define CONVERT \
  "appsrc name=source max-bytes=0 ! clgrayscale name=gray " \
  "scheduler=round-robin ! appsink name=sink sync=false " \
  "caps=video/x-raw,format=GRAY8"

#define MAX_IN_FLIGHT 8
#define MAX_BLOCK (1 << 28)
#define PATIENCE (60 * GST_SECOND)

static gboolean
skip (const gchar *path, const gchar *reason)
{
  g_autofree gchar *name = g_filename_display_name (path);

  g_printerr ("\rSkipping %s: %s\n", name, reason);
  return FALSE;
}

static gboolean
skip_for_error (const gchar *path, GstElement *pipeline, const gchar *otherwise)
{
  g_autoptr (GstBus) bus = gst_element_get_bus (pipeline);
  g_autoptr (GstMessage) message =
      gst_bus_pop_filtered (bus, GST_MESSAGE_ERROR);
  g_autoptr (GError) error = NULL;

  if (message)
    gst_message_parse_error (message, &error, NULL);
  return skip (path, error ? error->message : otherwise);
}

/* With @at_once the decoder gets the file in one buffer, and a failure is
 * reported. */
static GstSample *
decode (const gchar *path, gboolean at_once)
{
  g_autofree gchar *line =
      g_strdup_printf (DECODE, at_once ? "queue max-size-buffers=1 !" : "");
  g_autoptr (GstElement) pipeline = gst_parse_launch (line, NULL);
  g_autoptr (GstElement) source =
      gst_bin_get_by_name (GST_BIN (pipeline), "source");
  g_autoptr (GstElement) sink =
      gst_bin_get_by_name (GST_BIN (pipeline), "sink");
  GStatBuf status;

  if (at_once && g_stat (path, &status) == 0 && status.st_size > 0)
    g_object_set (
        source, "blocksize", (guint) MIN (status.st_size, MAX_BLOCK), NULL);
  set_location (pipeline, "source", path);
  gst_element_set_state (pipeline, GST_STATE_PAUSED);
  gst_element_get_state (pipeline, NULL, NULL, PATIENCE);

  g_autoptr (GstSample) sample =
      gst_app_sink_try_pull_preroll (GST_APP_SINK (sink), 0);
  if (!sample && at_once)
    skip_for_error (path, pipeline, "It holds no picture.");
  gst_element_set_state (pipeline, GST_STATE_NULL);

  /* Without the decoder's segment, which is not the converter's. */
  return sample ? gst_sample_new (gst_sample_get_buffer (sample),
                      gst_sample_get_caps (sample), NULL, NULL)
                : NULL;
}

static gboolean
save (GstSample *gray, const gchar *path, const gchar *target)
{
  g_autofree gchar *name = g_path_get_basename (path);
  g_autofree gchar *output = g_strdup_printf ("%s/%s.png", target, name);
  g_autoptr (GstCaps) caps = gst_caps_new_empty_simple ("image/png");
  g_autoptr (GError) error = NULL;
  g_autoptr (GstSample) png =
      gst_video_convert_sample (gray, caps, PATIENCE, &error);
  GstMapInfo map;

  if (png && gst_buffer_map (gst_sample_get_buffer (png), &map, GST_MAP_READ)) {
    g_file_set_contents (
        output, (const gchar *) map.data, (gssize) map.size, &error);
    gst_buffer_unmap (gst_sample_get_buffer (png), &map);
  }
  return !error || skip (path, error->message);
}

/* Saves the oldest of the pictures in flight, whose @paths those are. */
static gboolean
save_next (GstElement *pipeline, GQueue *paths, const gchar *target)
{
  g_autoptr (GstElement) sink =
      gst_bin_get_by_name (GST_BIN (pipeline), "sink");
  g_autofree gchar *path = g_queue_pop_head (paths);
  g_autoptr (GstSample) gray = NULL;

  while (!gray &&
      gst_element_get_state (pipeline, NULL, NULL, 0) !=
          GST_STATE_CHANGE_FAILURE)
    gray = gst_app_sink_try_pull_sample (GST_APP_SINK (sink), GST_SECOND / 10);
  return gray ? save (gray, path, target)
              : skip_for_error (
                    path, pipeline, "clgrayscale has stopped, as said above.");
}

gboolean
convert_folder (const gchar *folder, const gchar *target)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GDir) entries = g_dir_open (folder, 0, &error);
  g_autoptr (GstElement) pipeline =
      entries ? gst_parse_launch (CONVERT, &error) : NULL;

  if (error)
    return skip (folder, error->message);
  if (g_mkdir_with_parents (target, 0777) != 0)
    return skip (target, g_strerror (errno));

  g_autoptr (GstElement) source =
      gst_bin_get_by_name (GST_BIN (pipeline), "source");
  g_autoptr (GstElement) gray =
      gst_bin_get_by_name (GST_BIN (pipeline), "gray");
  GQueue paths = G_QUEUE_INIT;
  gboolean all = TRUE;
  const gchar *name;

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  while ((name = g_dir_read_name (entries))) {
    g_autofree gchar *path = g_build_filename (folder, name, NULL);

    if (name[0] == '.' || g_file_test (path, G_FILE_TEST_IS_DIR))
      continue;

    /* GIF's demuxer must read for itself, and BMP and TIFF have no parser. */
    g_autoptr (GstSample) picture = decode (path, FALSE);
    picture = picture ? picture : decode (path, TRUE);
    all &= picture != NULL;
    if (picture) {
      gst_app_src_push_sample (GST_APP_SRC (source), picture);
      g_queue_push_tail (&paths, g_steal_pointer (&path));
    }
    if (paths.length == MAX_IN_FLIGHT)
      all &= save_next (pipeline, &paths, target);
    print_progress (gray, FALSE);
  }
  while (paths.length > 0)
    all &= save_next (pipeline, &paths, target);

  print_progress (gray, TRUE);
  gst_element_set_state (pipeline, GST_STATE_NULL);
  return all;
}
