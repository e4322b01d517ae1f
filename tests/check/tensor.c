/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* cltensor's caps, messages and meta. tests/oracles/tensor.py compares its
 * values with OpenCV's and Pillow's. */

#include <math.h>

#include "convert.h"

#define INPUT RAW (RGB, 64, 48)
#define TENSORS "other/tensors"

/* As tensor_filter answers for a model with that input. */
#define MODEL(dimensions, type) \
  "other/tensor,dimension=(string)" dimensions ",type=" type ";" TENSORS \
  ",format=static,num_tensors=1,dimensions=(string)" dimensions ",types=" type \
  ";" TENSORS ",format=flexible"

static const struct
{
  const gchar *settings, *downstream, *dimensions, *type;
  gsize size;
} shapes[] = {
  { "", TENSORS, "64:48:3:1", "float32", 64 * 48 * 12UL },
  { "video-direction=90r crop-left=4 layout=nhwc data-type=float16", TENSORS,
      "3:48:60:1", "float16", 48 * 60 * 6UL },
  { "width=7", TENSORS ",types={uint8,float32}", "7:48:3:1", "uint8",
      7 * 48 * 3UL },
  { "", MODEL ("3:9:5:1:1:1:1:1", "uint8"), "3:9:5:1:1:1:1:1", "uint8", 135 },
  { "", MODEL ("9:5:3:1:0:0:0:0", "float32"), "9:5:3:1:0:0:0:0", "float32",
      540 },
  { "width=5", TENSORS ",dimensions=(string){9:5:3,5:9:3}", "5:9:3", "float32",
      540 },
  { "", TENSORS ",dimensions=(string)9:5", "9:5", "float32", 180 },
};

GST_START_TEST (test_caps_come_from_properties_downstream_and_input)
{
  g_autofree gchar *element =
      g_strconcat ("cltensor ", shapes[__i__].settings, NULL);
  g_autofree gchar *text =
      g_strdup_printf (TENSORS ",format=static,num_tensors=1,framerate=25/"
                               "1,types=%s,dimensions=(string)%s",
          shapes[__i__].type, shapes[__i__].dimensions);
  g_autoptr (GstCaps) wanted = gst_caps_from_string (text);
  g_autoptr (GstBuffer) input = make_noise (INPUT);
  GstMapInfo map;

  use_pocl (1, "");
  g_autoptr (GstSample) output =
      convert_buffer (element, INPUT, shapes[__i__].downstream, input);
  GstBuffer *tensor = gst_sample_get_buffer (output);
  fail_unless (gst_caps_is_equal (gst_sample_get_caps (output), wanted), "%s",
      gst_caps_to_string (gst_sample_get_caps (output)));
  fail_unless_equals_int (gst_buffer_n_memory (tensor), 1);
  fail_unless (gst_buffer_map (tensor, &map, GST_MAP_READ));
  fail_unless_equals_uint64 (map.size, shapes[__i__].size);
  fail_unless_equals_int ((guintptr) map.data % 64, 0);
  gst_buffer_unmap (tensor, &map);
}
GST_END_TEST;

/* Of a red picture. */
GST_START_TEST (test_tie_is_nchw_unless_the_layout_is_set)
{
  g_autoptr (GstBuffer) input = gst_buffer_new_memdup ("\377\0\0", 4);

  use_pocl (1, "");
  g_autoptr (GstSample) output =
      convert_buffer (__i__ ? "cltensor layout=nhwc" : "cltensor",
          RAW (RGB, 1, 1), TENSORS ",dimensions=3:1:3,types=uint8", input);
  fail_if (gst_buffer_memcmp (gst_sample_get_buffer (output), 0,
      __i__ ? "\377\0\0\377\0\0\377\0\0" : "\377\377\377\0\0\0\0\0\0", 9));
}
GST_END_TEST;

