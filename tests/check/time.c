/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Kernels over time: earlier frames, controlled parameters, a change of kernel,
 * and totals. */

#include <glib/gstdio.h>
#include <gst/controller/gstdirectcontrolbinding.h>
#include <gst/controller/gstinterpolationcontrolsource.h>

#include "convert.h"
#include "rig.h"

#define FRAMES "global const uchar *src, global uchar *dst, int width"
#define AT "int i = get_global_id (1) * width + get_global_id (0);"

static const gchar *const differences[] = {
  "kernel void k (" FRAMES
  ", global const uchar *previous8, global const uchar *previous1) {" AT
  "dst[i] = 3 * src[i] - previous1[i] - 2 * previous8[i]; }",
  "kernel void k (write_only image2d_t dst, read_only image2d_t previous1, "
  "read_only image2d_t src, read_only image2d_t previous8) { int2 i = (int2) "
  "(get_global_id (0), get_global_id (1)); write_imageui (dst, i, (3 * "
  "read_imageui (src, i) - read_imageui (previous1, i) - 2 * read_imageui "
  "(previous8, i)) & 255); }",
};

static guint8 *
get_bytes (GstBuffer *owned)
{
  g_autoptr (GstBuffer) buffer = owned;
  gpointer data;
  gsize size;

  gst_buffer_extract_dup (buffer, 0, G_MAXINT, &data, &size);
  return data;
}

/* @first is the number of the earliest frame that counts. */
static void
pull_differences (Rig *rig, guint first)
{
  for (; rig->pulled < rig->pushed; rig->pulled++) {
    const guint n = rig->pulled;
    g_autofree guint8 *got = get_bytes (gst_harness_pull (rig->h));
    g_autofree guint8 *now = get_bytes (make_frame (&rig->in, n));
    g_autofree guint8 *one =
        get_bytes (make_frame (&rig->in, MAX (n, first + 1) - 1));
    g_autofree guint8 *eight =
        get_bytes (make_frame (&rig->in, MAX (n, first + 8) - 8));

    for (gsize i = 0; i < rig->in.size; i++) {
      if ((gint) (i % rig->in.stride[0]) < rig->in.width &&
          got[i] != (guint8) (3 * now[i] - one[i] - 2 * eight[i]))
        fail ("byte %zu of frame %u is wrong", i, n);
    }
  }
}

static void
pass_differences (Rig *rig, guint count, guint first, gboolean small_pool)
{
  g_autoptr (GstBufferPool) pool = make_pool (&rig->in, 2);

  for (guint i = 0; i < count; i++) {
    if (small_pool)
      rig_push_from_pool (rig, pool);
    else
      rig_push (rig, 1);
  }
  pull_differences (rig, first);
  gst_buffer_pool_set_active (pool, FALSE);
}

GST_START_TEST (test_differences_are_exact_while_a_device_dies)
{
  const gboolean small_pool = __i__ % 2;

  use_pocl (3,
      "device=0 discrete; device=0 slow=2; device=1 slow=5; device=2 slow=9");
  g_autoptr (Rig) rig =
      rig_new_filter (differences[__i__ / 2], "scheduler=round-robin", "GRAY8");
  pass_differences (rig, 1, 0, small_pool);
  WAIT_UNTIL (log_count (rig->log, GST_MESSAGE_ELEMENT, "ready") == 3);
  for (guint i = 0; i < 3; i++)
    WAIT_UNTIL ((pass_differences (rig, 3, 0, small_pool),
        get_device_stat (rig->h->element, i, "frames") > 0));
  faults_add ("device=1 call=clEnqueueNDRangeKernel nth=4 fault=lose");
  WAIT_UNTIL ((pass_differences (rig, 12, 0, small_pool),
      faults_get_counts ().struck > 0));
  pass_differences (rig, 12, 0, small_pool);

  rig_push (rig, 3);
  rig_flush (rig);
  pass_differences (rig, 12, rig->pushed, small_pool);

  rig_set_input (rig, "GRAY8", 40, 9);
  pass_differences (rig, 12, rig->pushed, small_pool);

  GstBuffer *after_a_gap = make_frame (&rig->in, rig->pushed++);
  GST_BUFFER_FLAG_SET (after_a_gap, GST_BUFFER_FLAG_DISCONT);
  gst_harness_push (rig->h, after_a_gap);
  pass_differences (rig, 12, rig->pushed - 1, small_pool);

  faults_clear ();
}
GST_END_TEST;

