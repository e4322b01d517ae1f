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

/* A pipeline with a sink called "sink", and the record of its bus. */
typedef struct
{
  GstElement *pipeline;
  Log *log;
} Show;

/* Takes @pipeline. */
static Show
play (GstElement *pipeline)
{
  const Show show = { pipeline, log_new (pipeline) };

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  return show;
}

static void
end (Show *show)
{
  stop (show->pipeline);
  log_free (show->log);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Show, end)

static guint
count_frames (const Show *show)
{
  guint count = 0;

  for (Mixed got; pull_mixed (show->pipeline, &got);)
    count++;
  fail_unless_equals_int (log_count (show->log, GST_MESSAGE_ERROR, ""), 0);
  return count;
}

#define SINK " ! appsink name=sink sync=false max-buffers=4 "
#define FEW_BUFFERS \
  "testcamera plain=true spare=%d ! identity " \
  "drop-allocation=true " \
  "! " GRAY

GST_START_TEST (test_hung_device_starves_no_camera)
{
  Mixed got;

  use_pocl (2,
      "discrete slow=2; device=0 call=clEnqueueNDRangeKernel nth=40 count=0 "
      "fault=late");
  camera_register ();
  g_auto (Show) show = play (launch (FEW_BUFFERS
      " ! clmixer name=mix kernel=blend scheduler=round-robin "
      "stall-timeout=100" SINK FEW_BUFFERS " ! mix.",
      2 + __i__, 2 + __i__));

  for (guint i = 0, since = 0; since < 120; i++) {
    fail_unless (pull_mixed (show.pipeline, &got) && got.first == i % 256);
    since += faults_get_counts ().struck > 0;
  }
}
GST_END_TEST;

#define LIVE(pattern) \
  "videotestsrc is-live=true pattern=" pattern " ! " GRAY ",framerate=50/1"

/* sink_0 is not linked, is released, or sends only gaps. */
GST_START_TEST (test_black_stands_in_for_a_live_first_input)
{
  static const gchar *const firsts[] = {
    "", LIVE ("white") " ! valve name=first ! mix.sink_0",
    LIVE ("white") " ! valve drop=true drop-mode=transform-to-gap ! mix.sink_0"
  };
  Mixed got;

  use_pocl (1, "");
  GstElement *pipeline =
      launch ("clmixer name=mix qos=false " HALVES SINK LIVE (
                  "white") " ! mix.sink_1 %s",
          firsts[__i__]);
  GstElement *mixer = child_of (pipeline, "mix");
  g_autoptr (GstPad) first =
      (__i__ ? gst_element_get_static_pad : gst_element_request_pad_simple) (
          mixer, "sink_0");
  G_GNUC_UNUSED g_auto (Show) show = play (pipeline);

  if (__i__ == 1) {
    WAIT_UNTIL (pull_mixed (pipeline, &got) && got.first > 230);
    gst_pad_add_probe (child_of (pipeline, "first")->srcpads->data,
        GST_PAD_PROBE_TYPE_BLOCK_DOWNSTREAM, NULL, NULL, NULL);
    gst_element_release_request_pad (mixer, first);
  }
  WAIT_UNTIL (pull_mixed (pipeline, &got) && got.first < 20 && got.last > 230);
}
GST_END_TEST;

#define TEST_SOURCE(caps) "videotestsrc num-buffers=30 ! video/x-raw," caps

GST_START_TEST (test_inputs_may_differ_in_interlacing)
{
  static const gchar *const inputs[] = {
    TEST_SOURCE ("interlace-mode=interleaved") " ! "
                                               "mix.sink_0 " TEST_SOURCE (
                                                   "interlace-mode="
                                                   "progressive") " ! "
                                                                  "mix."
                                                                  "sink_1",
    "concat name=c ! mix.sink_0 " TEST_SOURCE (
        "format=RGB,width=16,height="
        "8") " ! c. " TEST_SOURCE ("format=RGB,width=32,height=4,interlace-"
                                   "mode=interleaved") " ! c.",
  };
  GstVideoInfo info;

  use_pocl (1, "");
  g_auto (Show) show =
      play (launch ("clmixer name=mix kernel=blend" SINK "%s", inputs[__i__]));

  fail_unless_equals_int (count_frames (&show), __i__ ? 60 : 30);
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (
      child_of (show.pipeline, "sink")->sinkpads->data);
  fail_unless (gst_video_info_from_caps (&info, caps) &&
      GST_VIDEO_INFO_IS_INTERLACED (&info));
  fail_unless_equals_int (info.width, __i__ ? 32 : 320);
}
GST_END_TEST;

