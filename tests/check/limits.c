/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A process that runs out of threads or memory, or that forks. */

#include <dlfcn.h>
#include <errno.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "rig.h"

static const gchar *limited = "cl-"; /* what their names start with */
static gint threads_left = G_MAXINT; /* atomic */

/* Stands in front of GLib's. A real limit would not hold for root, and PoCL
 * aborts at it. */
GThread *
g_thread_try_new (
    const gchar *name, GThreadFunc func, gpointer data, GError **error)
{
  __typeof__ (g_thread_try_new) *real =
      (__typeof__ (real)) dlsym (RTLD_NEXT, "g_thread_try_new");

  if (!g_str_has_prefix (name, limited) ||
      g_atomic_int_add (&threads_left, -1) > 0)
    return real (name, func, data, error);

  g_set_error_literal (
      error, G_THREAD_ERROR, G_THREAD_ERROR_AGAIN, g_strerror (EAGAIN));
  return NULL;
}

GST_START_TEST (test_few_threads_are_an_error_or_enough)
{
  use_path (__i__ % N_PATHS, 2, "");
  g_atomic_int_set (&threads_left, __i__ / N_PATHS);
  g_autoptr (GstElement) pipeline =
      launch ("videotestsrc num-buffers=30 ! video/x-raw,format=RGB ! "
              "clgrayscale name=cl scheduler=round-robin ! fakesink");
  g_autoptr (GstElement) element =
      gst_bin_get_by_name (GST_BIN (pipeline), "cl");
  g_autoptr (Log) log = log_new (pipeline);

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  /* The timer, discovery and its guard of the signals come before a device's.
   */
  if (__i__ / N_PATHS > 3) {
    log_expect (log, GST_MESSAGE_EOS, NULL);
    fail_unless_equals_uint64 (get_stat (element, "frames-out"), 30);
  } else {
    log_expect (log, GST_MESSAGE_ERROR | GST_MESSAGE_WARNING,
        "No thread can be started", NULL);
    g_object_set (element, "recovery-timeout", 1, NULL);
    log_expect (log, GST_MESSAGE_ERROR, "No thread can be started", NULL);
  }
  gst_element_set_state (pipeline, GST_STATE_NULL);
}
GST_END_TEST;

/* Leaves the process @spare bytes of address space. */
static void
limit_memory (gsize spare)
{
  g_autofree gchar *pages = NULL;

  fail_unless (g_file_get_contents ("/proc/self/statm", &pages, NULL, NULL));
  const struct rlimit limit = {
    g_ascii_strtoull (pages, NULL, 10) * sysconf (_SC_PAGESIZE) + spare,
    RLIM_INFINITY
  };
  fail_if (setrlimit (RLIMIT_AS, &limit));
}

GST_START_TEST (test_memory_that_runs_out_for_a_frame_is_an_error)
{
  /* Intel's runtime runs out first, as it wraps the input. */
  insist_on_pocl ();
  use_pocl (1, "");
  g_autoptr (Rig) rig = rig_new ("clfilter kernel=invert");

  rig->reference = reference_invert;
  rig_set_input (rig, "RGBx", 8, 8);
  rig_pass (rig, 1);
  rig_set_input (rig, "RGBx", 8192, 8192);
  g_autoptr (GstCaps) caps = gst_video_info_to_caps (&rig->in);
  g_autoptr (GstQuery) query = gst_query_new_allocation (caps, TRUE);
  g_autoptr (GstBufferPool) pool = NULL;
  g_autoptr (GstBuffer) input =
      gst_buffer_new_allocate (NULL, rig->in.size, NULL);

  fail_unless (gst_pad_peer_query (rig->h->srcpad, query));
  gst_query_parse_nth_allocation_pool (query, 0, &pool, NULL, NULL, NULL);
  limit_memory (rig->in.size * 3 / 4);

  /* For an output, and for upstream from the pool that it was offered. */
  if (__i__ == 0) {
    gst_harness_push (rig->h, gst_buffer_ref (input));
  } else {
    GstBuffer *buffer;

    gst_buffer_pool_set_active (pool, TRUE);
    fail_unless_equals_int (
        gst_buffer_pool_acquire_buffer (pool, &buffer, NULL), GST_FLOW_ERROR);
  }
  log_expect (
      rig->log, GST_MESSAGE_ERROR, "Out of memory", "268435456 bytes", NULL);
}
GST_END_TEST;

