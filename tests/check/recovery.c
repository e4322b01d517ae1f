/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Devices that hang, answer late or die. */

#include "rig.h"

#define HANG "device=0 call=clEnqueueNDRangeKernel count=0 fault=late"

static const gchar *const schedulers[] = { "least-loaded", "round-robin" };

/* Those before it are a clgrayscale on each path, with each scheduler. */
#define MIXER_VARIANT (2 * N_PATHS)
#define N_VARIANTS (MIXER_VARIANT + 1)

/* Both devices have worked, and device 0 is the faster. */
static Rig *
start_two (const gchar *settings, guint variant)
{
  use_path (variant % N_PATHS, 2, "device=0 slow=2; device=1 slow=8");
  g_autofree gchar *all = g_strdup_printf (
      "scheduler=%s %s", schedulers[variant / N_PATHS % 2], settings);
  Rig *rig = variant == MIXER_VARIANT ? rig_new_mixer (all)
                                      : rig_new ("clgrayscale %s", all);

  rig_set_input (rig, "RGB", 64, 48);
  rig_pass_until_used (rig, 0);
  rig_pass_until_used (rig, 1);
  return rig;
}

GST_START_TEST (test_overdue_frame_runs_elsewhere_before_any_stall)
{
  g_autoptr (Rig) rig = start_two ("stall-timeout=0", __i__);

  faults_add (HANG);
  WAIT_UNTIL ((rig_pass (rig, 10),
      faults_get_counts ().struck > 0 &&
          get_stat (rig->h->element, "frames-retried") > 0));
  rig_pass (rig, 20);
  rig_expect_eos (rig);
  fail_unless_equals_int (gst_harness_buffers_in_queue (rig->h), 0);
  fail_unless_equals_int (log_count (rig->log, GST_MESSAGE_WARNING, ""), 0);
}
GST_END_TEST;

GST_START_TEST (test_stalled_device_is_named_and_rejoins)
{
  g_autoptr (Rig) rig = start_two ("stall-timeout=200", __i__);

  faults_add (HANG);
  WAIT_UNTIL ((rig_pass (rig, 5), device_is (rig->h->element, 0, "stalled")));
  log_expect (rig->log, GST_MESSAGE_WARNING, "device 0", "has stalled",
      "kernel stage", "no answer to cl", " ms", NULL);
  log_expect (rig->log, GST_MESSAGE_ELEMENT, "index=(uint)0",
      "state=(string)stalled", "reason=", NULL);
  fail_unless (get_device_stat (rig->h->element, 0, "failures") > 0);

  faults_clear ();
  log_expect (rig->log, GST_MESSAGE_ELEMENT, "index=(uint)0", "answered", NULL);
  rig_pass_until_used (rig, 0);
  fail_unless_equals_int (faults_get_counts ().contexts, 2);
}
GST_END_TEST;

GST_START_TEST (test_failure_names_stage_call_and_code)
{
  static const gchar *const faults[][4] = {
    { "call=clEnqueueWriteBuffer fault=status", "upload stage",
        "clEnqueueWriteBuffer", "CL_OUT_OF_RESOURCES (-5)" },
    { "call=clEnqueueNDRangeKernel fault=status", "kernel stage",
        "clEnqueueNDRangeKernel", "CL_OUT_OF_RESOURCES" },
    { "call=clEnqueueReadBuffer fault=error code=-36", "download stage",
        "clEnqueueReadBuffer", "CL_INVALID_COMMAND_QUEUE" },
    { "call=clFlush fault=lose ms=200", "upload stage", "clFlush",
        "CL_OUT_OF_RESOURCES" },
    { "call=clSetKernelArg fault=memory", "upload stage", "clSetKernelArg",
        "CL_OUT_OF_HOST_MEMORY" },
  };

  use_pocl (1, "discrete name=Faulty");
  g_autoptr (Rig) rig = rig_new_rgb ("clgrayscale");

  /* With one frame in flight, no other slot can report a lost context first. */
  rig_pass (rig, 1);
  faults_add (faults[__i__][0]);
  for (guint i = 0; i < 10; i++)
    rig_pass (rig, 1);
  log_expect (rig->log, GST_MESSAGE_WARNING, "device 0 (Faulty) has failed",
      " ms", faults[__i__][1], faults[__i__][2], faults[__i__][3], NULL);
  fail_unless (device_is (rig->h->element, 0, "ready"));
  fail_unless (faults_get_counts ().contexts >= 2);
}
GST_END_TEST;

GST_START_TEST (test_single_device_waits_through_a_stall)
{
  use_path (__i__, 1, "");
  g_autoptr (Rig) rig = rig_new_rgb ("clgrayscale stall-timeout=100");

  rig_pass (rig, 1);
  faults_add (HANG);
  rig_push (rig, 3);
  log_expect (rig->log, GST_MESSAGE_WARNING, "has stalled", NULL);
  faults_clear ();
  rig_pull (rig, 3);
  fail_unless_equals_int (faults_get_counts ().contexts, 1);
}
GST_END_TEST;

