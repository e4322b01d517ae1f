/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Whole pipelines with real decoders, encoders and sinks. */

#include <glib/gstdio.h>
#include <gst/app/app.h>

#include "rig.h"

static GstSample *
pull (GstElement *pipeline, const gchar *name)
{
  g_autoptr (GstElement) sink = gst_bin_get_by_name (GST_BIN (pipeline), name);

  return gst_app_sink_try_pull_sample (
      GST_APP_SINK (sink), PATIENCE * GST_USECOND);
}

static GstVideoInfo
info_of (GstSample *sample)
{
  GstVideoInfo info;

  fail_unless (
      sample && gst_video_info_from_caps (&info, gst_sample_get_caps (sample)));
  return info;
}

GST_START_TEST (test_h264_clip_is_exact_and_in_order)
{
  if (!have ("avdec_h264"))
    return;
  use_pocl (2, "device=1 discrete");
  g_autoptr (GstElement) pipeline =
      launch ("filesrc location=\"%s\" ! decodebin ! videoconvert ! "
              "video/x-raw,format=RGB ! tee name=t "
              "t. ! queue ! appsink name=in sync=false t. ! queue ! "
              "clgrayscale scheduler=round-robin ! appsink name=out sync=false",
          g_getenv ("CL_TEST_CLIP"));
  GstSample *input;
  guint count = 0;

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  for (; (input = pull (pipeline, "in")); count++) {
    g_autoptr (GstSample) output = pull (pipeline, "out");
    const GstVideoInfo in = info_of (input), out = info_of (output);

    fail_unless_equals_uint64 (GST_BUFFER_PTS (gst_sample_get_buffer (output)),
        GST_BUFFER_PTS (gst_sample_get_buffer (input)));
    check_pixels (gst_sample_get_buffer (input), &in,
        gst_sample_get_buffer (output), &out, reference_gray, NULL);
    gst_sample_unref (input);
  }
  fail_unless (count > 20 && !pull (pipeline, "out"));
  gst_element_set_state (pipeline, GST_STATE_NULL);
}
GST_END_TEST;

static const gchar *const codecs[] = {
  "jpegenc ! jpegdec",
  "pngenc ! pngdec",
  "vp8enc deadline=1 ! vp8dec",
  "videoconvert ! vp8enc deadline=1 ! vp8dec",
  "videoconvert ! jpegenc ! jpegdec",
};

GST_START_TEST (test_black_and_white_survive_an_encoder)
{
  /* Mid-gray shows a wrong range that black and white would hide by clipping.
   */
  static const guint levels[] = { 0, 64, 255 };

  use_pocl (1, "");
  for (guint i = 0; i < 12; i++) {
    const guint level = levels[i % 3];
    g_autoptr (GstElement) pipeline =
        launch ("videotestsrc num-buffers=1 pattern=solid-color "
                "foreground-color=%u ! video/x-raw,format=%s,%s ! "
                "clgrayscale ! %s ! videoconvert ! video/x-raw,format=RGB ! "
                "appsink name=out",
            0xff000000 | level * 0x10101, i / 3 % 2 ? "I420" : "RGB",
            i / 6 ? "width=1280,height=720" : "width=640,height=480",
            codecs[__i__]);
    guint8 pixel[3];

    gst_element_set_state (pipeline, GST_STATE_PLAYING);
    g_autoptr (GstSample) sample = pull (pipeline, "out");
    gst_buffer_extract (gst_sample_get_buffer (sample),
        100 * (gsize) info_of (sample).stride[0] + 300, pixel, 3);
    for (guint c = 0; c < 3; c++)
      fail_unless (ABS (pixel[c] - (gint) level) <= 3,
          "case %u: %u came back as %u", i, level, pixel[c]);
    gst_element_set_state (pipeline, GST_STATE_NULL);
  }
}
GST_END_TEST;

static void
expect_gray_preroll (GstElement *sink, GstClockTime position)
{
  g_autoptr (GstSample) sample = gst_app_sink_try_pull_preroll (
      GST_APP_SINK (sink), PATIENCE * GST_USECOND);
  const GstVideoInfo info = info_of (sample);
  guint8 pixel[3];

  fail_unless_equals_uint64 (
      GST_BUFFER_PTS (gst_sample_get_buffer (sample)), position);
  gst_buffer_extract (gst_sample_get_buffer (sample),
      10 * (gsize) info.stride[0] + 30, pixel, 3);
  fail_unless (
      pixel[0] == pixel[1] && pixel[1] == pixel[2] && ABS (pixel[0] - 76) <= 3,
      "%u %u %u", pixel[0], pixel[1], pixel[2]);
}

