/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* clgrayscale's pixels: formats, sizes, layouts and colorimetry. */

#include <math.h>

#include "rig.h"

static const gchar *const rgb_formats[] = { "RGB", "BGR", "RGBx", "BGRx",
  "xRGB", "xBGR", "RGBA", "BGRA", "ARGB", "ABGR" };
static const gchar *const luma_formats[] = { "I420", "YV12", "NV12", "YUY2",
  "GRAY8" };
static const gint sizes[][2] = { { 1, 1 }, { 2, 3 }, { 3, 2 }, { 5, 5 },
  { 31, 2 }, { 32, 2 }, { 33, 3 }, { 321, 7 }, { 854, 3 }, { 1, 4099 },
  { 4099, 1 }, { 16384, 2 } };

static void
pass_all_sizes (Rig *rig, const gchar *format)
{
  for (guint i = 0; i < G_N_ELEMENTS (sizes); i++) {
    rig_set_input (rig, format, sizes[i][0], sizes[i][1]);
    rig_pass (rig, 1);
  }
}

static void
want_output (Rig *rig, const gchar *format, const gchar *colorimetry)
{
  g_autofree gchar *caps = g_strdup_printf ("video/x-raw,format=%s%s%s", format,
      colorimetry ? ",colorimetry=" : "", colorimetry ? colorimetry : "");

  gst_harness_set_sink_caps_str (rig->h, caps);
}

static void
pass_buffer (Rig *rig, GstBuffer *input)
{
  g_autoptr (GstBuffer) output =
      gst_harness_push_and_pull (rig->h, gst_buffer_ref (input));
  GstVideoInfo out = rig_get_output (rig);

  check_pixels (input, &rig->in, output, &out, rig->reference, NULL);
  gst_buffer_unref (input);
}

GST_START_TEST (test_all_colours_equal_the_formula)
{
  if (!use_driver (__i__))
    return;
  g_autoptr (Rig) rig = rig_new ("clgrayscale");
  guint8 *data = g_malloc (3 << 24);

  for (gsize i = 0; i < 1 << 24; i++)
    GST_WRITE_UINT24_BE (data + 3 * i, i);
  rig_set_input (rig, "RGB", 4096, 4096);
  pass_buffer (rig, gst_buffer_new_wrapped (data, 3 << 24));
}
GST_END_TEST;

GST_START_TEST (test_all_formats_are_exact_at_awkward_sizes)
{
  if (!use_driver (__i__))
    return;

  for (guint i = 0; i < 2 * G_N_ELEMENTS (rgb_formats);
       i += few_or_all (5, 1)) {
    g_autoptr (Rig) rig = rig_new ("clgrayscale");

    if (i % 2)
      want_output (rig, rgb_formats[i / 2], NULL);
    pass_all_sizes (rig, rgb_formats[i / 2]);
    fail_unless_equals_string (
        rig_get_output (rig).finfo->name, i % 2 ? rgb_formats[i / 2] : "GRAY8");
  }
}
GST_END_TEST;

GST_START_TEST (test_sizes_are_exact_with_any_work_group_limit)
{
  use_path (__i__ % N_PATHS, 1, "");
  if (__i__ >= N_PATHS)
    g_setenv ("POCL_MAX_WORK_GROUP_SIZE", "1", TRUE);
  g_autoptr (Rig) rig = rig_new ("clgrayscale");

  pass_all_sizes (rig, "RGB");
  rig_set_input (rig, "RGB", 757, 757);
  rig_pass (rig, 1);
}
GST_END_TEST;

GST_START_TEST (test_frame_of_several_launches_is_exact)
{
  use_path (__i__, 1, "");
  g_autoptr (Rig) rig = rig_new ("clgrayscale");

  rig_set_input (rig, "RGB", 16384, 1031);
  rig_pass (rig, 1);
  fail_unless_equals_int (faults_get_counts ().launches, 2);
}
GST_END_TEST;

GST_START_TEST (test_row_padding_is_zero)
{
  use_path (__i__, 1, "");
  g_autoptr (Rig) rig = rig_new ("clgrayscale");

  rig_set_input (rig, "RGB", 5, 3);
  for (guint i = 0; i < 4; i++) {
    g_autoptr (GstBuffer) output =
        gst_harness_push_and_pull (rig->h, make_frame (&rig->in, i));

    fail_unless_equals_int (gst_buffer_get_size (output), 24);
    for (gsize y = 0; y < 3; y++)
      fail_unless_equals_int (
          gst_buffer_memcmp (output, 8 * y + 5, "\0\0\0", 3), 0);
    gst_buffer_memset (output, 0, 0xff, 24);
  }
}
GST_END_TEST;

