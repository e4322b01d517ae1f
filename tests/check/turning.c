/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Crops and directions. */

#include <gst/controller/gstdirectcontrolbinding.h>
#include <gst/controller/gstinterpolationcontrolsource.h>

#include "convert.h"

#define N_DIRECTIONS 8
#define CROP "crop-left=3 crop-right=8 crop-top=5 crop-bottom=2"

/* Larger than a tile both ways. */
GST_START_TEST (test_crop_and_direction_equal_videocrop_and_videoflip)
{
  const gchar *caps = RAW (RGBA, 181, 150) ",pixel-aspect-ratio=2/3";
  g_autofree gchar *ours = g_strdup_printf (
                       "clconvert video-direction=%d " CROP, __i__),

                   *flip =
                       g_strdup_printf ("videoflip video-direction=%d", __i__);
  g_autoptr (GstBuffer) input = make_noise (caps);

  use_two_vendors ();
  g_autoptr (GstSample) got =
      convert_on_both (ours, caps, "video/x-raw", input);
  g_autoptr (GstSample) cropped = convert_buffer (
      "videocrop left=3 right=8 top=5 bottom=2", caps, "video/x-raw", input);
  g_autofree gchar *cropped_caps =
      gst_caps_to_string (gst_sample_get_caps (cropped));
  g_autoptr (GstSample) wanted = convert_buffer (
      flip, cropped_caps, "video/x-raw", gst_sample_get_buffer (cropped));

  fail_unless (gst_caps_is_subset (
      gst_sample_get_caps (got), gst_sample_get_caps (wanted)));
  fail_unless (have_same_bytes (
      gst_sample_get_buffer (got), gst_sample_get_buffer (wanted)));
}
GST_END_TEST;

static const struct
{
  const gchar *method, *in, *out;
} subsampled[] = {
  { "bilinear", RAW (NV12, 181, 150) ",chroma-site=mpeg2", "video/x-raw" },
  { "bilinear", RAW (NV12, 181, 150), RAW (NV12, 290, 135) },
  { "lanczos", RAW (NV12, 281, 250), RAW (NV12, 21, 30) },
  { "nearest", RAW (NV12, 91, 67), RAW (NV12, 40, 30) },
  { "bilinear", RAW (I420, 82, 72) FIELDS, "video/x-raw,format=UYVY" },
  { "bicubic", RAW (I420, 82, 72) FIELDS, RAW (UYVY, 51, 100) },
};

GST_START_TEST (test_subsampled_picture_turns_as_the_reference_does)
{
  const gint direction = __i__ % N_DIRECTIONS, row = __i__ / N_DIRECTIONS;
  const GstVideoInfo in = info_of (subsampled[row].in);
  g_autofree gchar *element = g_strdup_printf (
      "clconvert add-borders=false method=%s video-direction=%d " CROP,
      subsampled[row].method, direction);
  g_autoptr (GstBuffer) input = make_noise (subsampled[row].in);

  use_two_vendors ();
  g_autoptr (GstSample) output =
      convert_on_both (element, subsampled[row].in, subsampled[row].out, input);
  const gdouble error =
      get_error ((Conversion){ &in, NULL, subsampled[row].method,
                     .fields = GST_VIDEO_INFO_IS_INTERLACED (&in) &&
                         !conversion_transposes (direction),
                     .from = { 3, 5, in.width - 11, in.height - 7 },
                     .direction = direction },
          input, output);
  fail_unless (error <= 1, "off by %f", error);
}
GST_END_TEST;

static Rig *
start (const gchar *settings)
{
  use_pocl (1, "");
  Rig *rig = rig_new ("clconvert %s", settings);

  rig_set_input (rig, "RGBA", 64, 48);
  return rig;
}

static void
expect_size (Rig *rig, gint width, gint height)
{
  rig_push (rig, 1);
  g_autoptr (GstBuffer) output = gst_harness_pull (rig->h);
  const GstVideoInfo out = rig_get_output (rig);

  fail_unless (out.width == width && out.height == height, "%dx%d", out.width,
      out.height);
  fail_unless_equals_int (gst_buffer_get_size (output), out.size);
}

