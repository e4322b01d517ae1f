/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* clfilter and clmixer in lines whose formats are not their kernels'. */

#include <gst/app/app.h>

#include "convert.h"
#include "rig.h"

#define SOURCE \
  "videotestsrc num-buffers=3 pattern=ball foreground-color=0xffe04020 " \
  "background-color=0xff2060a0 ! video/x-raw,width=72,height=34"
#define NV12 SOURCE ",format=NV12 ! "
#define TO(format) " ! video/x-raw,format=" format
#define SINK " ! appsink name=out sync=false"
#define OWN \
  "source=\"kernel void k (global const uchar *a, global uchar *b) { *(b + " \
  "get_global_id (0)) = ~*(a + get_global_id (0)); }\" grid=bytes"

/* The last frame. */
static GstSample *
play (const gchar *line)
{
  g_autoptr (GstElement) pipeline = launch ("%s", line);
  GstAppSink *sink = GST_APP_SINK (child_of (pipeline, "out"));
  GstSample *last = NULL, *next;

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  while ((next = gst_app_sink_try_pull_sample (sink, PATIENCE * GST_USECOND))) {
    g_clear_pointer (&last, gst_sample_unref);
    last = next;
  }
  fail_unless (last && gst_app_sink_is_eos (sink), "%s", line);
  gst_element_set_state (pipeline, GST_STATE_NULL);
  return last;
}

/* Each line, and the same with its conversions written out. */
static const gchar *const twins[][2] = {
  { NV12 "clfilter kernel=invert" SINK,
      NV12 "clconvert ! clfilter kernel=invert ! clconvert" TO ("NV12") SINK },
  { NV12 "clfilter kernel=motion" TO ("RGB") SINK,
      NV12 "clconvert ! clfilter kernel=motion" SINK },
  { NV12 "clfilter kernel=histogram" SINK, NV12 "identity" SINK },
  { NV12 "clfilter kernel=histogram" TO ("RGB") SINK,
      NV12 "clconvert" TO ("RGB") SINK },
  { NV12 "clfilter kernel=invert bypass=true" TO ("RGB") SINK,
      NV12 "clconvert" TO ("RGB") SINK },
  { SOURCE ",format=RGB ! clfilter kernel=invert" TO ("NV12") SINK,
      SOURCE ",format=RGB ! clfilter kernel=invert ! clconvert" TO ("NV12")
          SINK },
  { NV12 "clmixer name=m kernel=blend" SINK " " SOURCE ",format=RGB ! m.",
      NV12 "clconvert ! clmixer name=m kernel=blend ! clconvert" TO ("NV12")
          SINK " " SOURCE ",format=RGB ! m." },
  { SOURCE ",format=RGB ! clmixer name=m kernel=blend" SINK " " NV12 "m.",
      SOURCE ",format=RGB ! clmixer name=m kernel=blend" SINK " " NV12
             "clconvert" TO ("RGB,colorimetry=sRGB") " ! m." },
  { NV12 "clfilter kernel=invert output=gray8" TO ("NV12") SINK,
      NV12 "clconvert ! clfilter kernel=invert output=gray8 ! clconvert" TO (
          "NV12") SINK },
  { NV12 "clfilter formats=GRAY8 " OWN SINK,
      NV12 "clconvert ! clfilter formats=GRAY8 " OWN " ! clconvert" TO ("NV12")
          SINK },
  { SOURCE ",format=RGB16 ! clfilter kernel=invert" SINK,
      SOURCE
      ",format=RGB16 ! clconvert ! clfilter kernel=invert ! clconvert" TO (
          "RGB16") SINK },
  { "videotestsrc num-buffers=1 ! video/x-bayer ! clfilter kernel=invert" TO (
        "RGB") SINK,
      "videotestsrc num-buffers=1 ! video/x-bayer ! clconvert" TO (
          "RGB") " ! clfilter kernel=invert" SINK },
};

GST_START_TEST (test_element_converts_as_clconvert_would)
{
  use_pocl (1, "");
  g_autoptr (GstSample) got = play (twins[__i__][0]);
  g_autoptr (GstSample) wanted = play (twins[__i__][1]);

  fail_unless (have_same_bytes (
                   gst_sample_get_buffer (got), gst_sample_get_buffer (wanted)),
      "%s", twins[__i__][0]);
}
GST_END_TEST;

#define FILTER "clfilter name=f kernel=invert bypass=true"

