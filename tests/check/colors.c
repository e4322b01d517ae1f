/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Tone mapping, LUTs, and the colour properties of videoconvert. */

#include <glib/gstdio.h>

#include "convert.h"
#include "hdr.h"

#define P010 RAW (P010_10LE, 128, 64)
#define NV12 RAW (NV12, 128, 64)
#define RGBA RAW (RGBA, 128, 64)
#define PQ ",colorimetry=bt2100-pq"
#define HLG ",colorimetry=bt2100-hlg"
#define BT709 ",colorimetry=bt709"
#define SRGB ",colorimetry=sRGB"
#define MASTERED \
  ",mastering-display-info=34000:16000:13250:34500:7500:3000:15635:16450:" \
  "40000000:1"

static const struct
{
  const gchar *in, *out;
  ToneMap map;
} tone_maps[] = {
  { P010 PQ, RGBA SRGB, { SIGNAL_PQ, SIGNAL_SRGB, 1000 } },
  { P010 PQ, NV12 BT709, { SIGNAL_PQ, SIGNAL_BT709, 1000 } },
  { P010 PQ MASTERED, RGBA ",colorimetry=1:1:5:1",
      { SIGNAL_PQ, SIGNAL_BT709, 4000 } },
  { P010 PQ MASTERED ",content-light-level=(string)600:100", NV12 BT709,
      { SIGNAL_PQ, SIGNAL_BT709, 600 } },
  { P010 PQ ",content-light-level=(string)150:100", NV12 BT709,
      { SIGNAL_PQ, SIGNAL_BT709, 150 } },
  { P010 HLG, RGBA SRGB, { SIGNAL_HLG, SIGNAL_SRGB, 1000 } },
  { P010 HLG, NV12 BT709, { SIGNAL_HLG, SIGNAL_BT709, 1000 } },
  { P010 BT709, P010 PQ, { SIGNAL_BT709, SIGNAL_PQ, 203 } },
  { P010 BT709, P010 HLG, { SIGNAL_BT709, SIGNAL_HLG, 203 } },
  { P010 HLG, P010 PQ, { SIGNAL_HLG, SIGNAL_PQ, 1000 } },
  { P010 PQ MASTERED, P010 HLG, { SIGNAL_PQ, SIGNAL_HLG, 4000 } },
};

/* Its upper half has each gray in a block of 2x2, and its lower half noise,
 * most of which is saturated. */
static GstBuffer *
make_ramp_and_noise (void)
{
  guint16 samples[96][128];

  fill_random ((guint8 *) samples, sizeof samples, 1);
  for (guint i = 0; i < 32 * 128; i++) {
    samples[i / 128][i % 128] =
        GUINT16_TO_LE ((i / 256 * 64 + i % 128 / 2) << 6);
    samples[64 + i / 256][i % 128] = GUINT16_TO_LE (512 << 6);
  }
  return gst_buffer_new_memdup (samples, sizeof samples);
}

GST_START_TEST (test_tone_map_equals_the_reference)
{
  const GstVideoInfo in = info_of (tone_maps[__i__].in);
  g_autoptr (GstBuffer) input = make_ramp_and_noise ();

  use_two_vendors ();
  g_autoptr (GstSample) output = convert_on_both (
      "clconvert", tone_maps[__i__].in, tone_maps[__i__].out, input);
  const GstStructure *fields =
      gst_caps_get_structure (gst_sample_get_caps (output), 0);
  const gdouble error =
      get_error ((Conversion){ &in, NULL, "bilinear", .map = tone_map,
                     .map_data = &tone_maps[__i__].map },
          input, output);

  fail_unless (error <= 2, "off by %f", error);
  fail_if (gst_structure_has_field (fields, "mastering-display-info") ||
      gst_structure_has_field (fields, "content-light-level"));
}
GST_END_TEST;

