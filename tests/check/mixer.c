/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* clmixer. Each frame of its inputs is filled with a multiple of its number. */

#include <gst/app/gstappsink.h>

#include "camera.h"
#include "rig.h"

/* Its left half is the first input, and its right half the second. */
#define HALVES \
  "source=\"kernel void k (write_only image2d_t dst, unsigned int index, " \
  "read_only image2d_t src1, read_only image2d_t src2) { int2 at = (int2) " \
  "(get_global_id (0), get_global_id (1)); write_imagef (dst, at, at.x < 4 ? " \
  "read_imagef (src1, at) : read_imagef (src2, (int2) 0)); }\""
#define GRAY "video/x-raw,format=GRAY8,width=8,height=2"

static GstPadProbeReturn
fill_with_number (GstPad *pad, GstPadProbeInfo *info, gpointer step)
{
  GstBuffer *buffer = info->data = gst_buffer_make_writable (info->data);

  gst_buffer_memset (buffer, 0,
      GST_BUFFER_OFFSET (buffer) * GPOINTER_TO_UINT (step), G_MAXINT);
  return GST_PAD_PROBE_OK;
}

static void
number_frames (GstElement *source, guint step)
{
  gst_pad_add_probe (source->srcpads->data, GST_PAD_PROBE_TYPE_BUFFER,
      fill_with_number, GUINT_TO_POINTER (step), NULL);
}

typedef struct
{
  GstClockTime pts;
  guint8 first, last;
} Mixed;

static gboolean
pull_mixed (GstElement *pipeline, Mixed *mixed)
{
  g_autoptr (GstSample) sample = gst_app_sink_try_pull_sample (
      GST_APP_SINK (child_of (pipeline, "sink")), PATIENCE * GST_USECOND);
  GstBuffer *buffer = sample ? gst_sample_get_buffer (sample) : NULL;

  if (!buffer) {
    fail_unless (
        gst_app_sink_is_eos (GST_APP_SINK (child_of (pipeline, "sink"))));
    return FALSE;
  }
  mixed->pts = GST_BUFFER_PTS (buffer);
  gst_buffer_extract (buffer, 0, &mixed->first, 1);
  gst_buffer_extract (
      buffer, gst_buffer_get_size (buffer) - 1, &mixed->last, 1);
  return TRUE;
}

static GstElement *
start (const gchar *mixer, guint first_rate, guint second_rate,
    const gchar *first, const gchar *second)
{
  GstElement *pipeline =
      launch ("videotestsrc name=a %s ! " GRAY
              ",framerate=%u/1 ! mix.sink_0 videotestsrc name=b %s ! " GRAY
              ",framerate=%u/1 ! mix.sink_1 %s ! appsink name=sink sync=false "
              "max-buffers=4",
          first, first_rate, second, second_rate, mixer);

  number_frames (child_of (pipeline, "a"), 2);
  number_frames (child_of (pipeline, "b"), 4);
  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  return pipeline;
}

static void
stop (GstElement *pipeline)
{
  gst_element_set_state (pipeline, GST_STATE_NULL);
  gst_object_unref (pipeline);
}

/* compositor shows the two inputs side by side. */
GST_START_TEST (test_blend_pairs_the_frames_that_compositor_pairs)
{
  const guint rates[] = { __i__ ? 25 : 30, __i__ ? 30 : 25 };
  g_autofree gchar *peer =
      g_strdup_printf ("compositor name=mix sink_1::xpos=8 ! "
                       "video/x-raw,format=RGB,framerate=%u/1",
          rates[0]);

  use_pocl (2, "discrete");
  GstElement *ours = start (
                 "clmixer name=mix kernel=blend", rates[0], rates[1], "", ""),
             *theirs = start (peer, rates[0], rates[1], "", "");
  for (guint round = 0; round < 2; round++) {
    for (guint i = 0; i < 25; i++) {
      Mixed got = { 0 }, wanted = { 0 };

      fail_unless (pull_mixed (ours, &got) && pull_mixed (theirs, &wanted));
      fail_unless_equals_uint64 (got.pts, wanted.pts);
      fail_unless_equals_int (got.first, (wanted.first + wanted.last) / 2);
      if (round == 0 && i == 5)
        faults_add ("call=clEnqueueNDRangeKernel nth=2 fault=status");
    }
    fail_unless_equals_int (faults_get_counts ().struck, 1);
    fail_unless (gst_element_seek_simple (ours, GST_FORMAT_TIME,
                     GST_SEEK_FLAG_FLUSH, 400 * GST_MSECOND) &&
        gst_element_seek_simple (
            theirs, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, 400 * GST_MSECOND));
  }
  stop (ours);
  stop (theirs);
}
GST_END_TEST;

