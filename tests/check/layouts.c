/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The pictures that clcompositor makes, beside compositor's and the reference.
 * CL_TEST_SEED and CL_TEST_LAYOUTS make the random ones others and more. */

#include "taps.h"
#include "wall.h"

#define ROLL(least, most) g_rand_int_range (dice, least, (most) + 1)
#define PICK(...) \
  ((const gchar *[]){ __VA_ARGS__ })[ROLL ( \
      0, G_N_ELEMENTS (((const gchar *[]){ __VA_ARGS__ })) - 1)]
#define FOR_EACH_SEED(usual) \
  for (guint seed = from_environment ("CL_TEST_SEED", 1), \
             end = seed + from_environment ("CL_TEST_LAYOUTS", usual); \
       seed < end; seed++)

/* Of two frames in a format with alpha last. A colour counts by its alpha. */
static gdouble
get_distance (GstBuffer *a, GstBuffer *b)
{
  GstMapInfo ours, theirs;
  gdouble worst = 0;

  fail_unless (gst_buffer_map (a, &ours, GST_MAP_READ));
  fail_unless (gst_buffer_map (b, &theirs, GST_MAP_READ));
  fail_unless_equals_uint64 (ours.size, theirs.size);
  for (gsize i = 0; i < ours.size; i++)
    worst = MAX (worst,
        ABS (ours.data[i] - theirs.data[i]) *
            (i % 4 == 3 ? 1 : theirs.data[i | 3] / 255.0));
  gst_buffer_unmap (b, &theirs);
  gst_buffer_unmap (a, &ours);
  return worst;
}

/* To their end. Returns the largest distance. */
static gdouble
compare_walls (Wall *ours, Wall *theirs)
{
  gdouble worst = 0;

  for (guint frames = 0;; frames++) {
    g_autoptr (GstSample) got = wall_pull (ours);
    g_autoptr (GstSample) wanted = wall_pull (theirs);

    fail_unless (
        !got == !wanted && (got || frames > 0), "after %u frames", frames);
    if (!got)
      return worst;

    GstBuffer *a = gst_sample_get_buffer (got),
              *b = gst_sample_get_buffer (wanted);
    g_autofree gchar *our_caps = gst_caps_to_string (gst_sample_get_caps (got)),
                     *their_caps =
                         gst_caps_to_string (gst_sample_get_caps (wanted));
    fail_unless (gst_caps_is_equal (
                     gst_sample_get_caps (got), gst_sample_get_caps (wanted)),
        "%s, not %s", our_caps, their_caps);
    fail_unless_equals_uint64 (GST_BUFFER_PTS (a), GST_BUFFER_PTS (b));
    fail_unless_equals_uint64 (
        GST_BUFFER_DURATION (a), GST_BUFFER_DURATION (b));
    worst = MAX (worst, get_distance (a, b));
  }
}