GST_START_TEST (test_motion_marks_and_counts_what_has_changed)
{
  use_path (__i__, 1, "");
  g_autoptr (Rig) rig =
      rig_new_bin ("clfilter kernel=invert ! clfilter kernel=motion "
                   "parameters=p,level=40 ! clfilter kernel=invert");

  rig_set_input (rig, "RGB", 68, 40);
  for (guint n = 0; n < 3; n++) {
    g_autofree guint8 *now = get_bytes (make_frame (&rig->in, n));
    g_autofree guint8 *before =
        get_bytes (make_frame (&rig->in, MAX (n, 1) - 1));
    g_autoptr (GstBuffer) output =
        gst_harness_push_and_pull (rig->h, make_frame (&rig->in, n));
    g_autofree guint8 *got = get_bytes (gst_buffer_ref (output));
    guint changed = 0;

    for (gint i = 0; i < 68 * 40; i++) {
      const Pixel a = reference_invert (
                      &(Picture){ &rig->in, now, rig->in.stride[0] }, i % 68,
                      i / 68, NULL),
                  b = reference_invert (
                      &(Picture){ &rig->in, before, rig->in.stride[0] }, i % 68,
                      i / 68, NULL);
      const gboolean moved =
          ABS ((gint) reference_luma (a) - (gint) reference_luma (b)) > 40;

      changed += moved;
      fail_unless_equals_int (got[(gsize) 3 * i + 1], moved ? 0 : 255);
    }
    fail_unless ((changed > 0) == (n > 0));
    fail_unless_equals_int (
        *(const guint32 *) g_bytes_get_data (get_results (output), NULL),
        changed);
  }
}
GST_END_TEST;

static guint8
pull_first_byte (Rig *rig)
{
  g_autoptr (GstBuffer) output = gst_harness_pull (rig->h);
  guint8 byte = 0;

  fail_unless (output && GST_BUFFER_OFFSET (output) == rig->pulled++);
  gst_buffer_extract (output, 0, &byte, 1);
  return byte;
}

/* From 0 at the stream time of 1 s, to 50 after 20 frames. */
GST_START_TEST (test_ramp_gives_each_frame_its_own_value)
{
  use_pocl (2, "");
  g_autoptr (Rig) rig =
      rig_new_filter (__i__ ? "kernel void k (" FRAMES ", int the_level) {" AT
                              "dst[i] = the_level; }"
                            : "kernel void k (" FRAMES ", float the_level) {" AT
                              "dst[i] = 2 * the_level; }",
          "parameters=p,the_level=7", "GRAY8");
  g_autoptr (GstControlSource) ramp = gst_interpolation_control_source_new ();
  g_autoptr (GstObject) child = GST_OBJECT (gst_child_proxy_get_child_by_name (
      GST_CHILD_PROXY (rig->h->element), "parameters"));
  GstSegment segment;
  gdouble level;

  g_object_get (child, "the_level", &level, NULL);
  fail_unless_equals_float (level, 7);
  g_object_set (ramp, "mode", GST_INTERPOLATION_MODE_LINEAR, NULL);
  gst_timed_value_control_source_set (
      GST_TIMED_VALUE_CONTROL_SOURCE (ramp), GST_SECOND, 0);
  gst_timed_value_control_source_set (
      GST_TIMED_VALUE_CONTROL_SOURCE (ramp), GST_SECOND + 20 * FRAME_TIME, 50);
  fail_unless (gst_object_add_control_binding (child,
      gst_direct_control_binding_new_absolute (child, "the_level", ramp)));

  gst_segment_init (&segment, GST_FORMAT_TIME);
  segment.time = GST_SECOND;
  gst_harness_push_event (rig->h, gst_event_new_segment (&segment));
  rig_push (rig, 21);
  for (gint n = 0; n <= 20; n++) {
    const gint got = pull_first_byte (rig);

    fail_unless (__i__ ? ABS (2 * got - 5 * n) <= 1 : got == 5 * n,
        "frame %d has %d", n, got);
  }
  /* The ramp goes on, and the next kernel has no use for it. */
  gst_timed_value_control_source_set (
      GST_TIMED_VALUE_CONTROL_SOURCE (ramp), 10000 * GST_SECOND, 40);
  g_object_set (rig->h->element, "source",
      "kernel void k (" FRAMES ") {" AT "dst[i] = 222; }", NULL);
  WAIT_UNTIL ((rig_push (rig, 1),
      pull_first_byte (rig) == 222 ||
          log_count (rig->log, GST_MESSAGE_WARNING, "")));
  rig_push (rig, 1);
  fail_unless_equals_int (pull_first_byte (rig), 222);
  fail_unless_equals_int (log_count (rig->log, GST_MESSAGE_WARNING, ""), 0);
}
GST_END_TEST;