static void
push_orientation (Rig *rig, const gchar *orientation)
{
  gst_harness_push_event (rig->h,
      gst_event_new_tag (
          gst_tag_list_new (GST_TAG_IMAGE_ORIENTATION, orientation, NULL)));
}

static void
expect_orientation (Rig *rig, const gchar *wanted)
{
  g_autoptr (GstEvent) event =
      gst_pad_get_sticky_event (rig->h->sinkpad, GST_EVENT_TAG, 0);
  const gchar *got = NULL;
  GstTagList *tags;

  gst_event_parse_tag (event, &tags);
  gst_tag_list_peek_string_index (tags, GST_TAG_IMAGE_ORIENTATION, 0, &got);
  fail_unless_equals_string (got, wanted);
}

GST_START_TEST (test_auto_follows_the_tag_and_resets_it)
{
  g_autoptr (Rig) rig = start ("video-direction=auto");

  expect_size (rig, 64, 48);
  push_orientation (rig, "rotate-90");
  expect_size (rig, 48, 64);
  expect_orientation (rig, "rotate-0");

  rig_flush (rig);
  expect_size (rig, 48, 64);
  expect_orientation (rig, "rotate-0");

  /* Downstream has to turn the picture now. */
  g_object_set (
      rig->h->element, "video-direction", GST_VIDEO_ORIENTATION_IDENTITY, NULL);
  expect_size (rig, 64, 48);
  expect_orientation (rig, "rotate-90");
  g_object_set (
      rig->h->element, "video-direction", GST_VIDEO_ORIENTATION_AUTO, NULL);
  expect_size (rig, 48, 64);
  expect_orientation (rig, "rotate-0");

  gst_harness_push_event (rig->h, gst_event_new_stream_start ("another"));
  expect_size (rig, 64, 48);
}
GST_END_TEST;

GST_START_TEST (test_crop_that_leaves_nothing_is_an_error)
{
  use_pocl (1, "");
  g_autoptr (Rig) rig =
      rig_new ("clconvert crop-top=2147483647 crop-bottom=2147483647");

  rig_set_input (rig, "RGBA", 64, 48);
  log_expect (
      rig->log, GST_MESSAGE_ERROR, "crop-top=2147483647", "height of 48", NULL);
}
GST_END_TEST;

GST_START_TEST (test_crop_that_leaves_nothing_while_playing_is_a_warning)
{
  g_autoptr (Rig) rig = start ("crop-right=40");
  gint left;

  expect_size (rig, 24, 48);

  /* Between two frames the values may overlap. */
  g_object_set (rig->h->element, "crop-left", 34, "crop-right", 0, NULL);
  expect_size (rig, 30, 48);
  fail_unless_equals_int (log_count (rig->log, GST_MESSAGE_WARNING, ""), 0);

  g_object_set (rig->h->element, "crop-left", 64, NULL);
  expect_size (rig, 30, 48);
  expect_size (rig, 30, 48);
  fail_unless_equals_int (
      log_count (rig->log, GST_MESSAGE_WARNING, "crop-left=64"), 1);
  g_object_get (rig->h->element, "crop-left", &left, NULL);
  fail_unless_equals_int (left, 34);
}
GST_END_TEST;

GST_START_TEST (test_crop_that_leaves_nothing_of_a_crop_meta_is_a_warning)
{
  g_autoptr (Rig) rig = start ("");

  for (guint i = 0; i < 2; i++) {
    GstBuffer *buffer = make_frame (&rig->in, i);
    GstVideoCropMeta *crop = gst_buffer_add_video_crop_meta (buffer);

    crop->width = crop->height = 20;
    g_object_set (rig->h->element, "crop-left", 20 * i, NULL);
    fail_unless_equals_int (gst_harness_push (rig->h, buffer), GST_FLOW_OK);
    gst_buffer_unref (gst_harness_pull (rig->h));
  }
  log_expect (
      rig->log, GST_MESSAGE_WARNING, "crop-left=20", "width of 20", NULL);
}
GST_END_TEST;

