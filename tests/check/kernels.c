/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Users' kernels: their files, their mistakes, and those that run long. */

#include <glib/gstdio.h>

#include "rig.h"

#define FRAMES "global const uchar *src, global uchar *dst"
#define INVERT_AFTER(extra, statement) \
  "kernel void mine (" FRAMES ", int src_stride, int dst_stride" extra ") {\n" \
  "  int x = get_global_id (0), y = get_global_id (1);\n" \
  "  uchar value = 255 - src[y * src_stride + x];\n" statement "\n" \
  "  dst[y * dst_stride + x] = value; }\n"
#define INVERT INVERT_AFTER ("", "")
#define ON_POCL(text) "#ifdef POCL_DEVICE_ADDRESS_BITS\n" text "\n#endif"
#define FOR_EVER "for (volatile int spin = 1; spin;) dst[0] = 0;"

static const gchar *const mistakes[][4] = {
  { "\n\nkernel void k (" FRAMES ") { oops; }", "", "source:3:", "oops" },
  { "int helper (void) { return 1; }", "", "holds no kernel" },
  { "kernel void a (" FRAMES ") {} kernel void b (" FRAMES ") {}", "",
      "set the kernel property", "a, b" },
  { "kernel void a (" FRAMES ") {} kernel void b (" FRAMES ") {}", "kernel=c",
      "no kernel \"c\"", "a, b" },
  { "kernel void k (global const int *src, global uchar *dst) {}", "", "int *",
      "GRAY8" },
  { "kernel void k (global const uchar *src, global float *dst) {}", "",
      "float *", "GRAY8" },
  { "kernel void k (int x) {}", "", "first argument must be the input" },
  { "kernel void k (global const uchar *src, global uint *results) {}", "",
      "output=passthrough" },
  { "kernel void k (" FRAMES ", global uint *results) {}", "",
      "results-size is 0" },
  { "kernel void k (" FRAMES ", float width) {}", "", "declared int width" },
  { "kernel void k (" FRAMES ", local int *scratch) {}", "group-size=1",
      "local memory; give its number" },
  { "typedef struct { int a; } S; kernel void k (" FRAMES ", S s) {}", "",
      "has the type S" },
  { INVERT, "build-options=-no-such-option", "-no-such-option" },
  { "kernel void k (" FRAMES
    ") { local uchar t[1 << 28]; t[get_local_id (0)] = *src; barrier "
    "(CLK_LOCAL_MEM_FENCE); *dst = t[*src]; }",
      "", "268435456 bytes", "CL_DEVICE_LOCAL_MEM_SIZE" },
  { "kernel void k (" FRAMES ", size_t count) {}", "", "an int or a ulong" },
};

GST_START_TEST (test_mistake_is_caught_before_it_runs)
{
  use_pocl (1, "discrete");
  g_autoptr (Rig) rig =
      rig_new_filter (mistakes[__i__][0], mistakes[__i__][1], "GRAY8");

  rig_expect_refusal (rig, mistakes[__i__][2], mistakes[__i__][3]);
  fail_unless_equals_int (faults_get_counts ().launches, 0);
  fail_unless_equals_uint64 (
      get_device_stat (rig->h->element, 0, "failures"), 0);
}
GST_END_TEST;

GST_START_TEST (test_bad_setting_is_refused_at_once)
{
  static const gchar *const cases[][2] = {
    { "", "invert, threshold, sobel, blur, denoise, histogram, histogram3d" },
    { "kernel=soble",
        "No shipped kernel is called \"soble\"; there are: invert" },
    { "location=absent.cl", "\"absent.cl\": No such file" },
    { "location=.", "directory" },
    { "location=/dev/zero", "limit of 4194304 bytes" },
    { "location=a.cl source=b", "only one" },
    { "kernel=invert results-size=67108865", "limit is 67108864" },
    { "kernel=invert formats=RGB,YUY2", "formats names \"YUY2\"" },
    { "kernel=invert group-size=16x", "write it as 16x16" },
    { "kernel=invert grid=pixels", "Leave grid and group-size unset" },
    { "kernel=invert parameters=p,table=file:absent.bin",
        "table file \"absent.bin\": No such file" },
    { "kernel=invert trace-file=absent/trace.json", "absent/trace.json" },
  };

  use_pocl (1, "");
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (GstElement) element = launch ("clfilter %s", cases[i][0]);
    g_autoptr (Log) log = log_new (element);

    fail_unless_equals_int (gst_element_set_state (element, GST_STATE_PAUSED),
        GST_STATE_CHANGE_FAILURE);
    log_expect (log, GST_MESSAGE_ERROR, cases[i][1], NULL);
    gst_element_set_state (element, GST_STATE_NULL);
  }
  fail_unless_equals_int (faults_get_counts ().calls, 0);
}
GST_END_TEST;

