/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the output of a user's kernel holds where its rows, its depth, its range
 * or its size are not the obvious ones. */

#include "convert.h"
#include "rig.h"

#define FRAMES "global const uchar *a, global uchar *b"
#define SIZES ", int width, int height"
#define IMAGES "read_only image2d_t a, write_only image2d_t b"
#define XY "int x = get_global_id (0), y = get_global_id (1);"
#define AT "int2 p = (int2) (get_global_id (0), get_global_id (1));"
#define INVERT_AT(in, out) XY "b[" out "] = 255 - a[" in "]; }"
#define PADDED "y * ((width + 3) & ~3) + x"
#define RAW(format, width, height) \
  "video/x-raw,framerate=25/1,format=" #format ",width=" #width \
  ",height=" #height

static gchar *
make_line (const gchar *text, const gchar *settings)
{
  return g_strdup_printf ("clfilter source=\"%s\" %s", text, settings);
}

static const gchar *const row_habits[] = {
  "kernel void k (" FRAMES SIZES ") {" INVERT_AT (PADDED, PADDED),
  "kernel void k (" FRAMES SIZES
  ") { int pitch = width; while (pitch % 4) pitch++;" INVERT_AT (
      "y * pitch + x", "y * pitch + x"),
  "kernel void k (" FRAMES SIZES
  ", int dst_stride) {" INVERT_AT (PADDED, "y * dst_stride + x"),
  "kernel void k (" FRAMES SIZES
  ") {" INVERT_AT ("y * width + x", "y * width + x"),
};

GST_START_TEST (test_kernel_with_no_stride_gets_the_rows_that_it_expects)
{
  const gboolean chained = __i__ % 2;
  g_autofree gchar *own = make_line (row_habits[__i__ / 2], "");
  g_autofree gchar *line = g_strdup_printf (chained
          ? "clfilter kernel=invert ! %s ! clfilter kernel=invert"
          : "%s ! identity",
      own);

  use_pocl (1, chained ? "discrete" : "");
  g_autoptr (Rig) rig = rig_new_bin (line);
  rig->reference = reference_invert;
  for (gint width = 324; width > 320; width--) {
    rig_set_input (rig, "GRAY8", width, 240);
    rig_pass (rig, 4);
  }
  rig_expect_eos (rig);
  fail_unless_equals_int (log_count (rig->log, GST_MESSAGE_WARNING, ""), 0);
}
GST_END_TEST;

GST_START_TEST (test_white_of_a_deep_image_is_one)
{
  static const struct
  {
    const gchar *caps, *settings;
    guint16 sample, inverse;
  } cases[] = {
    { RAW (I420_10LE, 16, 8), "formats=I420_10LE", 940, 83 },
    { RAW (Y444_12LE, 16, 8), "formats=Y444_12LE", 3760, 335 },
  };
  g_autofree gchar *line =
      make_line ("kernel void k (" IMAGES ") {" AT
                 "write_imagef (b, p, 1.0f - read_imagef (a, p)); }",
          cases[__i__].settings);
  g_autoptr (GstBuffer) input = make_noise (cases[__i__].caps);

  for (gsize i = 0; i < gst_buffer_get_size (input); i += 2)
    gst_buffer_fill (input, i, &cases[__i__].sample, 2);
  use_pocl (1, "");
  g_autoptr (GstSample) output =
      convert_buffer (line, cases[__i__].caps, cases[__i__].caps, input);
  for (gsize i = 0; i < gst_buffer_get_size (input); i += 2)
    fail_if (gst_buffer_memcmp (
                 gst_sample_get_buffer (output), i, &cases[__i__].inverse, 2),
        "byte %zu", i);
}
GST_END_TEST;

static const gchar *const copies[] = {
  "kernel void k (" FRAMES ", int src_stride, int dst_stride) {" XY
  "gst_write (b, dst_stride, x, y, gst_read (a, src_stride, x, y)); }",
  "kernel void k (" IMAGES ") {" AT
  "write_imagef (b, p, read_imagef (a, p)); }",
};

static const gchar *const pairs[][2] = {
  { RAW (RGBA64_LE, 32, 8), RAW (GRAY16_LE, 32, 8) ",colorimetry=bt709" },
  { RAW (GRAY8, 32, 8) ",colorimetry=bt709", RAW (RGB, 32, 8) },
  { RAW (RGBx, 32, 8), RAW (RGBA, 32, 8) },
};

/* An image of a gray output takes the first channel, so the input is gray. */
static GstBuffer *
make_grays (const gchar *caps)
{
  GstBuffer *buffer = make_noise (caps);

  for (guint16 i = 0; strstr (caps, "RGBA64") && i < 32 * 8; i++) {
    const guint16 gray = 32768 + 4 * i;

    gst_buffer_fill (buffer, (gsize) 8 * i, (guint16[]){ gray, gray, gray }, 6);
  }
  return buffer;
}

GST_START_TEST (test_copy_to_another_format_is_a_conversion)
{
  const gchar *const *pair = pairs[__i__ / 2];
  const GstVideoInfo in = info_of (pair[0]);
  g_autofree gchar *line = make_line (copies[__i__ % 2],
      "output=any formats=RGBA64_LE,GRAY16_LE,GRAY8,RGB,RGBx,RGBA");
  g_autoptr (GstBuffer) input = make_grays (pair[0]);

  use_pocl (1, "");
  g_autoptr (GstSample) output = convert_buffer (line, pair[0], pair[1], input);
  const gdouble error =
      get_error ((Conversion){ &in, NULL, "bilinear" }, input, output);
  fail_unless (error <= 1, "off by %f", error);
}
GST_END_TEST;