GST_START_TEST (test_input_with_no_time_is_named)
{
  static const gchar *const cases[][3] = { { "", "sink_0", "Set format=time" },
    { "", "sink_1", "Set format=time" },
    { "format=time", "sink_1", "no timestamp" } };
  GstFlowReturn flow;

  use_pocl (1, "");
  g_auto (Show) show = play (launch (
      "clmixer name=mix kernel=blend" SINK "appsrc name=src %s caps=" GRAY
      ",framerate=25/1 ! mix.%s videotestsrc ! " GRAY " ! mix.sink_%d",
      cases[__i__][0], cases[__i__][1], __i__ == 0));
  g_autoptr (GstBuffer) frame = gst_buffer_new_wrapped (g_malloc0 (16), 16);

  g_signal_emit_by_name (
      child_of (show.pipeline, "src"), "push-buffer", frame, &flow);
  log_expect (
      show.log, GST_MESSAGE_ERROR, cases[__i__][1], cases[__i__][2], NULL);
}
GST_END_TEST;

GST_START_TEST (test_aggregators_properties_apply)
{
  g_autoptr (GstQuery) query = gst_query_new_latency ();
  GstClockTime latency;
  Mixed got;

  use_pocl (1, "");
  g_auto (Show) late =
      play (launch ("videotestsrc timestamp-offset=2000000000 ! " GRAY
                    " ! clmixer kernel=blend start-time-selection=first" SINK));
  fail_unless (pull_mixed (late.pipeline, &got) && got.pts == 2 * GST_SECOND);

  g_auto (Show) live = play (launch (
      LIVE ("white") " ! clmixer name=mix kernel=blend latency=100000000 "
                     "min-upstream-latency=200000000" SINK));
  fail_unless (pull_mixed (live.pipeline, &got) &&
      gst_element_query (child_of (live.pipeline, "mix"), query));
  gst_query_parse_latency (query, NULL, &latency, NULL);
  fail_unless (latency >= 300 * GST_MSECOND);

  /* It goes on after its only input has ended, until the application ends it.
   */
  g_auto (Show) forced =
      play (launch ("videotestsrc num-buffers=1 ! " GRAY
                    " ! clmixer name=mix kernel=blend force-live=true" SINK));
  for (guint i = 0; i < 5; i++)
    fail_unless (pull_mixed (forced.pipeline, &got));
  gst_element_send_event (
      child_of (forced.pipeline, "mix"), gst_event_new_eos ());
  fail_unless_equals_int (5 + count_frames (&forced),
      get_stat (child_of (forced.pipeline, "mix"), "frames-in"));
}
GST_END_TEST;

#define RED(colorimetry) \
  "videotestsrc pattern=red num-buffers=1 ! " \
  "video/x-raw,format=I420,width=8,height=2,colorimetry=" colorimetry

GST_START_TEST (test_input_gets_the_colorimetry_of_the_first)
{
  static const guint8 wanted[] = { 81, 90, 240 };
  guint8 got[24];

  use_pocl (1, "");
  g_auto (Show) show = play (launch (
      RED ("bt601") " ! clmixer name=mix formats=I420 source=\"kernel void k "
                    "(read_only image2d_t a, read_only image2d_t b, "
                    "write_only image2d_t c) { int2 at = (int2) (get_global_id "
                    "(0), get_global_id (1)); write_imagef (c, at, read_imagef "
                    "(b, at)); }\"" SINK RED ("bt709") " ! mix."));
  g_autoptr (GstSample) sample = gst_app_sink_pull_sample (
      GST_APP_SINK (child_of (show.pipeline, "sink")));

  gst_buffer_extract (gst_sample_get_buffer (sample), 0, got, sizeof got);
  for (guint i = 0; i < 3; i++)
    fail_unless (ABS (got[15 + 4 * i] - wanted[i]) <= 1, "plane %u has %u", i,
        got[15 + 4 * i]);
}
GST_END_TEST;

GST_START_TEST (test_downstream_may_set_another_rate)
{
  Mixed got;
  guint n = 0;

  use_pocl (1, "");
  GstElement *pipeline =
      start ("clmixer name=mix " HALVES " ! video/x-raw,framerate=60/1", 30, 30,
          "num-buffers=30", "num-buffers=30");
  for (; pull_mixed (pipeline, &got); n++) {
    fail_unless_equals_uint64 (
        got.pts, gst_util_uint64_scale (n, GST_SECOND, 60));
    fail_unless (got.first == n / 2 * 2 && got.last == n / 2 * 4);
  }
  fail_unless_equals_int (n, 60);
  stop (pipeline);
}
GST_END_TEST;