/* With the formats on the two sides of the filter. */
static const gchar *const formats[][3] = {
  { NV12 "clconvert ! " FILTER, "RGB", "RGB" },
  { NV12 "clconvert ! queue ! tee ! " FILTER, "RGB", "RGB" },
  { NV12 "videoconvert ! queue ! " FILTER TO ("{NV12,BGRx}"), "BGRx", "BGRx" },
  { NV12 "clconvert ! clconvert ! " FILTER, "RGB", "RGB" },
  { SOURCE ",format={NV12,RGB} ! " FILTER, "RGB", "RGB" },
  { NV12 "videoconvert ! " FILTER TO ("{NV12,GRAY8}"), "GRAY8", "GRAY8" },
  { NV12 FILTER TO ("{NV12,GRAY8}"), "NV12", "NV12" },
  { NV12 "queue ! clfilter kernel=invert bypass=true ! " FILTER
         " ! queue" TO ("NV12"),
      "NV12", "NV12" },
};

GST_START_TEST (test_converter_before_it_still_converts)
{
  use_pocl (1, "");
  g_autoptr (GstElement) pipeline = launch ("%s ! fakesink", formats[__i__][0]);

  gst_element_set_state (pipeline, GST_STATE_PAUSED);
  fail_unless_equals_int (
      gst_element_get_state (pipeline, NULL, NULL, PATIENCE * GST_USECOND),
      GST_STATE_CHANGE_SUCCESS);
  for (guint i = 0; i < 2; i++) {
    g_autoptr (GstPad) pad = gst_element_get_static_pad (
        child_of (pipeline, "f"), i ? "src" : "sink");
    g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pad);

    fail_unless_equals_string (
        gst_structure_get_string (gst_caps_get_structure (caps, 0), "format"),
        formats[__i__][1 + i]);
  }
  gst_element_set_state (pipeline, GST_STATE_NULL);
}
GST_END_TEST;

/* A camera asks with no filter, and then picks what it likes. */
GST_START_TEST (test_camera_is_offered_more_only_if_it_needs_that)
{
  use_pocl (1, "");
  g_autoptr (GstElement) pipeline =
      launch ("fakesrc ! capsfilter name=camera caps=\"video/x-raw,format=%s\" "
              "! queue ! " FILTER " ! fakesink",
          __i__ ? "YUY2" : "{YUY2,RGB}");
  g_autoptr (GstCaps) offered = gst_pad_peer_query_caps (
      child_of (pipeline, "camera")->srcpads->data, NULL);
  g_autoptr (GstCaps) yuy2 = gst_caps_from_string ("video/x-raw,format=YUY2");

  fail_unless_equals_int (gst_caps_can_intersect (offered, yuy2), __i__);
}
GST_END_TEST;

/* Each plane of I420 is a download. */
GST_START_TEST (test_decoded_frame_makes_one_trip)
{
  static const gchar *const lines[] = { "clfilter kernel=gaussian",
    "queue ! videoscale ! video/x-raw,width=64 ! clfilter kernel=invert,sobel "
    "! queue",
    "clfilter " OWN, "clmixer kernel=invert" };

  use_pocl (1, "discrete");
  g_autoptr (GstElement) pipeline = launch (
      "videotestsrc num-buffers=5 ! video/x-raw,format=I420,width=64,height=48 "
      "! jpegenc ! decodebin ! %s ! x264enc ! fakesink",
      lines[__i__]);
  run_to_eos (pipeline);

  /* The first frame of a user's kernel is checked. */
  const FaultCounts counts = faults_get_counts ();
  fail_unless_equals_uint64 (counts.uploaded, 5 * 64 * 48 * 3 / 2);
  fail_unless_equals_int (counts.downloads, 5 * 3 + (__i__ == 2));
}
GST_END_TEST;

static Suite *
adapting_suite (void)
{
  Suite *suite = suite_create ("adapting");
  TCase *tc = add_case (suite);

  add_shared_test (tc, test_element_converts_as_clconvert_would,
      few_or_all (8, G_N_ELEMENTS (twins)));
  add_shared_test (
      tc, test_converter_before_it_still_converts, G_N_ELEMENTS (formats));
  add_shared_test (tc, test_camera_is_offered_more_only_if_it_needs_that, 2);
  if (have ("x264enc"))
    tcase_add_loop_test (tc, test_decoded_frame_makes_one_trip, 0, 4);
  return suite;
}

GST_CHECK_MAIN (adapting);
