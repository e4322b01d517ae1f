/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Discovery, selection, limits and the device provider. */

#include <glib/gstdio.h>
#include <signal.h>

#include "rig.h"

#define THREE_DEVICES \
  "device=0 name=Alpha%20RTX%204090 discrete uuid=171; device=1 name=Beta; " \
  "device=2 name=Gamma"

static const struct
{
  const gchar *spec, *indices, *unmatched;
} selections[] = {
  { "all", "012" },
  { "2,0", "02" },
  { " GPU ", "0" },
  { "cpu", "12" },
  { "beta , gAMMA,", "12" },
  { "portable", "012" },
  { "name:4090", "0" },
  { "4090,1", "1", "\"4090\"" },
  { "ABABABAB-abab-abab-abab-abababababab", "0" },
  { "GPU-abababababababababababababababab", "0" },
  { "accelerator, 2, 99999999999999999999", "2",
      "\"accelerator\", \"99999999999999999999\"" },
};

GST_START_TEST (test_devices_are_selected)
{
  insist_on_pocl ();
  use_pocl (3, THREE_DEVICES);

  for (guint i = 0; i < G_N_ELEMENTS (selections); i++) {
    g_autoptr (Rig) rig =
        rig_new ("clgrayscale devices=\"%s\"", selections[i].spec);
    g_autoptr (GString) indices = g_string_new (NULL);
    GstStructure *device;

    rig_set_input (rig, "RGB", 8, 8);
    rig_pass (rig, 1);
    rig_expect_eos (rig);
    while ((device = get_device (rig->h->element, indices->len))) {
      g_string_append_printf (indices, "%u",
          g_value_get_uint (gst_structure_get_value (device, "index")));
      gst_structure_free (device);
    }
    fail_unless_equals_string (indices->str, selections[i].indices);
    fail_unless_equals_int (
        log_count (rig->log, GST_MESSAGE_WARNING, selections[i].unmatched),
        selections[i].unmatched != NULL);
  }
}
GST_END_TEST;

GST_START_TEST (test_no_match_lists_what_exists)
{
  use_pocl (3, THREE_DEVICES);
  g_autoptr (Rig) rig = rig_new_rgb ("clgrayscale devices=radeon");

  rig_expect_refusal (rig, "radeon", "0: Alpha RTX 4090 (gpu", "2: Gamma (cpu");
}
GST_END_TEST;

GST_START_TEST (test_no_device_says_what_to_install)
{
  insist_on_pocl ();
  use_pocl (1, "");
  if (__i__)
    g_setenv ("POCL_DEVICES", "none", TRUE);
  else
    g_setenv ("OCL_ICD_VENDORS", "absent.icd", TRUE);
  g_autoptr (Rig) rig = rig_new_rgb ("clgrayscale");

  rig_expect_refusal (rig, "pocl-opencl-icd",
      __i__ ? "POCL_CACHE_DIR" : "No OpenCL platform is installed");
  rig_expect_eos (rig);
}
GST_END_TEST;

GST_START_TEST (test_device_listed_twice_counts_once)
{
  g_autofree gchar *folder = g_dir_make_tmp ("vendors-XXXXXX", NULL);
  g_autofree gchar *first = g_build_filename (folder, "a.icd", NULL);
  g_autofree gchar *second = g_build_filename (folder, "b.icd", NULL);

  insist_on_pocl ();
  use_pocl (1, "");
  g_file_set_contents (first, "libpocl.so.2\n", -1, NULL);
  g_file_set_contents (second, "libpocl.so.2\n", -1, NULL);
  g_setenv ("OCL_ICD_VENDORS", folder, TRUE);
  g_autoptr (Rig) rig = rig_new_rgb ("clgrayscale");

  rig_pass (rig, 1);
  fail_if (get_device (rig->h->element, 1));
  fail_if (g_remove (first) || g_remove (second) || g_remove (folder));
}
GST_END_TEST;

static gpointer
pass_frames (gpointer unused)
{
  g_autoptr (Rig) rig = rig_new_rgb ("clgrayscale");

  rig_pass (rig, 20);
  return NULL;
}

GST_START_TEST (test_two_threads_both_find_the_device)
{
  use_pocl (1, "");
  g_setenv ("POCL_STARTUP_DELAY", "1", TRUE);
  gst_object_unref (launch ("clgrayscale"));

  GThread *other = g_thread_new ("other", pass_frames, NULL);
  pass_frames (NULL);
  g_thread_join (other);
  fail_unless_equals_int (faults_get_counts ().contexts, 1);
}
GST_END_TEST;