GST_START_TEST (test_frames_in_other_memory_are_not_passed_on_unturned)
{
  use_pocl (1, "");
  g_autoptr (Rig) rig =
      rig_new ("clconvert video-direction=%s", __i__ ? "180" : "auto");
  g_autoptr (GstCaps) caps = gst_caps_from_string (
      "video/"
      "x-raw(memory:GLMemory),format=RGBA,width=64,height=48,framerate=25/1");

  gst_harness_set_sink_caps (rig->h, gst_caps_ref (caps));
  fail_unless_equals_int (
      gst_pad_peer_query_accept_caps (rig->h->srcpad, caps), !__i__);
}
GST_END_TEST;

#define ZOOM_FRAMES 20

static void
add_ramp (GstElement *element, const gchar *name, gint step)
{
  g_autoptr (GstControlSource) ramp = gst_interpolation_control_source_new ();

  g_object_set (ramp, "mode", GST_INTERPOLATION_MODE_LINEAR, NULL);
  for (gint i = 0; i <= ZOOM_FRAMES; i += ZOOM_FRAMES)
    gst_timed_value_control_source_set (
        GST_TIMED_VALUE_CONTROL_SOURCE (ramp), i * FRAME_TIME, i * step + 0.25);
  gst_object_add_control_binding (GST_OBJECT (element),
      gst_direct_control_binding_new_absolute (
          GST_OBJECT (element), name, ramp));
}

/* It starts with the whole picture, which is passed through. */
GST_START_TEST (test_zoom_builds_one_program_and_drops_no_frame)
{
  use_pocl (2, "discrete; slow=2");
  g_autoptr (Rig) rig = rig_new ("clconvert add-borders=false");

  gst_harness_set_sink_caps_str (rig->h, RAW (NV12, 128, 72) SQUARE);
  rig_set_caps (rig, RAW (NV12, 128, 72) SQUARE);
  add_ramp (rig->h->element, "crop-left", 3);
  add_ramp (rig->h->element, "crop-right", 1);
  add_ramp (rig->h->element, "crop-bottom", 2);
  rig_push (rig, ZOOM_FRAMES);

  for (gint i = 0; i < ZOOM_FRAMES; i++) {
    g_autoptr (GstBuffer) input = make_frame (&rig->in, i);
    g_autoptr (GstBuffer) output = gst_harness_pull (rig->h);
    g_autoptr (GstCaps) caps = gst_pad_get_current_caps (rig->h->sinkpad);
    g_autoptr (GstSample) sample = gst_sample_new (output, caps, NULL, NULL);

    fail_unless (get_error ((Conversion){ &rig->in, NULL, "bilinear",
                                .from = { 3 * i, 0, 128 - 4 * i, 72 - 2 * i } },
                     input, sample) <= 1,
        "frame %d", i);
  }
  fail_unless (
      faults_get_counts ().programs <= 2, "more than one for each device");
}
GST_END_TEST;

static Suite *
turning_suite (void)
{
  Suite *suite = suite_create ("turning");
  TCase *tc = add_case (suite);

  add_shared_test (
      tc, test_crop_and_direction_equal_videocrop_and_videoflip, N_DIRECTIONS);
  add_shared_test (tc, test_subsampled_picture_turns_as_the_reference_does,
      N_DIRECTIONS * few_or_all (4, G_N_ELEMENTS (subsampled)));
  add_shared_test (tc, test_auto_follows_the_tag_and_resets_it, 1);
  add_shared_test (tc, test_crop_that_leaves_nothing_is_an_error, 1);
  add_shared_test (
      tc, test_crop_that_leaves_nothing_while_playing_is_a_warning, 1);
  add_shared_test (
      tc, test_crop_that_leaves_nothing_of_a_crop_meta_is_a_warning, 1);
  add_shared_test (
      tc, test_frames_in_other_memory_are_not_passed_on_unturned, 2);
  tcase_add_test (tc, test_zoom_builds_one_program_and_drops_no_frame);
  return suite;
}

GST_CHECK_MAIN (turning);
