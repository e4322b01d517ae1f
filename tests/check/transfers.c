/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Pinning, and the trace of transfers and kernels. */

#include <fcntl.h>
#include <glib/gstdio.h>
#include <json-glib/json-glib.h>

#include "rig.h"

static Rig *
start_large (void)
{
  use_pocl (1, "discrete");
  Rig *rig = rig_new ("clgrayscale");

  /* The input is worth pinning, and the output is not. */
  rig_set_input (rig, "RGB", 200, 200);
  return rig;
}

/* New contents in the same memory. */
static void
pass_memory (Rig *rig, GstMemory *memory)
{
  g_autoptr (GstBuffer) content = make_frame (&rig->in, rig->pushed);
  GstBuffer *buffer = gst_buffer_new ();
  GstMapInfo map;

  fail_unless (gst_memory_map (memory, &map, GST_MAP_WRITE));
  gst_buffer_extract (content, 0, map.data, map.size);
  gst_memory_unmap (memory, &map);
  gst_buffer_append_memory (buffer, gst_memory_ref (memory));
  GST_BUFFER_OFFSET (buffer) = rig->pushed++;
  fail_unless_equals_int (gst_harness_push (rig->h, buffer), GST_FLOW_OK);
  rig_pull (rig, 1);
}

GST_START_TEST (test_recurring_memory_is_pinned_until_it_dies)
{
  g_autoptr (Rig) rig = start_large ();
  GstMemory *memory = gst_allocator_alloc (NULL, rig->in.size, NULL);

  WAIT_UNTIL (
      (pass_memory (rig, memory), faults_get_counts ().pinned_uploads > 2));
  fail_unless_equals_int (faults_get_counts ().wrappers, 1);
  /* Were pins let go only for being unused, the one that lives would go first.
   */
  GstMemory *dying = gst_allocator_alloc (NULL, rig->in.size, NULL);
  WAIT_UNTIL ((pass_memory (rig, memory), pass_memory (rig, dying),
      faults_get_counts ().wrappers == 2));
  gst_memory_unref (dying);
  WAIT_UNTIL (faults_get_counts ().wrappers < 2);
  const guint before = faults_get_counts ().pinned_uploads;
  pass_memory (rig, memory);
  fail_unless_equals_int (faults_get_counts ().pinned_uploads, before + 1);

  gst_memory_unref (memory);
  WAIT_UNTIL (faults_get_counts ().wrappers == 0);
}
GST_END_TEST;

GST_START_TEST (test_memory_that_never_recurs_is_not_pinned)
{
  g_autoptr (Rig) rig = start_large ();

  rig_pass (rig, 30);
  fail_unless_equals_int (faults_get_counts ().staged_uploads, 30);
  fail_unless_equals_int (faults_get_counts ().pinned_uploads, 0);
  fail_unless_equals_int (faults_get_counts ().wrappers, 0);
}
GST_END_TEST;

GST_START_TEST (test_pinning_leaves_a_pool_recycling)
{
  g_autoptr (Rig) rig = start_large ();
  g_autoptr (GstBufferPool) pool = make_pool (&rig->in, 2);

  WAIT_UNTIL ((rig_push_from_pool (rig, pool), rig_pull (rig, 1),
      faults_get_counts ().wrappers == 2));
  const guint before = faults_get_counts ().pinned_uploads;
  for (guint i = 0; i < 20; i++)
    rig_push_from_pool (rig, pool);
  rig_pull (rig, 20);
  fail_unless_equals_int (faults_get_counts ().pinned_uploads, before + 20);
  gst_buffer_pool_set_active (pool, FALSE);
}
GST_END_TEST;

GST_START_TEST (test_hung_pinning_holds_up_no_frame)
{
  g_autoptr (Rig) rig = start_large ();
  g_autoptr (GstMemory) memory = gst_allocator_alloc (NULL, rig->in.size, NULL);

  g_object_set (rig->h->element, "frames-per-device", 1, NULL);
  pass_memory (rig, memory);
  faults_add ("call=clCreateBuffer fault=block");
  pass_memory (rig, memory);
  WAIT_UNTIL (faults_get_counts ().struck > 0);
  for (guint i = 0; i < 5; i++)
    pass_memory (rig, memory);
  fail_unless_equals_int (faults_get_counts ().wrappers, 0);
  faults_clear ();
}
GST_END_TEST;

static GstMemory *dies_at_exit;