GST_START_TEST (test_input_that_has_ended_stays_at_its_last_frame)
{
  const guint lengths[] = { __i__ ? 4 : 10, __i__ ? 10 : 4 };
  g_autofree gchar *first = g_strdup_printf ("num-buffers=%u", lengths[0]);
  g_autofree gchar *second = g_strdup_printf ("num-buffers=%u", lengths[1]);
  Mixed got;
  guint n = 0;

  use_pocl (1, "");
  GstElement *pipeline =
      start ("clmixer name=mix " HALVES, 25, 25, first, second);
  for (; pull_mixed (pipeline, &got); n++) {
    fail_unless_equals_int (got.first, 2 * MIN (n, lengths[0] - 1));
    fail_unless_equals_int (got.last, 4 * MIN (n, lengths[1] - 1));
  }
  fail_unless_equals_int (n, 10);
  stop (pipeline);
}
GST_END_TEST;

/* The first input stands in while there is no second. */
GST_START_TEST (test_pad_comes_and_goes_between_live_sources)
{
  use_pocl (1, "");
  GstElement *pipeline =
      launch ("videotestsrc is-live=true pattern=black ! " GRAY
              ",framerate=100/1 ! clmixer name=mix qos=false " HALVES
              " ! appsink name=sink sync=false");
  GstElement *mixer = child_of (pipeline, "mix");
  Mixed got;

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  for (guint round = 0; round < 2; round++) {
    GstElement *source = gst_parse_bin_from_description (
        "videotestsrc is-live=true pattern=white ! capsfilter "
        "caps=video/x-raw,width=20,height=6",
        TRUE, NULL);
    g_autoptr (GstPad) pad = gst_element_request_pad_simple (mixer, "sink_%u");

    fail_unless_equals_string (GST_PAD_NAME (pad), "sink_1");
    WAIT_UNTIL (pull_mixed (pipeline, &got) && got.last == got.first);
    gst_bin_add (GST_BIN (pipeline), source);
    fail_unless_equals_int (
        gst_pad_link (source->srcpads->data, pad), GST_PAD_LINK_OK);
    gst_element_sync_state_with_parent (source);
    WAIT_UNTIL (
        pull_mixed (pipeline, &got) && got.first < 20 && got.last > 230);

    gst_pad_send_event (pad, gst_event_new_flush_start ());
    gst_element_set_state (source, GST_STATE_NULL);
    gst_element_release_request_pad (mixer, pad);
    gst_bin_remove (GST_BIN (pipeline), source);
  }
  WAIT_UNTIL (pull_mixed (pipeline, &got) && got.last == got.first);
  stop (pipeline);
}
GST_END_TEST;

GST_START_TEST (test_cameras_with_few_buffers_feed_a_chain)
{
  use_pocl (1, "discrete");
  camera_register ();
  g_autoptr (GstElement) pipeline = launch (
      "%s num-buffers=60 ! video/x-raw,format=GRAY8,framerate=25/1 ! clmixer "
      "name=mix kernel=blend ! queue min-threshold-buffers=10 ! clfilter "
      "name=last kernel=invert ! fakesink testcamera spare=1 num-buffers=60 ! "
      "video/x-raw,format=GRAY8,width=30 ! mix.",
      __i__ ? "videotestsrc" : "testcamera spare=1");

  run_to_eos (pipeline);
  fail_unless_equals_uint64 (
      get_stat (child_of (pipeline, "last"), "frames-out"), 60);
}
GST_END_TEST;

GST_START_TEST (test_inputs_that_do_not_fit_are_named)
{
  static const gchar *const cases[][3] = {
    { "video/x-raw,format=RGB", "kernel=blend",
        "sink_1 has RGB and sink_0 has GRAY8, so it is converted" },
    { "video/x-raw,width=4,height=4",
        "source=\"kernel void k (global const uchar *a, global const uchar *b, "
        "global uchar *c) {}\"",
        "sink_1 has 4x4 and sink_0 has 8x2" },
    { "video/x-raw,width=4,height=4",
        "source=\"kernel void k (global const uchar *src1, global const uchar "
        "*src2, global uchar *c, int src1_width, int src1_height) {}\"",
        "take src2_width" },
  };

  use_pocl (1, "");
  g_autoptr (GstElement) pipeline =
      launch ("videotestsrc ! " GRAY
              " ! clmixer name=mix %s ! fakesink videotestsrc ! %s ! mix.",
          cases[__i__][1], cases[__i__][0]);
  g_autoptr (Log) log = log_new (pipeline);

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  fail_unless_equals_string (
      log_get_source (log, __i__ ? GST_MESSAGE_ERROR : GST_MESSAGE_WARNING,
          cases[__i__][2]),
      "mix");
  gst_element_set_state (pipeline, GST_STATE_NULL);
  gst_bus_set_sync_handler (GST_ELEMENT_BUS (pipeline), NULL, NULL, NULL);
}
GST_END_TEST;