static const gchar *const refusals[][4] = {
  { "mean=1,2", "", "mean is \"1,2\"", "channels=rgb" },
  { "std=1,2,3 channels=gray", "", "std is \"1,2,3\"", "channels=gray" },
  { "mean=0,0,1", ",dimensions=8:8:1", "3 numbers", "channels=gray" },
  { "std=1,0,1", "", "std is \"1,0,1\"", "cannot be 0" },
  { "mean=half", "", "mean is", "\"half\" is no number" },
  { "mean=1/0", "", "mean is", "no number" },
  { "std=1e-6 data-type=float16", "", "std=1e-06", "data-type=float16" },
  { "width=9", ",dimensions=8:8:3", "dimensions=8:8:3", "width is 9" },
  { "height=9", ",dimensions=3:8:8", "dimensions=3:8:8", "height is 9" },
  { "layout=nhwc", ",dimensions=8:8:3", "dimensions=8:8:3", "layout is nhwc" },
  { "channels=bgr", ",dimensions=8:8:1", "dimensions=8:8:1",
      "channels is bgr" },
  { "data-type=uint8", ",types=float32", "types=float32",
      "data-type is uint8" },
  { "", ",types=int8", "types=int8", "float16 or uint8" },
  { "", ",dimensions=8:8:3:2", "dimensions=8:8:3:2", "one picture" },
  { "", ",dimensions=99999:8:3", "dimensions=99999:8:3", "16384" },
  { "", ",dimensions=8:8:4", "dimensions=8:8:4", "1 or 3 channels" },
  { "", ",dimensions=28:28", "dimensions", "(string)" },
};

GST_START_TEST (test_refusal_names_both_sides)
{
  const gchar *const *row = refusals[__i__];
  g_autofree gchar *caps = g_strconcat (TENSORS, row[1], NULL);

  use_pocl (1, "");
  g_autoptr (Rig) rig = rig_new ("cltensor %s", row[0]);
  gst_harness_set_sink_caps_str (rig->h, caps);
  rig_set_caps (rig, INPUT);
  fail_if (gst_harness_push (rig->h, make_frame (&rig->in, 0)) == GST_FLOW_OK);
  log_expect (rig->log, GST_MESSAGE_ERROR, row[2], row[3], NULL);
}
GST_END_TEST;

/* Passes a white pixel, whose three values must be those. */
static void
expect_values (Rig *rig, gfloat red, gfloat green, gfloat blue)
{
  const gfloat wanted[] = { red, green, blue };
  g_autoptr (GstBuffer) output = gst_harness_push_and_pull (
      rig->h, gst_buffer_new_memdup ("\377\377\377", 4));

  fail_if (gst_buffer_memcmp (output, 0, wanted, sizeof wanted));
}

GST_START_TEST (test_numbers_are_taken_as_typed_and_may_change)
{
  static const gchar *const means[] = { "0.5,0.25,-1", " [0.5, 0.25, -1.0] ",
    "(.5 .25 -1)", "<0.5;+0.25;-1e0;>", "{ 127.5/255, 1 / 4, -1 }\r\n" };

  use_pocl (1, "");
  g_autoptr (Rig) rig = rig_new ("cltensor std=0.5");
  rig_set_input (rig, "RGB", 1, 1);
  for (guint i = 0; i < G_N_ELEMENTS (means); i++) {
    g_object_set (rig->h->element, "mean", i % 2 ? "" : NULL, NULL);
    expect_values (rig, 2, 2, 2);
    g_object_set (rig->h->element, "mean", means[i], NULL);
    expect_values (rig, 1, 1.5F, 4);
  }
  fail_unless_equals_int (log_count (rig->log, GST_MESSAGE_WARNING, ""), 0);

  g_object_set (rig->h->element, "std", "0", NULL);
  log_expect (
      rig->log, GST_MESSAGE_WARNING, "old value stays", "cannot be 0", NULL);
  expect_values (rig, 1, 1.5F, 4);
}
GST_END_TEST;

GST_START_TEST (test_likely_mistake_is_a_warning)
{
  use_pocl (1, "");
  g_autoptr (Rig) rig = rig_new_rgb (
      __i__ ? "cltensor mean=127.5" : "cltensor data-type=uint8 std=2");

  rig_push (rig, 2);
  rig_expect_eos (rig);
  log_expect (rig->log, GST_MESSAGE_WARNING,
      __i__ ? "from 0 to 1" : "data-type=uint8", NULL);
  fail_unless_equals_int (log_count (rig->log, GST_MESSAGE_WARNING, ""), 1);
}
GST_END_TEST;

#define SIDE 150