GST_START_TEST (test_transcodes_with_no_converter_and_plays_in_playbin)
{
  g_autofree gchar *folder = g_dir_make_tmp ("media-XXXXXX", NULL);
  g_autofree gchar *colour = g_build_filename (folder, "colour.webm", NULL);
  g_autofree gchar *gray = g_build_filename (folder, "gray.webm", NULL);

  use_pocl (1, "");
  g_autoptr (GstElement) maker = launch (
      "videotestsrc num-buffers=50 pattern=red ! video/x-raw,framerate=25/1 ! "
      "vp8enc deadline=1 ! webmmux ! filesink location=\"%s\"",
      colour);
  run_to_eos (maker);
  g_autoptr (GstElement) coder =
      launch ("filesrc location=\"%s\" ! decodebin ! clgrayscale ! vp8enc "
              "deadline=1 ! webmmux ! filesink location=\"%s\"",
          colour, gray);
  run_to_eos (coder);

  for (guint filtered = 0; filtered < 2; filtered++) {
    g_autofree gchar *uri =
        gst_filename_to_uri (filtered ? colour : gray, NULL);
    g_autoptr (GstElement) player = launch (
        "playbin uri=%s %s", uri, filtered ? "video-filter=clgrayscale" : "");
    g_autoptr (GstElement) sink =
        launch ("appsink caps=video/x-raw,format=RGB sync=false");

    g_object_set (player, "video-sink", sink, NULL);
    gst_element_set_state (player, GST_STATE_PAUSED);
    gst_element_get_state (player, NULL, NULL, GST_CLOCK_TIME_NONE);
    expect_gray_preroll (sink, 0);
    fail_unless (gst_element_seek_simple (player, GST_FORMAT_TIME,
        GST_SEEK_FLAG_FLUSH | GST_SEEK_FLAG_ACCURATE, GST_SECOND));
    expect_gray_preroll (sink, GST_SECOND);

    gst_element_set_state (player, GST_STATE_PLAYING);
    for (guint i = 0; i < 25; i++)
      gst_sample_unref (gst_app_sink_pull_sample (GST_APP_SINK (sink)));
    fail_if (gst_app_sink_pull_sample (GST_APP_SINK (sink)));
    gst_element_set_state (player, GST_STATE_NULL);
  }
  fail_if (g_remove (colour) || g_remove (gray) || g_remove (folder));
}
GST_END_TEST;

static GstPadProbeReturn
check_first_after_segment (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  g_autoptr (GstEvent) event =
      gst_pad_get_sticky_event (pad, GST_EVENT_SEGMENT, 0);
  const GstSegment *segment;

  /* The sink is paused, so each segment gets one frame. */
  gst_event_parse_segment (event, &segment);
  fail_unless_equals_uint64 (GST_BUFFER_PTS (info->data), segment->start);
  g_atomic_int_inc ((gint *) data);
  return GST_PAD_PROBE_OK;
}

GST_START_TEST (test_seeks_with_a_full_window_let_no_old_frame_out)
{
  use_path (__i__, 2, "device=0 slow=1; device=1 slow=3");
  g_autoptr (GstElement) pipeline = launch (
      "videotestsrc ! video/x-raw,format=RGB,width=64,height=48,framerate=25/1 "
      "! clgrayscale name=cl ! fakesink");
  g_autoptr (GstElement) element =
      gst_bin_get_by_name (GST_BIN (pipeline), "cl");
  gint frames = 0;

  gulong probe = gst_pad_add_probe (element->srcpads->data,
      GST_PAD_PROBE_TYPE_BUFFER, check_first_after_segment, &frames, NULL);
  gst_element_set_state (pipeline, GST_STATE_PAUSED);
  WAIT_UNTIL (get_stat (element, "frames-in") > 4);

  for (guint i = 1; i <= 100; i++) {
    const guint64 before = get_stat (element, "frames-in");

    fail_unless (gst_element_seek_simple (pipeline, GST_FORMAT_TIME,
        GST_SEEK_FLAG_FLUSH, i * 37 % 101 * GST_SECOND));
    if (i % 2 == 0) {
      gst_element_get_state (pipeline, NULL, NULL, GST_CLOCK_TIME_NONE);
      WAIT_UNTIL (get_stat (element, "frames-in") > before + 3);
    }
    fail_unless (get_stat (element, "frames-in") < before + 80);
  }
  gst_pad_remove_probe (element->srcpads->data, probe);
  gst_element_set_state (pipeline, GST_STATE_NULL);
  fail_unless (frames >= 50);
}
GST_END_TEST;