/* Of gray at 203 cd/m². */
static const struct
{
  const gchar *element, *in, *out;
  guint level;
} whites[] = {
  { "clconvert", P010 PQ, RGBA SRGB, 229 },
  { "clconvert", P010 PQ, NV12 BT709, 214 },
  { "clconvert tone-map=false", P010 PQ, NV12 BT709, 143 },
  { "clconvert", P010 PQ, NV12, 143 },
  { "clconvert", P010, NV12 PQ, 143 },
  { "clgrayscale", P010 PQ, RGBA, 229 },
  { "clgrayscale tone-map=false", P010 PQ, RGBA, 148 },
};

GST_START_TEST (test_hdr_white_is_mapped_where_the_caps_say_so)
{
  guint16 samples[96 * 128];
  guint8 level;

  for (guint i = 0; i < G_N_ELEMENTS (samples); i++)
    samples[i] = GUINT16_TO_LE ((i < 64 * 128 ? 573 : 512) << 6);
  g_autoptr (GstBuffer) input = gst_buffer_new_memdup (samples, sizeof samples);

  use_pocl (1, "");
  g_autoptr (GstSample) output = convert_buffer (
      whites[__i__].element, whites[__i__].in, whites[__i__].out, input);
  gst_buffer_extract (gst_sample_get_buffer (output), 0, &level, 1);
  fail_unless_equals_int (level, whites[__i__].level);
}
GST_END_TEST;

static gchar *
write_lut (const gchar *text)
{
  gchar *path;

  g_close (g_file_open_tmp ("XXXXXX.cube", &path, NULL), NULL);
  fail_unless (g_file_set_contents (path, text, -1, NULL));
  return path;
}

/* Each is what its table gives between the entries. */
static void
rotate_and_invert (gdouble rgb[3], gconstpointer unused)
{
  const gdouble red = rgb[0];

  rgb[0] = 1 - rgb[1];
  rgb[1] = rgb[2];
  rgb[2] = red;
}

static void
take_least (gdouble rgb[3], gconstpointer unused)
{
  rgb[0] = rgb[1] = rgb[2] = MIN (MIN (rgb[0], rgb[1]), rgb[2]);
}

static void
stretch (gdouble rgb[3], gconstpointer unused)
{
  rgb[0] = CLAMP (2 * rgb[0] - 0.5, 0, 1);
  rgb[1] = rgb[1] / 2;
  rgb[2] = MIN (2 * rgb[2], 1);
}

static void
fold_and_rotate (gdouble rgb[3], gconstpointer unused)
{
  for (guint c = 0; c < 3; c++)
    rgb[c] = 1 - ABS (2 * rgb[c] - 1);
  rotate_and_invert (rgb, NULL);
}

#define ROTATING_CUBE "1 0 0\n1 0 1\n0 0 0\n0 0 1\n1 1 0\n1 1 1\n0 1 0\n0 1 1\n"

static const struct
{
  const gchar *text;
  void (*map) (gdouble rgb[3], gconstpointer data);
} luts[] = {
  { "LUT_3D_SIZE 2\n" ROTATING_CUBE, rotate_and_invert },
  { "LUT_3D_SIZE 2\n0 0 0\n0 0 0\n0 0 0\n0 0 0\n0 0 0\n0 0 0\n0 0 0\n1 1 1",
      take_least },
  { "LUT_1D_SIZE 2\nDOMAIN_MIN 0 0 0\nDOMAIN_MAX 1 2 0.5\n-0.5 0 0\n1.5 1 1\n",
      stretch },
  { "LUT_1D_SIZE 3\nLUT_3D_SIZE 2\nLUT_3D_INPUT_RANGE 0 4\n0 0 0\n4 4 4\n0 0 "
    "0\n" ROTATING_CUBE,
      fold_and_rotate },
};

GST_START_TEST (test_lut_equals_the_reference)
{
  const gchar *caps = __i__ % 2 ? NV12 : RGBA;
  const GstVideoInfo in = info_of (caps);
  g_autofree gchar *path = write_lut (luts[__i__ / 2].text),
                   *element = g_strconcat ("clconvert lut=", path, NULL);
  g_autoptr (GstBuffer) input = make_noise (caps);

  use_two_vendors ();
  g_autoptr (GstSample) output = convert_on_both (element, caps, caps, input);
  const gdouble error = get_error (
      (Conversion){ &in, NULL, "bilinear", .map = luts[__i__ / 2].map }, input,
      output);
  fail_unless (error <= 1, "off by %f", error);
  g_unlink (path);
}
GST_END_TEST;

