/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Whose fault it is: a healthy stream is never blamed, and never left waiting.
 */

#include "rig.h"

#define INVERT_AFTER(statement) \
  "kernel void mine (global const uchar *src, global uchar *dst, int " \
  "src_stride, int dst_stride) {" \
  "  int x = get_global_id (0), y = get_global_id (1);" statement \
  "  dst[y * dst_stride + x] = 255 - src[y * src_stride + x]; }"
#define INVERT INVERT_AFTER ("")

static Rig *
start_invert (const gchar *settings)
{
  Rig *rig = rig_new_filter (INVERT, settings, "GRAY8");

  rig->reference = reference_invert;
  return rig;
}

static void
await_ready (Rig *rig, guint devices)
{
  WAIT_UNTIL (log_count (rig->log, GST_MESSAGE_ELEMENT, "ready") == devices);
}

static gpointer
pass_one (gpointer rig)
{
  rig_pass (rig, 1);
  return NULL;
}

/* As in PoCL, no kernel of the driver ends while it compiles. */
GST_START_TEST (test_time_in_which_the_driver_compiles_is_no_stall)
{
  insist_on_pocl ();
  use_pocl (2, "");
  g_autoptr (Rig) rig = start_invert ("stall-timeout=200");

  rig_pass (rig, 1);
  await_ready (rig, 2);

  faults_add ("device=1 call=clBuildProgram fault=block");
  g_autoptr (Rig) neighbour = rig_new_rgb ("clgrayscale devices=1");
  GThread *thread = g_thread_new ("neighbour", pass_one, neighbour);
  WAIT_UNTIL (faults_get_counts ().struck > 0);
  faults_add ("call=clEnqueueNDRangeKernel count=0 fault=late");
  rig_push (rig, 2);
  g_usleep (G_TIME_SPAN_SECOND);

  faults_clear ();
  g_thread_join (thread);
  fail_unless_equals_int (
      log_count (rig->log, GST_MESSAGE_WARNING | GST_MESSAGE_ERROR, ""), 0);
  rig_pull (rig, 2);

  /* Afterwards a stall is one again. */
  faults_add ("call=clEnqueueNDRangeKernel count=0 fault=late");
  rig_push (rig, 1);
  WAIT_UNTIL (log_count (rig->log, GST_MESSAGE_WARNING, "has stalled") > 0);
}
GST_END_TEST;

GST_START_TEST (test_neighbours_that_really_compile_disturb_no_stream)
{
  use_pocl (2, "");
  g_autoptr (Rig) rig = start_invert ("stall-timeout=500");
  GThread *threads[3];
  Rig *neighbours[G_N_ELEMENTS (threads)];

  rig_pass (rig, 1);
  await_ready (rig, 2);
  for (guint i = 0; i < G_N_ELEMENTS (threads); i++) {
    neighbours[i] = rig_new_uncached_filter ();
    threads[i] = g_thread_new ("neighbour", pass_one, neighbours[i]);
  }
  for (guint i = 0; i < G_N_ELEMENTS (threads); i++) {
    WAIT_UNTIL ((rig_pass (rig, 2),
        log_count (neighbours[i]->log, GST_MESSAGE_ELEMENT, "ready") == 2));
    g_thread_join (threads[i]);
    rig_free (neighbours[i]);
  }
  fail_unless_equals_int (log_count (rig->log, GST_MESSAGE_WARNING, ""), 0);
}
GST_END_TEST;

GST_START_TEST (
    test_first_frame_that_hangs_runs_elsewhere_with_no_stall_timeout)
{
  use_pocl (2, "discrete; call=clEnqueueWriteBuffer fault=late");
  g_autoptr (Rig) rig = start_invert ("stall-timeout=0");

  rig_pass (rig, 3);
  fail_unless_equals_int (faults_get_counts ().struck, 1);
  fail_unless_equals_int (log_count (rig->log, GST_MESSAGE_WARNING, ""), 0);
}
GST_END_TEST;

