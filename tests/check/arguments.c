/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* How clfilter binds a kernel's arguments, and hands back its results. */

#include "rig.h"

/* Copies its arguments into the results. */
static const gchar echo[] =
    "kernel void echo (global const uchar *src, float real, uint word, char "
    "small, ulong big, float3 colour,\n"
    "    constant short *table, global const uchar *blob, global uint "
    "*results) {\n"
    "  if (get_global_id (0) + get_global_id (1) > 0) return;\n"
    "  results[0] = as_uint (real); results[1] = word; results[2] = small;\n"
    "  results[3] = big >> 32; results[4] = as_uint (colour.z);\n"
    "  results[5] = table[2]; results[6] = blob[1]; }";

#define ECHO_VALUES \
  "p,real=1,word=2,small=3,big=4,colour=<5,6,7>,table=<8,9,10>,blob=<11,12>"

static Rig *
start_echo (const gchar *parameters)
{
  g_autofree gchar *settings = g_strdup_printf (
      "output=passthrough results-size=7 parameters=\"%s\"", parameters);

  return rig_new_filter (echo, settings, "RGB");
}

static void
set_parameters (Rig *rig, const gchar *text)
{
  g_autoptr (GstStructure) parameters = gst_structure_from_string (text, NULL);

  fail_unless (parameters, "%s", text);
  g_object_set (rig->h->element, "parameters", parameters, NULL);
}

static guint32
pull_result (Rig *rig, guint index)
{
  g_autoptr (GstBuffer) output = gst_harness_pull (rig->h);

  return (
      (const guint32 *) g_bytes_get_data (get_results (output), NULL))[index];
}

static guint32
next_result (Rig *rig, guint index)
{
  rig_push (rig, 1);
  return pull_result (rig, index);
}

GST_START_TEST (test_values_are_coerced_to_the_declared_type)
{
  static const struct
  {
    const gchar *parameters;
    guint index;
    guint32 bits;
  } cases[] = {
    { "p,real=3", 0, 0x40400000 },
    { "p,real=-3.0", 0, 0xc0400000 },
    { "p,real=0.5f", 0, 0x3f000000 },
    { "p,real=1/9", 0, 0x3de38e39 },
    { "p,real=1.0f/4", 0, 0x3e800000 },
    { "p,real=(float)1e3", 0, 0x447a0000 },
    { "p,word=0xff00ff00", 1, 0xff00ff00 },
    { "p,word=4000000000", 1, 4000000000 },
    { "p,word=3.0", 1, 3 },
    { "p,word=7u", 1, 7 },
    { "p,word=true", 1, 1 },
    { "p,word=8/2", 1, 4 },
    { "p,small=-128", 2, 0xffffff80 },
    { "p,big=(guint64)0xff00ff01ff00ff00", 3, 0xff00ff01 },
    { "p,big=8589934592", 3, 2 },
    { "p,colour=<1,2.5,0.5f>", 4, 0x3f000000 },
    { "p,colour=2", 4, 0x40000000 },
    { "p,table=<<1,2>,<-3,4>>", 5, 0xfffffffd },
  };

  if (!use_driver (__i__))
    return;
  g_autoptr (Rig) rig = start_echo (ECHO_VALUES);

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    set_parameters (rig, cases[i].parameters);
    guint32 bits = next_result (rig, cases[i].index);
    fail_unless (
        bits == cases[i].bits, "%s gives %#x", cases[i].parameters, bits);
  }
  fail_unless_equals_int (log_count (rig->log, GST_MESSAGE_WARNING, ""), 0);
}
GST_END_TEST;

static const gchar *const unfit[][2] = {
  { "p,rael=1", "\"rael\" names no argument" },
  { "p,src=1", "\"src\" names no argument" },
  { "p,real=fast", "fast is not a number" },
  { "p,real=1e300", "too large for a float" },
  { "p,real=<1,2>", "takes 1 number, not 2" },
  { "p,word=0.5", "0.5 is not a whole number" },
  { "p,word=-1.0", "from 0 to 4294967295" },
  { "p,small=128", "from -128 to 127" },
  { "p,big=0xff00ff01ff00ff01", "(guint64)" },
  { "p,colour=<1,2>", "takes 3 numbers, not 2" },
  { "p,table=1", "takes an array" },
  { "p,table=<>", "not 0" },
  { "p,results=<1>", "must be declared constant" },
};