GST_START_TEST (test_nothing_calls_a_driver_before_paused)
{
  use_pocl (1, "");
  g_autoptr (GstElement) element = launch ("clgrayscale");

  gst_element_set_state (element, GST_STATE_READY);
  fail_unless_equals_uint64 (get_stat (element, "frames-in"), 0);
  gst_element_set_state (element, GST_STATE_NULL);
  fail_unless_equals_int (faults_get_counts ().calls, 0);
}
GST_END_TEST;

GST_START_TEST (test_slow_starter_joins_later)
{
  use_pocl (2, "device=0 call=clBuildProgram fault=block");
  g_autoptr (Rig) rig = rig_new_rgb ("clgrayscale scheduler=round-robin");

  rig_pass (rig, 5);
  fail_unless (device_is (rig->h->element, 0, "starting"));
  faults_clear ();
  rig_pass_until_used (rig, 0);
  log_expect (rig->log, GST_MESSAGE_ELEMENT, "opencl-device", "index=(uint)0",
      "state=(string)ready", NULL);
  fail_unless_equals_int (log_count (rig->log, GST_MESSAGE_WARNING, ""), 0);
}
GST_END_TEST;

GST_START_TEST (test_two_vendors_give_the_same_bytes)
{
  if (!use_two_vendors ())
    return;
  g_autoptr (Rig) rig = rig_new_rgb (
      "clgrayscale devices=portable,rusticl scheduler=round-robin");

  rig_pass_until_used (rig, 0);
  rig_pass_until_used (rig, 1);
}
GST_END_TEST;

GST_START_TEST (test_unequal_devices_all_work_and_order_holds)
{
  use_pocl (3, "device=0 slow=10; device=1 slow=20 discrete; device=2 slow=40");
  g_autoptr (Rig) rig = rig_new_rgb ("clgrayscale");

  for (guint i = 0; i < 3; i++)
    rig_pass_until_used (rig, i);
  fail_unless (
      get_device_stat (rig->h->element, 2, "frame-time") >= 10 * GST_MSECOND);
}
GST_END_TEST;

/* PoCL 3 aborts if a launch is larger than all before while one is running. */
GST_START_TEST (test_growing_frames_beside_a_busy_stream)
{
  use_pocl (1, "");
  g_autoptr (Rig) growing = rig_new ("clgrayscale");
  g_autoptr (Rig) busy = rig_new ("clgrayscale");

  rig_set_input (busy, "RGB", 16384, 16);
  g_autoptr (GstBuffer) frame = make_frame (&busy->in, 0);
  gst_harness_set_drop_buffers (busy->h, TRUE);
  for (gint height = 17; height < 400; height++) {
    rig_set_input (growing, "RGB", 1, height);
    for (guint i = 0; i < 4; i++)
      gst_harness_push (busy->h, gst_buffer_ref (frame));
    rig_pass (growing, 1);
  }
}
GST_END_TEST;

GST_START_TEST (test_depth_bounds_the_frames_in_flight)
{
  const guint depth = __i__;

  use_pocl (1, "discrete");
  g_autoptr (Rig) rig =
      rig_new ("clgrayscale frames-per-device=%u stall-timeout=100", depth);

  rig_set_input (rig, "RGB", 8, 8);
  rig_pass (rig, 1);
  faults_add ("call=clEnqueueNDRangeKernel count=0 fault=late");
  rig_push (rig, 4);
  WAIT_UNTIL (device_is (rig->h->element, 0, "stalled") &&
      faults_get_counts ().uploads > depth);
  fail_unless_equals_int (faults_get_counts ().uploads, 1 + depth);
  faults_clear ();
  rig_pull (rig, 4);
}
GST_END_TEST;

GST_START_TEST (test_frame_too_large_for_one_device_goes_to_another)
{
  use_pocl (2, "device=0 max-alloc=9000");
  g_autoptr (Rig) rig = rig_new_rgb ("clgrayscale scheduler=round-robin");

  rig_pass (rig, 1);
  WAIT_UNTIL (device_is (rig->h->element, 0, "ready"));
  rig_pass (rig, 10);
  fail_unless_equals_uint64 (get_device_stat (rig->h->element, 0, "frames"), 0);
  rig_set_input (rig, "RGB", 8, 8);
  rig_pass_until_used (rig, 0);
}
GST_END_TEST;

GST_START_TEST (test_frame_too_large_for_all_gives_the_limit)
{
  use_pocl (2,
      "device=0 max-alloc=9000; device=1 max-alloc=8000; call=clBuildProgram "
      "count=0 fault=block");
  g_autoptr (Rig) rig = rig_new_rgb ("clgrayscale");

  rig_expect_refusal (rig, "64x48", "9216 bytes", "limit is 9000",
      "limit is 8000", "CL_DEVICE_MAX_MEM_ALLOC_SIZE");
  fail_unless_equals_uint64 (
      get_device_stat (rig->h->element, 0, "failures"), 0);
}
GST_END_TEST;