GST_START_TEST (test_kernel_that_has_had_no_frame_inherits_only_what_it_takes)
{
  use_pocl (1, "");
  g_autoptr (Rig) rig =
      rig_new_rgb ("clfilter kernel=blur parameters=p,radius=2");

  if (__i__) {
    rig->reference = reference_find ("blur", &rig->settings);
    rig_pass (rig, 1);
  }
  g_object_set (rig->h->element, "kernel", "invert", NULL);
  if (__i__) {
    gst_element_set_state (rig->h->element, GST_STATE_READY);
    gst_harness_play (rig->h);
    gst_harness_push_event (rig->h, gst_event_new_stream_start ("again"));
    rig_set_input (rig, "RGB", 32, 8);
  }
  rig->reference = reference_invert;
  rig_pass (rig, 1);
}
GST_END_TEST;

GST_START_TEST (test_shipped_kernels_defaults_are_properties_of_the_child)
{
  use_pocl (1, "");
  g_autoptr (Rig) rig = rig_new_rgb ("clfilter kernel=threshold");

  /* Not in the line, as GStreamer 1.22's parser leaks a child. */
  gst_child_proxy_set (
      GST_CHILD_PROXY (rig->h->element), "parameters::level", 200.0, NULL);
  rig->reference = reference_threshold;
  rig->settings.level = 200;
  rig_pass (rig, 1);
}
GST_END_TEST;

/* Each kernel adds its own number to a value. Few differ, as a build takes
 * long. */
static gchar *
make_kernel (guint change)
{
  static const gchar *const broken[] = { "oops",
    "kernel void k (" FRAMES ", int unbound) {}" };

  if (change % 3 == 0)
    return g_strdup (broken[change % 2]);
  return g_strdup_printf ("kernel void k (" FRAMES ", int value) {" AT
                          "dst[i] = value + %u; }",
      change % 3 * 100);
}

GST_START_TEST (test_hundred_changes_of_kernel_lose_no_frame)
{
  use_pocl (1, "");
  g_autofree gchar *first = make_kernel (2);
  g_autoptr (Rig) rig = rig_new_filter (first, "parameters=p,value=0", "GRAY8");
  guint running = 200, warnings = 0;

  rig_push (rig, 1);
  fail_unless_equals_int (pull_first_byte (rig), running);
  for (guint change = 1; change <= 100; change++) {
    g_autofree gchar *text = make_kernel (change);
    g_autoptr (GstStructure) parameters =
        gst_structure_new ("p", "value", G_TYPE_UINT, change / 2, NULL);
    const guint wanted = change % 3 ? change % 3 * 100 + change / 2 : running;
    guint got;

    g_object_set (
        rig->h->element, "parameters", parameters, "source", text, NULL);
    warnings += change % 3 == 0;
    WAIT_UNTIL ((rig_push (rig, 1), got = pull_first_byte (rig),
        got != running ||
            log_count (rig->log, GST_MESSAGE_WARNING,
                "The kernel stays as it was") == warnings + (change % 3 != 0)));
    fail_unless_equals_int (got, wanted);
    running = got;
  }

  rig_expect_eos (rig);
  fail_unless_equals_int (log_count (rig->log, GST_MESSAGE_WARNING, ""), 33);
  fail_unless_equals_int (log_count (rig->log, GST_MESSAGE_ERROR, ""), 0);
  fail_unless_equals_uint64 (
      get_stat (rig->h->element, "frames-out"), rig->pushed);
}
GST_END_TEST;