static Wall *
draw_unscaled (const gchar *element, guint seed)
{
  g_autoptr (GRand) dice = g_rand_new_with_seed (seed);
  const gchar *background = PICK ("checker", "black", "white", "transparent");
  g_autofree gchar *line =
      g_strdup_printf ("%s background=%s", element, background);
  Wall *wall = wall_new (line,
      PICK ("video/x-raw", "video/x-raw,width=90,height=41",
          "video/x-raw,framerate=50/1"));
  const guint count = ROLL (1, 4);

  /* compositor's sum of alphas wraps around, so they have to be small. */
  const gboolean is_faint = ROLL (0, 2) == 0,
                 may_add = is_faint || !g_str_equal (background, "transparent");

  for (guint i = 0; i < count; i++) {
    const gint width = ROLL (1, 120), height = ROLL (1, 50),
               rate = ROLL (0, 2) ? 25 : 10;
    g_autofree gchar *caps = g_strdup_printf (
        "video/x-raw,format=%s,width=%d,height=%d,framerate=%d/1",
        i && ROLL (0, 1) ? "RGB" : "RGBA", width, height, rate);

    wall_add (wall, caps, "");
    wall_set (wall, i, "xpos=%d", ROLL (-40, 80));
    wall_set (wall, i, "ypos=%d", ROLL (-20, 40));
    wall_set (wall, i, "zorder=%d", 4 * ROLL (0, 9) + i);
    wall_set (wall, i, "alpha=%s",
        is_faint ? "0.2" : PICK ("1", "1", "1", "0", "0.37", "0.6"));
    wall_set (wall, i, "operator=%s",
        PICK ("over", "over", "source", may_add ? "add" : "over"));
    wall_set (wall, i, "repeat-after-eos=%d", ROLL (0, i > 0));
    wall_set (wall, i, "max-last-buffer-repeat=%s",
        PICK ("18446744073709551615", "0", "40000000"));
  }
  for (guint i = 0; i < count; i++) {
    wall_push (wall, i, ROLL (1, 2));
    wall->pushed[i] += ROLL (0, 3);
    wall_push (wall, i, ROLL (0, 1));
    wall_end (wall, i);
  }
  return wall;
}

GST_START_TEST (test_unscaled_layouts_are_those_of_compositor)
{
  use_driver (DRIVER_POCL);
  FOR_EACH_SEED (60)
  {
    g_autoptr (Wall) ours = draw_unscaled ("clcompositor", seed);
    g_autoptr (Wall) theirs = draw_unscaled ("compositor", seed);
    const gdouble distance = compare_walls (ours, theirs);

    /* That of GStreamer 1.28 rounds in another way than that of 1.22. */
    fail_unless (distance <= 2 + GST_CHECK_VERSION (1, 28, 0),
        "seed %u is %f from compositor", seed, distance);
  }
}
GST_END_TEST;

/* In one colour, so that the scalers agree. */
static Wall *
draw_scaled (const gchar *element, guint seed)
{
  g_autoptr (GRand) dice = g_rand_new_with_seed (seed);
  g_autofree gchar *line = g_strdup_printf (
      "%s background=black zero-size-is-unscaled=%d", element, ROLL (0, 1));
  Wall *wall = wall_new (
      line, PICK ("video/x-raw", "video/x-raw,pixel-aspect-ratio=4/3"));

  for (guint i = 0; i < 2; i++) {
    const gint width = ROLL (8, 60), height = ROLL (8, 60);
    g_autofree gchar *caps = g_strdup_printf (
        "video/x-raw,format=RGBA,width=%d,height=%d,framerate=25/"
        "1,pixel-aspect-ratio=%s",
        width, height, PICK ("1/1", "1/1", "16/11", "1/2"));

    wall_add (wall, caps,
        PICK ("sizing-policy=none", "sizing-policy=keep-aspect-ratio"));
    gst_buffer_memset (wall->pictures[i], 0, 255, -1);
    wall_set (wall, i, "xpos=%d", ROLL (-20, 50));
    wall_set (wall, i, "width=%d", ROLL (0, 3) ? ROLL (8, 90) : -ROLL (!i, 1));
    wall_set (wall, i, "height=%d", ROLL (0, 3) ? ROLL (8, 90) : -ROLL (!i, 1));
  }
  for (guint i = 0; i < 2; i++) {
    wall_push (wall, i, 1);
    wall_end (wall, i);
  }
  return wall;
}

GST_START_TEST (test_scaled_pictures_lie_where_compositor_has_them)
{
  use_driver (DRIVER_POCL);
  FOR_EACH_SEED (40)
  {
    g_autoptr (Wall) ours = draw_scaled ("clcompositor", seed);
    g_autoptr (Wall) theirs = draw_scaled ("compositor", seed);

    fail_unless (compare_walls (ours, theirs) <= 2, "seed %u", seed);
  }
}
GST_END_TEST;