/* It runs after the plugin's handlers, as that of a driver would. */
static void
destroy_driver (void)
{
  gst_memory_unref (dies_at_exit);
  g_usleep (G_TIME_SPAN_SECOND);
  if (faults_get_counts ().wrappers != 1)
    g_error ("the driver was called after its end");
}

GST_START_TEST (test_nothing_is_unpinned_during_exit)
{
  fail_if (atexit (destroy_driver));
  g_autoptr (Rig) rig = start_large ();

  dies_at_exit = gst_allocator_alloc (NULL, rig->in.size, NULL);
  WAIT_UNTIL (
      (pass_memory (rig, dies_at_exit), faults_get_counts ().wrappers == 1));
}
GST_END_TEST;

#define TRACED_FRAMES 24

typedef struct
{
  gdouble start, end;
} Span;

static guint
stage_number (const gchar *name)
{
  return g_str_equal (name, "upload") ? 0
      : g_str_equal (name, "kernel")  ? 1
                                      : 2;
}

static void
check_trace (const gchar *path)
{
  g_autoptr (JsonParser) parser = json_parser_new ();
  Span spans[TRACED_FRAMES][3] = { 0 };

  fail_unless (json_parser_load_from_file (parser, path, NULL));
  JsonObject *root = json_node_get_object (json_parser_get_root (parser));
  JsonArray *events = json_object_get_array_member (root, "traceEvents");
  fail_unless_equals_string (
      json_object_get_string_member (
          json_object_get_object_member (root, "otherData"), "element"),
      "a\"b\\c\n");

  for (guint i = 0; i < json_array_get_length (events); i++) {
    JsonObject *event = json_array_get_object_element (events, i);
    JsonObject *args = json_object_get_object_member (event, "args");

    if (json_object_has_member (args, "name")) {
      fail_unless_equals_string (
          json_object_get_string_member (args, "name"), "\"\\\t\xef\xbf\xbd.");
    } else if (json_object_get_boolean_member (args, "used")) {
      Span *span =
          &spans[json_object_get_int_member (args, "frame")]
                [stage_number (json_object_get_string_member (event, "name"))];

      span->start = json_object_get_double_member (event, "ts");
      span->end = span->start + json_object_get_double_member (event, "dur");
    }
  }

  /* The file has whole nanoseconds; the sum of two doubles may not. */
  for (guint i = 0; i < TRACED_FRAMES; i++) {
    fail_unless (
        spans[i][0].end > 0 && spans[i][1].start > spans[i][0].end - 1e-4,
        "frame %u's kernel starts before its upload ends", i);
    fail_unless (spans[i][2].start > spans[i][1].end - 1e-4,
        "frame %u's download starts before its kernel ends", i);
  }
}

GST_START_TEST (test_trace_shows_no_kernel_before_its_upload)
{
  g_autofree gchar *path = NULL;

  use_pocl (2,
      "discrete name=%22%5c%09%ff.; call=clEnqueueWriteBuffer chance=3 "
      "fault=late ms=5");
  g_close (g_file_open_tmp ("trace-XXXXXX.json", &path, NULL), NULL);
  g_autoptr (GstElement) element =
      gst_object_ref_sink (gst_element_factory_make_full (
          "clgrayscale", "name", "a\"b\\c\n", "trace-file", path, NULL));
  Rig *rig = rig_new_for (element);

  rig_set_input (rig, "RGB", 640, 480);
  rig_pass (rig, TRACED_FRAMES);
  rig_expect_eos (rig);
  check_trace (path);
  rig_free (rig);
  check_trace (path);
  fail_if (g_remove (path));
}
GST_END_TEST;

GST_START_TEST (test_full_disk_costs_the_trace_and_no_frame)
{
  use_pocl (1, "");
  g_autoptr (Rig) rig = rig_new_rgb ("clgrayscale trace-file=/dev/full");

  rig_pass (rig, 50);
  rig_expect_eos (rig);
  log_expect (rig->log, GST_MESSAGE_WARNING, "trace-file", "No space", NULL);
}
GST_END_TEST;

GST_START_TEST (test_no_times_are_read_without_a_trace)
{
  use_pocl (1, "discrete; call=clGetEventProfilingInfo fault=error");
  g_autoptr (Rig) rig = rig_new_rgb ("clgrayscale");

  rig_pass (rig, 5);
  fail_unless_equals_int (faults_get_counts ().struck, 0);
}
GST_END_TEST;