GST_START_TEST (test_any_stride_and_offset_is_exact)
{
  if (!use_driver (__i__))
    return;
  g_autoptr (Rig) rig = rig_new ("clgrayscale");

  rig_set_input (rig, "RGB", 322, 4);
  pass_buffer (rig, make_frame_with_layout (&rig->in, 3864, 0, 966));
  pass_buffer (
      rig, make_frame_with_layout (&rig->in, 13 + 3 * 1024 + 966, 13, 1024));
  pass_buffer (rig, make_frame_with_layout (&rig->in, 8000, 1, 967));
  pass_buffer (rig, make_frame (&rig->in, 0));

  g_autoptr (GstBuffer) whole = make_frame (&rig->in, 1);
  GstBuffer *split = gst_buffer_copy_region (
      whole, GST_BUFFER_COPY_MEMORY | GST_BUFFER_COPY_DEEP, 0, 1000);
  pass_buffer (rig,
      gst_buffer_append (split,
          gst_buffer_copy_region (whole, GST_BUFFER_COPY_MEMORY, 1000, -1)));
}
GST_END_TEST;

static const struct
{
  gsize size, offset;
  gint stride; /* 0: no meta */
  const gchar *parts[3];
} bad_buffers[] = {
  { 3864, 0, 0, { "3864", "3872", "padding to 968 bytes, or a GstVideoMeta" } },
  { 0, 0, 0, { "has 0 bytes", "3872" } },
  { 3871, 0, 0, { "3871", "3872" } },
  { 17, 0, 0, { "has 17 bytes", "3872" } },
  { 3863, 0, 966, { "3863", "3864" } },
  { 4000, G_MAXSIZE - 100, 966, { "4000", "offset" } },
  { 4000, 0, 965, { "stride of 965", "966" } },
  { 4000, 2903, -968, { "stride of -968" } },
  { 4000, 3035, -968, { "stride of -968", "4000 bytes" } },
};

GST_START_TEST (test_bad_buffer_is_the_streams_error)
{
  use_pocl (1, "");
  g_autoptr (Rig) rig = rig_new ("clgrayscale");
  const gchar *const *parts = bad_buffers[__i__].parts;
  GError *error;

  rig_set_input (rig, "RGB", 322, 4);
  rig_push (rig, 2);
  GstBuffer *bad = bad_buffers[__i__].stride
      ? make_frame_with_layout (&rig->in, bad_buffers[__i__].size,
            bad_buffers[__i__].offset, bad_buffers[__i__].stride)
      : gst_buffer_new_allocate (NULL, bad_buffers[__i__].size, NULL);
  fail_unless_equals_int (gst_harness_push (rig->h, bad), GST_FLOW_ERROR);

  log_expect (rig->log, GST_MESSAGE_ERROR, parts[0], parts[1], parts[2], NULL);
  gst_message_parse_error (
      log_get (rig->log, GST_MESSAGE_ERROR, "", 0), &error, NULL);
  fail_unless (error->domain == GST_STREAM_ERROR);
  g_error_free (error);
  fail_unless_equals_int (gst_harness_buffers_in_queue (rig->h), 2);
  fail_unless_equals_uint64 (
      get_device_stat (rig->h->element, 0, "failures"), 0);
}
GST_END_TEST;

/* Of white, black, red, green and blue. */
static const struct
{
  const gchar *weights, *format, *asked, *stated;
  gint height;
  guint8 values[5];
} colorimetries[] = {
  { "auto", "GRAY8", NULL, "1:4:0:0", 1080, { 255, 0, 76, 150, 29 } },
  { "auto", "GRAY8", "bt601", "bt601", 1, { 235, 16, 81, 145, 41 } },
  { "auto", "GRAY8", "bt709", "bt709", 1, { 235, 16, 63, 173, 32 } },
  { "bt709", "GRAY8", NULL, "1:3:0:0", 1, { 255, 0, 54, 182, 18 } },
  { "bt2020", "GRAY8", NULL, "1:6:0:0", 1, { 255, 0, 67, 173, 15 } },
  { "bt709", "GRAY8", "{bt601,bt709}", "bt709", 1, { 235, 16, 63, 173, 32 } },
  { "bt709", "RGB", NULL, "sRGB", 1, { 255, 0, 54, 182, 18 } },
  { "auto", "I420", NULL, "bt601", 480, { 235, 16, 81, 145, 41 } },
  { "auto", "NV12", NULL, "bt709", 720, { 235, 16, 63, 173, 32 } },
  { "bt601", "I420", NULL, "bt601", 720, { 235, 16, 81, 145, 41 } },
};