static Rig *
start_file (const gchar *text, const gchar *encoding, const gchar *line_end)
{
  g_autofree gchar *folder = g_dir_make_tmp ("kernel-XXXXXX", NULL);
  g_autofree gchar *path =
      g_build_filename (folder, "it's \"my\" kernel é.cl", NULL);
  g_autoptr (GString) lines = g_string_new (text);
  g_autoptr (GstElement) element = launch ("clfilter");
  gsize size;

  g_string_replace (lines, "\n", line_end, 0);
  g_autofree gchar *bytes =
      g_convert (lines->str, -1, encoding, "UTF-8", NULL, &size, NULL);
  fail_unless (g_file_set_contents (path, bytes, (gssize) size, NULL));
  g_object_set (element, "location", path, NULL);

  Rig *rig = rig_new_for (element);
  fail_if (g_remove (path) || g_remove (folder));
  rig->reference = reference_invert;
  rig_set_input (rig, "GRAY8", 67, 5);
  return rig;
}

GST_START_TEST (test_file_works_as_editors_save_it)
{
  static const gchar *const files[][3] = {
    { "\xef\xbb\xbf// größer 灰\n" INVERT "// no line end", "UTF-8", "\r\n" },
    { "// größer\n" INVERT, "ISO-8859-1", "\r" },
    { "\xef\xbb\xbf// größer\n" INVERT, "UTF-16LE", "\r\n" },
    { "\xef\xbb\xbf" INVERT, "UTF-16BE", "\n" },
    { "typedef\u00a0int\u00a0pasted;\n" INVERT, "UTF-8", "\n" },
  };

  if (!use_driver (__i__))
    return;
  for (guint i = 0; i < G_N_ELEMENTS (files); i++) {
    g_autoptr (Rig) rig = start_file (files[i][0], files[i][1], files[i][2]);

    rig_pass (rig, 1);
  }

  g_autoptr (Rig) rig =
      start_file ("\xef\xbb\xbf" INVERT_AFTER ("", "oops;"), "UTF-8", "\r\n");
  /* Intel's compiler ends a file's name at its first quote. */
  rig_expect_refusal (rig,
      g_getenv ("CL_TEST_VENDORS") ? ":4:1" : "it's \"my\" kernel é.cl:4:1");
}
GST_END_TEST;

GST_START_TEST (test_build_options_and_kernel_name_apply)
{
  use_pocl (1, "discrete");
  g_autoptr (Rig) rig = rig_new_filter (
      "kernel void other (void) {}\n" INVERT_AFTER ("", "value ^= ZERO;"),
      "kernel=mine build-options=\"-D ZERO=0\"", "GRAY8");

  rig->reference = reference_invert;
  rig_pass (rig, 1);
}
GST_END_TEST;

GST_START_TEST (test_kernel_runs_where_it_builds)
{
  if (!use_two_vendors ())
    return;
  g_autoptr (Rig) rig =
      rig_new_filter (INVERT_AFTER ("", ON_POCL ("#error not here")),
          "devices=portable,rusticl", "GRAY8");

  rig->reference = reference_invert;
  rig_pass (rig, 5);
  log_expect (
      rig->log, GST_MESSAGE_WARNING, "Only some devices", "not here", NULL);
}
GST_END_TEST;

/* Takes as long as it is told to, and changes nothing. */
static const gchar heavy[] = INVERT_AFTER (", uint rounds",
    "uint state = value + 1; for (uint i = 0; i < rounds; i++) { state ^= "
    "state << 13; state ^= state >> 17; state ^= state << 5; } value += "
    "!state;");

static void
set_rounds (Rig *rig, guint rounds)
{
  g_autoptr (GstStructure) parameters =
      gst_structure_new ("p", "rounds", G_TYPE_UINT, rounds, NULL);

  g_object_set (rig->h->element, "parameters", parameters, NULL);
}

