/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The shipped kernels against their references in plain C. */

#include <sys/mman.h>
#include <unistd.h>

#include "convert.h"
#include "rig.h"

static const gint wide_mask[] = { 1, 0, 0, 0, 2, 0, 3, 0, -1, 0, 0, 0, -6, 0, 0,
  0, 1, 0, 0, 0, 0, 0, 0, 0, 1 };

/* What the short form takes in place of the defaults is in @own. */
static const struct
{
  const gchar *kernel, *own, *parameters;
  KernelSettings changed;
} filters[] = {
  { "invert", "p", "p" },
  { "threshold", "p,level=128", "p,level=255", { .level = 255 } },
  { "sobel", "p", "p" },
  { "blur", "p,radius=2", "p,radius=33", { 33 } },
  { "denoise", "p,radius=5,strength=40", "p,radius=15,strength=255",
      { 15, 255 } },
  { "gaussian", "p,radius=3,weights=<1,14,62,102,62,14,1>", "p,sigma=2.5",
      { 10, .amount = 2.5, .tolerance = 2 } },
  { "median", "p,radius=1", "p,radius=3", { 3 } },
  { "erode", "p,radius=1", "p,radius=4", { 4 } },
  { "dilate", "p,radius=1", "p,radius=0", { 0 } },
  { "sharpen", "p,amount=1", "p,amount=0.25", { 1, .amount = 0.25 } },
  { "convolve", "p,radius=1,shift=3,bias=0,weights=" USUAL_MASK,
      "p,divisor=3,bias=100,mask=<1,0,0,0,2,0,3,0,-1,0,0,0,-6,0,0,0,1,0,0,0,0,"
      "0,0,0,1>",
      { 2, .level = 100, .amount = 3, .mask = wide_mask, .tolerance = 1 } },
};

static Rig *
start_filter (const gchar *kernel)
{
  Rig *rig = rig_new ("clfilter kernel=%s %s", kernel,
      g_str_equal (kernel, "convolve") ? "parameters=\"p,mask=" USUAL_MASK "\""
                                       : "");

  rig->reference = reference_find (kernel, &rig->settings);
  return rig;
}

static const gint sizes[][2] = { { 1, 1 }, { 64, 2 }, { 531, 9 }, { 2, 131 } };

/* A CPU and rusticl run every kernel in RGB. The other layouts are the helpers'
 * work, which all kernels share, so each takes one in turn. */
static const gchar *const layouts[] = { "ABGR", "GRAY16_LE", "BGRx", "GRAY8" };

#define DRIVER ((Driver) (__i__ % N_DRIVERS))
#define WHICH (__i__ / N_DRIVERS)

