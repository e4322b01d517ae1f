/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Lists of kernels, the buffers between them, state, and bypass. */

#include "convert.h"
#include "rig.h"

#define WIDTH 64
#define HEIGHT 5
#define PIXELS (WIDTH * HEIGHT)
#define AT "int i = get_global_id (1) * 64 + get_global_id (0);"

static const gchar kernels[] =
    "kernel void widen (global const uchar *in, global float *wide, float "
    "gain) {" AT " wide[i] += in[i] * gain; }\n"
    "kernel void mirror (global const float *wide, global float2 *pair, int "
    "width, int height) {" AT " pair[i].y = wide[width * height - 1 - i]; }\n"
    "kernel void narrow (global const float2 *pair, global uchar *out, float "
    "gain) {" AT " out[i] = pair[i].x + pair[i].y / gain; }\n"
    "kernel void add (global const uchar *src, global uchar *dst, constant "
    "ushort *steps, int steps_length) {" AT
    " dst[i] = src[i] + steps[steps_length - 1]; }\n"
    "kernel void recall (global const uchar *src, global uchar *dst, global "
    "const float4 *previous_mean) {}\n"
    "kernel void keep (global const uchar *src, global uchar *dst, global "
    "float4 *mean) {" AT " dst[i] = src[i]; }\n"
    "kernel void count (global const uchar *src, global uint *results) {" AT
    " atomic_add (results, src[i]); }\n"
    "kernel void tell (global uchar *dst, global uint *results) {" AT
    " dst[i] = results[0]; }\n"
    "kernel void sum (global const uchar *src, global uchar *dst, global uint "
    "*total, global const uint *previous_total, uint age, global uint "
    "*results) {" AT " total[i] = 3 * previous_total[i] + src[i]; dst[i] = "
    "total[i] % 251; if (i == 0) results[0] = age; }";

#define SUM "kernel=sum buffers=b,total=4 results-size=1 "

static Rig *
start (const gchar *settings)
{
  Rig *rig = rig_new_filter (kernels, settings, "GRAY8");

  rig_set_input (rig, "GRAY8", WIDTH, HEIGHT);
  return rig;
}

typedef struct
{
  guint8 in[2 * PIXELS], out[2 * PIXELS];
  gint64 result; /* -1 if there is none */
} Frame;

static Frame
pull (Rig *rig)
{
  g_autoptr (GstBuffer) output = gst_harness_pull (rig->h);
  g_autoptr (GstBuffer) input =
      make_frame (&rig->in, GST_BUFFER_PTS (output) / FRAME_TIME);
  Frame frame = { .result = -1 };

  rig->pulled++;
  gst_buffer_extract (input, 0, frame.in, sizeof frame.in);
  gst_buffer_extract (output, 0, frame.out, sizeof frame.out);
  if (gst_buffer_get_custom_meta (output, "GstClResultsMeta"))
    frame.result =
        *(const guint32 *) g_bytes_get_data (get_results (output), NULL);
  return frame;
}

/* A buffer that was not zeroed would add the frames up. */
GST_START_TEST (test_kernels_run_in_order_with_floats_between_them)
{
  if (!use_driver (__i__))
    return;
  g_autoptr (Rig) rig =
      start ("kernel=\"widen, mirror,narrow,add,add,\" buffers=b,wide=4,pair=8 "
             "parameters=\"p,gain=1024,steps=<1,2,7>\"");

  rig_push (rig, 12);
  for (guint n = 0; n < 12; n++) {
    const Frame frame = pull (rig);

    for (guint i = 0; i < PIXELS; i++)
      fail_unless_equals_int (
          frame.out[i], (guint8) (frame.in[PIXELS - 1 - i] + 14));
  }
  fail_unless_equals_int (log_count (rig->log, GST_MESSAGE_WARNING, ""), 0);
}
GST_END_TEST;

