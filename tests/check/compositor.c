/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What clcompositor does beside drawing: what it sends to a device, and how it
 * bears late cameras, hung devices and bad values. */

#include <gst/app/app.h>
#include <gst/controller/controller.h>

#include "wall.h"

#define SMALL RAW (RGB, 16, 8)
#define CANVAS RAW (RGB, 64, 48)

static guint8
get_red (GstSample *sample, gint x, gint y)
{
  guint8 red;

  gst_buffer_extract (
      gst_sample_get_buffer (sample), 3 * (y * 64 + x), &red, 1);
  return red;
}

static void
add_white (Wall *wall, const gchar *caps, const gchar *settings)
{
  wall_add (wall, caps, settings);
  gst_buffer_memset (wall->pictures[wall->count - 1], 0, 255, -1);
}

GST_START_TEST (test_only_what_is_seen_and_has_changed_is_sent)
{
  use_path (DRIVER_POCL_DISCRETE, 1, "");
  g_autoptr (Wall) wall = wall_new ("clcompositor", CANVAS);

  wall_add (wall, SMALL, "xpos=24");
  wall_add (wall, SMALL, "xpos=64");
  wall_add (wall, RAW (RGB, 32, 40), "");
  wall_add (wall, RAW (RGB, 32, 40), "xpos=32");
  wall_add (wall, SMALL, "alpha=0");
  wall_add (wall, SMALL, "alpha=0.5 repeat-after-eos=true");
  wall_push (wall, 5, 1);
  wall_end (wall, 5);

  for (guint frame = 0; frame < 3; frame++) {
    faults_reset_counts ();
    for (guint i = 0; i < 5; i++)
      wall_push (wall, i, 1);
    gst_sample_unref (wall_pull (wall));

    /* The logo and the background come with the first frame. */
    fail_unless_equals_uint64 (faults_get_counts ().uploaded,
        2 * wall->infos[2].size +
            (frame ? 0 : wall->infos[5].size + info_of (CANVAS).size));
    fail_unless_equals_int (faults_get_counts ().launches, 4);
    fail_unless_equals_int (faults_get_counts ().downloads, 1);
  }
}
GST_END_TEST;

GST_START_TEST (test_picture_that_flies_in_builds_no_program)
{
  use_pocl (1, "");
  g_autoptr (Wall) wall = wall_new ("clcompositor background=black", CANVAS);
  g_autoptr (GstControlSource) path = gst_interpolation_control_source_new ();

  wall_add (wall, CANVAS, "");
  gst_buffer_memset (wall->pictures[0], 0, 0, -1);
  add_white (wall, RAW (RGBA, 16, 8), "");
  g_object_set (path, "mode", GST_INTERPOLATION_MODE_LINEAR, NULL);
  gst_timed_value_control_source_set (
      GST_TIMED_VALUE_CONTROL_SOURCE (path), 0, 64);
  gst_timed_value_control_source_set (
      GST_TIMED_VALUE_CONTROL_SOURCE (path), 8 * FRAME_TIME, 0);
  gst_object_add_control_binding (GST_OBJECT (wall->pads[1]),
      gst_direct_control_binding_new_absolute (
          GST_OBJECT (wall->pads[1]), "xpos", path));
  gst_sample_unref (wall_step (wall));

  faults_reset_counts ();
  for (gint frame = 1; frame < 8; frame++) {
    wall_set (wall, 0, "ypos=%d alpha=0.%d", frame, frame);
    wall_set (wall, 1, "height=%d", 5 * frame);
    g_autoptr (GstSample) sample = wall_step (wall);

    fail_unless_equals_int (get_red (sample, 63 - 8 * frame, 0), 0);
    fail_unless_equals_int (
        get_red (sample, 64 - 8 * frame, 5 * frame - 1), 255);
    fail_unless_equals_int (get_red (sample, 64 - 8 * frame, 5 * frame), 0);
  }
  fail_unless_equals_int (faults_get_counts ().programs, 0);
}
GST_END_TEST;

GST_START_TEST (test_chain_goes_on_behind_it)
{
  use_path (DRIVER_POCL_DISCRETE, 1, "");
  g_autoptr (Wall) wall = wall_new (
      "clcompositor background=black", CANVAS " ! clfilter kernel=invert");

  add_white (wall, SMALL, "");
  add_white (wall, SMALL, "xpos=40");
  gst_sample_unref (wall_step (wall));
  faults_reset_counts ();

  g_autoptr (GstSample) sample = wall_step (wall);
  fail_unless_equals_int (faults_get_counts ().downloads, 1);
  fail_unless_equals_int (get_red (sample, 39, 0), 255);
  fail_unless_equals_int (get_red (sample, 40, 0), 0);
}
GST_END_TEST;