GST_START_TEST (test_long_stall_gets_a_new_context)
{
  use_pocl (1, "");
  g_autoptr (Rig) rig = rig_new_rgb ("clgrayscale stall-timeout=100");

  rig_pass (rig, 1);
  faults_add ("call=clEnqueueNDRangeKernel fault=late");
  rig_pass (rig, 3);
  fail_unless_equals_int (faults_get_counts ().contexts, 2);
}
GST_END_TEST;

GST_START_TEST (test_dead_driver_collects_no_workers)
{
  use_pocl (1, "");
  g_autoptr (Rig) rig = rig_new_rgb ("clgrayscale");

  rig_pass (rig, 1);
  g_object_set (rig->h->element, "recovery-timeout", 3000, NULL);
  faults_add ("call=clFlush count=0 fault=error; call=clReleaseEvent count=0 "
              "fault=block");
  rig_push (rig, 1);
  log_expect (rig->log, GST_MESSAGE_ERROR, "recovery-timeout", NULL);
  fail_unless_equals_int (faults_get_counts ().contexts, 2);
}
GST_END_TEST;

GST_START_TEST (test_recovery_timeout_names_the_cause)
{
  static const gchar *const faults[][3] = {
    { "call=clGetDeviceIDs fault=block", "discovery stage", "clGetDeviceIDs" },
    { "call=clCreateContext fault=block", "build stage", "clCreateContext" },
    { "call=clBuildProgram fault=block", "build stage", "clBuildProgram" },
    { "call=clCreateContext fault=lose", "clCreateContext",
        "CL_DEVICE_NOT_AVAILABLE" },
    { "call=clFlush fault=block", "upload stage", "clFlush" },
    { "call=clFlush count=0 fault=error", "clFlush", "CL_OUT_OF_RESOURCES" },
  };

  use_pocl (1, "discrete");
  faults_add (faults[__i__][0]);
  g_autoptr (Rig) rig = rig_new_rgb ("clgrayscale stall-timeout=100");
  GThread *pusher = rig_push_in_thread (rig);

  WAIT_UNTIL (faults_get_counts ().struck > 0);
  g_object_set (rig->h->element, "recovery-timeout", 400, NULL);
  log_expect (rig->log, GST_MESSAGE_ERROR, "recovery-timeout", faults[__i__][1],
      faults[__i__][2], NULL);
  fail_unless_equals_int (
      GPOINTER_TO_INT (g_thread_join (pusher)), GST_FLOW_ERROR);
  faults_clear ();
}
GST_END_TEST;

GST_START_TEST (test_smallest_stall_timeout_governs)
{
  use_pocl (1, "");
  g_autoptr (Rig) patient = rig_new_rgb ("clgrayscale stall-timeout=0");
  g_autoptr (Rig) hasty = rig_new_rgb ("clgrayscale stall-timeout=100");

  rig_pass (patient, 1);
  faults_add (HANG);
  rig_push (patient, 1);
  log_expect (patient->log, GST_MESSAGE_WARNING, "has stalled", NULL);
  log_expect (hasty->log, GST_MESSAGE_WARNING, "has stalled", NULL);
}
GST_END_TEST;

GST_START_TEST (test_late_answer_corrupts_nothing_with_a_pool_of_two)
{
  g_autoptr (Rig) rig = start_two ("stall-timeout=100", __i__);
  g_autoptr (GstBufferPool) pool = make_pool (&rig->in, 2);
  g_autoptr (GPtrArray) kept =
      g_ptr_array_new_with_free_func ((GDestroyNotify) gst_buffer_unref);
  const GstVideoInfo out = rig_get_output (rig);

  /* Every other output is recycled at once, and the rest are kept. */
  faults_add (HANG);
  WAIT_UNTIL ((rig_push_from_pool (rig, pool), rig_push_from_pool (rig, pool),
      rig_pull (rig, 1), g_ptr_array_add (kept, gst_harness_pull (rig->h)),
      rig->pulled++, device_is (rig->h->element, 0, "stalled")));

  faults_clear ();
  rig_pass_until_used (rig, 0);
  for (guint i = 0; i < kept->len; i++) {
    g_autoptr (GstBuffer) input =
        make_frame (&rig->in, GST_BUFFER_OFFSET (kept->pdata[i]));

    check_pixels (input, &rig->in, kept->pdata[i], &out, rig->reference, NULL);
  }
  gst_buffer_pool_set_active (pool, FALSE);
}
GST_END_TEST;

GST_START_TEST (test_hang_that_a_flush_abandons_holds_up_no_later_frame)
{
  g_autoptr (Rig) rig = start_two ("stall-timeout=0 frames-per-device=1", 0);

  faults_add ("device=0 slow=40; device=1 slow=200");
  rig_pass (rig, 25);
  faults_add (HANG);
  WAIT_UNTIL ((rig_push (rig, 1), g_usleep (5000), rig_flush (rig),
      faults_get_counts ().struck > 0));
  rig_pass (rig, 2);
}
GST_END_TEST;