GST_START_TEST (test_lut_that_cannot_be_read_is_an_error)
{
  use_pocl (1, "");
  g_autoptr (GstElement) element = launch ("clconvert lut=/none/such.cube");
  g_autoptr (Log) log = log_new (element);

  fail_unless_equals_int (gst_element_set_state (element, GST_STATE_PAUSED),
      GST_STATE_CHANGE_FAILURE);
  log_expect (log, GST_MESSAGE_ERROR, "LUT", "/none/such.cube", NULL);
  gst_element_set_state (element, GST_STATE_NULL);
}
GST_END_TEST;

static void
expect_map (Rig *rig, void (*map) (gdouble rgb[3], gconstpointer data))
{
  g_autoptr (GstBuffer) input = make_frame (&rig->in, rig->pushed++);
  g_autoptr (GstBuffer) output =
      gst_harness_push_and_pull (rig->h, gst_buffer_ref (input));
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (rig->h->sinkpad);
  g_autoptr (GstSample) sample = gst_sample_new (output, caps, NULL, NULL);

  fail_unless (
      get_error ((Conversion){ &rig->in, NULL, "bilinear", .map = map }, input,
          sample) <= 1);
}

GST_START_TEST (test_lut_changes_while_playing_unless_it_is_malformed)
{
  g_autofree gchar *good = write_lut (luts[0].text),
                   *bad = write_lut ("LUT_3D_SIZE 2\n0 0\n"), *kept = NULL;

  use_pocl (1, "");
  g_autoptr (Rig) rig = rig_new ("clconvert");
  rig_set_caps (rig, RGBA);
  expect_map (rig, NULL);
  g_object_set (rig->h->element, "lut", good, NULL);
  expect_map (rig, rotate_and_invert);

  g_object_set (rig->h->element, "lut", bad, NULL);
  log_expect (rig->log, GST_MESSAGE_WARNING, bad, "line 2", NULL);
  expect_map (rig, rotate_and_invert);
  g_object_get (rig->h->element, "lut", &kept, NULL);
  fail_unless_equals_string (kept, good);

  g_object_set (rig->h->element, "lut", NULL, NULL);
  expect_map (rig, NULL);
  expect_map (rig, NULL);
  g_unlink (good);
  g_unlink (bad);
}
GST_END_TEST;

/* Where the caps stay, videoconvert would not convert. */
static const struct
{
  const gchar *settings, *in, *out;
  gdouble tolerance;
} like_videoconvert[] = {
  { "alpha-mode=set alpha-value=0.4", RGBA, RAW (BGRA, 128, 64), 1 },
  { "alpha-mode=mult alpha-value=0.5", RGBA, RAW (BGRA, 128, 64), 1 },
  { "alpha-value=0.5", RGBA, RAW (BGRA, 128, 64), 0.01 },
  { "gamma-mode=remap", RGBA ",colorimetry=1:1:7:1",
      RAW (BGRA, 128, 64) ",colorimetry=1:1:1:1", 1 },
  { "primaries-mode=fast", RGBA ",colorimetry=1:1:7:1",
      RAW (BGRA, 128, 64) ",colorimetry=1:1:7:7", 3 },
  { "gamma-mode=remap primaries-mode=fast", RGBA ",colorimetry=1:1:7:1",
      RAW (BGRA, 128, 64) ",colorimetry=1:1:5:7", 3 },
};

