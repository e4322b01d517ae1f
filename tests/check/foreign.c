/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Kernels that were written for other hosts. Each inverts GRAY8 in its own way.
 */

#include <glib/gstdio.h>

#include "convert.h"
#include "rig.h"

#define FRAMES "global const uchar *a, global uchar *b"
#define SIZES ", int width, int height"
#define XY "int x = get_global_id (0), y = get_global_id (1);"
#define INSIDE "if (x < width && y < height)"
#define AT_XY " b[y * width + x] = 255 - a[y * width + x]; }"
#define IMAGES "read_only image2d_t a, write_only image2d_t b"

/* Each work item writes what its opposite in the group has read. */
#define READ_TILE(attribute, argument, declaration) \
  "kernel " attribute " void k (" FRAMES SIZES argument ") {" declaration XY \
  "int n = get_local_size (0) * get_local_size (1), own = get_local_id (1) * " \
  "get_local_size (0) + get_local_id (0);" \
  "int u = x + get_local_size (0) - 1 - 2 * get_local_id (0), v = y + " \
  "get_local_size (1) - 1 - 2 * get_local_id (1);" \
  "tile[own] = a[min (v, height - 1) * width + min (u, width - 1)]; barrier " \
  "(CLK_LOCAL_MEM_FENCE);"
#define FROM_TILE " b[y * width + x] = 255 - tile[n - 1 - own];"
#define TILED(attribute, argument, declaration) \
  READ_TILE (attribute, argument, declaration) INSIDE FROM_TILE " }"

static const struct
{
  const gchar *text, *settings, *warning;
} habits[] = {
  { "kernel void k (" FRAMES SIZES ") {" XY AT_XY, "" },
  { "int side (int d) { return get_global_size (d); }\n#define HEIGHT side "
    "(1)\nkernel void k (" FRAMES ") {" XY
    "int width = side (0); y = HEIGHT - 1 - y;" AT_XY,
      "" },
  { "kernel void k (" FRAMES
    ") { int width = get_num_groups (0) * get_local_size (0), x = get_group_id "
    "(0) * get_local_size (0) + get_local_id (0), y = (get_num_groups (1) - 1 "
    "- get_group_id (1)) * get_local_size (1) + get_local_id (1);" AT_XY,
      "" },
  { TILED ("__attribute__ ((reqd_work_group_size (8, 4, 1)))", "",
        "local uchar tile[32];"),
      "" },
  { "kernel void k (" FRAMES ") { int i = get_global_size (0) - 1 - "
    "get_global_id (0); b[i] = 255 - a[i]; }",
      "grid=pixels" },
  { "kernel void k (global uchar *out, global uchar *a" SIZES
    ") { global uchar *b = out;" XY AT_XY,
      "" },
  { "kernel void k (global uchar *b, global const uchar *a" SIZES
    ") {" XY AT_XY,
      "" },
  { "kernel void k (" IMAGES ", sampler_t s) {" XY
    "write_imagef (b, (int2) (x, y), 1 - read_imagef (a, s, (int2) (x ? x : "
    "-5, y))); }",
      "" },
  /* The ones above run in every way. */
  { "constant sampler_t s = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST; "
    "kernel void k (" IMAGES ") {" XY
    "write_imageui (b, (int2) (x, y), 255 - read_imageui (a, s, "
    "(int2) (x, y))); }",
      "" },
  { TILED ("", ", local uchar *tile", ""),
      "group-size=\"4 x 8\" parameters=p,tile=32" },
  { TILED ("", "", "local uchar tile[256];"), "",
      "It gets 14x14; set group-size" },
  { "kernel void k (" FRAMES SIZES
    ") {\n#ifdef UNUSED\nlocal int tile[4];\n#endif\n" XY
    "if (y >= height) b[0] = a[0];" AT_XY,
      "", "set group-size" },
  { "#define FLIP(name) kernel void name (" FRAMES
    ") { b[get_global_id (0)] = ~a[get_global_id (0)]; }\nFLIP (k)",
      "grid=bytes" },
  { "kernel void k (global uchar *decoder_out, global uchar *b" SIZES
    ") { global uchar *a = decoder_out;" XY AT_XY,
      "", "\"decoder_out\" is taken for it" },
  { "kernel void k (" FRAMES SIZES
    ") { local uchar tile[64]; int i = get_group_id (0) * 64 + get_local_id "
    "(0), n = width * height; tile[get_local_id (0)] = a[min (i ^ 63, n - 1)]; "
    "barrier (CLK_LOCAL_MEM_FENCE); if (i < n) b[get_global_id (0)] = 255 - "
    "tile[63 - get_local_id (0)]; }",
      "grid=bytes group-size=64" },
  { "kernel void k (int width, global const uchar *a, global const int *flip, "
    "global uchar *b) {" XY "b[y * width + x] = flip[0] - a[y * width + x]; }",
      "parameters=\"p,flip=<255>\"" },
  { "kernel void k (" FRAMES
    ", int src_stride) { int width = src_stride;" XY AT_XY,
      "" },
  { "kernel void tiled (local int *t) { barrier (CLK_LOCAL_MEM_FENCE); } /* "
    "get_local_id */ kernel __attribute__ ((reqd_work_group_size (16, 16, 1))) "
    "void k (" FRAMES ", int src_stride, int dst_stride) {" XY
    "b[y * dst_stride + x] = 255 - a[y * src_stride + x]; }",
      "kernel=k" },
};

