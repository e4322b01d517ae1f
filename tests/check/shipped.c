/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The shipped kernels against their references in plain C. */

#include "rig.h"

static const struct
{
  const gchar *kernel, *parameters;
  Reference reference;
  KernelSettings usual, changed;
} filters[] = {
  { "invert", "p", reference_invert },
  { "threshold", "p,level=255", reference_threshold, { .level = 128 },
      { .level = 255 } },
  { "sobel", "p", reference_sobel },
  { "blur", "p,radius=9", reference_blur, { .radius = 2 }, { .radius = 9 } },
  { "denoise", "p,radius=15,strength=255", reference_denoise, { 5, 40 },
      { 15, 255 } },
};

static const gint sizes[][2] = { { 1, 1 }, { 64, 2 }, { 331, 17 }, { 2, 131 } };

/* Every kernel runs in RGB. The other layouts are the helpers' work, which all
 * kernels share, so each takes one in turn. */
static const gchar *const layouts[] = { "ABGR", "GRAY16_LE", "BGRx", "GRAY8" };

#define DRIVER ((Driver) (__i__ % N_DRIVERS))
#define WHICH (__i__ / N_DRIVERS)

GST_START_TEST (test_filter_equals_its_reference)
{
  if (!use_driver (DRIVER))
    return;
  g_autoptr (Rig) rig = rig_new ("clfilter kernel=%s", filters[WHICH].kernel);

  rig->reference = filters[WHICH].reference;
  rig->settings = filters[WHICH].usual;
  for (guint i = 0; i < 2 * G_N_ELEMENTS (sizes); i++) {
    const gint *size = sizes[i % G_N_ELEMENTS (sizes)];

    rig_set_input (rig,
        i < G_N_ELEMENTS (sizes)
            ? "RGB"
            : layouts[(WHICH + (DRIVER == DRIVER_RUSTICL)) %
                  G_N_ELEMENTS (layouts)],
        size[0], size[1]);
    rig_pass (rig, 2);
  }

  gst_util_set_object_arg (
      G_OBJECT (rig->h->element), "parameters", filters[WHICH].parameters);
  rig->settings = filters[WHICH].changed;
  rig_pass (rig, 1);
  fail_unless_equals_int (log_count (rig->log, GST_MESSAGE_WARNING, ""), 0);
}
GST_END_TEST;

GST_START_TEST (test_gray8_output_is_the_luma)
{
  use_pocl (1, "discrete");
  g_autoptr (Rig) rig = rig_new ("clfilter kernel=invert output=gray8");

  rig->reference = reference_invert;
  rig_set_input (rig, __i__ ? "GRAY16_LE" : "xRGB", 331, 5);
  rig_pass (rig, 2);
  fail_unless_equals_string (rig_get_output (rig).finfo->name, "GRAY8");
}
GST_END_TEST;

/* With 0 @bins, the luma histogram. */
static void
check_histogram (Rig *rig, guint bins)
{
  const gsize size = sizeof (guint32) * (bins ? 2 * bins * bins * bins : 256);
  g_autoptr (GBytes) wanted = g_bytes_new_take (g_malloc0 (size), size);
  g_autoptr (GstBuffer) input = make_frame (&rig->in, rig->pushed);
  GstMapInfo map;

  rig_push (rig, 1);
  g_autoptr (GstBuffer) output = gst_harness_pull (rig->h);
  gst_buffer_map (input, &map, GST_MAP_READ);
  const Picture picture = { &rig->in, map.data, rig->in.stride[0] };
  if (bins)
    reference_histogram3d (
        &picture, bins, (guint32 *) g_bytes_get_data (wanted, NULL));
  else
    reference_histogram (&picture, (guint32 *) g_bytes_get_data (wanted, NULL));

  fail_unless (g_bytes_equal (get_results (output), wanted));
  fail_unless_equals_int (gst_buffer_memcmp (output, 0, map.data, map.size), 0);
  gst_buffer_unmap (input, &map);
}

GST_START_TEST (test_histogram_equals_its_reference)
{
  if (!use_driver (DRIVER))
    return;
  g_autoptr (Rig) rig =
      rig_new ("clfilter kernel=%s", WHICH ? "histogram3d" : "histogram");

  for (guint i = 0; i < 2 * G_N_ELEMENTS (sizes); i++) {
    rig_set_input (rig, i < G_N_ELEMENTS (sizes) ? "RGB" : layouts[!WHICH],
        sizes[i % G_N_ELEMENTS (sizes)][0], sizes[i % G_N_ELEMENTS (sizes)][1]);
    check_histogram (rig, WHICH ? 16 : 0);
  }

  if (WHICH) {
    gst_util_set_object_arg (
        G_OBJECT (rig->h->element), "parameters", "p,bins=100");
    check_histogram (rig, 100);
  }
}
GST_END_TEST;

GST_START_TEST (test_setting_that_would_overrun_is_refused)
{
  static const gchar *const cases[][2] = {
    { "kernel=histogram3d parameters=p,bins=257", "from 1 to 256" },
    { "kernel=histogram3d results-size=100", "writes 8192 results" },
    { "kernel=denoise parameters=p,strength=0", "from 1 to 255" },
    { "kernel=sobel parameters=p,width=9999", "from the frame" },
    { "kernel=invert output=passthrough", "there is no output" },
  };

  use_pocl (1, "discrete");
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (Rig) rig = rig_new ("clfilter %s", cases[i][0]);

    rig_set_input (rig, "RGB", 8, 8);
    rig_expect_refusal (rig, cases[i][1]);
  }
  fail_unless_equals_int (faults_get_counts ().launches, 0);
}
GST_END_TEST;

static Suite *
shipped_suite (void)
{
  Suite *suite = suite_create ("shipped");
  TCase *tc = add_case (suite);

  tcase_add_loop_test (tc, test_filter_equals_its_reference, 0,
      G_N_ELEMENTS (filters) * N_DRIVERS);
  tcase_add_loop_test (tc, test_gray8_output_is_the_luma, 0, 2);
  tcase_add_loop_test (
      tc, test_histogram_equals_its_reference, 0, 2 * N_DRIVERS);
  tcase_add_test (tc, test_setting_that_would_overrun_is_refused);
  return suite;
}

GST_CHECK_MAIN (shipped);