static void
expect_primaries (Rig *rig, const guint8 *values)
{
  static const guint8 colours[] = { 255, 255, 255, 0, 0, 0, 255, 0, 0, 0, 255,
    0, 0, 0, 255 };
  GstBuffer *input = make_frame (&rig->in, 0);
  GstMapInfo map;

  gst_buffer_fill (input, 0, colours, sizeof colours);
  g_autoptr (GstBuffer) output = gst_harness_push_and_pull (rig->h, input);
  GstVideoInfo out = rig_get_output (rig);

  gst_buffer_map (output, &map, GST_MAP_READ);
  for (gint x = 0; x < 5; x++)
    fail_unless_equals_int (
        picture_get (&(Picture){ &out, map.data, 0 }, x, 0).v[1], values[x]);
  gst_buffer_unmap (output, &map);
}

GST_START_TEST (test_caps_state_what_was_computed)
{
  use_pocl (1, "");
  g_autoptr (Rig) rig =
      rig_new ("clgrayscale weights=%s", colorimetries[__i__].weights);

  want_output (rig, colorimetries[__i__].format, colorimetries[__i__].asked);
  rig_set_input (rig, "RGB", 40, colorimetries[__i__].height);
  expect_primaries (rig, colorimetries[__i__].values);

  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (rig->h->sinkpad);
  fail_unless_equals_string (
      gst_structure_get_string (
          gst_caps_get_structure (caps, 0), "colorimetry"),
      colorimetries[__i__].stated);
}
GST_END_TEST;

GST_START_TEST (test_colorimetry_and_weights_change_while_playing)
{
  use_pocl (1, "");
  g_autoptr (Rig) rig = rig_new_rgb ("clgrayscale");

  expect_primaries (rig, colorimetries[0].values);
  gst_util_set_object_arg (G_OBJECT (rig->h->element), "weights", "bt709");
  expect_primaries (rig, colorimetries[3].values);
  gst_util_set_object_arg (G_OBJECT (rig->h->element), "weights", "auto");
  want_output (rig, "GRAY8", "bt601");
  expect_primaries (rig, colorimetries[1].values);
}
GST_END_TEST;

GST_START_TEST (test_weights_refuse_another_matrix)
{
  use_pocl (1, "");
  g_autoptr (Rig) rig = rig_new_rgb ("clgrayscale weights=bt709");

  want_output (rig, "GRAY8", "bt601");
  fail_unless_equals_int (gst_harness_push (rig->h, make_frame (&rig->in, 0)),
      GST_FLOW_NOT_NEGOTIATED);
  log_expect (rig->log, GST_MESSAGE_WARNING, "colorimetry", NULL);
}
GST_END_TEST;

static Pixel
scale_luma (
    const Picture *in, gint x, gint y, const KernelSettings *limited_out)
{
  const gboolean limited_in =
      in->info->colorimetry.range == GST_VIDEO_COLOR_RANGE_16_235;
  const gdouble luma = (picture_get (in, x, y).v[0] - (limited_in ? 16.0 : 0)) /
      (limited_in ? 219 : 255);
  const guint value = CLAMP (
      lround (limited_out->level ? 16 + 219 * luma : 255 * luma), 0, 255);

  return (Pixel){ { value, value, value, 255 } };
}

static void
check_neutral_chroma (GstBuffer *buffer, const GstVideoInfo *info)
{
  GstVideoFrame frame;

  fail_unless (gst_video_frame_map (&frame, info, buffer, GST_MAP_READ));
  for (guint c = 1; c < GST_VIDEO_INFO_N_COMPONENTS (info); c++) {
    const gsize width = GST_VIDEO_FRAME_COMP_WIDTH (&frame, c);

    for (gsize i = 0; i < width * GST_VIDEO_FRAME_COMP_HEIGHT (&frame, c);
         i++) {
      if (GST_VIDEO_FRAME_COMP_DATA (
              &frame, c)[i / width * GST_VIDEO_FRAME_COMP_STRIDE (&frame, c) +
              i % width * GST_VIDEO_FRAME_COMP_PSTRIDE (&frame, c)] != 128)
        fail ("chroma is not neutral at %dx%d", info->width, info->height);
    }
  }
  gst_video_frame_unmap (&frame);
}