static GstBusSyncReply
recalculate_latency (GstBus *bus, GstMessage *message, gpointer pipeline)
{
  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_LATENCY &&
      g_str_equal (GST_MESSAGE_SRC_NAME (message), "cl"))
    gst_bin_recalculate_latency (pipeline);
  return GST_BUS_PASS;
}

static guint64
sink_stat (GstElement *sink, const gchar *name)
{
  g_autoptr (GstStructure) stats = NULL;

  g_object_get (sink, "stats", &stats, NULL);
  return g_value_get_uint64 (gst_structure_get_value (stats, name));
}

/* The clock is the test's, so a busy machine makes no frame late. Each frame
 * is captured at its timestamp, and reaches the sink 50 ms later. */
GST_START_TEST (test_live_latency_covers_a_slow_device)
{
  use_pocl (1, "slow=50");
  g_autoptr (GstElement) pipeline = launch (
      "appsrc name=src is-live=true format=time min-latency=0 max-latency=-1 "
      "caps=video/x-raw,format=RGB,width=64,height=48,framerate=50/1 ! "
      "clgrayscale name=cl ! fakesink name=sink sync=true qos=true "
      "max-lateness=1000000 processing-deadline=0");
  g_autoptr (GstElement) source =
      gst_bin_get_by_name (GST_BIN (pipeline), "src");
  g_autoptr (GstElement) sink =
      gst_bin_get_by_name (GST_BIN (pipeline), "sink");
  g_autoptr (GstClock) clock = gst_test_clock_new ();
  g_autoptr (GstBus) bus = gst_element_get_bus (pipeline);
  GstVideoInfo info;

  gst_video_info_set_format (&info, GST_VIDEO_FORMAT_RGB, 64, 48);
  gst_bus_set_sync_handler (bus, recalculate_latency, pipeline, NULL);
  gst_pipeline_use_clock (GST_PIPELINE (pipeline), clock);
  gst_element_set_state (pipeline, GST_STATE_PLAYING);

  for (guint i = 0; i < 8; i++) {
    GstBuffer *frame = make_frame (&info, 0);

    GST_BUFFER_PTS (frame) = gst_clock_get_time (clock);
    GST_BUFFER_DURATION (frame) = 20 * GST_MSECOND;
    gst_test_clock_advance_time (GST_TEST_CLOCK (clock), 50 * GST_MSECOND);
    gst_app_src_push_buffer (GST_APP_SRC (source), frame);

    GstClockID wait;
    gst_test_clock_wait_for_next_pending_id (GST_TEST_CLOCK (clock), &wait);
    fail_unless (gst_clock_id_get_time (wait) >= gst_clock_get_time (clock),
        "frame %u is late", i);
    gst_clock_id_unref (wait);
    gst_test_clock_crank (GST_TEST_CLOCK (clock));
    WAIT_UNTIL (sink_stat (sink, "rendered") + sink_stat (sink, "dropped") > i);
  }
  fail_unless_equals_uint64 (sink_stat (sink, "dropped"), 0);
  gst_element_set_state (pipeline, GST_STATE_NULL);
}
GST_END_TEST;

GST_START_TEST (test_deep_clip_needs_no_videoconvert)
{
  static const gchar *const middles[] = { "clgrayscale name=last",
    "clconvert ! clfilter kernel=sobel ! clconvert name=last" };

  if (!have ("x264enc") || !have ("avdec_h264"))
    return;
  use_pocl (1, "");
  g_autoptr (GstElement) pipeline =
      launch ("videotestsrc num-buffers=12 ! video/x-raw,format=I422_10LE ! "
              "x264enc ! decodebin ! %s ! x264enc ! fakesink",
          middles[__i__]);
  g_autoptr (GstElement) last =
      gst_bin_get_by_name (GST_BIN (pipeline), "last");

  run_to_eos (pipeline);
  fail_unless_equals_uint64 (get_stat (last, "frames-out"), 12);
}
GST_END_TEST;

static Suite *
pipelines_suite (void)
{
  Suite *suite = suite_create ("pipelines");
  TCase *tc = add_case (suite);

  tcase_add_test (tc, test_h264_clip_is_exact_and_in_order);
  tcase_add_loop_test (
      tc, test_black_and_white_survive_an_encoder, 0, G_N_ELEMENTS (codecs));
  tcase_add_test (tc, test_transcodes_with_no_converter_and_plays_in_playbin);
  tcase_add_loop_test (
      tc, test_seeks_with_a_full_window_let_no_old_frame_out, 0, N_PATHS);
  tcase_add_test (tc, test_live_latency_covers_a_slow_device);
  tcase_add_loop_test (
      tc, test_deep_clip_needs_no_videoconvert, 0, few_or_all (1, 2));
  return suite;
}

GST_CHECK_MAIN (pipelines);