static gboolean
next_shows (Wall *wall, gint x)
{
  g_autoptr (GstSample) sample = wall_pull (wall);

  fail_unless (sample != NULL, "the stream has ended");
  return get_red (sample, x, 0) == 255;
}

GST_START_TEST (test_cameras_that_are_late_or_stall_hold_up_no_other)
{
  use_pocl (1, "");
  g_autoptr (Wall) wall =
      wall_new ("videotestsrc is-live=true pattern=white ! " SMALL
                " ! clcompositor background=black",
          CANVAS);

  g_object_set (wall->mixer, "ignore-inactive-pads", __i__, NULL);
  add_white (wall, SMALL, "xpos=48");
  add_white (
      wall, RAW (RGBA, 16, 8), "xpos=24 max-last-buffer-repeat=200000000");
  for (guint i = 0; i < wall->count; i++)
    g_object_set (wall->sources[i], "is-live", TRUE, "do-timestamp", TRUE,
        "min-latency", (gint64) 0, NULL);
  gst_element_set_state (wall->pipeline, GST_STATE_PLAYING);
  WAIT_UNTIL (next_shows (wall, 0));
  fail_if (next_shows (wall, 24));

  WAIT_UNTIL ((gst_app_src_push_buffer (GST_APP_SRC (wall->sources[1]),
                   gst_buffer_copy (wall->pictures[1])),
      next_shows (wall, 24)));
  WAIT_UNTIL (!next_shows (wall, 24));
  WAIT_UNTIL (next_shows (wall, 0));
  fail_if (next_shows (wall, 48));
}
GST_END_TEST;

static GstPadProbeReturn
drop (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  return GST_PAD_PROBE_DROP;
}

static gboolean
next_is_the_end (Wall *wall)
{
  g_autoptr (GstSample) sample = wall_pull (wall);

  return sample == NULL;
}

/* One camera starts late, and one never. */
GST_START_TEST (test_ignored_cameras_neither_end_the_stream_nor_keep_it_going)
{
  use_pocl (1, "");
  g_autoptr (Wall) wall =
      wall_new ("videotestsrc name=late is-live=true pattern=white ! " SMALL
                " ! clcompositor background=black ignore-inactive-pads=true",
          CANVAS);
  GstElement *late = child_of (wall->pipeline, "late");
  const gulong probe = gst_pad_add_probe (
      late->srcpads->data, GST_PAD_PROBE_TYPE_BUFFER, drop, NULL, NULL);

  add_white (wall, SMALL, "xpos=48");
  gst_element_set_state (wall->pipeline, GST_STATE_PLAYING);
  for (guint i = 0; i < 10; i++)
    fail_if (next_shows (wall, 0));

  gst_pad_remove_probe (late->srcpads->data, probe);
  WAIT_UNTIL (next_shows (wall, 0));

  /* Now a wait for the other would outlast the test. */
  g_object_set (wall->mixer, "latency", 3600 * GST_SECOND, NULL);
  gst_element_send_event (late, gst_event_new_eos ());
  WAIT_UNTIL (next_is_the_end (wall));
}
GST_END_TEST;

GST_START_TEST (test_background_plays_with_no_camera_if_it_is_forced_to)
{
  use_pocl (1, "");
  g_autoptr (Wall) wall =
      wall_new ("clcompositor background=white force-live=true", CANVAS);

  gst_element_set_state (wall->pipeline, GST_STATE_PLAYING);
  fail_unless (next_shows (wall, 0));
}
GST_END_TEST;

GST_START_TEST (test_inputs_that_end_with_no_frame_end_the_stream)
{
  use_pocl (1, "");
  g_autoptr (Rig) rig = rig_new_compositor ("");

  rig_expect_eos (rig);
  fail_unless_equals_int (log_count (rig->log, GST_MESSAGE_ERROR, ""), 0);
}
GST_END_TEST;

GST_START_TEST (test_pool_of_two_lasts_while_a_device_hangs)
{
  use_path (__i__, 2, "");
  g_autoptr (Rig) rig =
      rig_new_compositor ("scheduler=round-robin stall-timeout=50");

  rig_set_input (rig, "RGB", 64, 48);
  g_autoptr (GstBufferPool) pool = make_pool (&rig->in, 2);
  rig_pass_until_used (rig, 0);
  rig_pass_until_used (rig, 1);
  faults_add ("device=0 call=clEnqueueNDRangeKernel count=0 fault=late");
  for (guint i = 0; i < 30; i++)
    rig_push_from_pool (rig, pool);
  rig_pull (rig, 30);
  fail_unless (faults_get_counts ().struck > 0);
  faults_clear ();
  gst_buffer_pool_set_active (pool, FALSE);
}
GST_END_TEST;

