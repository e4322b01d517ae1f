/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Adjacent elements that run as one job. */

#include <glib/gstdio.h>

#include "camera.h"
#include "convert.h"
#include "rig.h"

#define INVERT "clfilter kernel=invert "
#define FRAMES 10

static Rig *
start_chain (const gchar *line, Reference reference)
{
  Rig *rig = rig_new_bin (line);

  rig->reference = reference;
  rig_set_input (rig, "RGB", 67, 48);
  return rig;
}

static Pixel
reference_same (
    const Picture *in, gint x, gint y, const KernelSettings *settings)
{
  return picture_get (in, x, y);
}

static const struct
{
  const gchar *line;
  guint trips;
} lines[] = {
  { INVERT "! " INVERT "! queue ! " INVERT "! " INVERT, 1 },
  { INVERT "! clconvert ! identity ! video/x-raw ! videoconvert ! " INVERT, 1 },
  { INVERT "devices=0,cpu ! " INVERT "devices=\"0, CPU\"", 1 },
  { INVERT "! tee name=t ! queue ! " INVERT
           "! fakesink async=false t. ! " INVERT,
      2 },
  { INVERT "! tee name=t ! queue ! fakesink async=false t. ! " INVERT, 2 },
  { INVERT "! " INVERT "fuse=false ! " INVERT "! " INVERT, 2 },
  { INVERT "devices=0 ! " INVERT, 2 },
  { INVERT "! videoconvert ! video/x-raw,format=BGR ! videoconvert ! "
           "video/x-raw,format=RGB ! " INVERT,
      2 },
};

GST_START_TEST (test_chain_makes_one_trip)
{
  use_pocl (1, "discrete");
  g_autoptr (Rig) rig = start_chain (lines[__i__].line, reference_same);

  rig_pass (rig, FRAMES);
  WAIT_UNTIL (faults_get_counts ().downloads >= lines[__i__].trips * FRAMES);
  fail_unless_equals_int (
      faults_get_counts ().uploads, lines[__i__].trips * FRAMES);
  fail_unless_equals_int (
      faults_get_counts ().downloads, lines[__i__].trips * FRAMES);
}
GST_END_TEST;

/* The second has a luma plane that needs no device, and chroma that no pass
 * writes. */
GST_START_TEST (test_three_kinds_of_element_make_one_trip)
{
  static const gchar *const chains[] = {
    "clconvert fuse=? ! video/x-raw,format=NV12 ! clgrayscale fuse=? ! queue "
    "! " INVERT "fuse=? ! clfilter kernel=sobel",
    "clconvert fuse=? ! video/x-raw,format=NV12 ! clgrayscale fuse=? ! "
    "video/x-raw,format=I420 ! clconvert fuse=? ! video/x-raw,format=RGB",
  };
  GstBuffer *outputs[2];

  use_pocl (1, "discrete");
  for (guint i = 0; i < 2; i++) {
    g_autofree gchar *line = g_strconcat (chains[__i__], " ! identity", NULL);
    g_autoptr (Rig) rig = start_chain (g_strdelimit (line, "?", "10"[i]), NULL);

    rig_push (rig, 1);
    outputs[i] = gst_harness_pull (rig->h);
    fail_unless (i ? faults_get_counts ().uploads > 2
                   : faults_get_counts ().uploads == 1 &&
                faults_get_counts ().downloads == 1);
  }
  fail_unless (have_same_bytes (outputs[0], outputs[1]));
  gst_buffer_unref (outputs[0]);
  gst_buffer_unref (outputs[1]);
}
GST_END_TEST;

static guint
count_in_file (const gchar *folder, const gchar *name, const gchar *part)
{
  g_autofree gchar *path = g_build_filename (folder, name, NULL);
  g_autofree gchar *text = NULL;

  fail_unless (g_file_get_contents (path, &text, NULL, NULL));
  g_auto (GStrv) pieces = g_strsplit (text, part, -1);
  return g_strv_length (pieces) - 1;
}