GST_START_TEST (test_mixer_behind_a_passthrough_one_mixes_its_own_inputs)
{
  Mixed got;

  use_pocl (1, "");
  GstElement *pipeline =
      launch ("videotestsrc pattern=black num-buffers=8 ! " GRAY
              " ! clmixer name=a output=passthrough source=\"kernel void k "
              "(global const uchar *src) {}\" ! clmixer name=b " HALVES
              " ! appsink name=sink sync=false videotestsrc pattern=black "
              "num-buffers=8 ! " GRAY
              " ! a.sink_1 videotestsrc pattern=white num-buffers=8 ! " GRAY
              " ! b.sink_1");
  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  for (guint i = 0; i < 8; i++)
    fail_unless (
        pull_mixed (pipeline, &got) && got.first < 20 && got.last > 230);
  stop (pipeline);
}
GST_END_TEST;

GST_START_TEST (test_change_of_format_downstream_keeps_the_colours)
{
  use_pocl (1, "");
  GstElement *pipeline =
      launch ("videotestsrc pattern=black ! video/x-raw,width=8,height=2 ! "
              "clmixer name=mix kernel=blend parameters=p,amount=1 ! "
              "capsfilter name=caps caps=video/x-raw,format=RGB ! videoconvert "
              "! video/x-raw,format=RGB ! appsink name=sink sync=false "
              "max-buffers=2 videotestsrc pattern=red ! mix.");
  g_autoptr (Log) log = log_new (pipeline);

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  for (guint i = 0; i < 90; i++) {
    Mixed got;

    fail_unless (
        pull_mixed (pipeline, &got) && got.first == 255 && got.last == 0);
    if (i % 30 == 10)
      gst_util_set_object_arg (G_OBJECT (child_of (pipeline, "caps")), "caps",
          i / 30 % 2 ? "video/x-raw,format=RGB" : "video/x-raw,format=BGR");
  }
  fail_unless_equals_int (log_count (log, GST_MESSAGE_ERROR, "") +
          log_count (log, GST_MESSAGE_WARNING, ""),
      0);
  stop (pipeline);
}
GST_END_TEST;

GST_START_TEST (test_gray_input_leaves_the_first_its_colour)
{
  Mixed got;

  use_pocl (1, "");
  GstElement *pipeline = launch (
      "videotestsrc pattern=red ! video/x-raw,format=I420,width=8,height=2 ! "
      "videoconvert ! clmixer name=mix kernel=blend parameters=p,amount=0 ! "
      "appsink name=sink sync=false max-buffers=2 videotestsrc ! " GRAY
      " ! %s ! mix.sink_1",
      __i__ ? "videoconvert" : "identity");
  g_autoptr (Log) log = log_new (pipeline);

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  for (guint i = 0; i < 40; i++) {
    g_autoptr (GstCaps) caps = pull_mixed (pipeline, &got)
        ? gst_pad_get_current_caps (child_of (pipeline, "sink")->sinkpads->data)
        : NULL;
    GstVideoInfo info;

    fail_unless (caps && gst_video_info_from_caps (&info, caps) &&
        GST_VIDEO_INFO_IS_RGB (&info));
  }
  fail_unless_equals_int (
      log_count (log, GST_MESSAGE_WARNING, "converted on the host"), !__i__);
  stop (pipeline);
}
GST_END_TEST;

static Suite *
mixer_suite (void)
{
  Suite *suite = suite_create ("mixer");
  TCase *tc = add_case (suite);

  tcase_add_loop_test (
      tc, test_blend_pairs_the_frames_that_compositor_pairs, 0, 2);
  tcase_add_loop_test (
      tc, test_input_that_has_ended_stays_at_its_last_frame, 0, 2);
  tcase_add_test (tc, test_pad_comes_and_goes_between_live_sources);
  tcase_add_loop_test (tc, test_cameras_with_few_buffers_feed_a_chain, 0, 2);
  tcase_add_loop_test (tc, test_inputs_that_do_not_fit_are_named, 0, 3);
  tcase_add_test (tc, test_mixer_behind_a_passthrough_one_mixes_its_own_inputs);
  tcase_add_test (tc, test_change_of_format_downstream_keeps_the_colours);
  tcase_add_loop_test (tc, test_gray_input_leaves_the_first_its_colour, 0, 2);
  return suite;
}

GST_CHECK_MAIN (mixer);