GST_START_TEST (test_kernels_share_their_results)
{
  use_pocl (1, "");
  g_autoptr (Rig) rig =
      start (__i__ ? "kernel=add,count,tell results-size=1 "
                     "parameters=p,steps=<1> name=maker output=passthrough"
                   : "kernel=add,count,tell results-size=1 "
                     "parameters=p,steps=<1> name=maker");
  guint sum = 0;

  rig_push (rig, 2);
  const Frame frame = pull (rig);
  for (guint i = 0; i < PIXELS; i++)
    sum += (guint8) (frame.in[i] + 1);
  fail_unless_equals_int (frame.result, sum);
  fail_unless_equals_int (frame.out[9], __i__ ? frame.in[9] : (guint8) sum);

  g_autoptr (GstBuffer) next = gst_harness_pull (rig->h);
  fail_unless_equals_string (
      gst_structure_get_string (
          gst_custom_meta_get_structure (
              gst_buffer_get_custom_meta (next, "GstClResultsMeta")),
          "element"),
      "maker");
}
GST_END_TEST;

GST_START_TEST (test_shipped_list_equals_its_elements)
{
  use_pocl (1, "");
  g_autoptr (Rig) list = rig_new (
      "clfilter kernel=gaussian,erode,histogram parameters=p,radius=3");
  g_autoptr (Rig) apart =
      rig_new_bin ("clfilter kernel=gaussian ! clfilter kernel=erode "
                   "parameters=p,radius=3 ! clfilter kernel=histogram");

  rig_set_input (list, "RGB", 67, 9);
  rig_set_input (apart, "RGB", 67, 9);
  g_autoptr (GstBuffer) got =
      gst_harness_push_and_pull (list->h, make_frame (&list->in, 0));
  g_autoptr (GstBuffer) wanted =
      gst_harness_push_and_pull (apart->h, make_frame (&list->in, 0));
  fail_unless (have_same_bytes (got, wanted));
  fail_unless (g_bytes_equal (get_results (got), get_results (wanted)));
}
GST_END_TEST;

static const gchar *const mistakes[][3] = {
  { "kernel=widen,narow", "no kernel \"narow\"", "narrow" },
  { "kernel=add,add buffers=b,wdie=4 parameters=p,steps=<1>",
      "buffers has \"wdie\"", "They are declared add (" },
  { "kernel=add,add parameters=p,steps=<1>,step=2",
      "none takes the parameter \"step\"", "steps_length" },
  { "kernel=count,count results-size=1", "no argument is an output",
      "output=passthrough" },
  { "kernel=sum results-size=1", "\"total\" is writable",
      "buffers=\"b,total=4\"" },
  { "kernel=recall", "for a state", "buffers=\"b,mean=16\"" },
  { "kernel=sum results-size=1 buffers=b,total=65536",
      "previous_total (20971520 bytes)", "CL_DEVICE_MAX_MEM_ALLOC_SIZE" },
};

GST_START_TEST (test_mistake_is_named)
{
  use_pocl (1, "max-alloc=16777216");
  g_autoptr (Rig) rig = start (mistakes[__i__][0]);

  rig_expect_refusal (rig, mistakes[__i__][1], mistakes[__i__][2]);
}
GST_END_TEST;

GST_START_TEST (test_buffer_that_is_smaller_than_its_type_is_a_warning)
{
  use_pocl (1, "");
  g_autoptr (Rig) rig = start (
      __i__ ? "kernel=keep buffers=b,mean=16" : "kernel=keep buffers=b,mean=4");

  rig_push (rig, 1);
  pull (rig);
  rig_expect_eos (rig);
  fail_unless_equals_int (
      log_count (rig->log, GST_MESSAGE_WARNING, "set mean=16 in buffers"),
      !__i__);
}
GST_END_TEST;

static const gchar *const early_mistakes[][2] = {
  { "kernel=blur,sobl", "called \"sobl\"; there are: invert" },
  { "kernel=motion,histogram", "both have results" },
  { "kernel=blur buffers=b,mean=0.5", "a whole number of bytes" },
  { "kernel=blur,remap output=any", "\"blur\" has a work item" },
};

GST_START_TEST (test_mistake_is_named_at_the_start)
{
  use_pocl (1, "");
  g_autoptr (GstElement) element =
      launch ("clfilter %s", early_mistakes[__i__][0]);
  g_autoptr (Log) log = log_new (element);

  fail_unless_equals_int (gst_element_set_state (element, GST_STATE_PAUSED),
      GST_STATE_CHANGE_FAILURE);
  log_expect (log, GST_MESSAGE_ERROR, early_mistakes[__i__][1], NULL);
  gst_element_set_state (element, GST_STATE_NULL);
}
GST_END_TEST;