GST_START_TEST (test_mode_does_what_it_does_in_videoconvert)
{
  const gchar *in = like_videoconvert[__i__].in,
              *out = like_videoconvert[__i__].out;
  g_autofree gchar *ours = g_strconcat (
                       "clconvert ", like_videoconvert[__i__].settings, NULL),
                   *theirs = g_strconcat ("videoconvert dither=none ",
                       like_videoconvert[__i__].settings, NULL);
  g_autoptr (GstBuffer) input = make_noise (in);
  const GstVideoInfo info = info_of (out);

  use_pocl (1, "");
  g_autoptr (GstSample) got = convert_buffer (ours, in, out, input);
  g_autoptr (GstSample) wanted = convert_buffer (theirs, in, out, input);
  const gdouble error = get_error ((Conversion){ &info, NULL, "bilinear" },
      gst_sample_get_buffer (wanted), got);
  fail_unless (
      error <= like_videoconvert[__i__].tolerance + 0.01, "off by %f", error);
}
GST_END_TEST;

GST_START_TEST (test_border_has_its_colour)
{
  g_autoptr (GstBuffer) input = make_noise (RGBA);

  use_two_vendors ();
  g_autoptr (GstSample) output =
      convert_on_both ("clconvert border-color=0x80ff4000", RGBA SQUARE,
          RAW (RGBA, 128, 128) SQUARE, input);
  fail_if (gst_buffer_memcmp (
      gst_sample_get_buffer (output), 0, "\xff\x40\x00\x80", 4));
}
GST_END_TEST;

GST_START_TEST (test_dither_keeps_the_mean_of_a_deep_level)
{
  guint16 samples[96 * 128];
  guint8 got[64 * 128];
  guint sum = 0;

  for (guint i = 0; i < G_N_ELEMENTS (samples); i++)
    samples[i] = GUINT16_TO_LE (401 << 6);
  g_autoptr (GstBuffer) input = gst_buffer_new_memdup (samples, sizeof samples);

  use_two_vendors ();
  g_autoptr (GstSample) output =
      convert_on_both ("clconvert dither=floyd-steinberg", P010, NV12, input);
  gst_buffer_extract (gst_sample_get_buffer (output), 0, got, sizeof got);
  for (guint i = 0; i < sizeof got; i++) {
    fail_if (got[i] != 100 && got[i] != 101);
    sum += got[i];
  }
  fail_unless_equals_int (4 * sum, 401 * sizeof got);
}
GST_END_TEST;

GST_START_TEST (test_nearest_repeats_chroma)
{
  const gchar *caps = RAW (I420, 128, 64) ",chroma-site=mpeg2";
  g_autoptr (GstBuffer) input = make_noise (caps);
  guint8 in[96 * 128], got[64][64][4];

  use_two_vendors ();
  g_autoptr (GstSample) output =
      convert_on_both ("clconvert chroma-resampler=nearest", caps,
          RAW (UYVY, 128, 64) ",chroma-site=mpeg2", input);
  gst_buffer_extract (input, 0, in, sizeof in);
  gst_buffer_extract (gst_sample_get_buffer (output), 0, got, sizeof got);
  for (guint i = 0; i < 64 * 64; i++)
    fail_if (got[i / 64][i % 64][0] != in[64 * 128 + i / 128 * 64 + i % 64]);
}
GST_END_TEST;

static Suite *
colors_suite (void)
{
  Suite *suite = suite_create ("colors");
  TCase *tc = add_case (suite);

  add_shared_test (tc, test_tone_map_equals_the_reference,
      few_or_all (7, G_N_ELEMENTS (tone_maps)));
  add_shared_test (tc, test_hdr_white_is_mapped_where_the_caps_say_so,
      G_N_ELEMENTS (whites));
  add_shared_test (tc, test_lut_equals_the_reference, 2 * G_N_ELEMENTS (luts));
  add_shared_test (tc, test_lut_that_cannot_be_read_is_an_error, 1);
  add_shared_test (
      tc, test_lut_changes_while_playing_unless_it_is_malformed, 1);
  add_shared_test (tc, test_mode_does_what_it_does_in_videoconvert,
      G_N_ELEMENTS (like_videoconvert));
  add_shared_test (tc, test_border_has_its_colour, 1);
  add_shared_test (tc, test_dither_keeps_the_mean_of_a_deep_level, 1);
  add_shared_test (tc, test_nearest_repeats_chroma, 1);
  return suite;
}

GST_CHECK_MAIN (colors);