#define N_MAIN_HABITS 8

static void
check_warning (Rig *rig, const gchar *warning)
{
  rig_expect_eos (rig);
  fail_unless_equals_int (
      log_count (rig->log, GST_MESSAGE_WARNING, ""), warning != NULL);
  if (warning)
    log_expect (rig->log, GST_MESSAGE_WARNING, warning, NULL);
}

/* As a decoder's, with rows that are padded further than usual. */
static void
pass_padded_frame (Rig *rig)
{
  g_autoptr (GstBuffer) input = make_frame_with_layout (
      &rig->in, (gsize) 400 * rig->in.height + 16, 16, 400);
  g_autoptr (GstBuffer) output =
      gst_harness_push_and_pull (rig->h, gst_buffer_ref (input));

  check_pixels (input, &rig->in, output, &rig->in, rig->reference, NULL);
}

static void
try_habit (guint habit, Driver driver)
{
  if (!use_driver (driver))
    return;
  g_autoptr (Rig) rig =
      rig_new_filter (habits[habit].text, habits[habit].settings, "GRAY8");

  rig->reference = reference_invert;
  rig_set_input (rig, "GRAY8", driver == DRIVER_POCL ? 322 : 331, 70);
  rig_pass (rig, 3);
  pass_padded_frame (rig);
  check_warning (rig, habits[habit].warning);
}

GST_START_TEST (test_habit_gives_the_authors_picture)
{
  try_habit (__i__, DRIVER_POCL);
}
GST_END_TEST;

GST_START_TEST (test_habit_works_on_other_devices)
{
  try_habit (__i__ / 2, __i__ % 2 ? DRIVER_RUSTICL : DRIVER_POCL_DISCRETE);
}
GST_END_TEST;

GST_START_TEST (test_habit_works_inside_a_chain)
{
  use_pocl (1, "discrete");
  g_autofree gchar *line =
      g_strdup_printf ("clfilter kernel=invert ! clfilter source=\"%s\" %s ! "
                       "clfilter kernel=invert",
          habits[__i__].text, habits[__i__].settings);
  g_autoptr (Rig) rig = rig_new_bin (line);

  rig->reference = reference_invert;
  rig_set_input (rig, "GRAY8", 331, 70);

  /* A kernel with no stride ends the chain until its first output is seen. */
  rig_pass (rig, 1);
  faults_reset_counts ();
  rig_pass (rig, 3);
  fail_unless_equals_int (faults_get_counts ().uploads, 3);
}
GST_END_TEST;