GST_START_TEST (test_trace_pipe_whose_reader_leaves_is_a_warning)
{
  g_autofree gchar *folder = g_dir_make_tmp ("trace-XXXXXX", NULL);
  g_autofree gchar *path = g_build_filename (folder, "pipe", NULL);

  use_pocl (1, "");
  fail_if (signal (SIGPIPE, SIG_DFL) == SIG_ERR || mkfifo (path, 0600) != 0);
  const gint reader = open (path, O_RDONLY | O_NONBLOCK);
  g_autoptr (Rig) rig = rig_new ("clgrayscale trace-file=\"%s\"", path);

  fail_if (close (reader) || g_remove (path) || g_remove (folder));
  rig_set_input (rig, "RGB", 8, 8);
  rig_pass (rig, 100);
  log_expect (rig->log, GST_MESSAGE_WARNING, "trace-file", "Broken pipe", NULL);
  rig_pass (rig, 5);
}
GST_END_TEST;

GST_START_TEST (test_start_that_the_trace_fails_leaves_nothing_behind)
{
  g_autoptr (GstElement) element = launch (
      "clfilter kernel=invert output=gray8 trace-file=absent/trace.json");
  g_autoptr (GstCaps) rgb = gst_caps_from_string ("video/x-raw,format=RGB");

  fail_unless_equals_int (gst_element_set_state (element, GST_STATE_PAUSED),
      GST_STATE_CHANGE_FAILURE);
  gst_util_set_object_arg (G_OBJECT (element), "output", "same");
  g_autoptr (GstCaps) caps = gst_pad_query_caps (element->srcpads->data, rgb);
  fail_if (gst_caps_is_empty (caps));
  gst_element_set_state (element, GST_STATE_NULL);
}
GST_END_TEST;

GST_START_TEST (test_pins_are_limited_by_bytes_and_not_by_count)
{
  g_autoptr (Rig) rig = start_large ();
  g_autoptr (GstBufferPool) pool = make_pool (&rig->in, 600);

  gst_harness_set_drop_buffers (rig->h, TRUE);
  WAIT_UNTIL ((rig_push_from_pool (rig, pool), rig_push_from_pool (rig, pool),
      faults_get_counts ().wrappers == 600));
  gst_buffer_pool_set_active (pool, FALSE);
}
GST_END_TEST;

/* Large enough for several threads, in both directions. */
GST_START_TEST (test_staging_is_exact_at_any_size_and_stride)
{
  static const gint sizes[][2] = { { 1999, 1201 }, { 331, 700 },
    { 2600, 1000 } };
  g_autoptr (Rig) rig = start_large ();

  for (guint i = 0; i < G_N_ELEMENTS (sizes); i++) {
    rig_set_input (rig, "RGB", sizes[i][0], sizes[i][1]);
    rig_pass (rig, 2);

    const gint stride = rig->in.stride[0] + 13;
    g_autoptr (GstBuffer) input = make_frame_with_layout (
        &rig->in, (gsize) stride * rig->in.height, 5, stride);
    g_autoptr (GstBuffer) output =
        gst_harness_push_and_pull (rig->h, gst_buffer_ref (input));
    const GstVideoInfo out = rig_get_output (rig);
    check_pixels (input, &rig->in, output, &out, reference_gray, NULL);
  }
  fail_unless_equals_int (
      faults_get_counts ().staged_uploads, faults_get_counts ().uploads);
}
GST_END_TEST;

static Suite *
transfers_suite (void)
{
  Suite *suite = suite_create ("transfers");
  TCase *tc = add_case (suite);

  tcase_add_test (tc, test_recurring_memory_is_pinned_until_it_dies);
  tcase_add_test (tc, test_memory_that_never_recurs_is_not_pinned);
  tcase_add_test (tc, test_pinning_leaves_a_pool_recycling);
  tcase_add_test (tc, test_hung_pinning_holds_up_no_frame);
  tcase_add_test (tc, test_nothing_is_unpinned_during_exit);
  tcase_add_test (tc, test_trace_shows_no_kernel_before_its_upload);
  tcase_add_test (tc, test_full_disk_costs_the_trace_and_no_frame);
  tcase_add_test (tc, test_no_times_are_read_without_a_trace);
  tcase_add_test (tc, test_trace_pipe_whose_reader_leaves_is_a_warning);
  tcase_add_test (tc, test_start_that_the_trace_fails_leaves_nothing_behind);
  tcase_add_test (tc, test_pins_are_limited_by_bytes_and_not_by_count);
  tcase_add_test (tc, test_staging_is_exact_at_any_size_and_stride);
  return suite;
}

GST_CHECK_MAIN (transfers);