GST_START_TEST (test_each_element_keeps_its_stats_and_trace)
{
  static const gchar *const names[] = { "a", "b", "c" };
  g_autofree gchar *folder = g_dir_make_tmp ("chain-XXXXXX", NULL);
  g_autofree gchar *line = g_strdup_printf (INVERT
      "name=a trace-file=%s/a ! " INVERT "name=b trace-file=%s/b ! " INVERT
      "name=c trace-file=%s/c",
      folder, folder, folder);

  use_pocl (1, "discrete");
  g_autoptr (Rig) rig = start_chain (line, reference_invert);
  rig_pass (rig, FRAMES - 1);
  faults_add ("call=clEnqueueNDRangeKernel nth=2 fault=status");
  rig_pass (rig, 1);
  rig_expect_eos (rig);

  for (guint i = 0; i < 3; i++) {
    GstElement *element = child_of (rig->h->element, names[i]);
    g_autofree gchar *path = g_build_filename (folder, names[i], NULL);

    fail_unless_equals_uint64 (get_device_stat (element, 0, "frames"), FRAMES);
    fail_unless_equals_uint64 (get_stat (element, "frames-retried"), 1);
    check_frames_add_up (element);
    gst_element_set_state (element, GST_STATE_NULL);
    fail_unless_equals_int (
        count_in_file (folder, names[i], "\"upload\""), i == 0 ? FRAMES : 0);
    fail_unless (count_in_file (folder, names[i], "\"kernel\"") >= FRAMES);
    fail_unless_equals_int (
        count_in_file (folder, names[i], "\"download\""), i == 2 ? FRAMES : 0);
    fail_if (g_remove (path));
  }
  fail_if (g_remove (folder));
}
GST_END_TEST;

#define MINE(statement) \
  "source=\"kernel void mine (global const uchar *src, global uchar *dst, " \
  "int src_stride, int dst_stride) { int x = get_global_id (0), y = " \
  "get_global_id (1); " statement \
  " gst_write (dst, dst_stride, x, y, gst_read (src, src_stride, x, y)); }\""

GST_START_TEST (test_kernel_that_does_not_build_is_named_by_its_element)
{
  use_pocl (1, "");
  g_autoptr (Rig) rig = start_chain (
      INVERT "! clfilter name=middle " MINE ("oops;") " ! " INVERT, NULL);

  rig_push (rig, 1);
  fail_unless_equals_string (
      log_get_source (rig->log, GST_MESSAGE_ERROR, "oops"), "middle");
}
GST_END_TEST;

GST_START_TEST (test_kernel_that_never_ends_is_named_by_its_element)
{
  insist_on_pocl ();
  use_pocl (1, "discrete");
  g_autoptr (Rig) rig = start_chain (INVERT
      "! clfilter name=middle " MINE (
          "for (volatile int spin = 1; spin;) dst[0] = 0;") " ! " INVERT
                                                            "name=last "
                                                            "stall-timeout=200",
      NULL);

  rig_push (rig, 1);
  log_expect (rig->log, GST_MESSAGE_WARNING, "has stalled", NULL);
  g_object_set (
      child_of (rig->h->element, "last"), "recovery-timeout", 200, NULL);
  fail_unless_equals_string (
      log_get_source (rig->log, GST_MESSAGE_ERROR, "\"mine\""), "middle");
}
GST_END_TEST;

GST_START_TEST (test_kernel_that_fails_is_named_by_its_element)
{
  use_pocl (1, "discrete");
  g_autoptr (Rig) rig =
      start_chain ("clgrayscale ! clfilter name=middle " MINE (
                       "/* FAULT_MARK */") " ! " INVERT,
          NULL);

  rig_push (rig, 1);
  gst_buffer_unref (gst_harness_pull (rig->h));
  faults_add ("call=marked-launch count=0 fault=status");
  rig_push (rig, 1);
  fail_unless_equals_string (
      log_get_source (rig->log, GST_MESSAGE_ERROR, "\"mine\" of source failed"),
      "middle");
  faults_clear ();
}
GST_END_TEST;

static GstPadProbeReturn
keep_buffer (GstPad *pad, GstPadProbeInfo *info, gpointer kept)
{
  g_ptr_array_add (kept, gst_buffer_ref (GST_PAD_PROBE_INFO_BUFFER (info)));
  return GST_PAD_PROBE_OK;
}

static GPtrArray *
keep_outputs (Rig *rig, const gchar *name)
{
  GPtrArray *kept =
      g_ptr_array_new_with_free_func ((GDestroyNotify) gst_mini_object_unref);

  gst_pad_add_probe (child_of (rig->h->element, name)->srcpads->data,
      GST_PAD_PROBE_TYPE_BUFFER, keep_buffer, kept, NULL);
  return kept;
}