GST_START_TEST (test_old_kernel_plays_while_the_new_one_builds)
{
  use_pocl (1, "");
  g_autoptr (Rig) rig =
      rig_new_rgb ("clfilter kernel=blur parameters=p,radius=1");
  g_autoptr (GstStructure) parameters = NULL;
  g_autoptr (GstBuffer) output = NULL;

  rig->reference = reference_blur;
  rig->settings.radius = 1;
  rig_pass (rig, 1);
  faults_add ("call=clBuildProgram fault=block");
  g_object_set (rig->h->element, "kernel", "histogram", NULL);
  WAIT_UNTIL ((rig_pass (rig, 1), faults_get_counts ().struck > 0));
  rig_pass (rig, 10);

  /* It has no output, and takes no radius. */
  faults_clear ();
  WAIT_UNTIL ((gst_clear_buffer (&output),
      output = gst_harness_push_and_pull (rig->h, make_frame (&rig->in, 0)),
      gst_buffer_get_custom_meta (output, "GstClResultsMeta")));
  g_autoptr (GstBuffer) input = make_frame (&rig->in, 0);
  fail_unless (have_same_bytes (input, output));
  g_object_get (rig->h->element, "parameters", &parameters, NULL);
  fail_unless_equals_int (gst_structure_n_fields (parameters), 0);
  fail_unless_equals_int (log_count (rig->log, GST_MESSAGE_WARNING, ""), 0);
}
GST_END_TEST;

GST_START_TEST (test_table_comes_from_a_file)
{
  g_autofree gchar *folder = g_dir_make_tmp ("a table-XXXXXX", NULL);
  g_autofree gchar *path = g_build_filename (folder, "invert.bin", NULL);
  g_autofree gchar *value = g_strconcat ("file:", path, NULL);
  g_autoptr (GstStructure) parameters =
      gst_structure_new ("p", "table", G_TYPE_STRING, value, NULL);
  g_autoptr (GstStructure) read = NULL;
  guint8 table[256];

  for (guint i = 0; i < sizeof table; i++)
    table[i] = 255 - i;
  fail_unless (g_file_set_contents (path, (gchar *) table, sizeof table, NULL));
  use_pocl (1, "");
  g_autoptr (Rig) rig =
      rig_new_filter ("kernel void k (" FRAMES ", constant uchar *table) {" AT
                      "dst[i] = table[src[i]]; }",
          "", "GRAY8");
  g_object_set (rig->h->element, "parameters", parameters, NULL);
  fail_if (g_remove (path) || g_remove (folder));

  rig->reference = reference_invert;
  rig_pass (rig, 2);
  g_object_set (rig->h->element, "parameters", parameters, NULL);
  log_expect (
      rig->log, GST_MESSAGE_WARNING, "stay as they were", "invert.bin", NULL);
  rig_pass (rig, 2);
  g_object_get (rig->h->element, "parameters", &read, NULL);
  fail_unless_equals_string (gst_structure_get_string (read, "table"), value);
}
GST_END_TEST;

static void
check_totals (Rig *rig, guint64 frames)
{
  g_autoptr (GstStructure) totals = NULL;

  g_signal_emit_by_name (rig->h->element, "get-totals", &totals);
  const guint64 *sums = g_bytes_get_data (
      g_value_get_boxed (gst_structure_get_value (totals, "data")), NULL);
  fail_unless_equals_uint64 (
      g_value_get_uint64 (gst_structure_get_value (totals, "frames")), frames);
  fail_unless_equals_uint64 (sums[0], frames * 67 * 5);
  fail_unless_equals_uint64 (sums[1], frames * G_MAXUINT32);
}

GST_START_TEST (test_totals_count_a_frame_that_ran_twice_once)
{
  use_pocl (2, "discrete");
  g_autoptr (Rig) rig = rig_new_filter (
      "kernel void k (global const uchar *src, global uint *results) { "
      "atomic_inc (results); results[1] = UINT_MAX; }",
      "output=passthrough results-size=2 accumulate=true", "GRAY8");

  rig_pass (rig, 1);
  WAIT_UNTIL (log_count (rig->log, GST_MESSAGE_ELEMENT, "ready") == 2);
  faults_add ("call=clEnqueueReadBuffer nth=3 fault=late ms=300");
  rig_pass (rig, 19);
  fail_unless (get_stat (rig->h->element, "frames-retried") > 0 ||
      faults_get_counts ().downloads > 20);
  check_totals (rig, 20);

  g_signal_emit_by_name (rig->h->element, "reset-totals");
  check_totals (rig, 0);
  rig_pass (rig, 2);
  g_object_set (rig->h->element, "accumulate", FALSE, NULL);
  rig_pass (rig, 2);
  check_totals (rig, 2);
}
GST_END_TEST;