/* The output's, and two of the inputs'. All but two are for CL_TEST_LAYOUTS. */
static const gchar *const formats[][3] = {
  { "NV12", "NV12", "RGBA" },
  { "NV12", "NV12", "A420" },
  { "RGB", "I420", "A420" },
  { "YUY2", "GRAY8", "AYUV" },
  { "P010_10LE", "YUY2", "RGBA" },
  { "I420", "P010_10LE", "A420" },
  { "Y444_16BE", "NV12", "ARGB64" },
};

static Conversion
add_random_layer (Wall *wall, GRand *dice, const gchar *format)
{
  const guint i = wall->count;
  const gint width = ROLL (2, 150), height = ROLL (2, 40),
             direction = ROLL (0, 3) ? 0 : ROLL (1, 7), left = ROLL (0, 3) == 0;
  const gboolean scales = ROLL (0, 1),
                 on_side = conversion_transposes (direction);
  const gchar *colorimetry = strstr (format, "RGB") || strstr (format, "GRAY")
      ? ""
      : PICK (
            ",colorimetry=bt601", ",colorimetry=bt709", ",colorimetry=1:3:5:1");
  g_autofree gchar *caps = g_strdup_printf (
      "video/x-raw,format=%s,width=%d,height=%d,framerate=25/1%s", format,
      width, height, colorimetry);
  Conversion layer = { &wall->infos[i],
    .from = { left, 0, width - left, height }, .direction = direction };

  layer.method = PICK ("bilinear", "bilinear", "nearest", "lanczos");
  layer.opacity = ROLL (0, 2) ? 1 : 0.625;
  layer.to.x = ROLL (0, 3) ? ROLL (-30, 90) : 0;
  layer.to.y = ROLL (-9, 25);
  layer.to.w = scales ? ROLL (1, 170) : on_side ? height : width - left;
  layer.to.h = scales ? ROLL (1, 50) : on_side ? width - left : height;

  wall_add (wall, caps, layer.opacity < 1 ? "alpha=0.625" : "");
  wall_set (wall, i,
      "xpos=%d ypos=%d width=%d height=%d method=%s video-direction=%d "
      "crop-left=%d",
      layer.to.x, layer.to.y, layer.to.w, layer.to.h, layer.method, direction,
      left);
  return layer;
}

static GstSample *
check_random_layout (const gchar *const *own, Driver vendor, guint seed)
{
  g_autoptr (GRand) dice = g_rand_new_with_seed (seed);
  const gint width = ROLL (100, 160), height = ROLL (20, 40);
  g_autofree gchar *line = g_strdup_printf (
      "clcompositor background=black devices=%s", select_vendor (vendor));
  g_autofree gchar *caps = g_strdup_printf (
      "video/x-raw,format=%s,width=%d,height=%d", own[0], width, height);
  g_autoptr (Wall) wall = wall_new (line, caps);
  Conversion layers[4];
  GstMapInfo maps[G_N_ELEMENTS (layers) + 1];
  const guint8 *inputs[G_N_ELEMENTS (layers)];

  for (guint i = 0; i < G_N_ELEMENTS (layers); i++)
    layers[i] = add_random_layer (wall, dice, own[ROLL (1, 2)]);

  GstSample *sample = wall_step (wall);
  g_autofree gchar *got = gst_caps_to_string (gst_sample_get_caps (sample));
  const GstVideoInfo out = info_of (got);
  for (guint i = 0; i < wall->count; i++) {
    fail_unless (gst_buffer_map (wall->pictures[i], &maps[i], GST_MAP_READ));
    inputs[i] = maps[i].data;
    layers[i].out = &out;
  }
  fail_unless (gst_buffer_map (
      gst_sample_get_buffer (sample), &maps[wall->count], GST_MAP_READ));

  const gdouble error = composition_get_error (layers, inputs, wall->count,
                            maps[wall->count].data) /
      (1 << (out.finfo->depth[0] - 8));
  fail_unless (error <= 2, "seed %u is %f from the reference in %s", seed,
      error, own[0]);
  gst_buffer_unmap (gst_sample_get_buffer (sample), &maps[wall->count]);
  for (guint i = 0; i < wall->count; i++)
    gst_buffer_unmap (wall->pictures[i], &maps[i]);
  return sample;
}