GST_START_TEST (test_pointers_in_an_unknown_order_get_a_warning_and_a_copy)
{
  use_path (__i__, 1, "");
  g_autoptr (Rig) rig = rig_new_filter (
      "kernel void k (global uchar *b, global uchar *a" SIZES ") {" XY AT_XY,
      "", "GRAY8");

  rig_set_input (rig, "GRAY8", 64, 8);
  g_autoptr (GstBuffer) input = make_frame (&rig->in, 0);
  g_autoptr (GstBuffer) original = make_frame (&rig->in, 0);
  gst_buffer_unref (gst_harness_push_and_pull (rig->h, gst_buffer_ref (input)));
  fail_unless (have_same_bytes (input, original));
  log_expect (rig->log, GST_MESSAGE_WARNING, "\"b\" is taken for it",
      "Declare the input const", NULL);
}
GST_END_TEST;

GST_START_TEST (test_output_that_stays_unwritten_gets_one_warning)
{
  static const gchar *const cases[][4] = {
    { "kernel void k (" FRAMES ") { int i = get_global_id (0); b[i] = a[i]; }",
        "", "GRAY8", "set grid=pixels" },
    { "kernel void k (" FRAMES ") { int i = get_global_id (0); b[i] = a[i]; }",
        "grid=pixels", "RGB", "set grid=bytes" },
    { "kernel void k (" IMAGES
      ") { write_imagef (b, (int2) (get_global_id (0), 0), 1); }",
        "", "BGR", "most of its first output unwritten" },
  };

  use_path (__i__ % N_PATHS, 1, "");
  g_autoptr (Rig) rig =
      rig_new_filter (cases[__i__][0], cases[__i__][1], cases[__i__][2]);
  rig_push (rig, 3);
  check_warning (rig, cases[__i__][3]);
}
GST_END_TEST;

GST_START_TEST (test_image_has_red_first_in_any_format)
{
  static const gchar *const formats[] = { "RGB", "xBGR", "RGBA", "GRAY16_LE" };

  use_pocl (1, "");
  g_autoptr (Rig) rig =
      rig_new_filter ("kernel void k (" IMAGES ") {" XY
                      "uint4 p = read_imageui (a, (int2) (x, y)); uint v = "
                      "SRC_PIXEL_SIZE == 2 ? p.x : gst_luma (p); write_imageui "
                      "(b, (int2) (x, y), (uint4) (v, v, v, p.w)); }",
          "", formats[__i__]);
  rig_pass (rig, 2);
}
GST_END_TEST;

GST_START_TEST (test_device_without_images_is_left_out)
{
  use_pocl (2, "device=0 no-images");
  g_autoptr (Rig) rig =
      rig_new_filter (habits[N_MAIN_HABITS - 1].text, "", "GRAY8");

  rig->reference = reference_invert;
  rig_pass (rig, 3);
  log_expect (rig->log, GST_MESSAGE_WARNING, "Only some devices",
      "has no images", NULL);
}
GST_END_TEST;

#define IN_A_LOOP \
  "for (int i = 0; i <= a[own]; i++) if (tile[i & 31] + i < 999)" FROM_TILE

GST_START_TEST (test_work_items_may_part_after_a_barrier)
{
  static const gchar *const ends[] = {
    INSIDE "{ if (own & 1)" FROM_TILE "else " IN_A_LOOP "} }",
    "if (x >= width) return; else if (y >= height) return (void) 0; if (own & "
    "1) {" FROM_TILE "return; }" IN_A_LOOP "}",
  };
  g_autofree gchar *text = g_strconcat (
      READ_TILE ("", "", "local uchar tile[32];"), ends[__i__ % 2], NULL);

  use_pocl (1, "");
  g_autoptr (Rig) rig = rig_new_filter (text,
      __i__ / 2 ? "group-size=8x4 build-options=-cl-opt-disable"
                : "group-size=8x4 build-options=-Werror",
      "GRAY8");
  rig->reference = reference_invert;
  rig_set_input (rig, "GRAY8", 322, 70);
  rig_pass (rig, 1);
}
GST_END_TEST;

GST_START_TEST (test_tiled_kernel_keeps_its_bands)
{
  use_pocl (1, "");
  g_autoptr (Rig) rig = rig_new_filter (habits[3].text, "", "GRAY8");

  rig->reference = reference_invert;
  rig_set_input (rig, "GRAY8", 322, 70);
  rig_pass (rig, 1);
  fail_unless_equals_int (faults_get_counts ().launches, 18);
}
GST_END_TEST;