GST_START_TEST (test_late_frame_does_not_clear_the_earlier_ones)
{
  use_pocl (1, "");
  g_autoptr (Rig) rig = rig_new_rgb ("clfilter kernel=motion");

  gst_buffer_unref (
      gst_harness_push_and_pull (rig->h, make_frame (&rig->in, 0)));
  gst_harness_push_upstream_event (rig->h,
      gst_event_new_qos (GST_QOS_TYPE_UNDERFLOW, 2, FRAME_TIME, FRAME_TIME));
  fail_unless_equals_int (
      gst_harness_push (rig->h, make_frame (&rig->in, 1)), GST_FLOW_OK);

  g_autoptr (GstBuffer) output =
      gst_harness_push_and_pull (rig->h, make_frame (&rig->in, 2));
  fail_unless (
      GST_BUFFER_OFFSET (output) == 2 && GST_BUFFER_IS_DISCONT (output));
  fail_unless (
      *(const guint32 *) g_bytes_get_data (get_results (output), NULL) > 0);
}
GST_END_TEST;

static gpointer
start_element (gpointer element)
{
  gst_element_set_state (element, GST_STATE_PAUSED);
  return NULL;
}

/* The start has read the properties when it opens the pipe, and waits there. */
GST_START_TEST (test_kernel_that_is_set_during_the_start_is_used)
{
  g_autofree gchar *folder = g_dir_make_tmp ("start-XXXXXX", NULL);
  g_autofree gchar *path = g_build_filename (folder, "pipe.cl", NULL);

  use_pocl (1, "");
  fail_if (mkfifo (path, 0600));
  g_autoptr (GstElement) element = launch ("clfilter location=%s", path);
  GThread *starter = g_thread_new ("starter", start_element, element);
  FILE *pipe = g_fopen (path, "w");

  g_object_set (element, "location", NULL, "kernel", "invert", NULL);
  fail_if (!pipe ||
      fputs ("kernel void k (" FRAMES ") {" AT "dst[i] = 0; }", pipe) < 0 ||
      fclose (pipe));
  g_thread_join (starter);
  fail_if (g_remove (path) || g_remove (folder));

  g_autoptr (Rig) rig = rig_new_for (element);
  rig->reference = reference_invert;
  rig_set_input (rig, "RGB", 64, 48);
  rig_pass (rig, 1);
}
GST_END_TEST;

static Suite *
time_suite (void)
{
  Suite *suite = suite_create ("time");
  TCase *tc = add_case (suite);

  tcase_add_loop_test (tc, test_differences_are_exact_while_a_device_dies,
      few_or_all (1, 0), few_or_all (2, 3));
  add_shared_test (tc, test_motion_marks_and_counts_what_has_changed, N_PATHS);
  tcase_add_loop_test (
      tc, test_ramp_gives_each_frame_its_own_value, few_or_all (1, 0), 2);
  add_shared_test (
      tc, test_kernel_that_has_had_no_frame_inherits_only_what_it_takes, 2);
  add_shared_test (
      tc, test_shipped_kernels_defaults_are_properties_of_the_child, 1);
  add_shared_test (tc, test_hundred_changes_of_kernel_lose_no_frame, 1);
  tcase_add_test (tc, test_old_kernel_plays_while_the_new_one_builds);
  add_shared_test (tc, test_table_comes_from_a_file, 1);
  tcase_add_test (tc, test_totals_count_a_frame_that_ran_twice_once);
  add_shared_test (tc, test_late_frame_does_not_clear_the_earlier_ones, 1);
  add_shared_test (tc, test_kernel_that_is_set_during_the_start_is_used, 1);
  return suite;
}

GST_CHECK_MAIN (time);