GST_START_TEST (test_pictures_that_fit_no_device_together_are_an_error)
{
  g_setenv ("POCL_MEMORY_LIMIT", "1", TRUE);
  insist_on_pocl ();
  use_pocl (1, "");
  g_autoptr (GString) line = g_string_new (
      "clcompositor name=mix ! " CANVAS
      " ! fakesink videotestsrc num-buffers=1 pattern=black ! " RAW (
          RGB, 4000, 4000) " ! tee name=t");

  for (guint i = 0; i < 24; i++)
    g_string_append (line, " t. ! queue ! mix.");
  g_autoptr (GstElement) pipeline = launch ("%s", line->str);
  g_autoptr (Log) log = log_new (pipeline);
  for (GList *link = child_of (pipeline, "mix")->sinkpads; link;
       link = link->next)
    g_object_set (link->data, "alpha", 0.5, NULL);

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  log_expect (log, GST_MESSAGE_ERROR, "too large for every device",
      "25 pictures of up to 4000x4000 needs 1152018432 bytes",
      "limit is 1073741824", NULL);
  gst_element_set_state (pipeline, GST_STATE_NULL);
  gst_bus_set_sync_handler (GST_ELEMENT_BUS (pipeline), NULL, NULL, NULL);
}
GST_END_TEST;

static GstPadProbeReturn
note_pointer (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  gdouble x, y;

  if (GST_EVENT_TYPE (info->data) == GST_EVENT_NAVIGATION &&
      gst_navigation_event_get_coordinates (info->data, &x, &y))
    g_string_append_printf (data, "%s at %g,%g;", GST_PAD_NAME (pad), x, y);
  return GST_PAD_PROBE_OK;
}

GST_START_TEST (test_pointer_reaches_the_picture_under_it)
{
  use_pocl (1, "");
  g_autoptr (GString) seen = g_string_new (NULL);
  g_autoptr (Wall) wall = wall_new ("clcompositor", CANVAS);

  wall_add (wall, SMALL, "xpos=-4 width=32");
  wall_add (wall, SMALL, "xpos=40 ypos=10 video-direction=90r crop-left=2");
  gst_sample_unref (wall_step (wall));
  for (guint i = 0; i < 2; i++)
    gst_pad_add_probe (wall->pads[i], GST_PAD_PROBE_TYPE_EVENT_UPSTREAM,
        note_pointer, seen, NULL);

  gst_element_send_event (
      wall->sink, gst_navigation_event_new_mouse_move (6, 3, 0));
  gst_element_send_event (
      wall->sink, gst_navigation_event_new_mouse_move (30, 3, 0));
  gst_element_send_event (
      wall->sink, gst_navigation_event_new_mouse_move (41, 13, 0));
  fail_unless_equals_string (seen->str, "sink_0 at 5,3;sink_1 at 5,7;");
}
GST_END_TEST;

GST_START_TEST (test_pad_follows_its_orientation_tag)
{
  use_pocl (1, "");
  g_autoptr (Wall) wall = wall_new ("clcompositor background=black", CANVAS);

  add_white (wall, SMALL, "video-direction=auto");
  gst_sample_unref (wall_step (wall));
  gst_element_send_event (wall->sources[0],
      gst_event_new_tag (
          gst_tag_list_new (GST_TAG_IMAGE_ORIENTATION, "rotate-90", NULL)));

  g_autoptr (GstSample) sample = wall_step (wall);
  fail_unless_equals_int (get_red (sample, 7, 15), 255);
  fail_unless_equals_int (get_red (sample, 8, 0), 0);
}
GST_END_TEST;

GST_START_TEST (test_bad_value_is_told_with_its_pad)
{
  const gchar *setting = __i__ ? "crop-left=16" : "lut=/no/such.cube",
              *cause = __i__ ? setting : "such.cube";

  use_pocl (1, "");
  g_autoptr (Wall) first = wall_new ("clcompositor", CANVAS);
  wall_add (first, SMALL, setting);
  wall_push (first, 0, 1);
  log_expect (first->log, GST_MESSAGE_ERROR, "sink_0: ", cause, NULL);

  g_autoptr (Wall) playing = wall_new ("clcompositor", CANVAS);
  wall_add (playing, SMALL, "");
  g_autoptr (GstSample) before = wall_step (playing);
  wall_set (playing, 0, "%s", setting);
  g_autoptr (GstSample) after = wall_step (playing);
  log_expect (playing->log, GST_MESSAGE_WARNING, "sink_0: ", cause, NULL);
  fail_unless (have_same_bytes (
      gst_sample_get_buffer (before), gst_sample_get_buffer (after)));
}
GST_END_TEST;