GST_START_TEST (test_filter_equals_its_reference)
{
  if (!use_driver (DRIVER))
    return;
  g_autoptr (Rig) rig = start_filter (filters[WHICH].kernel);

  for (guint i = DRIVER == DRIVER_POCL_DISCRETE ? G_N_ELEMENTS (sizes) : 0;
       i < (DRIVER == DRIVER_RUSTICL ? 1 : 2) * G_N_ELEMENTS (sizes); i++) {
    const gint *size = sizes[i % G_N_ELEMENTS (sizes)];

    rig_set_input (rig,
        i < G_N_ELEMENTS (sizes)
            ? "RGB"
            : layouts[(WHICH + 2 * DRIVER) % G_N_ELEMENTS (layouts)],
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

/* A read past its last byte crashes. */
static GstBuffer *
make_fenced_frame (const GstVideoInfo *info)
{
  const gsize page = sysconf (_SC_PAGESIZE),
              room = GST_ROUND_UP_N (info->size, page);
  guint8 *start = mmap (NULL, room + page, PROT_READ | PROT_WRITE,
      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

  fail_if (start == MAP_FAILED || mprotect (start + room, page, PROT_NONE));
  fill_random (start + room - info->size, info->size, 0);
  return gst_buffer_new_wrapped_full (
      0, start, room, room - info->size, info->size, NULL, NULL);
}

/* The first four cover the helpers for pixels of three bytes. The others get a
 * format that the test above leaves out for them. */
GST_START_TEST (test_short_form_gives_the_same_bytes)
{
  use_pocl (1, "");
  g_autoptr (Rig) tuned = start_filter (filters[__i__].kernel);
  g_autoptr (Rig) plain =
      rig_new ("clfilter location=\"%s/%s.cl\" parameters=\"%s\"", KERNELS,
          filters[__i__].kernel, filters[__i__].own);
  const gchar *format =
      __i__ < 4 ? "RGB" : layouts[(__i__ + 1) % G_N_ELEMENTS (layouts)];

  rig_set_input (tuned, format, 132, 70);
  rig_set_input (plain, format, 132, 70);
  g_autoptr (GstBuffer) got =
      gst_harness_push_and_pull (tuned->h, make_fenced_frame (&tuned->in));
  g_autoptr (GstBuffer) wanted =
      gst_harness_push_and_pull (plain->h, make_frame (&tuned->in, 0));
  fail_unless (have_same_bytes (got, wanted));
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
    { "kernel=gaussian parameters=p,radius=9", "set \"sigma\"" },
    { "kernel=gaussian parameters=p,sigma=17", "a number from 0 to 16" },
    { "kernel=convolve", "needs a square \"mask\"" },
    { "kernel=convolve parameters=\"p,mask=<1,1,1,1>\"", "odd side" },
    { "kernel=convolve parameters=\"p,mask=<5000>,divisor=1\"", "too large" },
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

/* Two flat halves with a sharp edge between them, under noise. */
#define SIDE 40

static gdouble
bilateral_mean (const guint8 *in, gint x, gint y, gint radius, gint strength)
{
  gdouble sum = 0, total = 0;

  for (gint dy = -radius; dy <= radius; dy++) {
    for (gint dx = -radius; dx <= radius; dx++) {
      const gint other =
          in[CLAMP (y + dy, 0, SIDE - 1) * SIDE + CLAMP (x + dx, 0, SIDE - 1)];
      const gdouble near = 1 - (dx * dx + dy * dy) / (radius * radius + 1.0);
      const gdouble like =
          1 - ABS (other - in[y * SIDE + x]) / (gdouble) strength;

      sum += MAX (near, 0) * MAX (like, 0) * other;
      total += MAX (near, 0) * MAX (like, 0);
    }
  }
  return sum / total;
}

/* reference_denoise() holds the kernel to its bytes, by the same fixed-point
 * steps. This holds it to what it is for, in real numbers. */
GST_START_TEST (test_denoise_is_a_bilateral_filter)
{
  const gint radius = __i__ ? 2 : 5;
  guint8 in[SIDE * SIDE], out[SIDE * SIDE];
  gdouble noise_in = 0, noise_out = 0;

  fill_random (in, sizeof in, 1);
  for (guint i = 0; i < sizeof in; i++)
    in[i] = (i % SIDE < SIDE / 2 ? 60 : 180) + in[i] % 31 - 15;

  use_pocl (1, "");
  g_autoptr (Rig) rig =
      rig_new ("clfilter kernel=denoise parameters=p,radius=%d", radius);
  rig_set_input (rig, "GRAY8", SIDE, SIDE);
  g_autoptr (GstBuffer) output =
      gst_harness_push_and_pull (rig->h, gst_buffer_new_memdup (in, sizeof in));
  gst_buffer_extract (output, 0, out, sizeof out);

  for (gint i = 0; i < SIDE * SIDE; i++) {
    const gdouble wanted = bilateral_mean (in, i % SIDE, i / SIDE, radius, 40);
    const gint clean = i % SIDE < SIDE / 2 ? 60 : 180;

    if (ABS (out[i] - wanted) > 0.8 || ABS (out[i] - clean) > 15)
      fail ("pixel %d is %u, not %f", i, out[i], wanted);
    noise_in += ABS (in[i] - clean);
    noise_out += ABS (out[i] - clean);
  }
  fail_unless (noise_out < noise_in / 2);
}
GST_END_TEST;

static Suite *
shipped_suite (void)
{
  Suite *suite = suite_create ("shipped");
  TCase *tc = add_case (suite);

  add_sampled_test (tc, test_filter_equals_its_reference,
      G_N_ELEMENTS (filters) * N_DRIVERS, 2);
  add_sampled_test (
      tc, test_short_form_gives_the_same_bytes, G_N_ELEMENTS (filters), 5);
  add_shared_test (tc, test_gray8_output_is_the_luma, 2);
  add_sampled_test (tc, test_histogram_equals_its_reference, 2 * N_DRIVERS, 4);
  add_shared_test (tc, test_setting_that_would_overrun_is_refused, 1);
  add_shared_test (tc, test_denoise_is_a_bilateral_filter, 2);
  return suite;
}

GST_CHECK_MAIN (shipped);
