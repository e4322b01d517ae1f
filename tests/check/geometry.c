/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Where a conversion's samples come from, with no driver. */

#include "rig.h"

#include "convert/gstcltaps.h"
#include "video/gstclsizes.h"

#define ONE 16384

/* The weights are in 64ths. */
static const struct
{
  GstClResampling resampling;
  gint index, first, weights[8];
} samples[] = {
  { { GST_CL_METHOD_BILINEAR, { 0, 8, 1 }, { 0, 4, 1 }, 64 }, 1, 1,
      { 8, 24, 24, 8 } },
  { { GST_CL_METHOD_BILINEAR, { 0, 8, 1 }, { 0, 4, 1 }, 64 }, 0, 0,
      { 32, 24, 8 } },
  { { GST_CL_METHOD_BILINEAR, { 10, 4, 1 }, { 0, 8, 1 }, 64 }, 1, 10,
      { 48, 16 } },
  { { GST_CL_METHOD_NEAREST, { 0, 9, 1 }, { 2, 3, 1 }, 64 }, 3, 4, { 64 } },
  { { GST_CL_METHOD_BICUBIC, { 0, 8, 2, TRUE }, { 0, 8, 1 }, 64 }, 3, 0,
      { -4, 36, 36, -4 } },
  { { GST_CL_METHOD_CHROMA, { 0, 8, 2 }, { 0, 8, 1 }, 64 }, 2, 0, { 16, 48 } },
  { { GST_CL_METHOD_CHROMA, { 0, 8, 1 }, { 0, 8, 2 }, 64 }, 1, 2, { 32, 32 } },
  { { GST_CL_METHOD_CHROMA, { 0, 8, 1 }, { 0, 8, 2, TRUE }, 64 }, 1, 1,
      { 16, 32, 16 } },
};

static gint
weigh (const GstClResampling *resampling, gint index, GArray *weights)
{
  return gst_cl_resampling_weigh (resampling,
      gst_cl_resampling_locate (resampling, index),
      gst_cl_axis_get_first (&resampling->from),
      gst_cl_axis_get_end (&resampling->from) - 1, weights);
}

GST_START_TEST (test_weights_are_those_of_the_filter_and_the_siting)
{
  g_autoptr (GArray) weights = g_array_new (FALSE, TRUE, sizeof (gint));

  for (guint i = 0; i < G_N_ELEMENTS (samples); i++) {
    const gint first =
        weigh (&samples[i].resampling, samples[i].index, weights);

    g_array_set_size (weights, G_N_ELEMENTS (samples[i].weights));
    fail_unless (first == samples[i].first &&
            memcmp (weights->data, samples[i].weights,
                sizeof samples[i].weights) == 0,
        "case %u", i);
  }
}
GST_END_TEST;

static GstClAxis
draw_axis (GRand *dice)
{
  return (GstClAxis){ g_rand_int_range (dice, 0, 9),
    g_rand_int_range (dice, 1, 200), 1 << g_rand_int_range (dice, 0, 3),
    g_rand_boolean (dice) };
}

GST_START_TEST (test_weights_add_up_and_stay_inside_the_picture)
{
  g_autoptr (GArray) weights = g_array_new (FALSE, TRUE, sizeof (gint));
  g_autoptr (GRand) dice = g_rand_new_with_seed (1);

  for (guint round = 0; round < 2000; round++) {
    GstClResampling resampling = {
      g_rand_int_range (dice, 0, GST_CL_METHOD_CHROMA + 1), .one = ONE
    };

    resampling.from = draw_axis (dice);
    resampling.to = draw_axis (dice);
    for (gint i = gst_cl_axis_get_first (&resampling.to);
         i < gst_cl_axis_get_end (&resampling.to); i++) {
      const gint first = weigh (&resampling, i, weights);
      gint sum = 0;

      for (guint t = 0; t < weights->len; t++)
        sum += g_array_index (weights, gint, t);
      if (sum != ONE || first < gst_cl_axis_get_first (&resampling.from) ||
          first + (gint) weights->len > gst_cl_axis_get_end (&resampling.from))
        fail ("round %u, sample %d: %u weights from %d add up to %d", round, i,
            weights->len, first, sum);
    }
  }
}
GST_END_TEST;

GST_START_TEST (test_picture_is_fitted_by_its_display_aspect_ratio)
{
  static const struct
  {
    gint width, height, par_n, par_d;
    GstVideoRectangle area;
  } pictures[] = { { 1280, 720, 1, 1, { 0, 140, 640, 360 } },
    { 720, 1280, 1, 1, { 140, 0, 360, 640 } },
    { 720, 576, 16, 15, { 0, 80, 640, 480 } },
    { 50, 100, 2, 1, { 0, 0, 640, 640 } } };
  GstVideoInfo in, out;

  gst_video_info_set_format (&out, GST_VIDEO_FORMAT_RGB, 640, 640);
  for (guint i = 0; i < G_N_ELEMENTS (pictures); i++) {
    gst_video_info_set_format (
        &in, GST_VIDEO_FORMAT_RGB, pictures[i].width, pictures[i].height);
    in.par_n = pictures[i].par_n;
    in.par_d = pictures[i].par_d;

    const GstVideoRectangle area = gst_cl_size_fit (&in, &out);
    fail_unless (memcmp (&area, &pictures[i].area, sizeof area) == 0,
        "case %u: %dx%d at %d,%d", i, area.w, area.h, area.x, area.y);
  }
}
GST_END_TEST;

static Suite *
geometry_suite (void)
{
  Suite *suite = suite_create ("geometry");
  TCase *tc = add_case (suite);

  tcase_set_timeout (tc, 60);
  tcase_add_test (tc, test_weights_are_those_of_the_filter_and_the_siting);
  tcase_add_test (tc, test_weights_add_up_and_stay_inside_the_picture);
  tcase_add_test (tc, test_picture_is_fitted_by_its_display_aspect_ratio);
  return suite;
}

GST_CHECK_MAIN (geometry);