GST_START_TEST (test_recipe_gives_its_pixels_after_the_pipeline_is_gone)
{
  use_pocl (1, "discrete");
  Rig *rig = rig_new_bin (INVERT "name=first ! " INVERT);
  g_autoptr (GPtrArray) kept = keep_outputs (rig, "first");

  rig->reference = reference_same;
  rig_set_input (rig, "RGB", 67, 48);
  rig_pass (rig, 2);
  const GstVideoInfo info = rig->in;
  rig_free (rig);
  fail_unless_equals_int (faults_get_counts ().uploads, 2);

  g_autoptr (GstBuffer) input = make_frame (&info, 1);
  g_autoptr (GstBuffer) tail =
      gst_buffer_copy_region (kept->pdata[1], GST_BUFFER_COPY_MEMORY, 3, 1);
  g_autoptr (GstBuffer) deep = gst_buffer_copy_deep (kept->pdata[1]);
  guint8 byte;
  check_pixels (input, &info, kept->pdata[1], &info, reference_invert, NULL);
  check_pixels (input, &info, deep, &info, reference_invert, NULL);
  gst_buffer_extract (tail, 0, &byte, 1);
  fail_unless_equals_int (gst_buffer_memcmp (deep, 3, &byte, 1), 0);
  fail_unless_equals_int (faults_get_counts ().uploads, 3);
}
GST_END_TEST;

GST_START_TEST (test_map_on_a_hung_device_ends_with_an_error)
{
  use_pocl (1, "discrete");
  g_autoptr (Rig) rig =
      rig_new_bin (INVERT "name=first stall-timeout=0 ! " INVERT);
  g_autoptr (GPtrArray) kept = keep_outputs (rig, "first");
  GstMapInfo map;

  rig->reference = reference_same;
  rig_set_input (rig, "RGB", 67, 48);
  rig_pass (rig, 1);
  g_object_set (
      child_of (rig->h->element, "first"), "recovery-timeout", 100, NULL);
  faults_add ("call=clEnqueueWriteBuffer fault=block");
  fail_if (gst_buffer_map (kept->pdata[0], &map, GST_MAP_READ));
  fail_unless_equals_string (
      log_get_source (rig->log, GST_MESSAGE_ERROR, "recovery-timeout"),
      "first");
  faults_clear ();
}
GST_END_TEST;

static GstPadProbeReturn
invert_in_place (GstPad *pad, GstPadProbeInfo *info, gpointer recipes)
{
  GstBuffer *buffer = info->data = gst_buffer_make_writable (info->data);
  GstMapInfo map;

  *(guint *) recipes += !gst_memory_is_type (
      gst_buffer_peek_memory (buffer, 0), GST_ALLOCATOR_SYSMEM);
  fail_unless (gst_buffer_map (buffer, &map, GST_MAP_READWRITE));
  for (gsize i = 0; i < map.size; i++)
    map.data[i] ^= 255;
  gst_buffer_unmap (buffer, &map);
  return GST_PAD_PROBE_OK;
}

GST_START_TEST (test_probe_that_writes_each_frame_is_obeyed_and_ends_the_chain)
{
  guint recipes = 0;

  use_pocl (1, "");
  g_autoptr (Rig) rig =
      start_chain (INVERT "name=first ! " INVERT, reference_invert);
  gst_pad_add_probe (child_of (rig->h->element, "first")->srcpads->data,
      GST_PAD_PROBE_TYPE_BUFFER, invert_in_place, &recipes, NULL);
  rig_pass (rig, 100);
  fail_unless (recipes > 0 && recipes < 20, "%u recipes", recipes);
}
GST_END_TEST;

/* The queue keeps more frames than the camera has. */
GST_START_TEST (test_queue_in_a_chain_does_not_starve_a_camera)
{
  use_pocl (1, "");
  camera_register ();
  g_autoptr (GstElement) pipeline = launch (
      "testcamera spare=1 hidden=%d num-buffers=100 ! video/x-raw,format=RGB "
      "! " INVERT "! queue min-threshold-buffers=20 ! " INVERT
      "name=last ! fakesink",
      __i__);

  run_to_eos (pipeline);
  fail_unless_equals_uint64 (
      get_stat (child_of (pipeline, "last"), "frames-out"), 100);
}
GST_END_TEST;