/* What the kernel "sum" should have. */
typedef struct
{
  guint32 totals[2 * PIXELS];
  guint age;
} Sums;

static void
pass_sums (Rig *rig, Sums *sums, guint count)
{
  rig_push (rig, count);
  for (; count > 0; count--) {
    const Frame frame = pull (rig);

    fail_unless_equals_int (frame.result, sums->age++);
    for (gsize i = 0; i < rig->in.size; i++) {
      sums->totals[i] = 3 * sums->totals[i] + frame.in[i];
      if (frame.out[i] != sums->totals[i] % 251)
        fail ("byte %zu is wrong at the age %u", i, sums->age - 1);
    }
  }
}

GST_START_TEST (test_state_is_exact_while_devices_hang_and_die)
{
  static const gchar *const faults[] = {
    "call=clEnqueueNDRangeKernel fault=lose ms=100",
    "call=clEnqueueReadBuffer nth=2 fault=status",
    "call=clEnqueueReadBuffer nth=2 fault=late ms=400",
    "call=clEnqueueNDRangeKernel fault=block ms=400"
  };
  Sums sums = { 0 };

  use_pocl (3, "device=0 discrete; device=1 discrete; device=1 slow=2");
  g_autoptr (Rig) rig =
      start (__i__ ? SUM "stall-timeout=150 scheduler=round-robin"
                   : SUM "stall-timeout=150");
  WAIT_UNTIL ((pass_sums (rig, &sums, 5),
      log_count (rig->log, GST_MESSAGE_ELEMENT, "ready") == 3));
  for (guint i = 0; i < G_N_ELEMENTS (faults); i++) {
    faults_add (faults[i]);
    WAIT_UNTIL ((pass_sums (rig, &sums, 7), faults_get_counts ().struck > i));
    pass_sums (rig, &sums, 7);
  }
  fail_unless (get_stat (rig->h->element, "frames-retried") > 0);
  faults_clear ();
}
GST_END_TEST;

GST_START_TEST (test_state_starts_anew)
{
  use_path (__i__, 1, "");
  g_autoptr (Rig) rig = start (SUM);

  pass_sums (rig, &(Sums){ 0 }, 3);
  rig_push (rig, 3);
  rig_flush (rig);
  pass_sums (rig, &(Sums){ 0 }, 3);
  rig_set_input (rig, "GRAY8", WIDTH, 2 * HEIGHT);
  pass_sums (rig, &(Sums){ 0 }, 3);

  g_object_set (rig->h->element, "bypass", TRUE, NULL);
  const guint launches = faults_get_counts ().launches;
  rig_push (rig, 3);
  for (guint i = 0; i < 3; i++) {
    const Frame frame = pull (rig);

    fail_unless (
        frame.result < 0 && !memcmp (frame.in, frame.out, sizeof frame.in));
  }
  fail_unless_equals_int (faults_get_counts ().launches, launches);
  g_object_set (rig->h->element, "bypass", FALSE, NULL);
  pass_sums (rig, &(Sums){ 0 }, 3);
}
GST_END_TEST;

GST_START_TEST (test_state_starts_anew_with_the_source_pad)
{
  use_pocl (1, "");
  g_autoptr (Rig) rig = start (SUM "stall-timeout=0");
  GstPad *pad = rig->h->element->srcpads->data;

  pass_sums (rig, &(Sums){ 0 }, 3);
  faults_add ("call=clEnqueueNDRangeKernel fault=late");
  rig_push (rig, 1);
  WAIT_UNTIL (faults_get_counts ().struck > 0);
  fail_unless (
      gst_pad_set_active (pad, FALSE) && gst_pad_set_active (pad, TRUE));
  faults_clear ();

  rig->pulled = rig->pushed;
  gst_harness_push_event (rig->h, gst_event_new_stream_start ("again"));
  rig_set_input (rig, "GRAY8", WIDTH, HEIGHT);
  pass_sums (rig, &(Sums){ 0 }, 3);
}
GST_END_TEST;