GST_START_TEST (test_luma_is_brought_to_the_output_range)
{
  static const gchar *const outputs[] = { "GRAY8", "I420", "NV12" };

  if (!use_driver (__i__))
    return;

  for (guint i = 0; i < G_N_ELEMENTS (luma_formats) * 3 * 2; i++) {
    g_autoptr (Rig) rig = rig_new ("clgrayscale");

    want_output (rig, outputs[i % 3], NULL);
    if (i / 3 % 2)
      gst_harness_add_propose_allocation_meta (
          rig->h, GST_VIDEO_META_API_TYPE, NULL);

    for (guint j = 0; j < G_N_ELEMENTS (sizes); j++) {
      rig_set_input (rig, luma_formats[i / 6], sizes[j][0], sizes[j][1]);
      g_autoptr (GstBuffer) input = make_frame (&rig->in, j);
      g_autoptr (GstBuffer) output =
          gst_harness_push_and_pull (rig->h, gst_buffer_ref (input));
      GstVideoInfo out = rig_get_output (rig);

      check_pixels (input, &rig->in, output, &out, scale_luma,
          &(KernelSettings){ .level = i % 3 > 0 });
      check_neutral_chroma (output, &out);
    }
  }
}
GST_END_TEST;

GST_START_TEST (test_rgb_to_yuv_has_neutral_chroma)
{
  use_path (__i__, 1, "");
  g_autoptr (Rig) rig = rig_new ("clgrayscale");

  want_output (rig, __i__ ? "NV12" : "I420", "1:4:0:0");
  rig_set_input (rig, "RGB", 321, 7);
  rig_pass (rig, 1);

  g_autoptr (GstBuffer) output =
      gst_harness_push_and_pull (rig->h, make_frame (&rig->in, 0));
  GstVideoInfo out = rig_get_output (rig);
  check_neutral_chroma (output, &out);
}
GST_END_TEST;

GST_START_TEST (test_only_the_luma_moves)
{
  use_pocl (1, "discrete");
  g_autoptr (Rig) rig = rig_new ("clgrayscale");

  rig_set_input (rig, "NV12", 64, 48);
  gst_buffer_unref (
      gst_harness_push_and_pull (rig->h, make_frame (&rig->in, 0)));
  fail_unless_equals_uint64 (faults_get_counts ().uploaded, 3072);
}
GST_END_TEST;

GST_START_TEST (test_nothing_moves_where_the_input_is_the_output)
{
  use_pocl (1, "discrete");
  g_autoptr (Rig) rig = rig_new ("clgrayscale");

  want_output (rig, __i__ ? "I420" : "GRAY8", NULL);
  rig_set_input (rig, __i__ ? "NV12" : "GRAY8", 64, 48);
  g_autoptr (GstBuffer) input = make_frame (&rig->in, 0);
  g_autoptr (GstBuffer) output =
      gst_harness_push_and_pull (rig->h, gst_buffer_ref (input));
  GstMapInfo from, to;

  gst_buffer_map (input, &from, GST_MAP_READ);
  gst_buffer_map_range (output, 0, 1, &to, GST_MAP_READ);
  fail_unless (from.data == to.data);
  gst_buffer_unmap (output, &to);
  gst_buffer_unmap (input, &from);
  fail_unless_equals_int (faults_get_counts ().launches, 0);
}
GST_END_TEST;

GST_START_TEST (test_padded_luma_is_shared_only_with_a_video_meta)
{
  use_pocl (1, "");
  g_autoptr (Rig) rig = rig_new ("clgrayscale");

  if (__i__)
    gst_harness_add_propose_allocation_meta (
        rig->h, GST_VIDEO_META_API_TYPE, NULL);
  rig_set_input (rig, "GRAY8", 33, 5);
  pass_buffer (rig, make_frame_with_layout (&rig->in, 400, 7, 64));
  g_autoptr (GstBuffer) output = gst_harness_push_and_pull (
      rig->h, make_frame_with_layout (&rig->in, 400, 7, 64));
  fail_unless_equals_int (gst_buffer_get_size (output), __i__ ? 400 : 180);
  fail_unless_equals_int (faults_get_counts ().launches, 0);
}
GST_END_TEST;