GST_START_TEST (test_last_element_answers_for_the_chain)
{
  use_pocl (1, "");
  g_autoptr (Rig) rig = start_chain (
      INVERT "name=first ! " INVERT "! " INVERT "name=last", reference_invert);
  GstElement *head = child_of (rig->h->element, "first"),
             *last = child_of (rig->h->element, "last");
  g_autoptr (GstQuery) latency = gst_query_new_latency ();
  g_autoptr (GstCaps) caps = gst_video_info_to_caps (&rig->in);
  g_autoptr (GstQuery) allocation = gst_query_new_allocation (caps, FALSE);
  GstClockTime before_last;
  guint buffers;

  rig_pass (rig, 2);
  fail_unless (gst_pad_peer_query (last->sinkpads->data, latency));
  gst_query_parse_latency (latency, NULL, &before_last, NULL);
  fail_unless_equals_uint64 (before_last, 0);
  fail_unless (gst_harness_query_latency (rig->h) >= FRAME_TIME);

  fail_unless (gst_pad_peer_query (rig->h->srcpad, allocation));
  gst_query_parse_nth_allocation_pool (
      allocation, 0, NULL, NULL, &buffers, NULL);
  fail_unless_equals_int (buffers, 8);

  gst_harness_push_upstream_event (rig->h,
      gst_event_new_qos (
          GST_QOS_TYPE_UNDERFLOW, 2, FRAME_TIME, 3 * FRAME_TIME));
  rig_push (rig, 3);
  rig->pulled += 2;
  rig_pull (rig, 1);
  fail_unless_equals_uint64 (get_stat (head, "frames-dropped"), 0);
  fail_unless_equals_uint64 (get_stat (last, "frames-dropped"), 2);
}
GST_END_TEST;

static GstPadProbeReturn
count_caps_queries (GstPad *pad, GstPadProbeInfo *info, gpointer count)
{
  g_atomic_int_add (
      (gint *) count, GST_QUERY_TYPE (info->data) == GST_QUERY_CAPS);
  return GST_PAD_PROBE_OK;
}

GST_START_TEST (test_caps_queries_grow_with_the_square_of_the_length_at_most)
{
  const gint length = 12;
  g_autoptr (GString) line = g_string_new (NULL);
  gint queries = 0;

  for (gint i = 0; i < length; i++)
    g_string_append (line, INVERT "! ");
  use_pocl (1, "");
  g_autoptr (Rig) rig = start_chain (
      g_string_append (line, "capsfilter name=last")->str, reference_same);
  GstElement *last = child_of (rig->h->element, "last");
  rig_pass (rig, 2);

  gst_pad_add_probe (last->sinkpads->data,
      GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM | GST_PAD_PROBE_TYPE_PUSH,
      count_caps_queries, &queries, NULL);
  gst_util_set_object_arg (G_OBJECT (last), "caps", "video/x-raw,width=32");
  rig_push (rig, 1);
  gst_buffer_unref (gst_harness_pull (rig->h));
  rig->pulled++;
  rig_set_input (rig, "RGB", 32, 48);
  rig_pass (rig, 2);
  fail_unless (g_atomic_int_get (&queries) <= 2 * length * length, "%d queries",
      queries);
}
GST_END_TEST;

/* Each link asks the line so far, which has a loose end. */
GST_START_TEST (test_linking_asks_each_element_a_few_times)
{
  static const gchar *const factories[] = { "clfilter", "clconvert",
    "clgrayscale" };
  const gint length = 10;
  g_autoptr (GstElement) pipeline =
      launch ("videotestsrc name=source ! identity name=last");
  GstElement *last = child_of (pipeline, "last");
  gint queries = 0;

  gst_pad_add_probe (child_of (pipeline, "source")->srcpads->data,
      GST_PAD_PROBE_TYPE_QUERY_UPSTREAM | GST_PAD_PROBE_TYPE_PUSH,
      count_caps_queries, &queries, NULL);
  for (gint i = 0; i < length; i++) {
    GstElement *next = gst_element_factory_make (factories[__i__], NULL);

    gst_bin_add (GST_BIN (pipeline), next);
    fail_unless (gst_element_link (last, next));
    last = next;
  }
  fail_unless (
      queries >= length && queries <= length * length, "%d queries", queries);
}
GST_END_TEST;

