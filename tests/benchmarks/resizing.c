/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Measures how late the frames of a live stream are, while its output's size,
 * its crop and its method change with every frame. */

#include <gst/app/app.h>

#include "measure.h"

static GstBuffer *
make_cropped (GstBuffer *whole, const GstVideoInfo *info, GRand *dice)
{
  GstBuffer *buffer = gst_buffer_copy (whole);
  GstVideoCropMeta *crop = gst_buffer_add_video_crop_meta (buffer);

  gst_buffer_add_video_meta (
      buffer, 0, GST_VIDEO_INFO_FORMAT (info), info->width, info->height);
  crop->x = g_rand_int_range (dice, 0, info->width / 4);
  crop->y = g_rand_int_range (dice, 0, info->height / 4);
  crop->width = g_rand_int_range (dice, info->width / 4, info->width * 3 / 4);
  crop->height =
      g_rand_int_range (dice, info->height / 4, info->height * 3 / 4);
  return buffer;
}

static void
pass_resized (GstBin *pipeline, GstBuffer *buffer, GRand *dice)
{
  g_autoptr (GstElement) source = gst_bin_get_by_name (pipeline, "in");
  g_autoptr (GstElement) element = gst_bin_get_by_name (pipeline, "element");
  g_autoptr (GstElement) filter = gst_bin_get_by_name (pipeline, "size");
  g_autoptr (GstElement) sink = gst_bin_get_by_name (pipeline, "out");
  g_autoptr (GstCaps) caps =
      gst_caps_new_simple ("video/x-raw", "format", G_TYPE_STRING, "BGRx",
          "width", G_TYPE_INT, g_rand_int_range (dice, 100, 1920), "height",
          G_TYPE_INT, g_rand_int_range (dice, 100, 1080), NULL);

  g_object_set (element, "method", g_rand_int_range (dice, 0, 4), NULL);
  g_object_set (filter, "caps", caps, NULL);
  gst_app_src_push_buffer (GST_APP_SRC (source), buffer);

  g_autoptr (GstSample) output =
      gst_app_sink_try_pull_sample (GST_APP_SINK (sink), 60 * GST_SECOND);
  if (!output || !gst_caps_is_subset (gst_sample_get_caps (output), caps))
    g_error ("a frame is missing, or has another size");
}

void
measure_resizing (const Options *options)
{
  g_autoptr (GstCaps) caps = gst_video_info_to_caps (&options->info);
  g_autofree gchar *text = gst_caps_to_string (caps);
  g_autofree gchar *line =
      g_strdup_printf ("appsrc name=in caps=\"%s\" ! %s name=element ! "
                       "capsfilter name=size ! appsink name=out sync=false",
          text, options->element);
  g_autoptr (GstElement) pipeline = gst_parse_launch (line, NULL);
  g_autoptr (GstElement) element =
      gst_bin_get_by_name (GST_BIN (pipeline), "element");
  g_autoptr (GRand) dice = g_rand_new_with_seed (1);
  guint8 *data = g_malloc (options->info.size);
  g_autoptr (GstBuffer) whole =
      gst_buffer_new_wrapped (data, options->info.size);

  fill_random (data, options->info.size, 1);
  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  pass_resized (GST_BIN (pipeline), gst_buffer_ref (whole), dice);
  while (!read_stats (GST_OBJECT (element), NULL))
    g_usleep (10000);

  const gint64 start = g_get_monotonic_time ();
  meter_start ();
  for (gint64 i = 0; i < options->resizes; i++) {
    const gint64 due = start + i * G_USEC_PER_SEC / options->rate;

    const gint64 early = due - g_get_monotonic_time ();

    g_usleep (MAX (early, 0));
    pass_resized (
        GST_BIN (pipeline), make_cropped (whole, &options->info, dice), dice);
    meter_add (0, g_get_monotonic_time () - due);
  }
  meter_stop ();
  meter_print (1, "");
  gst_element_set_state (pipeline, GST_STATE_NULL);
}
