/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A device keeps the inputs that it will need again. */

#include "rig.h"

#define DIFFERENCE \
  "kernel void k (global const uchar *src, global uchar *dst, int width, " \
  "global const uchar *previous2) { int i = get_global_id (1) * width + " \
  "get_global_id (0); dst[i] = src[i] - previous2[i]; }"

#define WIDTH 64
#define HEIGHT 8
#define SIZE (WIDTH * HEIGHT)

static void
read_frame (GstBuffer *owned, guint8 bytes[SIZE])
{
  fail_unless_equals_int (gst_buffer_extract (owned, 0, bytes, SIZE), SIZE);
  gst_buffer_unref (owned);
}

static void
pass_differences (Rig *rig, guint count)
{
  for (rig_push (rig, count); rig->pulled < rig->pushed; rig->pulled++) {
    guint8 got[SIZE], now[SIZE], before[SIZE];

    read_frame (gst_harness_pull (rig->h), got);
    read_frame (make_frame (&rig->in, rig->pulled), now);
    read_frame (make_frame (&rig->in, MAX (rig->pulled, 2) - 2), before);
    for (guint i = 0; i < SIZE; i++) {
      if (got[i] != (guint8) (now[i] - before[i]))
        fail ("byte %u of frame %u is wrong", i, rig->pulled);
    }
  }
}

static Rig *
start_differences (const gchar *rules)
{
  use_pocl (1, rules);
  Rig *rig = rig_new_filter (DIFFERENCE, "", "GRAY8");

  rig_set_input (rig, "GRAY8", WIDTH, HEIGHT);
  pass_differences (rig, 20);
  faults_reset_counts ();
  return rig;
}

GST_START_TEST (test_earlier_frames_are_not_sent_again)
{
  g_autoptr (Rig) rig = start_differences ("discrete; slow=1");

  pass_differences (rig, 200);
  fail_unless_equals_int (faults_get_counts ().uploads, 200);

  /* A frame that is over leaves its buffer to another. */
  fail_unless (faults_get_counts ().buffers < 20);
}
GST_END_TEST;

GST_START_TEST (test_stop_frees_what_was_kept)
{
  rig_free (start_differences ("discrete"));

  fail_unless (faults_get_counts ().allocated > 0);
  WAIT_UNTIL (faults_get_counts ().allocated == 0);
}
GST_END_TEST;

GST_START_TEST (test_full_device_only_misses)
{
  use_pocl (1, "discrete");
  g_autoptr (Rig) rig = rig_new_filter (DIFFERENCE, "", "GRAY8");

  rig_set_input (rig, "GRAY8", WIDTH, HEIGHT);
  pass_differences (rig, 1);

  /* The first frame is still needed, so the second finds no spare buffer. */
  faults_add ("call=clCreateBuffer fault=error code=-4");
  pass_differences (rig, 8);
  fail_unless_equals_int (faults_get_counts ().struck, 1);
  fail_unless_equals_int (get_device_stat (rig->h->element, 0, "failures"), 0);
}
GST_END_TEST;

GST_START_TEST (test_failed_upload_is_not_kept)
{
  static const gchar *const faults[] = { "status", "error", "lose ms=1" };
  g_autoptr (Rig) rig = start_differences ("discrete; slow=1");
  g_autofree gchar *rule = g_strdup_printf (
      "call=clEnqueueWriteBuffer nth=5 fault=%s", faults[__i__]);

  faults_add (rule);
  pass_differences (rig, 30);
  fail_unless (faults_get_counts ().struck > 0);
}
GST_END_TEST;

#define GRAY "video/x-raw,format=GRAY8,width=64,height=8"

/* A logo that ends, one that is pushed again and again, and a slow camera. */
static const struct
{
  const gchar *source;
  guint frames;
} seconds[] = {
  { "videotestsrc num-buffers=1 ! " GRAY ",framerate=30/1", 1 },
  { "videotestsrc num-buffers=1 ! imagefreeze num-buffers=30 ! " GRAY
    ",framerate=30/1",
      2 },
  { "videotestsrc num-buffers=3 ! " GRAY ",framerate=3/1", 3 },
};

GST_START_TEST (test_repeated_input_of_a_mixer_is_sent_once)
{
  use_pocl (1, "discrete");
  g_autoptr (GstElement) pipeline =
      launch ("videotestsrc num-buffers=30 ! " GRAY
              ",framerate=30/1 ! clmixer name=mix kernel=blend ! fakesink %s ! "
              "mix.sink_1",
          seconds[__i__].source);

  run_to_eos (pipeline);
  fail_unless_equals_int (faults_get_counts ().downloads, 30);
  fail_unless (faults_get_counts ().uploads <= 30 + seconds[__i__].frames,
      "%u uploads", faults_get_counts ().uploads);
}
GST_END_TEST;

static Suite *
cache_suite (void)
{
  Suite *suite = suite_create ("cache");
  TCase *tc = add_case (suite);

  tcase_add_test (tc, test_earlier_frames_are_not_sent_again);
  tcase_add_test (tc, test_stop_frees_what_was_kept);
  tcase_add_test (tc, test_full_device_only_misses);
  tcase_add_loop_test (tc, test_failed_upload_is_not_kept, 0, 3);
  tcase_add_loop_test (tc, test_repeated_input_of_a_mixer_is_sent_once, 0,
      G_N_ELEMENTS (seconds));
  return suite;
}

GST_CHECK_MAIN (cache);