static void
on_signal (int number)
{
}

GST_START_TEST (test_application_keeps_its_signal_handlers)
{
  static const gint numbers[] = { SIGINT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2,
    SIGSEGV, SIGABRT, SIGQUIT, SIGFPE };
  struct sigaction before[G_N_ELEMENTS (numbers)], after;

  use_pocl (1, "call=clGetPlatformIDs fault=block");
  fail_if (signal (SIGFPE, on_signal) == SIG_ERR ||
      signal (SIGTERM, on_signal) == SIG_ERR);
  g_autoptr (Rig) rig = rig_new_rgb ("clgrayscale");

  /* One comes while discovery is under way, as gst-launch's does. */
  WAIT_UNTIL (faults_get_counts ().struck > 0);
  fail_if (signal (SIGINT, on_signal) == SIG_ERR);
  for (guint i = 0; i < G_N_ELEMENTS (numbers); i++)
    sigaction (numbers[i], NULL, &before[i]);
  g_usleep (100 * G_TIME_SPAN_MILLISECOND);
  faults_clear ();

  rig_pass (rig, 2);
  for (guint i = 0; i < G_N_ELEMENTS (numbers); i++) {
    sigaction (numbers[i], NULL, &after);
    fail_unless (
        after.sa_handler == before[i].sa_handler, "signal %d", numbers[i]);
  }
}
GST_END_TEST;

GST_START_TEST (test_provider_lists_devices_and_binds_an_element)
{
  insist_on_pocl ();
  use_pocl (3, THREE_DEVICES);
  g_autoptr (GstDeviceMonitor) monitor = gst_device_monitor_new ();

  gst_device_monitor_add_filter (monitor, "Compute/OpenCL", NULL);
  GList *devices = gst_device_monitor_get_devices (monitor);
  fail_unless_equals_int (g_list_length (devices), 3);

  for (GList *link = devices; link; link = link->next) {
    g_autoptr (GstStructure) properties =
        gst_device_get_properties (link->data);
    g_autoptr (GstElement) element =
        gst_object_ref_sink (gst_device_create_element (link->data, NULL));
    const guint index =
        g_value_get_uint (gst_structure_get_value (properties, "index"));
    g_autofree gchar *spec = NULL;

    g_object_get (element, "devices", &spec, NULL);
    fail_unless_equals_uint64 (g_ascii_strtoull (spec, NULL, 10), index);
    fail_unless_equals_string (
        GST_OBJECT_NAME (gst_element_get_factory (element)), "clgrayscale");
    fail_unless (
        gst_structure_get_string (properties, "name")[0] == "ABG"[index]);
    fail_unless_equals_string (
        gst_structure_get_string (properties, "type"), index ? "cpu" : "gpu");
    fail_unless_equals_string (
        gst_structure_get_string (properties, "platform"),
        "Portable Computing Language");
    fail_unless (g_value_get_uint64 (
                     gst_structure_get_value (properties, "memory")) > 0);
    if (index == 0)
      fail_unless_equals_string (gst_structure_get_string (properties, "uuid"),
          "abababab-abab-abab-abab-abababababab");
  }
  g_list_free_full (devices, gst_object_unref);
}
GST_END_TEST;

static Suite *
devices_suite (void)
{
  Suite *suite = suite_create ("devices");
  TCase *tc = add_case (suite);

  tcase_add_test (tc, test_devices_are_selected);
  tcase_add_test (tc, test_no_match_lists_what_exists);
  tcase_add_loop_test (tc, test_no_device_says_what_to_install, 0, 2);
  tcase_add_test (tc, test_device_listed_twice_counts_once);
  tcase_add_test (tc, test_two_threads_both_find_the_device);
  tcase_add_test (tc, test_nothing_calls_a_driver_before_paused);
  tcase_add_test (tc, test_slow_starter_joins_later);
  tcase_add_test (tc, test_two_vendors_give_the_same_bytes);
  tcase_add_test (tc, test_unequal_devices_all_work_and_order_holds);
  tcase_add_test (tc, test_growing_frames_beside_a_busy_stream);
  tcase_add_loop_test (tc, test_depth_bounds_the_frames_in_flight, 1, 4);
  tcase_add_test (tc, test_frame_too_large_for_one_device_goes_to_another);
  tcase_add_test (tc, test_frame_too_large_for_all_gives_the_limit);
  tcase_add_test (tc, test_application_keeps_its_signal_handlers);
  tcase_add_test (tc, test_provider_lists_devices_and_binds_an_element);
  return suite;
}

GST_CHECK_MAIN (devices);