static const gchar *const hangs[] = {
  "call=clGetPlatformIDs fault=block",
  "call=clBuildProgram fault=block",
  "call=clFlush count=0 fault=block",
  "call=clEnqueueReadBuffer count=0 fault=late",
};

/* The hang never ends, so whatever waits for it fails the test. */
GST_START_TEST (test_flush_stop_and_exit_wait_for_no_device)
{
  use_pocl (1, hangs[__i__ / 2]);
  g_autoptr (GstElement) pipeline =
      launch ("videotestsrc ! video/x-raw,format=RGB ! %s name=cl "
              "recovery-timeout=0 ! fakesink %s",
          __i__ % 2 ? "clmixer kernel=blend" : "clgrayscale",
          __i__ % 2 ? "videotestsrc ! cl." : "");
  g_autoptr (GstElement) element =
      gst_bin_get_by_name (GST_BIN (pipeline), "cl");

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  WAIT_UNTIL (
      faults_get_counts ().struck > 0 && get_stat (element, "frames-in") > 0);
  fail_unless (gst_element_seek_simple (
      pipeline, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, GST_SECOND));
  fail_unless_equals_uint64 (get_stat (element, "frames-out"), 0);
  fail_unless_equals_int (gst_element_set_state (pipeline, GST_STATE_NULL),
      GST_STATE_CHANGE_SUCCESS);
  ASSERT_OBJECT_REFCOUNT (element, "element", 2);
}
GST_END_TEST;

static gint64 exit_due;

/* It runs after the plugin's handlers, as that of a driver would. */
static void
expect_wait (void)
{
  if (g_get_monotonic_time () < exit_due)
    g_error ("exit() did not wait for a thread in the driver");
}

GST_START_TEST (test_exit_gives_a_failed_device_time_to_end)
{
  fail_if (atexit (expect_wait));
  use_pocl (2, "");
  Rig *rig = rig_new_rgb ("clgrayscale scheduler=round-robin");

  rig_pass_until_used (rig, 0);
  rig_pass_until_used (rig, 1);
  faults_add (
      "device=0 call=clFlush fault=error; device=0 call=clFinish fault=block");
  WAIT_UNTIL ((rig_pass (rig, 1), faults_get_counts ().struck == 2));
  rig_free (rig);
  exit_due = g_get_monotonic_time () + 400 * G_TIME_SPAN_MILLISECOND;
}
GST_END_TEST;

static gpointer
work_like_a_compiler (gpointer unused)
{
  while (g_get_monotonic_time () < exit_due)
    continue;
  faults_clear ();
  return NULL;
}

GST_START_TEST (test_exit_waits_for_a_build_beside_a_hung_device)
{
  fail_if (atexit (expect_wait));
  use_pocl (2, "");
  Rig *hung = rig_new_rgb ("clgrayscale devices=0");

  rig_pass (hung, 1);
  faults_add (HANG "; device=1 call=clBuildProgram fault=block");
  g_autoptr (GstElement) building =
      launch ("videotestsrc ! video/x-raw,format=RGB ! clgrayscale devices=1 ! "
              "fakesink");

  rig_push (hung, 1);
  gst_element_set_state (building, GST_STATE_PLAYING);
  WAIT_UNTIL (faults_get_counts ().struck >= 2);
  rig_free (hung);
  gst_element_set_state (building, GST_STATE_NULL);
  exit_due = g_get_monotonic_time () + 2 * G_TIME_SPAN_SECOND;
  g_thread_unref (g_thread_new ("compiler", work_like_a_compiler, NULL));
}
GST_END_TEST;

static Suite *
recovery_suite (void)
{
  Suite *suite = suite_create ("recovery");
  TCase *tc = add_case (suite);

  tcase_add_loop_test (
      tc, test_overdue_frame_runs_elsewhere_before_any_stall, 0, N_VARIANTS);
  tcase_add_loop_test (
      tc, test_stalled_device_is_named_and_rejoins, 0, N_VARIANTS);
  tcase_add_loop_test (tc, test_failure_names_stage_call_and_code, 0, 5);
  tcase_add_loop_test (
      tc, test_single_device_waits_through_a_stall, 0, N_PATHS);
  tcase_add_test (tc, test_long_stall_gets_a_new_context);
  tcase_add_test (tc, test_dead_driver_collects_no_workers);
  tcase_add_loop_test (tc, test_recovery_timeout_names_the_cause, 0, 6);
  tcase_add_test (tc, test_hang_that_a_flush_abandons_holds_up_no_later_frame);
  tcase_add_test (tc, test_smallest_stall_timeout_governs);
  tcase_add_loop_test (
      tc, test_late_answer_corrupts_nothing_with_a_pool_of_two, 0, N_VARIANTS);
  tcase_add_loop_test (tc, test_flush_stop_and_exit_wait_for_no_device, 0,
      2 * G_N_ELEMENTS (hangs));
  tcase_add_test (tc, test_exit_gives_a_failed_device_time_to_end);
  tcase_add_test (tc, test_exit_waits_for_a_build_beside_a_hung_device);
  return suite;
}

GST_CHECK_MAIN (recovery);
