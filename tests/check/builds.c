/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A program depends on the formats alone, so that nothing else makes the video
 * wait for a compiler. */

#include "convert.h"

static const struct
{
  gint width, height;
} sizes[] = { { 96, 54 }, { 48, 27 }, { 192, 108 }, { 67, 41 }, { 5, 3 },
  { 700, 9 }, { 10, 300 } };

static const gchar *const methods[] = { "bilinear", "nearest", "bicubic",
  "lanczos" };

static gchar *
make_caps (const gchar *format, guint size)
{
  size %= G_N_ELEMENTS (sizes);
  return g_strdup_printf ("video/x-raw,format=%s,width=%d,height=%d", format,
      sizes[size].width, sizes[size].height);
}

static GstBuffer *
make_cropped (const gchar *caps, GstVideoRectangle area)
{
  const GstVideoInfo info = info_of (caps);
  GstBuffer *buffer = make_noise (caps);
  GstVideoCropMeta *crop = gst_buffer_add_video_crop_meta (buffer);

  gst_buffer_add_video_meta (
      buffer, 0, GST_VIDEO_INFO_FORMAT (&info), info.width, info.height);
  *crop = (GstVideoCropMeta){ crop->meta, area.x, area.y, area.w, area.h };
  return buffer;
}

/* Takes @input, and returns the output. */
static GstBuffer *
pass_converted (Rig *rig, GstBuffer *input, Conversion conversion)
{
  GstBuffer *output =
      gst_harness_push_and_pull (rig->h, gst_buffer_ref (input));
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (rig->h->sinkpad);
  g_autoptr (GstSample) sample = gst_sample_new (output, caps, NULL, NULL);

  fail_unless (get_error (conversion, input, sample) <= 1);
  gst_buffer_unref (input);
  return output;
}

GST_START_TEST (test_no_size_crop_or_method_builds_a_program)
{
  use_path (__i__, 1, "");
  g_autoptr (Rig) rig = rig_new ("clconvert add-borders=false");
  guint programs = 0;

  for (guint i = 0; i < 2 * G_N_ELEMENTS (sizes); i++) {
    g_autofree gchar *from = make_caps ("I420", i / 2),
                     *to = make_caps ("BGRx", 3 * i);
    const gchar *method = methods[i % G_N_ELEMENTS (methods)];
    const GstVideoInfo in = info_of (from);
    const GstVideoRectangle area = { 1, 1, in.width - 2, in.height - 1 };

    gst_util_set_object_arg (G_OBJECT (rig->h->element), "method", method);
    gst_harness_set_sink_caps_str (rig->h, to);
    gst_harness_set_src_caps_str (rig->h, from);
    gst_buffer_unref (pass_converted (
        rig, make_noise (from), (Conversion){ &in, NULL, method }));
    programs = i ? programs : faults_get_counts ().programs;
    gst_buffer_unref (pass_converted (rig, make_cropped (from, area),
        (Conversion){ &in, NULL, method, .from = area }));
  }
  fail_unless (programs > 0);
  fail_unless_equals_int (faults_get_counts ().programs, programs);
}
GST_END_TEST;

GST_START_TEST (test_moving_crop_keeps_its_pool_and_its_tables)
{
  const gchar *whole = "video/x-raw,format=I420,width=96,height=54";
  const GstVideoInfo in = info_of (whole);
  g_autoptr (GstBuffer) first = NULL;

  use_pocl (1, "discrete");
  g_autoptr (Rig) rig = rig_new ("clconvert add-borders=false");
  gst_harness_set_caps_str (rig->h,
      "video/x-raw,format=I420,width=64,height=36",
      "video/x-raw,format=BGRx,width=96,height=54");
  for (gint i = 1; i <= 9; i++) {
    const GstVideoRectangle area = { 2 * i, 2 * i, 64, 36 };
    g_autoptr (GstBuffer) output =
        pass_converted (rig, make_cropped (whole, area),
            (Conversion){ &in, NULL, "bilinear", .from = area });

    first = first ? first : gst_buffer_ref (output);
    fail_unless (output->pool && output->pool == first->pool);
  }
  fail_unless_equals_int (faults_get_counts ().tables, 1);
}
GST_END_TEST;

static const struct
{
  const gchar *kernel, *parameters[2];
} shipped[] = {
  { "threshold", { "p,level=9", "p,level=200" } },
  { "blur", { "p,radius=1", "p,radius=40" } },
  { "gaussian", { "p,sigma=0.5", "p,sigma=7" } },
  { "median", { "p,radius=1", "p,radius=3" } },
  { "convolve", { "p,mask=<1>", "p,mask=<1,2,1,2,4,2,1,2,1>" } },
  { "histogram3d", { "p,bins=4", "p,bins=40" } },
};

GST_START_TEST (test_no_size_or_parameter_builds_a_shipped_kernel)
{
  use_pocl (1, "");
  for (guint k = 0; k < G_N_ELEMENTS (shipped); k++) {
    g_autoptr (Rig) rig = rig_new ("clfilter kernel=%s", shipped[k].kernel);
    guint programs = 0;

    for (guint i = 0; i < G_N_ELEMENTS (sizes); i++) {
      gst_util_set_object_arg (G_OBJECT (rig->h->element), "parameters",
          shipped[k].parameters[i % 2]);
      rig_set_input (rig, "RGB", sizes[i].width, sizes[i].height);
      rig_push (rig, 1);
      gst_buffer_unref (gst_harness_pull (rig->h));
      programs = i ? programs : faults_get_counts ().programs;
    }
    fail_unless (faults_get_counts ().programs == programs,
        "%s was built again", shipped[k].kernel);
  }
}
GST_END_TEST;

static Suite *
builds_suite (void)
{
  Suite *suite = suite_create ("builds");
  TCase *tc = add_case (suite);

  tcase_add_loop_test (tc, test_no_size_crop_or_method_builds_a_program, 0,
      few_or_all (1, N_PATHS));
  tcase_add_test (tc, test_moving_crop_keeps_its_pool_and_its_tables);
  tcase_add_test (tc, test_no_size_or_parameter_builds_a_shipped_kernel);
  return suite;
}

GST_CHECK_MAIN (builds);