GST_START_TEST (test_heavy_kernel_runs_in_bands_and_can_be_stopped)
{
  use_pocl (1, "");
  g_autoptr (Rig) rig = rig_new_filter (heavy, "", "GRAY8");
  gint64 took = 0;
  guint launches = 0;

  /* Until a frame outlasts the stall timeout, on whatever machine. */
  rig->reference = reference_invert;
  rig_set_input (rig, "GRAY8", 64, 2048);
  set_rounds (rig, 1);
  rig_pass (rig, 1);
  for (guint rounds = 256; took < 1200 * G_TIME_SPAN_MILLISECOND; rounds *= 2) {
    launches = faults_get_counts ().launches;
    took = g_get_monotonic_time ();
    set_rounds (rig, rounds);
    rig_pass (rig, 1);
    took = g_get_monotonic_time () - took;
  }
  const guint before = faults_get_counts ().launches;
  fail_unless (before - launches > 12);
  fail_unless_equals_int (log_count (rig->log, GST_MESSAGE_WARNING, ""), 0);

  /* A stop in the third band is the end of the frame's launches. */
  faults_add ("call=clEnqueueNDRangeKernel nth=3 fault=block");
  rig_push (rig, 1);
  WAIT_UNTIL (faults_get_counts ().struck > 0);
  gst_element_set_state (rig->h->element, GST_STATE_READY);
  faults_clear ();
  WAIT_UNTIL (faults_get_counts ().wrappers == 0);
  fail_unless_equals_int (faults_get_counts ().launches, before + 3);
  gst_harness_play (rig->h);
}
GST_END_TEST;

GST_START_TEST (test_unproven_kernel_is_on_one_device_at_a_time)
{
  use_pocl (3, "discrete; call=clEnqueueWriteBuffer count=0 fault=late");
  g_autoptr (Rig) rig = rig_new_filter (INVERT, "stall-timeout=0", "GRAY8");

  rig->reference = reference_invert;
  rig_push (rig, 3);
  WAIT_UNTIL (log_count (rig->log, GST_MESSAGE_ELEMENT, "ready") == 3);
  /* Longer than any frame takes to be overdue. */
  g_usleep (400 * G_TIME_SPAN_MILLISECOND);
  fail_unless_equals_int (faults_get_counts ().uploads, 1);
  faults_clear ();
  rig_pull (rig, 3);
}
GST_END_TEST;

GST_START_TEST (test_failing_kernel_ends_its_stream_alone)
{
  const guint devices = __i__;

  use_pocl (devices, "discrete");
  g_autoptr (Rig) bystander = rig_new_rgb ("clgrayscale");
  g_autoptr (Rig) rig = rig_new_filter (INVERT, "", "GRAY8");

  rig->reference = reference_invert;
  rig_pass (rig, 1);
  WAIT_UNTIL (log_count (rig->log, GST_MESSAGE_ELEMENT, "ready") == devices);
  faults_add ("call=clEnqueueNDRangeKernel count=0 fault=status");
  rig_push (rig, 1);
  log_expect (rig->log, GST_MESSAGE_ERROR, "kernel \"mine\"",
      devices > 1 ? "on two devices" : "three times", "CL_OUT_OF_RESOURCES",
      NULL);

  faults_clear ();
  rig_pass (bystander, 5);
}
GST_END_TEST;

GST_START_TEST (test_kernel_that_cannot_be_launched_spares_other_streams)
{
  use_pocl (1, "");
  g_autoptr (Rig) bystander = rig_new_rgb ("clgrayscale");

  rig_pass (bystander, 1);
  faults_add ("call=marked-argument count=0 fault=error");
  g_autoptr (Rig) rig = rig_new_filter (
      INVERT_AFTER ("", "/* FAULT_MARK */"), "recovery-timeout=0", "GRAY8");

  rig_expect_refusal (rig, "Cannot build", "clSetKernelArg");
  rig_pass (bystander, 5);
}
GST_END_TEST;

GST_START_TEST (test_kernel_that_never_ends_on_one_device_loses_no_frame)
{
  if (!use_two_vendors ())
    return;
  g_autoptr (Rig) rig = rig_new_filter (INVERT_AFTER ("", ON_POCL (FOR_EVER)),
      "devices=portable,rusticl", "GRAY8");

  rig->reference = reference_invert;
  WAIT_UNTIL ((rig_pass (rig, 3),
      log_count (rig->log, GST_MESSAGE_WARNING, "has stalled: kernel stage") >
          0));
  rig_pass (rig, 10);
  rig_expect_eos (rig);
}
GST_END_TEST;