/* Its second plane is missing, which shows only when it has been bound. */
GST_START_TEST (test_refused_frame_leaves_no_state)
{
  use_pocl (1, "");
  g_autoptr (Rig) rig = rig_new_filter (kernels, SUM "formats=RGB", "I420");

  for (guint age = 0; age < 3; age++) {
    GstBuffer *cut = make_frame (&rig->in, 0);

    rig_push (rig, 1);
    fail_unless_equals_int (pull (rig).result, age);
    gst_buffer_set_size (cut, (gssize) rig->in.offset[1]);
    fail_unless_equals_int (gst_harness_push (rig->h, cut), GST_FLOW_ERROR);
  }
}
GST_END_TEST;

GST_START_TEST (test_state_is_not_uploaded_again)
{
  Sums sums = { 0 };

  use_pocl (1, "discrete");
  g_autoptr (Rig) rig = start (SUM);
  pass_sums (rig, &sums, 3);
  faults_reset_counts ();
  pass_sums (rig, &sums, 10);
  fail_unless_equals_uint64 (faults_get_counts ().uploaded, 10 * PIXELS);
}
GST_END_TEST;

GST_START_TEST (test_mixer_says_which_inputs_it_has)
{
  use_pocl (1, "");
  g_autoptr (GstElement) pipeline = launch (
      "clmixer name=mix output=passthrough results-size=1 source=\"kernel void "
      "k (global const uchar *src, uint inputs, global uint *results) { "
      "*results |= inputs; }\" ! fakesink name=out "
      "videotestsrc num-buffers=2 ! mix.sink_0 videotestsrc num-buffers=2 ! "
      "mix.sink_3");
  g_autoptr (GstSample) sample = NULL;

  gst_element_set_state (pipeline, GST_STATE_PAUSED);
  gst_element_get_state (pipeline, NULL, NULL, PATIENCE * GST_USECOND);
  g_object_get (child_of (pipeline, "out"), "last-sample", &sample, NULL);
  fail_unless_equals_int (
      *(const guint32 *) g_bytes_get_data (
          get_results (gst_sample_get_buffer (sample)), NULL),
      9);
  gst_element_set_state (pipeline, GST_STATE_NULL);
}
GST_END_TEST;

GST_START_TEST (test_inspection_lists_parameters)
{
  g_autoptr (GstElement) element = launch ("clfilter");
  const gchar *blurb = g_param_spec_get_blurb (
      g_object_class_find_property (G_OBJECT_GET_CLASS (element), "kernel"));

  fail_unless (strstr (blurb, "convolve (mask, divisor=0, bias=0)") &&
          strstr (blurb, "background (rate=0.05, level=16)"),
      "%s", blurb);
}
GST_END_TEST;

static Suite *
algorithms_suite (void)
{
  Suite *suite = suite_create ("algorithms");
  TCase *tc = add_case (suite);

  tcase_add_loop_test (tc, test_kernels_run_in_order_with_floats_between_them,
      0, few_or_all (N_PATHS, N_DRIVERS));
  add_shared_test (tc, test_kernels_share_their_results, 2);
  add_shared_test (tc, test_shipped_list_equals_its_elements, 1);
  add_shared_test (
      tc, test_buffer_that_is_smaller_than_its_type_is_a_warning, 2);
  tcase_add_loop_test (tc, test_mistake_is_named, 0, G_N_ELEMENTS (mistakes));
  add_shared_test (
      tc, test_mistake_is_named_at_the_start, G_N_ELEMENTS (early_mistakes));
  tcase_add_loop_test (
      tc, test_state_is_exact_while_devices_hang_and_die, 0, 2);
  tcase_add_loop_test (tc, test_state_starts_anew, 0, N_PATHS);
  tcase_add_test (tc, test_state_starts_anew_with_the_source_pad);
  tcase_add_test (tc, test_refused_frame_leaves_no_state);
  tcase_add_test (tc, test_state_is_not_uploaded_again);
  add_shared_test (tc, test_mixer_says_which_inputs_it_has, 1);
  tcase_add_test (tc, test_inspection_lists_parameters);
  return suite;
}

GST_CHECK_MAIN (algorithms);
