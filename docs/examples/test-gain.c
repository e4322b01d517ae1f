/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A gst-check test of a kernel, to copy for your own. In this folder:
 *
 *   cc test-gain.c -o test-gain \
 *       $(pkg-config --cflags --libs gstreamer-check-1.0) && ./test-gain
 */

#include <gst/check/gstcheck.h>
#include <gst/check/gstharness.h>

GST_START_TEST (test_gain_halves_each_pixel)
{
  /* Rows are padded to 4 bytes. An odd width shows up a forgotten stride. */
  static const guint8 input[] = { 0, 10, 255, 0, 100, 50, 2, 0 };
  static const guint8 wanted[] = { 0, 5, 127, 0, 50, 25, 1, 0 };
  GstHarness *h = gst_harness_new_parse (
      "clfilter location=gain.cl parameters=\"p,amount=0.5\"");

  gst_harness_set_src_caps_str (
      h, "video/x-raw,format=GRAY8,width=3,height=2,framerate=25/1");
  fail_unless_equals_int (
      gst_harness_push (h, gst_buffer_new_memdup (input, sizeof input)),
      GST_FLOW_OK);

  /* The frame comes from another thread, so wait for it: no try_pull. */
  GstBuffer *output = gst_harness_pull (h);
  gst_check_buffer_data (output, wanted, sizeof wanted);

  gst_buffer_unref (output);
  gst_harness_teardown (h);
}
GST_END_TEST;

static Suite *
gain_suite (void)
{
  Suite *suite = suite_create ("gain");
  TCase *tc = tcase_create ("general");

  /* A first build can take several seconds. */
  tcase_set_timeout (tc, 60);
  tcase_add_test (tc, test_gain_halves_each_pixel);
  suite_add_tcase (suite, tc);
  return suite;
}

GST_CHECK_MAIN (gain);