/* If a wait outlasted them, recovery-timeout would end it with an error. */
GST_START_TEST (test_seek_and_stop_end_the_wait_of_a_map)
{
  use_pocl (1, "");
  g_autoptr (GstElement) pipeline =
      launch ("videotestsrc ! video/x-raw,format=RGB ! " INVERT
              "stall-timeout=100 recovery-timeout=20000 ! %s"
              "videobalance saturation=0.5 ! " INVERT
              "name=last stall-timeout=0 ! fakesink async=false",
          __i__ / 2 ? "queue ! " : "");
  g_autoptr (Log) log = log_new (pipeline);

  faults_add ("call=clEnqueueNDRangeKernel nth=3 count=0 fault=late");
  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  log_expect (log, GST_MESSAGE_WARNING, "has stalled", NULL);
  if (__i__ % 2)
    fail_unless (gst_element_seek_simple (
        pipeline, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, 0));
  gst_element_set_state (pipeline, GST_STATE_NULL);
  gst_bus_set_sync_handler (GST_ELEMENT_BUS (pipeline), NULL, NULL, NULL);
  fail_unless_equals_int (
      log_count (log, GST_MESSAGE_ERROR, "recovery-timeout"), 0);
  faults_clear ();
}
GST_END_TEST;

GST_START_TEST (test_kernel_that_needs_pixels_tells_upstream)
{
  use_pocl (1, "");
  g_autoptr (Rig) rig =
      start_chain (INVERT "name=first ! " INVERT "name=last", reference_same);
  g_autoptr (GPtrArray) kept = keep_outputs (rig, "first");

  rig_pass (rig, 2);
  g_object_set (child_of (rig->h->element, "last"), "kernel", "motion", NULL);
  for (gboolean switched = FALSE; !switched;) {
    g_autoptr (GstBuffer) output =
        gst_harness_push_and_pull (rig->h, make_frame (&rig->in, 0));

    switched = gst_buffer_get_custom_meta (output, "GstClResultsMeta") != NULL;
  }

  /* That is too soon for the first element to tell from the maps. */
  for (guint i = 0; i < 3; i++)
    gst_buffer_unref (
        gst_harness_push_and_pull (rig->h, make_frame (&rig->in, 0)));
  fail_if (gst_memory_is_type (
      gst_buffer_peek_memory (kept->pdata[0], 0), GST_ALLOCATOR_SYSMEM));
  fail_unless (gst_memory_is_type (
      gst_buffer_peek_memory (kept->pdata[kept->len - 1], 0),
      GST_ALLOCATOR_SYSMEM));
}
GST_END_TEST;

static Suite *
chains_suite (void)
{
  Suite *suite = suite_create ("chains");
  TCase *tc = add_case (suite);

  tcase_add_loop_test (tc, test_chain_makes_one_trip, 0, G_N_ELEMENTS (lines));
  add_sampled_test (tc, test_three_kinds_of_element_make_one_trip, 2, 2);
  tcase_add_test (tc, test_each_element_keeps_its_stats_and_trace);
  add_shared_test (
      tc, test_kernel_that_does_not_build_is_named_by_its_element, 1);
  tcase_add_test (tc, test_kernel_that_never_ends_is_named_by_its_element);
  tcase_add_test (tc, test_kernel_that_fails_is_named_by_its_element);
  add_shared_test (
      tc, test_recipe_gives_its_pixels_after_the_pipeline_is_gone, 1);
  tcase_add_test (tc, test_map_on_a_hung_device_ends_with_an_error);
  add_shared_test (
      tc, test_probe_that_writes_each_frame_is_obeyed_and_ends_the_chain, 1);
  tcase_add_loop_test (
      tc, test_queue_in_a_chain_does_not_starve_a_camera, 0, 2);
  add_shared_test (tc, test_last_element_answers_for_the_chain, 1);

  add_shared_test (
      tc, test_caps_queries_grow_with_the_square_of_the_length_at_most, 1);
  tcase_add_loop_test (tc, test_linking_asks_each_element_a_few_times, 0, 3);
  tcase_add_loop_test (tc, test_seek_and_stop_end_the_wait_of_a_map, 0, 4);
  add_shared_test (tc, test_kernel_that_needs_pixels_tells_upstream, 1);
  return suite;
}

GST_CHECK_MAIN (chains);