/* The centre of the light in the first plane of @tensor, in the input. */
static void
locate_marker (GstBuffer *tensor, gdouble *x, gdouble *y)
{
  const GstStructure *meta = gst_custom_meta_get_structure (
      gst_buffer_get_custom_meta (tensor, "GstClTensorMeta"));
  gdouble xx, xy, x0, yx, yy, y0, u = 0, v = 0, total = 0;
  guint8 samples[SIDE + 10][SIDE];

  gst_buffer_extract (tensor, 0, samples, sizeof samples);
  for (gint row = 0; row < SIDE + 10; row++) {
    for (gint column = 0; column < SIDE; column++) {
      u += samples[row][column] * (column + 0.5);
      v += samples[row][column] * (row + 0.5);
      total += samples[row][column];
    }
  }
  fail_unless (gst_structure_get (meta, "xx", G_TYPE_DOUBLE, &xx, "xy",
      G_TYPE_DOUBLE, &xy, "x0", G_TYPE_DOUBLE, &x0, "yx", G_TYPE_DOUBLE, &yx,
      "yy", G_TYPE_DOUBLE, &yy, "y0", G_TYPE_DOUBLE, &y0, NULL));
  *x = (xx * u + xy * v) / total + x0;
  *y = (yx * u + yy * v) / total + y0;
}

GST_START_TEST (test_meta_maps_a_marker_back)
{
  static guint8 pixels[201][404][3];
  gdouble x, y;

  for (guint row = 70; row < 79; row++)
    memset (pixels[row][231], 255, sizeof pixels[0][0] * 8);
  use_pocl (1, "");
  g_autoptr (Rig) rig =
      rig_new ("cltensor width=%d height=%d data-type=uint8 fit=%d", SIDE,
          SIDE + 10, __i__);
  rig_set_caps (rig, RAW (RGB, 404, 201) ",pixel-aspect-ratio=8/9");

  for (gint i = 0; i < 8 * 3; i++) {
    GstBuffer *input = gst_buffer_new_memdup (pixels, sizeof pixels);

    g_object_set (rig->h->element, "video-direction", i % 8, "crop-left",
        i / 8 * 17, "crop-bottom", i / 8 * 21, NULL);
    if (i >= 16) {
      GstVideoCropMeta *crop = gst_buffer_add_video_crop_meta (input);

      *crop = (GstVideoCropMeta){ crop->meta, 45, 13, 333, 180 };
    }
    g_autoptr (GstBuffer) tensor = gst_harness_push_and_pull (rig->h, input);
    locate_marker (tensor, &x, &y);
    fail_unless (
        hypot (x - 235, y - 74.5) < 0.5, "case %d is at %f,%f", i, x, y);
  }
}
GST_END_TEST;

GST_START_TEST (test_region_is_cut_to_a_cropped_tensor)
{
  g_autoptr (GstBuffer) input = make_noise (INPUT);

  gst_buffer_add_video_region_of_interest_meta (input, "gone", 0, 0, 4, 4);
  gst_buffer_add_video_region_of_interest_meta (input, "cut", 4, 8, 16, 4);
  use_pocl (1, "");
  g_autoptr (GstSample) output = convert_buffer (
      "cltensor fit=crop width=24 height=24", INPUT, TENSORS, input);
  GstBuffer *tensor = gst_sample_get_buffer (output);
  const GstVideoRegionOfInterestMeta *region =
      gst_buffer_get_video_region_of_interest_meta (tensor);

  fail_unless_equals_int (
      gst_buffer_get_n_meta (tensor, region->meta.info->api), 1);
  fail_unless (
      region->x == 0 && region->y == 4 && region->w == 6 && region->h == 2);
}
GST_END_TEST;

/* A tensor has no fields, and shows HDR in sRGB. */
static const gchar *const inputs[][2] = {
  { RAW (RGB, 64, 48) FIELDS, RAW (RGB, 64, 48) },
  { RAW (NV12, 64, 48) ",colorimetry=bt2100-pq" },
  { "video/x-bayer,format=bggr,width=64,height=48,framerate=25/1" },
  { RAW (NV12_4L4, 64, 48) },
};

GST_START_TEST (test_samples_are_those_of_clconvert)
{
  const gchar *caps = inputs[__i__][0];
  g_autoptr (GstBuffer) input = make_noise (INPUT);

  use_pocl (1, "");
  g_autoptr (GstSample) tensor =
      convert_buffer ("cltensor fit=letterbox antialias=false", caps,
          TENSORS ",dimensions=3:40:40,types=uint8", input);
  g_autoptr (GstSample) picture = convert_buffer ("clconvert antialias=false",
      inputs[__i__][1] ? inputs[__i__][1] : caps,
      RAW (RGB, 40, 40) SQUARE ",colorimetry=sRGB", input);
  fail_unless (have_same_bytes (
      gst_sample_get_buffer (tensor), gst_sample_get_buffer (picture)));
}
GST_END_TEST;