GST_START_TEST (test_converter_leaves_the_scaling_to_a_kernel)
{
  g_autofree gchar *own = make_line (copies[0], "output=any name=own");
  g_autofree gchar *line = g_strdup_printf (
      "clconvert ! %s%s ! capsfilter caps=video/x-raw,width=160,height=120",
      __i__ ? "queue ! " : "", own);
  gint width = 0;

  use_pocl (1, "");
  g_autoptr (Rig) rig = rig_new_bin (line);
  rig_set_input (rig, "I420", 320, 240);
  WAIT_UNTIL (gst_pad_has_current_caps (rig->h->sinkpad));

  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (
      child_of (rig->h->element, "own")->sinkpads->data);
  gst_structure_get_int (gst_caps_get_structure (caps, 0), "width", &width);
  fail_unless_equals_int (width, 320);
  fail_unless_equals_int (rig_get_output (rig).width, 160);
}
GST_END_TEST;

static const struct
{
  const gchar *text, *settings, *cure, *caps;
} grids[] = {
  { "kernel void k (" FRAMES SIZES
    ") { int r = get_global_id (0), c = get_global_id (1);"
    "if (r < height && c < width) b[r * width + c] = a[r * width + c]; }",
      "", "grid=transposed", RAW (GRAY8, 320, 240) },
  { "kernel void k (" FRAMES SIZES ") {" XY
    "if (x < width && y < height) b[x * height + y] = a[y * width + x]; }",
      "output=any", "grid=input", RAW (GRAY8, 240, 320) },
};

GST_START_TEST (test_output_that_is_cut_names_the_grid_that_cures_it)
{
  const gboolean cured = __i__ % 2;
  g_autofree gchar *settings = g_strdup_printf (
      "%s %s", grids[__i__ / 2].settings, cured ? grids[__i__ / 2].cure : "");
  guint8 in[240][320], out[240 * 320];

  use_pocl (1, "");
  g_autoptr (Rig) rig =
      rig_new_filter (grids[__i__ / 2].text, settings, "GRAY8");
  gst_harness_set_sink_caps_str (rig->h, grids[__i__ / 2].caps);
  rig_set_input (rig, "GRAY8", 320, 240);

  g_autoptr (GstBuffer) input = make_frame (&rig->in, 0);
  g_autoptr (GstBuffer) output =
      gst_harness_push_and_pull (rig->h, gst_buffer_ref (input));
  rig_expect_eos (rig);
  fail_unless_equals_int (
      log_count (rig->log, GST_MESSAGE_WARNING, grids[__i__ / 2].cure), !cured);

  gst_buffer_extract (input, 0, in, sizeof in);
  gst_buffer_extract (output, 0, out, sizeof out);
  for (guint i = 0; cured && i < sizeof out; i++)
    fail_unless (
        out[i] == (__i__ / 2 ? in[i % 240][i / 240] : in[i / 320][i % 320]),
        "byte %u", i);
}
GST_END_TEST;

GST_START_TEST (test_grid_is_rounded_up_for_a_kernel_that_asks_its_image)
{
  use_path (__i__, 1, "");
  g_autoptr (Rig) rig =
      rig_new_filter ("kernel __attribute__ ((reqd_work_group_size (16, 16, "
                      "1))) void k (" IMAGES ") {"
                      "int2 p = (int2) (get_group_id (0), get_group_id (1)) * "
                      "16 + (int2) (get_local_id (0), get_local_id (1));"
                      "if (all (p < get_image_dim (b))) write_imagef (b, p, 1 "
                      "- read_imagef (a, p)); }",
          "", "GRAY8");

  rig->reference = reference_invert;
  rig_pass (rig, 2);
}
GST_END_TEST;

GST_START_TEST (test_kernel_that_mixes_fields_warns_once)
{
  use_pocl (1, "");
  g_autoptr (Rig) rig =
      rig_new ("clfilter kernel=%s", __i__ ? "invert" : "blur");

  rig_set_caps (rig, RAW (GRAY8, 16, 8) ",interlace-mode=interleaved");
  rig_push (rig, 3);
  rig_expect_eos (rig);
  fail_unless_equals_int (
      log_count (rig->log, GST_MESSAGE_WARNING, "deinterlace"), !__i__);
}
GST_END_TEST;

static Suite *
outputs_suite (void)
{
  Suite *suite = suite_create ("outputs");
  TCase *tc = add_case (suite);

  add_sampled_test (tc,
      test_kernel_with_no_stride_gets_the_rows_that_it_expects,
      2 * G_N_ELEMENTS (row_habits), 3);
  add_shared_test (tc, test_white_of_a_deep_image_is_one, 2);
  add_sampled_test (tc, test_copy_to_another_format_is_a_conversion,
      2 * G_N_ELEMENTS (pairs), 3);
  add_shared_test (tc, test_converter_leaves_the_scaling_to_a_kernel, 2);
  add_sampled_test (tc, test_output_that_is_cut_names_the_grid_that_cures_it,
      2 * G_N_ELEMENTS (grids), 3);
  add_shared_test (
      tc, test_grid_is_rounded_up_for_a_kernel_that_asks_its_image, 2);
  add_shared_test (tc, test_kernel_that_mixes_fields_warns_once, 2);
  return suite;
}

GST_CHECK_MAIN (outputs);