static const gchar *const refusals[][4] = {
  { "kernel void k (" FRAMES ") { b[get_local_id (0)] = 0; }",
      "group-size=16x16", "67x5 is no multiple of the group size 16x16" },
  { TILED ("__attribute__ ((reqd_work_group_size (8, 4, 1)))", "",
        "local uchar tile[32];"),
      "group-size=64", "requires work groups of 8x4" },
  { TILED ("", ", local uchar *tile", ""), "group-size=4x8",
      "give its number of items" },
  { TILED ("", ", local uchar *tile", ""),
      "group-size=4x8 parameters=p,tile=16000000", "CL_DEVICE_LOCAL_MEM_SIZE" },
  { "kernel void k (" IMAGES ", read_only image2d_t c) {}", "", "use clmixer" },
  { "kernel void k (read_only image2d_t a, global uchar *b) {}", "",
      "or pointers for both" },
  { "kernel void k (global const uchar4 *a, global uchar4 *b) {}", "",
      "set formats=RGBx" },
  { "kernel void k (global const uchar4 *a, global uchar4 *b) {}", "grid=bytes",
      "set grid=pixels", "RGBA" },
  { "#ifdef UNUSED\nkernel void k (" FRAMES
    ") {}\n#endif\n#define MAKE(name) kernel void name (" FRAMES
    ") { b[get_global_id (0)] = 0; }\nMAKE (k)",
      "group-size=1", "must be written out" },
  { "kernel void k (" IMAGES ") {}", "formats=I420 output=gray8",
      "cannot make GRAY8 of I420", "I420" },
  { "kernel void k (" FRAMES ") {}", "formats=nv12",
      "only a kernel that takes images runs on NV12", "NV12" },
};

GST_START_TEST (test_refusal_says_what_to_change)
{
  use_pocl (1, "");
  g_autoptr (Rig) rig = rig_new_filter (refusals[__i__][0], refusals[__i__][1],
      refusals[__i__][3] ? refusals[__i__][3] : "GRAY8");

  rig_expect_refusal (rig, refusals[__i__][2]);
  fail_unless_equals_int (faults_get_counts ().launches, 0);
}
GST_END_TEST;

GST_START_TEST (
    test_upstream_with_a_choice_is_offered_the_formats_of_the_kernel)
{
  static const struct
  {
    const gchar *settings, *format;
    gboolean taken;
  } cases[] = { { "", "I420", FALSE }, { "", "ARGB64", FALSE },
    { "formats=\"rgba, I420\"", "I420", TRUE },
    { "formats=RGBA", "RGB", FALSE } };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (GstElement) element = launch ("clfilter %s", cases[i].settings);
    g_autoptr (GstCaps) all =
        gst_pad_get_pad_template_caps (element->sinkpads->data);
    g_autoptr (GstCaps) offered =
        gst_pad_query_caps (element->sinkpads->data, all);
    g_autoptr (GstCaps) caps = gst_caps_new_simple (
        "video/x-raw", "format", G_TYPE_STRING, cases[i].format, NULL);

    fail_unless_equals_int (
        gst_caps_can_intersect (offered, caps), cases[i].taken);
    fail_unless (gst_pad_query_accept_caps (element->sinkpads->data, caps));
  }
}
GST_END_TEST;

GST_START_TEST (
    test_any_output_has_the_size_and_format_that_downstream_asks_for)
{
  use_pocl (1, "");
  g_autoptr (GstBuffer) input =
      make_noise ("video/x-raw,format=BGR,width=30,height=8");
  g_autoptr (GstSample) sample = convert_buffer (
      "clfilter output=any formats=BGR,ARGB64 source=\"kernel void k (" FRAMES
          SIZES
      ", int src_stride, int dst_stride, int dst_width, int dst_height) {" XY
      "gst_write (b, dst_stride, x, y, gst_read (a, src_stride, x * width / "
      "dst_width, y * height / dst_height)); }\"",
      "video/x-raw,format=BGR,width=30,height=8",
      "video/x-raw,format=ARGB64,width=15,height=16", input);
  guint16 out[16][15][4];
  guint8 in[8][92];

  gst_buffer_extract (input, 0, in, sizeof in);
  fail_unless_equals_int (
      gst_buffer_extract (gst_sample_get_buffer (sample), 0, out, sizeof out),
      sizeof out);
  for (gsize i = 0; i < G_N_ELEMENTS (out) * G_N_ELEMENTS (out[0]) * 4; i++) {
    const gsize y = i / 60, x = i / 4 % 15, c = i % 4;

    fail_unless_equals_int (
        out[y][x][c], c ? 257 * in[y / 2][6 * x + 3 - c] : 65535);
  }
}
GST_END_TEST;