/* Each row of the frame has 10 times its number. */
GST_START_TEST (test_field_makes_a_whole_picture)
{
  guint8 field[6][4][3], got[12][4][3];

  for (guint y = 0; y < 6; y++)
    memset (field[y], (gint) (10 * (2 * y + __i__)), sizeof field[y]);
  g_autoptr (GstBuffer) input = gst_buffer_new_memdup (field, sizeof field);
  GST_BUFFER_FLAG_SET (input,
      __i__ ? GST_VIDEO_BUFFER_FLAG_BOTTOM_FIELD
            : GST_VIDEO_BUFFER_FLAG_TOP_FIELD);

  use_pocl (1, "");
  g_autoptr (GstSample) tensor =
      convert_buffer ("cltensor layout=nhwc data-type=uint8",
          "video/"
          "x-raw(format:Interlaced),interlace-mode=alternate,format=RGB,width="
          "4,height=12",
          TENSORS, input);
  gst_buffer_extract (gst_sample_get_buffer (tensor), 0, got, sizeof got);
  for (guint y = 1; y < 11; y++)
    fail_unless_equals_int (got[y][0][0], 10 * y);
}
GST_END_TEST;

#define CHAIN \
  "clfilter kernel=invert stall-timeout=50 ! cltensor width=33 height=17 " \
  "mean=0.4 stall-timeout=50"

GST_START_TEST (test_chain_makes_one_trip_and_outlives_a_device)
{
  use_pocl (2, "discrete");
  g_autoptr (Rig) rig = rig_new_bin (CHAIN " scheduler=round-robin");
  g_autoptr (GstBuffer) input = make_noise (INPUT);

  rig_set_caps (rig, INPUT);
  g_autoptr (GstBuffer) first =
      gst_harness_push_and_pull (rig->h, gst_buffer_ref (input));
  faults_reset_counts ();
  gst_buffer_unref (gst_harness_push_and_pull (rig->h, gst_buffer_ref (input)));
  fail_unless_equals_int (faults_get_counts ().uploads, 1);
  fail_unless_equals_int (faults_get_counts ().downloads, 1);

  WAIT_UNTIL (log_count (rig->log, GST_MESSAGE_ELEMENT, "ready") == 4);
  faults_add ("call=clEnqueueNDRangeKernel nth=21 fault=late");
  for (guint i = 0; i < 20; i++) {
    g_autoptr (GstBuffer) next =
        gst_harness_push_and_pull (rig->h, gst_buffer_ref (input));

    fail_unless (have_same_bytes (next, first));
  }
  fail_unless_equals_int (faults_get_counts ().struck, 1);
}
GST_END_TEST;

GST_START_TEST (test_every_device_gives_the_same_bytes)
{
  static const gchar *const elements[] = { "cltensor fit=crop mean=0.3 std=0.7",
    ("cltensor fit=letterbox layout=nhwc data-type=float16 channels=bgr "
     "mean=0.1,0.2,0.3"),
    "cltensor data-type=uint8 layout=nhwc" };
  g_autofree gchar *element =
      g_strconcat (elements[__i__], " width=67 height=31", NULL);
  g_autoptr (GstBuffer) input = make_noise (RAW (NV12, 190, 160));

  use_two_vendors ();
  gst_sample_unref (
      convert_on_both (element, RAW (NV12, 190, 160), TENSORS, input));
}
GST_END_TEST;

static Suite *
tensor_suite (void)
{
  Suite *suite = suite_create ("tensor");
  TCase *tc = add_case (suite);

  add_shared_test (tc, test_caps_come_from_properties_downstream_and_input,
      G_N_ELEMENTS (shapes));
  add_shared_test (tc, test_tie_is_nchw_unless_the_layout_is_set, 2);
  add_shared_test (tc, test_refusal_names_both_sides, G_N_ELEMENTS (refusals));
  add_shared_test (tc, test_numbers_are_taken_as_typed_and_may_change, 1);
  add_shared_test (tc, test_likely_mistake_is_a_warning, 2);
  add_shared_test (tc, test_meta_maps_a_marker_back, 3);
  add_shared_test (tc, test_region_is_cut_to_a_cropped_tensor, 1);
  add_shared_test (tc, test_samples_are_those_of_clconvert,
      few_or_all (2, G_N_ELEMENTS (inputs)));
  add_shared_test (tc, test_field_makes_a_whole_picture, 2);
  tcase_add_test (tc, test_chain_makes_one_trip_and_outlives_a_device);
  add_shared_test (tc, test_every_device_gives_the_same_bytes, 3);
  return suite;
}

GST_CHECK_MAIN (tensor);