GST_START_TEST (test_any_layout_is_near_the_reference_on_every_device)
{
  if (!use_two_vendors ())
    return;
  FOR_EACH_SEED (40)
  {
    g_autoptr (GstSample) first =
        check_random_layout (formats[__i__], DRIVER_POCL, seed);
    g_autoptr (GstSample) second =
        check_random_layout (formats[__i__], DRIVER_RUSTICL, seed);
    g_autofree gchar *a = describe_frame (gst_sample_get_buffer (first),
                         gst_sample_get_caps (first)),
                     *b = describe_frame (gst_sample_get_buffer (second),
                         gst_sample_get_caps (second));

    fail_unless (g_str_equal (a, b), "the devices differ with seed %u", seed);
  }
}
GST_END_TEST;

static const gchar *const conversions[][2] = {
  { RAW (NV12, 64, 32) ",colorimetry=bt2100-pq",
      RAW (NV12, 64, 32) ",colorimetry=bt709" },
  { RAW (NV12, 64, 32) ",colorimetry=bt709",
      RAW (NV12, 64, 32) ",colorimetry=bt2100-pq" },
  /* Its colorimetry and its chroma's site are those of its size. */
  { RAW (NV12, 64, 720),
      RAW (NV12, 64, 720) ",colorimetry=bt601,chroma-site=jpeg" },
};

GST_START_TEST (test_picture_is_what_clconvert_makes)
{
  use_driver (DRIVER_POCL);
  g_autoptr (Wall) wall = wall_new ("clcompositor", conversions[__i__][1]);
  wall_add (wall, conversions[__i__][0], "");

  g_autoptr (GstSample) got = wall_step (wall);
  g_autoptr (GstSample) wanted = convert_buffer ("clconvert",
      conversions[__i__][0], conversions[__i__][1], wall->pictures[0]);
  fail_unless (have_same_bytes (
      gst_sample_get_buffer (got), gst_sample_get_buffer (wanted)));
  fail_if (have_same_bytes (gst_sample_get_buffer (got), wall->pictures[0]));
}
GST_END_TEST;

/* GStreamer does not flag the alpha of these formats. */
GST_START_TEST (test_transparent_picture_shows_what_is_below)
{
  use_driver (DRIVER_POCL);
  g_autoptr (Wall) wall =
      wall_new ("clcompositor background=white", RAW (RGBA, 2, 2));
  wall_add (wall, __i__ ? RAW (Y412_LE, 2, 2) : RAW (AV12, 2, 2), "");
  gst_buffer_memset (wall->pictures[0], 0, 0, wall->infos[0].size);

  g_autoptr (GstSample) got = wall_step (wall);
  fail_if (gst_buffer_memcmp (
      gst_sample_get_buffer (got), 0, "\xff\xff\xff\xff", 4));
}
GST_END_TEST;

static Suite *
layouts_suite (void)
{
  Suite *suite = suite_create ("layouts");
  TCase *tc = add_case (suite);

  add_shared_test (tc, test_unscaled_layouts_are_those_of_compositor, 1);
  add_shared_test (tc, test_scaled_pictures_lie_where_compositor_has_them, 1);
  add_shared_test (tc, test_any_layout_is_near_the_reference_on_every_device,
      g_getenv ("CL_TEST_LAYOUTS") ? (gint) G_N_ELEMENTS (formats)
                                   : few_or_all (1, 2));
  add_shared_test (
      tc, test_picture_is_what_clconvert_makes, G_N_ELEMENTS (conversions));
  add_shared_test (tc, test_transparent_picture_shows_what_is_below, 2);
  return suite;
}

GST_CHECK_MAIN (layouts);