static GstPadProbeReturn
refuse_once (GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
  gst_pad_remove_probe (pad, info->id);
  gst_buffer_unref (info->data);
  GST_PAD_PROBE_INFO_FLOW_RETURN (info) = GST_FLOW_EOS;
  return GST_PAD_PROBE_HANDLED;
}

/* GstAggregator drops the events in its pads when its stream ends, which a seek
 * may then undo. */
GST_START_TEST (test_caps_that_wait_in_a_pad_outlive_a_flush)
{
  use_pocl (1, "");
  g_autoptr (Rig) rig = __i__ ? rig_new_mixer ("") : rig_new_compositor ("");
  GstPad *output = GST_PAD_PEER (rig->h->sinkpad);
  const gulong block = gst_pad_add_probe (output,
      GST_PAD_PROBE_TYPE_BLOCK | GST_PAD_PROBE_TYPE_BUFFER, NULL, NULL, NULL);

  rig_set_input (rig, "RGB", 16, 8);
  rig_push (rig, 1);
  WAIT_UNTIL (gst_pad_is_blocking (output));
  rig_push (rig, 1);
  rig_set_input (rig, "RGB", 8, 16);
  gst_pad_add_probe (
      rig->h->sinkpad, GST_PAD_PROBE_TYPE_BUFFER, refuse_once, NULL, NULL);
  gst_pad_remove_probe (output, block);
  WAIT_UNTIL (gst_pad_get_task_state (output) == GST_TASK_PAUSED);

  /* With an offset, the harness would send its caps again. */
  rig->pushed = 0;
  rig_flush (rig);
  rig_pass (rig, 1);
  fail_unless_equals_int (rig_get_output (rig).width, 8);
}
GST_END_TEST;

static void
set_bad_lut (GstChildProxy *mixer, GObject *pad)
{
  g_object_set (pad, "lut", "/no/such.cube", NULL);
}

/* As gst-launch sets it for a decoder's pad. */
GST_START_TEST (test_bad_lut_of_a_pad_that_comes_later_is_a_warning)
{
  use_pocl (1, "");
  g_autoptr (Wall) wall = wall_new ("clcompositor", CANVAS);

  wall_add (wall, SMALL, "");
  gst_sample_unref (wall_step (wall));
  g_signal_connect (wall->mixer, "child-added", G_CALLBACK (set_bad_lut), NULL);
  wall_add (wall, SMALL, "");
  fail_unless_equals_int (
      log_count (wall->log, GST_MESSAGE_WARNING, "sink_1: "), 1);
}
GST_END_TEST;

static Suite *
compositor_suite (void)
{
  Suite *suite = suite_create ("compositor");
  TCase *tc = add_case (suite);

  tcase_add_test (tc, test_only_what_is_seen_and_has_changed_is_sent);
  tcase_add_test (tc, test_picture_that_flies_in_builds_no_program);
  tcase_add_test (tc, test_chain_goes_on_behind_it);
  tcase_add_loop_test (
      tc, test_cameras_that_are_late_or_stall_hold_up_no_other, 0, 2);
  tcase_add_test (
      tc, test_ignored_cameras_neither_end_the_stream_nor_keep_it_going);
  tcase_add_test (tc, test_background_plays_with_no_camera_if_it_is_forced_to);
  tcase_add_test (tc, test_inputs_that_end_with_no_frame_end_the_stream);
  tcase_add_loop_test (
      tc, test_pool_of_two_lasts_while_a_device_hangs, 0, N_PATHS);
  tcase_add_test (tc, test_pictures_that_fit_no_device_together_are_an_error);
  tcase_add_test (tc, test_pointer_reaches_the_picture_under_it);
  tcase_add_test (tc, test_pad_follows_its_orientation_tag);
  tcase_add_loop_test (tc, test_bad_value_is_told_with_its_pad, 0, 2);
  tcase_add_test (tc, test_bad_lut_of_a_pad_that_comes_later_is_a_warning);
  tcase_add_loop_test (tc, test_caps_that_wait_in_a_pad_outlive_a_flush, 0, 2);
  return suite;
}

GST_CHECK_MAIN (compositor);