static gchar *
save (const gchar *folder, const gchar *name, const gchar *text)
{
  gchar *path = g_build_filename (folder, name, NULL);

  fail_unless (g_file_set_contents (path, text, -1, NULL));
  return path;
}

GST_START_TEST (test_includes_are_found_beside_the_file_and_in_any_folder)
{
  g_autofree gchar *home = g_dir_make_tmp ("it's my é-XXXXXX", NULL);
  g_autofree gchar *other = g_dir_make_tmp ("a folder-XXXXXX", NULL);
  g_autofree gchar *options = g_strdup_printf ("-I \"%s\" -DWHITE=255", other);
  gchar *paths[] = {
    save (home, "main.cl",
        "/*\n#include \"absent.h\" */\n#if 0\n#include "
        "\"common.h\"\n#endif\n#include \"common.h\" /* a\nb */\n#include "
        "\"common.h\"\n#ifdef BREAK\noops\n#endif\nkernel void k (" FRAMES
        ") {" XY "b[at (x, y)] = FLIP - a[at (x, y)]; }"),
    save (home, "common.h",
        "\xef\xbb\xbf#pragma once\r\n#include <flip.h>\r\nint at (int x, int "
        "y) { return y * get_global_size (0) + x; }"),
    save (other, "flip.h",
        "#ifndef FLIP\n#define FLIP WHITE\n#include \"flip.h\"\n#endif\n"),
  };

  if (use_driver (__i__ ? DRIVER_RUSTICL : DRIVER_POCL)) {
    for (guint broken = 0; broken < 2; broken++) {
      g_autoptr (GstElement) element = launch ("clfilter");
      g_autofree gchar *all =
          g_strconcat (options, broken ? " -DBREAK" : "", NULL);

      g_object_set (element, "location", paths[0], "build-options", all, NULL);
      g_autoptr (Rig) rig = rig_new_for (element);
      rig->reference = reference_invert;
      rig_set_input (rig, "GRAY8", 67, 5);
      if (broken)
        rig_expect_refusal (rig, "main.cl:10:1");
      else
        rig_pass (rig, 1);
    }
  }
  for (guint i = 0; i < G_N_ELEMENTS (paths); i++) {
    fail_if (g_remove (paths[i]));
    g_free (paths[i]);
  }
  fail_if (g_remove (home) || g_remove (other));
}
GST_END_TEST;

GST_START_TEST (test_grid_is_not_rounded_up_by_the_size_of_the_input)
{
  use_pocl (1, "");
  g_autoptr (Rig) rig = rig_new_bin (
      "clfilter output=any group-size=16x16 source=\"kernel void k (" FRAMES
          SIZES ") {}\" ! capsfilter caps=video/x-raw,width=40,height=40");

  rig_set_input (rig, "GRAY8", 64, 64);
  rig_expect_refusal (rig, "40x40 is no multiple", "dst_width");
}
GST_END_TEST;

GST_START_TEST (test_guarded_headers_that_include_each_other_stay_small)
{
  g_autofree gchar *folder = g_dir_make_tmp ("headers-XXXXXX", NULL);
  g_autofree gchar *settings = g_strdup_printf ("build-options=-I%s", folder);
  g_autoptr (GString) includes = g_string_new (NULL);
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < 24; i++) {
    g_autofree gchar *name = g_strdup_printf ("%u.h", i);
    g_autofree gchar *text = g_strdup_printf (
        "#ifndef H%u\n#define H%u\n%s#endif\n", i, i, includes->str);

    g_ptr_array_add (paths, save (folder, name, text));
    g_string_append_printf (includes, "#include \"%s\"\n", name);
  }
  use_pocl (1, "");
  g_autoptr (Rig) rig = rig_new_filter (
      g_string_append (includes, habits[0].text)->str, settings, "GRAY8");
  rig->reference = reference_invert;
  rig_pass (rig, 1);
  for (guint i = 0; i < paths->len; i++)
    fail_if (g_remove (paths->pdata[i]));
  fail_if (g_remove (folder));
}
GST_END_TEST;