GST_START_TEST (test_unfit_value_is_an_error_that_lists_the_arguments)
{
  use_pocl (1, "discrete");

  for (guint i = 0; i < G_N_ELEMENTS (unfit); i++) {
    g_autoptr (Rig) rig = start_echo (ECHO_VALUES);

    set_parameters (rig, unfit[i][0]);
    rig_expect_refusal (rig, unfit[i][1],
        "echo (global const uchar *src, float real, uint word",
        "constant short *table");
  }

  g_autoptr (Rig) rig = start_echo ("p,real=1");
  rig_expect_refusal (rig, "\"word\" has no value", "parameters=\"p,word=1\"");
  fail_unless_equals_int (faults_get_counts ().launches, 0);
}
GST_END_TEST;

GST_START_TEST (test_unfit_value_while_playing_keeps_the_old_ones)
{
  use_pocl (1, "discrete");
  g_autoptr (Rig) rig = start_echo (ECHO_VALUES);
  g_autoptr (GstStructure) kept = NULL;

  fail_unless_equals_int (next_result (rig, 1), 2);
  set_parameters (rig, "p,word=9,rael=1");
  log_expect (rig->log, GST_MESSAGE_WARNING, "stay as they were", "rael", NULL);
  fail_unless_equals_int (next_result (rig, 1), 2);
  g_object_get (rig->h->element, "parameters", &kept, NULL);
  fail_unless_equals_int (gst_structure_n_fields (kept), 7);
}
GST_END_TEST;

GST_START_TEST (test_change_applies_from_the_next_input)
{
  use_pocl (2, "discrete slow=3");
  g_autoptr (Rig) rig = start_echo (ECHO_VALUES);

  for (guint i = 0; i < 30; i++) {
    g_autofree gchar *change = g_strdup_printf ("p,table=<0,0,%u>", i);

    set_parameters (rig, change);
    rig_push (rig, 1);
  }
  for (guint i = 0; i < 30; i++)
    fail_unless_equals_int (pull_result (rig, 5), i);
}
GST_END_TEST;

GST_START_TEST (test_tables_are_uploaded_once_a_change)
{
  use_pocl (1, "discrete");
  g_autoptr (Rig) rig = start_echo (ECHO_VALUES);
  g_autoptr (GBytes) blob = g_bytes_new ("\1\77", 2);
  g_autoptr (GstStructure) change =
      gst_structure_new ("p", "blob", G_TYPE_BYTES, blob, NULL);

  for (guint i = 0; i < 5; i++) {
    fail_unless_equals_int (next_result (rig, 6), 12);
    set_parameters (rig, i % 2 ? "p,real=1" : "p,real=2");
  }
  fail_unless_equals_int (faults_get_counts ().tables, 2);

  g_object_set (rig->h->element, "parameters", change, NULL);
  fail_unless_equals_int (next_result (rig, 6), 077);
  fail_unless_equals_int (next_result (rig, 6), 077);
  fail_unless_equals_int (faults_get_counts ().tables, 3);
}
GST_END_TEST;

static const gchar census[] =
    "kernel void census (global const uchar *src, ulong pts, global uint "
    "*results, int height, ulong frame, int width) {\n"
    "  atomic_inc (&results[0]);\n"
    "  if (get_global_id (0) + get_global_id (1) > 0) return;\n"
    "  results[1] = width; results[2] = height; results[3] = frame; results[4] "
    "= pts; results[5] = pts >> 32;\n"
    "  results[6] = SRC_PIXEL_SIZE * 1000 + SRC_R * 100 + SRC_G * 10 + SRC_B; "
    "}";