/* PoCL's devices share their threads, so a loop on one holds up all. */
GST_START_TEST (test_kernel_that_never_ends_gets_no_neighbour_blamed)
{
  g_setenv ("POCL_MAX_PTHREAD_COUNT", "1", TRUE);
  insist_on_pocl ();
  use_pocl (3, "");
  g_autoptr (Rig) healthy = start_invert ("devices=1,2");
  g_autoptr (Rig) guilty = rig_new_filter (
      INVERT_AFTER ("for (volatile int spin = 1; spin;) dst[0] = 0;"),
      "devices=0", "GRAY8");

  rig_pass (healthy, 1);
  await_ready (healthy, 2);
  rig_push (guilty, 1);
  log_expect (guilty->log, GST_MESSAGE_WARNING, "has stalled", NULL);

  g_object_set (
      healthy->h->element, "stall-timeout", 200, "recovery-timeout", 500, NULL);
  rig_push (healthy, 1);
  log_expect (healthy->log, GST_MESSAGE_ERROR, "recovery-timeout", NULL);
}
GST_END_TEST;

/* When the second kernel fails, the first is being launched, or is queued
 * behind an upload whose end its thread has not seen. */
GST_START_TEST (test_two_kernels_take_turns_after_a_failure_under_both)
{
  static const gchar *const holds[] = {
    "call=clEnqueueNDRangeKernel fault=block", "call=clFlush fault=block"
  };

  use_pocl (1, "discrete");
  g_autoptr (Rig) first = start_invert ("stall-timeout=0");
  g_autoptr (Rig) second = rig_new_filter (
      INVERT_AFTER ("/* FAULT_MARK */"), "stall-timeout=0", "GRAY8");

  second->reference = reference_invert;
  rig_pass (first, 1);
  rig_pass (second, 1);

  /* The third upload is that of the first frame to run again. */
  const guint uploads = faults_get_counts ().uploads;
  faults_add ("call=marked-launch fault=status; "
              "call=clEnqueueWriteBuffer nth=3 fault=late");
  faults_add (holds[__i__]);
  rig_push (first, 1);
  WAIT_UNTIL (faults_get_counts ().struck == 1);
  rig_push (second, 1);
  WAIT_UNTIL (faults_get_counts ().struck == 3);
  g_usleep (200 * G_TIME_SPAN_MILLISECOND);
  fail_unless_equals_int (faults_get_counts ().uploads, uploads + 3);

  faults_clear ();
  rig_pull (first, 1);
  rig_pull (second, 1);
  rig_pass (first, 5);
  rig_pass (second, 5);
  fail_unless_equals_uint64 (
      get_device_stat (second->h->element, 0, "failures"), 1);
}
GST_END_TEST;

GST_START_TEST (test_light_and_heavy_values_each_have_their_timing)
{
  use_pocl (1, "");
  g_autoptr (Rig) light =
      rig_new_rgb ("clfilter kernel=blur parameters=p,radius=1");
  g_autoptr (Rig) heavy =
      rig_new_rgb ("clfilter kernel=blur parameters=p,radius=3");

  light->reference = heavy->reference = reference_blur;
  light->settings.radius = 1;
  heavy->settings.radius = 3;
  rig_pass (light, 30);
  faults_add ("slow=100");
  rig_pass (heavy, 1);
  fail_unless (
      get_device_stat (heavy->h->element, 0, "frame-time") >= 90 * GST_MSECOND);
}
GST_END_TEST;

static Suite *
blame_suite (void)
{
  Suite *suite = suite_create ("blame");
  TCase *tc = add_case (suite);

  tcase_add_test (tc, test_time_in_which_the_driver_compiles_is_no_stall);
  tcase_add_test (tc, test_neighbours_that_really_compile_disturb_no_stream);
  tcase_add_test (
      tc, test_first_frame_that_hangs_runs_elsewhere_with_no_stall_timeout);

  tcase_add_test (tc, test_kernel_that_never_ends_gets_no_neighbour_blamed);
  tcase_add_loop_test (
      tc, test_two_kernels_take_turns_after_a_failure_under_both, 0, 2);
  tcase_add_test (tc, test_light_and_heavy_values_each_have_their_timing);
  return suite;
}

GST_CHECK_MAIN (blame);