GST_START_TEST (test_fork_is_named_at_once)
{
  use_pocl (1, "");
  g_autoptr (Rig) rig = rig_new_rgb ("clgrayscale");
  g_autoptr (GstElement) element = launch ("clgrayscale");
  g_autoptr (Log) log = log_new (element);
  gint status;

  rig_pass (rig, 1);
  gst_element_set_state (rig->h->element, GST_STATE_NULL);

  const pid_t child = fork ();
  if (child == 0)
    _exit (gst_element_set_state (element, GST_STATE_PAUSED) !=
            GST_STATE_CHANGE_FAILURE ||
        log_count (log, GST_MESSAGE_ERROR, "is a fork") != 1);
  fail_unless (waitpid (child, &status, 0) == child && status == 0);
  gst_harness_play (rig->h);
}
GST_END_TEST;

GST_START_TEST (test_no_driver_is_loaded_without_threads_to_spare)
{
  use_pocl (1, "");
  limited = "spare";
  g_atomic_int_set (&threads_left, 2);
  g_autoptr (Rig) rig = rig_new_rgb ("clgrayscale");

  rig_expect_refusal (rig, "No thread can be started", "ulimit -u");
  fail_unless_equals_int (faults_get_counts ().calls, 0);
}
GST_END_TEST;

static void
note_release (gpointer released)
{
  g_atomic_int_set ((gint *) released, TRUE);
}

GST_START_TEST (test_table_is_given_back_with_its_element)
{
  static const guint8 table[256];
  static gint released;

  use_pocl (1, "discrete");
  Rig *rig = rig_new_filter (
      "kernel void k (global const uchar *src, global uchar *dst, global const "
      "uchar *table) { *dst = table[*src]; }",
      "", "GRAY8");
  GBytes *bytes =
      g_bytes_new_with_free_func (table, sizeof table, note_release, &released);
  GstStructure *parameters =
      gst_structure_new ("p", "table", G_TYPE_BYTES, bytes, NULL);

  g_object_set (rig->h->element, "parameters", parameters, NULL);
  gst_structure_free (parameters);
  g_bytes_unref (bytes);
  gst_buffer_unref (
      gst_harness_push_and_pull (rig->h, make_frame (&rig->in, 0)));
  rig_free (rig);
  WAIT_UNTIL (g_atomic_int_get (&released));
}
GST_END_TEST;

/* Its scratch image has more than 2^32 bytes. No page of the input is touched.
 */
GST_START_TEST (test_huge_scratch_image_is_refused_with_its_size)
{
  use_pocl (1, "max-alloc=2000000000");
  g_autoptr (Rig) rig = rig_new ("clconvert method=lanczos");

  gst_harness_set_sink_caps_str (
      rig->h, "video/x-raw,format=A420,width=16384,height=12000");
  rig_set_input (rig, "RGBA", 16384, 16384);
  fail_unless_equals_int (
      gst_harness_push (
          rig->h, gst_buffer_new_allocate (NULL, rig->in.size, NULL)),
      GST_FLOW_ERROR);
  log_expect (rig->log, GST_MESSAGE_ERROR, "too large for every device",
      "4325376000 bytes", NULL);
}
GST_END_TEST;

static Suite *
limits_suite (void)
{
  Suite *suite = suite_create ("limits");
  TCase *tc = add_case (suite);

  tcase_add_loop_test (
      tc, test_few_threads_are_an_error_or_enough, 0, 6 * N_PATHS);
  tcase_add_loop_test (
      tc, test_memory_that_runs_out_for_a_frame_is_an_error, 0, 2);
  tcase_add_test (tc, test_fork_is_named_at_once);
  tcase_add_test (tc, test_no_driver_is_loaded_without_threads_to_spare);
  tcase_add_test (tc, test_table_is_given_back_with_its_element);
  tcase_add_test (tc, test_huge_scratch_image_is_refused_with_its_size);
  return suite;
}

GST_CHECK_MAIN (limits);