/* The bytes are elsewhere, as a decoder's surface may be. */
static gboolean
map_elsewhere (GstVideoMeta *meta, guint plane, GstMapInfo *map, gpointer *data,
    gint *stride, GstMapFlags flags)
{
  GstBuffer *real = gst_buffer_get_parent_buffer_meta (meta->buffer)->buffer;

  fail_unless (gst_buffer_map (real, map, flags));
  *data = map->data;
  *stride = meta->stride[plane];
  return TRUE;
}

static gboolean
unmap_elsewhere (GstVideoMeta *meta, guint plane, GstMapInfo *map)
{
  gst_buffer_unmap (
      gst_buffer_get_parent_buffer_meta (meta->buffer)->buffer, map);
  return TRUE;
}

GST_START_TEST (test_rows_that_run_upwards_and_a_metas_own_map_are_followed)
{
  use_path (__i__ % N_PATHS, 1, "");
  g_autoptr (Rig) rig = rig_new ("clgrayscale");

  rig_set_input (rig, __i__ < N_PATHS ? "RGB" : "GRAY8", 322, 4);
  pass_buffer (rig, make_frame_with_layout (&rig->in, 3870, 2904, -968));

  g_autoptr (GstBuffer) real = make_frame (&rig->in, 7);
  GstBuffer *input =
      make_frame_with_layout (&rig->in, 4000, 0, rig->in.stride[0]);
  gst_buffer_add_parent_buffer_meta (input, real);
  gst_buffer_get_video_meta (input)->map = map_elsewhere;
  gst_buffer_get_video_meta (input)->unmap = unmap_elsewhere;
  pass_buffer (rig, input);
}
GST_END_TEST;

GST_START_TEST (test_filters_gray_output_is_what_its_caps_say)
{
  use_pocl (1, "");
  g_autoptr (Rig) rig =
      rig_new ("clfilter kernel=blur parameters=p,radius=0 output=gray8");

  want_output (rig, "GRAY8", colorimetries[__i__].asked);
  rig_set_input (rig, "RGB", 40, 1);
  expect_primaries (rig, colorimetries[__i__].values);
}
GST_END_TEST;

static Suite *
grayscale_suite (void)
{
  Suite *suite = suite_create ("grayscale");
  TCase *tc = add_case (suite);

  add_sampled_test (tc, test_all_colours_equal_the_formula, N_DRIVERS, 2);
  add_shared_test (tc, test_all_formats_are_exact_at_awkward_sizes, N_DRIVERS);
  tcase_add_loop_test (
      tc, test_sizes_are_exact_with_any_work_group_limit, 0, 2 * N_PATHS);
  tcase_add_loop_test (tc, test_frame_of_several_launches_is_exact, 0, N_PATHS);
  add_shared_test (tc, test_row_padding_is_zero, N_PATHS);
  add_shared_test (tc, test_any_stride_and_offset_is_exact, N_DRIVERS);
  tcase_add_loop_test (
      tc, test_bad_buffer_is_the_streams_error, 0, G_N_ELEMENTS (bad_buffers));
  add_shared_test (
      tc, test_caps_state_what_was_computed, G_N_ELEMENTS (colorimetries));
  add_shared_test (tc, test_colorimetry_and_weights_change_while_playing, 1);
  add_shared_test (tc, test_weights_refuse_another_matrix, 1);
  add_shared_test (tc, test_luma_is_brought_to_the_output_range, N_DRIVERS);
  add_shared_test (tc, test_rgb_to_yuv_has_neutral_chroma, N_PATHS);
  add_shared_test (tc, test_only_the_luma_moves, 1);
  add_shared_test (tc, test_nothing_moves_where_the_input_is_the_output, 2);
  add_shared_test (tc, test_padded_luma_is_shared_only_with_a_video_meta, 2);
  add_shared_test (tc,
      test_rows_that_run_upwards_and_a_metas_own_map_are_followed, 2 * N_PATHS);
  add_shared_test (tc, test_filters_gray_output_is_what_its_caps_say, 3);
  return suite;
}

GST_CHECK_MAIN (grayscale);