/* The second camera is the faster, so half of its frames are passed over. */
GST_START_TEST (test_frame_that_was_passed_over_is_not_repeated)
{
  Mixed got;

  use_pocl (1, "");
  camera_register ();
  g_auto (Show) show =
      play (launch ("videotestsrc num-buffers=8 ! " GRAY
                    ",framerate=25/2 ! clmixer name=mix " HALVES SINK
                    "testcamera plain=true spare=2 num-buffers=10 ! identity "
                    "drop-allocation=true ! " GRAY " ! mix."));

  for (guint i = 0; i < 8; i++)
    fail_unless (
        pull_mixed (show.pipeline, &got) && got.last == 2 * MIN (i, 4));
}
GST_END_TEST;

GST_START_TEST (test_blend_warns_once_of_alpha)
{
  static const gchar *const formats[] = { "RGBA", "RGB10A2_LE", "AV12" };

  use_pocl (1, "");
  g_auto (Show) show = play (launch (
      TEST_SOURCE (
          "format=RGBA") " ! clmixer name=mix kernel=blend" SINK
                         "videotestsrc num-buffers=30 pattern=ball "
                         "background-color=%s ! video/x-raw,format=%s ! mix.",
      __i__ % 2 ? "0" : "0xff000000", formats[__i__ / 2]));

  fail_unless_equals_int (count_frames (&show), 30);
  fail_unless_equals_int (
      log_count (show.log, GST_MESSAGE_WARNING, "compositor"), __i__ % 2);
}
GST_END_TEST;

/* The device is slow, so each seek finds the window full. */
GST_START_TEST (test_seeks_and_pads_meet_frames_in_flight)
{
  g_autoptr (GRand) dice =
      g_rand_new_with_seed (from_environment ("CL_TEST_SEED", 1));

  use_pocl (2, "discrete slow=3");
  GstElement *pipeline = start ("clmixer name=mix " HALVES, 25, 25, "", "");
  GstElement *mixer = child_of (pipeline, "mix");

  fail_unless (gst_element_get_state (pipeline, NULL, NULL,
                   PATIENCE * GST_USECOND) == GST_STATE_CHANGE_SUCCESS);
  for (guint round = 0; round < 40; round++) {
    const guint first = g_rand_int_range (dice, 0, 40),
                count = g_rand_int_range (dice, 0, 12);
    Mixed got;

    fail_unless (gst_element_seek_simple (
        pipeline, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, first * FRAME_TIME));
    for (guint i = first; i < first + count; i++) {
      fail_unless (pull_mixed (pipeline, &got));
      fail_unless (
          got.pts == i * FRAME_TIME && got.first == 2 * i && got.last == 4 * i,
          "round %u, frame %u: %u and %u", round, i, got.first, got.last);
      if (g_rand_int_range (dice, 0, 4) == 0) {
        g_autoptr (GstPad) pad =
            gst_element_request_pad_simple (mixer, "sink_%u");

        gst_element_release_request_pad (mixer, pad);
      }
    }
  }
  gst_element_set_state (pipeline, GST_STATE_NULL);
  check_frames_add_up (mixer);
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
  add_shared_test (tc, test_input_that_has_ended_stays_at_its_last_frame, 2);
  add_shared_test (tc, test_pad_comes_and_goes_between_live_sources, 1);
  tcase_add_loop_test (tc, test_cameras_with_few_buffers_feed_a_chain, 0, 2);
  add_shared_test (tc, test_inputs_that_do_not_fit_are_named, 3);
  add_shared_test (
      tc, test_mixer_behind_a_passthrough_one_mixes_its_own_inputs, 1);
  add_shared_test (tc, test_change_of_format_downstream_keeps_the_colours, 1);
  add_shared_test (tc, test_gray_input_leaves_the_first_its_colour, 2);
  tcase_add_loop_test (tc, test_hung_device_starves_no_camera, 0, 2);
  add_shared_test (tc, test_black_stands_in_for_a_live_first_input, 3);
  add_shared_test (tc, test_inputs_may_differ_in_interlacing, 2);
  add_shared_test (tc, test_input_with_no_time_is_named, 3);
  add_shared_test (tc, test_aggregators_properties_apply, 1);
  add_shared_test (tc, test_input_gets_the_colorimetry_of_the_first, 1);
  add_shared_test (tc, test_downstream_may_set_another_rate, 1);
  add_shared_test (tc, test_blend_warns_once_of_alpha, 6);
  tcase_add_test (tc, test_seeks_and_pads_meet_frames_in_flight);
  add_shared_test (tc, test_frame_that_was_passed_over_is_not_repeated, 1);
  return suite;
}

GST_CHECK_MAIN (mixer);
