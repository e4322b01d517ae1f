/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Measures an element on pictures that each have another size, from appsrc. */

#include <gst/app/app.h>

#include "measure.h"

static GstSample *
make_picture (GRand *dice, guint number)
{
  GstVideoInfo info;

  gst_video_info_set_format (&info, GST_VIDEO_FORMAT_RGB,
      100 + 7 * (number * 37 % 101), g_rand_int_range (dice, 100, 600));
  guint8 *data = g_malloc (info.size);
  fill_random (data, info.size, number);

  g_autoptr (GstBuffer) buffer = gst_buffer_new_wrapped (data, info.size);
  g_autoptr (GstCaps) caps = gst_video_info_to_caps (&info);
  return gst_sample_new (buffer, caps, NULL, NULL);
}

static void
map_sample (GstSample *sample, GstVideoFrame *frame)
{
  GstVideoInfo info;

  if (!sample ||
      !gst_video_info_from_caps (&info, gst_sample_get_caps (sample)) ||
      !gst_video_frame_map (
          frame, &info, gst_sample_get_buffer (sample), GST_MAP_READ))
    g_error ("a picture is missing or cannot be read");
}

static void
pull_picture (GstElement *sink, GstSample *input)
{
  g_autoptr (GstSample) output =
      gst_app_sink_try_pull_sample (GST_APP_SINK (sink), 60 * GST_SECOND);
  GstVideoFrame in, out;

  map_sample (input, &in);
  map_sample (output, &out);
  check_frame ("gray", &(Picture){ &in.info, in.data[0], in.info.stride[0] },
      &(Picture){ &out.info, out.data[0], out.info.stride[0] }, FALSE);
  gst_video_frame_unmap (&out);
  gst_video_frame_unmap (&in);
}

void
measure_pictures (const Options *options)
{
  g_autofree gchar *line =
      g_strdup_printf ("appsrc name=in max-bytes=0 ! %s name=element ! appsink "
                       "name=out sync=false",
          options->element);
  g_autoptr (GstElement) pipeline = gst_parse_launch (line, NULL);
  g_autoptr (GstElement) source =
      gst_bin_get_by_name (GST_BIN (pipeline), "in");
  g_autoptr (GstElement) element =
      gst_bin_get_by_name (GST_BIN (pipeline), "element");
  g_autoptr (GstElement) sink = gst_bin_get_by_name (GST_BIN (pipeline), "out");
  g_autoptr (GPtrArray) pictures =
      g_ptr_array_new_with_free_func ((GDestroyNotify) gst_sample_unref);
  g_autoptr (GRand) dice = g_rand_new_with_seed (1);

  for (gint i = 0; i <= options->pictures; i++)
    g_ptr_array_add (pictures, make_picture (dice, i));

  /* One more comes first, so that the devices have built the kernel. */
  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  gst_app_src_push_sample (GST_APP_SRC (source), pictures->pdata[0]);
  pull_picture (sink, pictures->pdata[0]);
  while (!read_stats (GST_OBJECT (element), NULL))
    g_usleep (10000);

  const gint64 start = g_get_monotonic_time ();
  meter_start ();
  for (guint i = 1; i < pictures->len; i++)
    gst_app_src_push_sample (GST_APP_SRC (source), pictures->pdata[i]);
  for (guint i = 1; i < pictures->len; i++) {
    pull_picture (sink, pictures->pdata[i]);
    meter_add (0, g_get_monotonic_time () - start);
  }
  meter_stop ();
  meter_print (1, "");
  gst_element_set_state (pipeline, GST_STATE_NULL);
}