GST_START_TEST (test_kernel_that_never_ends_anywhere_is_named)
{
  const guint devices = __i__;

  /* PoCL's devices share their threads, so both must be ready before. */
  insist_on_pocl ();
  use_pocl (devices, "discrete; call=clEnqueueWriteBuffer fault=block");
  g_autoptr (Rig) rig =
      rig_new_filter (INVERT_AFTER ("", FOR_EVER), "stall-timeout=0", "GRAY8");

  rig_push (rig, 1);
  WAIT_UNTIL (log_count (rig->log, GST_MESSAGE_ELEMENT, "ready") == devices &&
      faults_get_counts ().struck > 0);
  faults_clear ();
  WAIT_UNTIL (faults_get_counts ().launches > 0);
  g_object_set (
      rig->h->element, "stall-timeout", 200, "recovery-timeout", 500, NULL);
  log_expect (rig->log, GST_MESSAGE_ERROR, "kernel \"mine\"", NULL);
}
GST_END_TEST;

GST_START_TEST (test_shipped_kernel_is_not_blamed_for_two_gpus_that_reset)
{
  use_pocl (3, "device=0 discrete; device=1 discrete");
  g_autoptr (Rig) rig =
      rig_new_rgb ("clfilter kernel=invert scheduler=round-robin");

  rig->reference = reference_invert;
  for (guint i = 0; i < 3; i++)
    rig_pass_until_used (rig, i);

  /* The CPU finishes nothing in between. */
  faults_add ("device=2 slow=300; device=0 call=clEnqueueNDRangeKernel "
              "fault=lose; device=1 call=clEnqueueNDRangeKernel fault=lose");
  rig_pass (rig, 4);
  fail_unless_equals_int (faults_get_counts ().struck, 2);
  faults_clear ();
}
GST_END_TEST;

GST_START_TEST (test_included_file_is_read_anew_at_each_start)
{
  g_autofree gchar *folder = g_dir_make_tmp ("include-XXXXXX", NULL);
  g_autofree gchar *header = g_build_filename (folder, "flip.h", NULL);
  g_autofree gchar *settings =
      g_strdup_printf ("build-options=\"-I %s\"", folder);
  Rig *rigs[2];

  /* The first still runs when the second starts. */
  use_pocl (1, "");
  for (guint i = 0; i < 2; i++) {
    fail_unless (g_file_set_contents (
        header, i ? "#define FLIP 255" : "#define FLIP 0", -1, NULL));
    rigs[i] = rig_new_filter (
        "# include \"flip.h\"\n" INVERT_AFTER ("", "value ^= FLIP;"), settings,
        "GRAY8");
    rigs[i]->reference = i ? reference_gray : reference_invert;
    rig_pass (rigs[i], 1);
  }
  rig_free (rigs[0]);
  rig_free (rigs[1]);
  fail_if (g_remove (header) || g_remove (folder));
}
GST_END_TEST;

static Suite *
kernels_suite (void)
{
  Suite *suite = suite_create ("kernels");
  TCase *tc = add_case (suite);

  add_sampled_test (
      tc, test_mistake_is_caught_before_it_runs, G_N_ELEMENTS (mistakes), 2);
  tcase_add_test (tc, test_bad_setting_is_refused_at_once);
  tcase_add_loop_test (tc, test_file_works_as_editors_save_it,
      DRIVER_POCL_DISCRETE, few_or_all (DRIVER_RUSTICL, N_DRIVERS));
  add_shared_test (tc, test_build_options_and_kernel_name_apply, 1);
  tcase_add_test (tc, test_kernel_runs_where_it_builds);
  tcase_add_test (tc, test_heavy_kernel_runs_in_bands_and_can_be_stopped);
  tcase_add_test (tc, test_unproven_kernel_is_on_one_device_at_a_time);
  tcase_add_loop_test (tc, test_failing_kernel_ends_its_stream_alone, 1, 3);
  tcase_add_test (tc, test_kernel_that_cannot_be_launched_spares_other_streams);
  tcase_add_test (tc, test_kernel_that_never_ends_on_one_device_loses_no_frame);
  tcase_add_loop_test (tc, test_kernel_that_never_ends_anywhere_is_named, 1, 3);
  tcase_add_test (
      tc, test_shipped_kernel_is_not_blamed_for_two_gpus_that_reset);
  add_shared_test (tc, test_included_file_is_read_anew_at_each_start, 1);
  return suite;
}

GST_CHECK_MAIN (kernels);