GST_START_TEST (test_built_ins_and_one_work_item_a_pixel)
{
  use_path (__i__, 1, "");
  g_autoptr (Rig) rig = rig_new_filter (census,
      "output=passthrough results-size=7 parameters=p,height=77", "xBGR");

  fail_unless_equals_int (next_result (rig, 0), 67 * 5);
  fail_unless_equals_int (next_result (rig, 1), 67);
  fail_unless_equals_int (next_result (rig, 2), 77);
  fail_unless_equals_int (next_result (rig, 4), 3 * FRAME_TIME);
  fail_unless_equals_int (next_result (rig, 6), 4321);

  /* A dropped frame counts, and a seek resets nothing. */
  gst_harness_push_upstream_event (rig->h,
      gst_event_new_qos (GST_QOS_TYPE_UNDERFLOW, 2.0, 1, 5 * FRAME_TIME));
  rig_push (rig, 1);
  rig_flush (rig);
  fail_unless_equals_int (next_result (rig, 3), 6);

  GstBuffer *untimed = make_frame (&rig->in, 0);
  GST_BUFFER_PTS (untimed) = GST_CLOCK_TIME_NONE;
  gst_harness_push (rig->h, untimed);
  fail_unless (pull_result (rig, 5) == G_MAXUINT32);
}
GST_END_TEST;

GST_START_TEST (test_results_are_posted_in_frame_order)
{
  use_pocl (2, "device=0 slow=2; device=1 slow=9; discrete");
  g_autoptr (Rig) rig = rig_new_filter (census,
      "output=passthrough results-size=7 post-results=true "
      "scheduler=round-robin",
      "xBGR");

  rig_push (rig, 20);
  rig_expect_eos (rig);
  for (guint i = 0; i < 20; i++) {
    const GstStructure *results = gst_message_get_structure (
        log_get (rig->log, GST_MESSAGE_ELEMENT, "opencl-results", i));
    const GValueArray *values =
        g_value_get_boxed (gst_structure_get_value (results, "values"));
    g_autoptr (GstBuffer) output = gst_harness_pull (rig->h);

    fail_unless_equals_uint64 (
        g_value_get_uint64 (gst_structure_get_value (results, "frame")), i);
    fail_unless_equals_uint64 (
        g_value_get_uint64 (gst_structure_get_value (results, "pts")),
        i * FRAME_TIME);
    fail_unless_equals_uint64 (
        g_value_get_uint64 (gst_structure_get_value (results, "running-time")),
        i * FRAME_TIME);
    fail_unless (g_bytes_equal (
        g_value_get_boxed (gst_structure_get_value (results, "data")),
        get_results (output)));
    fail_unless_equals_int (values->n_values, 7);
    fail_unless_equals_int (g_value_get_uint (&values->values[3]), i);
  }
}
GST_END_TEST;

GST_START_TEST (test_wide_pointer_gets_aligned_rows)
{
  use_pocl (1, "");
  g_autoptr (Rig) rig =
      rig_new_filter ("kernel void k (global const uint *src, global uint "
                      "*dst, int src_stride, int dst_stride) {\n"
                      "  dst[get_global_id (1) * dst_stride / 4 + "
                      "get_global_id (0)] = 0xffffff ^ src[get_global_id (1) * "
                      "src_stride / 4 + get_global_id (0)]; }",
          "", "RGBA");
  g_autoptr (GstBuffer) input =
      make_frame_with_layout (&rig->in, 2000, 13, 271);
  g_autoptr (GstBuffer) output =
      gst_harness_push_and_pull (rig->h, gst_buffer_ref (input));

  check_pixels (input, &rig->in, output, &rig->in, reference_invert, NULL);
}
GST_END_TEST;

static Suite *
arguments_suite (void)
{
  Suite *suite = suite_create ("arguments");
  TCase *tc = add_case (suite);

  add_shared_test (tc, test_values_are_coerced_to_the_declared_type, N_DRIVERS);
  add_shared_test (
      tc, test_unfit_value_is_an_error_that_lists_the_arguments, 1);
  add_shared_test (tc, test_unfit_value_while_playing_keeps_the_old_ones, 1);
  tcase_add_test (tc, test_change_applies_from_the_next_input);
  add_shared_test (tc, test_tables_are_uploaded_once_a_change, 1);
  add_shared_test (tc, test_built_ins_and_one_work_item_a_pixel, N_PATHS);
  tcase_add_test (tc, test_results_are_posted_in_frame_order);
  add_shared_test (tc, test_wide_pointer_gets_aligned_rows, 1);
  return suite;
}

GST_CHECK_MAIN (arguments);