GST_START_TEST (test_includes_are_read_as_the_compiler_reads_them)
{
  static const gchar *const heads[] = {
    ("#ifdef NEVER\n#define FILE \"absent.h\"\n#else\n#define FILE "
     "\"a.h\"\n#endif\n#include FILE\n"),
    "#include \"twice.h\"\n",
    "#include \"long.h\"\n",
  };
  g_autofree gchar *home = g_dir_make_tmp ("my kernels-XXXXXX", NULL);
  g_autofree gchar *text = g_strconcat (heads[__i__],
      "kernel void k (" FRAMES SIZES ") {" XY
      "b[y * width + x] = FLIP - a[y * width + x]; }",
      NULL);
  g_autoptr (GString) comments =
      g_string_new ("#ifndef FLIP\n#define FLIP 255\n");

  /* A scan whose time grows with the square of these would never end. */
  for (guint i = 0; i < 200000; i++)
    g_string_append (comments, "// a comment\r\n");
  gchar *paths[] = { save (home, "main.cl", text),
    save (home, "a.h", "#define FLIP 255\n"),
    save (home, "twice.h",
        "#ifndef TWICE\n#define TWICE\n#include \"twice.h\"\n#else\n#define "
        "FLIP 255\n#endif\n"),
    save (home, "long.h", g_string_append (comments, "#endif\n")->str) };

  use_pocl (1, "");
  g_autoptr (Rig) rig = rig_new ("clfilter location=\"%s\"", paths[0]);
  rig->reference = reference_invert;
  rig_set_input (rig, "GRAY8", 68, 5);
  rig_pass (rig, 1);
  for (guint i = 0; i < G_N_ELEMENTS (paths); i++) {
    fail_if (g_remove (paths[i]));
    g_free (paths[i]);
  }
  fail_if (g_remove (home));
}
GST_END_TEST;

static Suite *
foreign_suite (void)
{
  Suite *suite = suite_create ("foreign");
  TCase *tc = add_case (suite);

  add_shared_test (tc, test_habit_gives_the_authors_picture,
      few_or_all (N_MAIN_HABITS + 2, G_N_ELEMENTS (habits)));
  add_sampled_test (
      tc, test_habit_works_on_other_devices, 2 * N_MAIN_HABITS, 7);
  add_sampled_test (tc, test_habit_works_inside_a_chain, N_MAIN_HABITS, 7);
  tcase_add_loop_test (tc, test_work_items_may_part_after_a_barrier, 0, 4);
  add_shared_test (
      tc, test_pointers_in_an_unknown_order_get_a_warning_and_a_copy, N_PATHS);
  add_sampled_test (
      tc, test_output_that_stays_unwritten_gets_one_warning, 3, 3);
  add_sampled_test (tc, test_image_has_red_first_in_any_format, 4, 4);
  tcase_add_test (tc, test_device_without_images_is_left_out);
  tcase_add_test (tc, test_tiled_kernel_keeps_its_bands);
  add_sampled_test (
      tc, test_refusal_says_what_to_change, G_N_ELEMENTS (refusals), 2);
  tcase_add_test (
      tc, test_upstream_with_a_choice_is_offered_the_formats_of_the_kernel);
  add_shared_test (
      tc, test_any_output_has_the_size_and_format_that_downstream_asks_for, 1);
  add_sampled_test (
      tc, test_includes_are_found_beside_the_file_and_in_any_folder, 2, 2);
  add_shared_test (tc, test_grid_is_not_rounded_up_by_the_size_of_the_input, 1);
  add_shared_test (
      tc, test_guarded_headers_that_include_each_other_stay_small, 1);
  add_shared_test (tc, test_includes_are_read_as_the_compiler_reads_them, 3);
  return suite;
}

GST_CHECK_MAIN (foreign);
