/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What clconvert does beyond formats: sizes, colorimetry, fields, crops,
 * mosaics and layouts. */

#include "convert.h"

static const struct
{
  const gchar *method, *in, *out;
  GstVideoRectangle to;
  gboolean narrow;
} scalings[] = {
  { "bilinear", RAW (NV12, 192, 108), RAW (NV12, 128, 72) },
  { "bilinear", RAW (NV12, 420, 108), RAW (NV12, 94, 40), .narrow = TRUE },
  { "hermite", RAW (NV12, 192, 108), RAW (NV12, 250, 40) },
  { "spline", RAW (NV12, 192, 108), RAW (NV12, 250, 40) },
  { "mitchell", RAW (NV12, 192, 108), RAW (NV12, 70, 140) },
  { "bilinear", RAW (RGB, 80, 20) SQUARE, RAW (I420, 40, 30) SQUARE,
      { 0, 10, 40, 10 } },
  { "lanczos", RAW (NV12, 301, 203), RAW (NV12, 18, 10) },
  /* A quick run takes those above. */
  { "nearest", RAW (YUY2, 67, 35), RAW (BGRx, 150, 21) },
  { "bicubic", RAW (RGBA, 67, 35), RAW (A420_10LE, 31, 77) },
  { "lanczos", RAW (P010_10LE, 301, 203) ",colorimetry=bt2020",
      RAW (ARGB64, 17, 9) },
  { "bilinear", RAW (I420, 66, 36) ",colorimetry=1:4:0:0,chroma-site=jpeg",
      RAW (I420, 66, 36) ",colorimetry=bt709,chroma-site=cosited" },
  { "bilinear", RAW (I420, 64, 48) FIELDS, RAW (UYVY, 40, 28) FIELDS },
};

GST_START_TEST (test_scaling_equals_the_reference)
{
  use_two_vendors ();
  g_autofree gchar *element =
      g_strdup_printf ("clconvert method=%s antialias=%d",
          scalings[__i__].method, !scalings[__i__].narrow);
  g_autoptr (GstBuffer) input = make_noise (scalings[__i__].in);
  g_autoptr (GstSample) output =
      convert_on_both (element, scalings[__i__].in, scalings[__i__].out, input);
  const GstVideoInfo in = info_of (scalings[__i__].in);
  const gdouble error = get_error (
      (Conversion){ &in, NULL, scalings[__i__].method,
          .fields = GST_VIDEO_INFO_IS_INTERLACED (&in),
          .to = scalings[__i__].to, .narrow = scalings[__i__].narrow },
      input, output);

  fail_unless (error <= 1, "off by %f", error);
}
GST_END_TEST;

static GstVideoInfo
negotiate (const gchar *element, const gchar *in_caps, const gchar *out_caps)
{
  g_autoptr (Rig) rig = rig_new ("%s", element);

  gst_harness_set_caps_str (rig->h, in_caps, out_caps);
  WAIT_UNTIL (gst_pad_has_current_caps (rig->h->sinkpad));
  return rig_get_output (rig);
}

GST_START_TEST (test_sizes_are_those_of_videoscale)
{
  static const gchar *const wishes[] = { "width=360", "width=360" SQUARE,
    "height=288" SQUARE, "width=100,height=100", "pixel-aspect-ratio=1/1",
    "width=[16,512]" SQUARE, "width=[16,360],height=[16,144]" };
  const gchar *in = RAW (I420, 720, 576) ",pixel-aspect-ratio=16/15";

  use_pocl (1, "");
  for (guint i = 0; i < G_N_ELEMENTS (wishes); i++) {
    g_autofree gchar *out = g_strconcat ("video/x-raw,", wishes[i], NULL);
    const GstVideoInfo ours = negotiate ("clconvert", in, out),
                       theirs = negotiate ("videoscale", in, out);

    fail_unless (gst_video_info_is_equal (&ours, &theirs),
        "%s: %dx%d at %d/%d, not %dx%d at %d/%d", out, ours.width, ours.height,
        ours.par_n, ours.par_d, theirs.width, theirs.height, theirs.par_n,
        theirs.par_d);
  }
}
GST_END_TEST;

GST_START_TEST (test_format_that_loses_least_is_taken)
{
  static const gchar *const cases[][4] = {
    { "clconvert", "P010_10LE", "{GRAY16_LE,NV12,I420_10LE}", "I420_10LE" },
    { "clconvert", "BGRA", "{RGB,I420,AYUV}", "AYUV" },
    { "clconvert", "I420", "{GRAY8,RGB16,RGB}", "RGB" },
    { "clgrayscale", "P010_10LE", "{GRAY16_LE,GRAY8}", "GRAY8" },
  };

  use_pocl (1, "");
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autofree gchar
        *in = g_strdup_printf (
            "video/x-raw,framerate=25/1,width=64,height=48,format=%s",
            cases[i][1]),
        *out = g_strconcat ("video/x-raw,format=", cases[i][2], NULL);

    fail_unless_equals_string (
        negotiate (cases[i][0], in, out).finfo->name, cases[i][3]);
  }
}
GST_END_TEST;

GST_START_TEST (test_equal_caps_need_no_device)
{
  const gchar *caps = __i__ ? RAW (NV12_4L4, 64, 48) : RAW (Y444, 67, 35);
  g_autoptr (GstBuffer) input = make_noise (caps);

  use_pocl (1, "call=clEnqueueNDRangeKernel fault=error");
  g_autoptr (GstSample) output = convert_buffer (
      "clconvert recovery-timeout=100", caps, "video/x-raw", input);
  fail_unless (gst_buffer_peek_memory (gst_sample_get_buffer (output), 0) ==
      gst_buffer_peek_memory (input, 0));
}
GST_END_TEST;

static GstBuffer *
make_cropped (GstVideoRectangle area)
{
  GstBuffer *buffer = make_noise (RAW (I420, 80, 60));
  GstVideoCropMeta *crop = gst_buffer_add_video_crop_meta (buffer);

  gst_buffer_add_video_meta (buffer, 0, GST_VIDEO_FORMAT_I420, 80, 60);
  *crop = (GstVideoCropMeta){ crop->meta, area.x, area.y, area.w, area.h };
  return buffer;
}

GST_START_TEST (test_crops_are_applied_and_may_move)
{
  static const GstVideoRectangle areas[] = { { 6, 4, 40, 30 },
    { 40, 30, 40, 30 } };
  const GstVideoInfo in = info_of (RAW (I420, 80, 60));

  use_path (DRIVER_POCL_DISCRETE, 1, "");
  g_autoptr (Rig) rig = rig_new ("clconvert");
  gst_harness_set_caps_str (rig->h, RAW (I420, 40, 30), "video/x-raw");
  for (guint i = 0; i < G_N_ELEMENTS (areas); i++) {
    g_autoptr (GstBuffer) input = make_cropped (areas[i]);
    g_autoptr (GstBuffer) output =
        gst_harness_push_and_pull (rig->h, gst_buffer_ref (input));
    g_autoptr (GstCaps) caps = gst_pad_get_current_caps (rig->h->sinkpad);
    g_autoptr (GstSample) sample = gst_sample_new (output, caps, NULL, NULL);

    fail_unless (
        get_error ((Conversion){ &in, NULL, "bilinear", .from = areas[i] },
            input, sample) <= 1);
    fail_if (gst_buffer_get_video_crop_meta (output));
  }

  fail_unless_equals_int (
      gst_harness_push (
          rig->h, make_cropped ((GstVideoRectangle){ 41, 0, 40, 30 })),
      GST_FLOW_ERROR);
  log_expect (rig->log, GST_MESSAGE_ERROR, "40x30 at 41,0", "80x60", NULL);
}
GST_END_TEST;

/* Each plane in a memory of its own, at an odd offset and stride. */
static GstBuffer *
scatter (GstBuffer *buffer, const GstVideoInfo *info)
{
  GstBuffer *scattered = gst_buffer_new ();
  GstVideoInfo layout = *info;
  GstVideoFrame from, to;

  for (guint i = 0; i < GST_VIDEO_INFO_N_PLANES (info); i++) {
    layout.stride[i] += 7;
    layout.offset[i] = gst_buffer_get_size (scattered) + 3;
    gst_buffer_append_memory (scattered,
        gst_allocator_alloc (
            NULL, 3 + (gsize) layout.stride[i] * info->height, NULL));
  }
  gst_buffer_add_video_meta_full (scattered, 0, GST_VIDEO_INFO_FORMAT (info),
      info->width, info->height, GST_VIDEO_INFO_N_PLANES (info), layout.offset,
      layout.stride);
  fail_unless (gst_video_frame_map (&from, info, buffer, GST_MAP_READ));
  fail_unless (gst_video_frame_map (&to, info, scattered, GST_MAP_WRITE));
  fail_unless (gst_video_frame_copy (&to, &from));
  gst_video_frame_unmap (&to);
  gst_video_frame_unmap (&from);
  return scattered;
}

GST_START_TEST (test_layout_changes_nothing)
{
  const gchar *caps = RAW (P010_10LE, 68, 36), *out = RAW (ARGB64, 68, 36);
  const GstVideoInfo info = info_of (caps);
  g_autoptr (GstBuffer) input = make_noise (caps);
  g_autoptr (GstBuffer) scattered = scatter (input, &info);

  use_path (__i__, 1, "");
  g_autoptr (GstSample) usual = convert_buffer ("clconvert", caps, out, input);
  g_autoptr (GstSample) other =
      convert_buffer ("clconvert", caps, out, scattered);
  fail_unless (have_same_bytes (
      gst_sample_get_buffer (usual), gst_sample_get_buffer (other)));
}
GST_END_TEST;

GST_START_TEST (test_short_tiled_frame_is_refused)
{
  use_pocl (1, "");
  g_autoptr (Rig) rig = rig_new ("clgrayscale");

  gst_harness_set_src_caps_str (rig->h, RAW (NV12_4L4, 64, 48));
  fail_unless_equals_int (
      gst_harness_push (rig->h, gst_buffer_new_allocate (NULL, 4000, NULL)),
      GST_FLOW_ERROR);
  log_expect (
      rig->log, GST_MESSAGE_ERROR, "4000 bytes", "NV12_4L4", "4608", NULL);
}
GST_END_TEST;

static GstBuffer *
take_field (GstBuffer *frame, gsize row, guint bottom)
{
  GstBuffer *field = gst_buffer_new ();

  for (gsize at = bottom * row; at < gst_buffer_get_size (frame); at += 2 * row)
    gst_buffer_copy_into (field, frame, GST_BUFFER_COPY_MEMORY, at, row);
  GST_BUFFER_FLAG_SET (field,
      bottom ? GST_VIDEO_BUFFER_FLAG_BOTTOM_FIELD
             : GST_VIDEO_BUFFER_FLAG_TOP_FIELD);
  return field;
}

#define ALTERNATE(size) \
  "video/x-raw(format:Interlaced),interlace-mode=alternate,framerate=25/" \
  "1,format=GRAY8," size

GST_START_TEST (test_fields_scale_alike_however_they_come)
{
  g_autoptr (GstBuffer) frame = make_noise (RAW (GRAY8, 16, 24));

  use_pocl (1, "");
  g_autoptr (GstSample) woven = convert_buffer (
      "clconvert", RAW (GRAY8, 16, 24) FIELDS, RAW (GRAY8, 8, 12), frame);
  GST_BUFFER_FLAG_SET (frame, GST_VIDEO_BUFFER_FLAG_INTERLACED);
  g_autoptr (GstSample) mixed = convert_buffer ("clconvert",
      RAW (GRAY8, 16, 24) ",interlace-mode=mixed", RAW (GRAY8, 8, 12), frame);
  fail_unless (have_same_bytes (
      gst_sample_get_buffer (woven), gst_sample_get_buffer (mixed)));

  for (guint bottom = 0; bottom < 2; bottom++) {
    g_autoptr (GstBuffer) field = take_field (frame, 16, bottom);
    g_autoptr (GstBuffer) wanted =
        take_field (gst_sample_get_buffer (woven), 8, bottom);
    g_autoptr (GstSample) scaled =
        convert_buffer ("clconvert", ALTERNATE ("width=16,height=24"),
            ALTERNATE ("width=8,height=12"), field);
    g_autoptr (GstSample) gray = convert_buffer ("clgrayscale",
        ALTERNATE ("width=16,height=24"), ALTERNATE ("width=16"), field);

    fail_unless (have_same_bytes (gst_sample_get_buffer (scaled), wanted));
    fail_unless (have_same_bytes (gst_sample_get_buffer (gray), field));
  }
}
GST_END_TEST;

/* Colours that change evenly come back exactly, away from the edges. */
GST_START_TEST (test_mosaic_gives_the_picture_back)
{
  static const gchar *const orders[] = { "bggr", "rggb", "grbg", "gbrg" };
  g_autofree gchar *mosaic_caps = g_strdup_printf (
      "video/x-bayer,format=%s,width=21,height=15,framerate=25/1",
      orders[__i__]);
  guint8 pixels[15][21][4], got[15][21][4];

  if (!have ("rgb2bayer"))
    return;
  for (guint y = 0; y < 15; y++) {
    for (guint x = 0; x < 21; x++)
      memcpy (pixels[y][x],
          (guint8[]){ 255, 250 - 9 * x, 20 + 4 * x + 8 * y, 14 * y }, 4);
  }

  use_pocl (1, "");
  g_autoptr (GstBuffer) picture = gst_buffer_new_memdup (pixels, sizeof pixels);
  g_autoptr (GstSample) mosaic =
      convert_buffer ("rgb2bayer", RAW (ARGB, 21, 15), mosaic_caps, picture);
  g_autoptr (GstSample) output = convert_buffer ("clconvert", mosaic_caps,
      RAW (ARGB, 21, 15), gst_sample_get_buffer (mosaic));

  gst_buffer_extract (gst_sample_get_buffer (output), 0, got, sizeof got);
  for (guint y = 1; y < 14; y++)
    fail_unless (memcmp (got[y][1], pixels[y][1], 19 * sizeof got[y][1]) == 0,
        "row %u", y);
}
GST_END_TEST;

static const struct
{
  const gchar *format;
  guint depth, stride; /* in samples */
} deep_mosaics[] = { { "rggb12le", 12, 72 }, { "rggb12", 12, 70 },
  { "rggb16,bpp=12", 12, 72 }, { "rggb16be", 16, 72 } };

/* Bilinear interpolation gives planes back. */
static guint
get_sloping_sample (guint depth, guint x, guint y, guint c)
{
  return (1U << depth) - 1 - (depth - 9) * (5 * c + 3) * x - 7 * (c + 1) * y;
}

GST_START_TEST (test_deep_mosaic_keeps_its_depth)
{
  const guint depth = deep_mosaics[__i__].depth,
              stride = deep_mosaics[__i__].stride;
  g_autofree gchar *caps = g_strdup_printf (
      "video/x-bayer,format=%s,width=70,height=6,framerate=25/1",
      deep_mosaics[__i__].format);
  guint16 mosaic[6 * 72], got[6][70][4];

  for (guint i = 0; i < 6 * stride; i++) {
    const guint x = i % stride, y = i / stride;

    mosaic[i] = get_sloping_sample (depth, x, y, x % 2 + y % 2);
    mosaic[i] = strstr (caps, "be") ? GUINT16_TO_BE (mosaic[i])
                                    : GUINT16_TO_LE (mosaic[i]);
  }

  use_two_vendors ();
  g_autoptr (GstBuffer) input =
      gst_buffer_new_memdup (mosaic, sizeof *mosaic * 6 * stride);
  g_autoptr (GstSample) output =
      convert_on_both ("clconvert", caps, "video/x-raw", input);
  fail_unless_equals_int (gst_buffer_extract (gst_sample_get_buffer (output), 0,
                              got, sizeof got + 1),
      sizeof got);
  for (guint i = 0; i < 4 * 68 * 3; i++) {
    const guint c = i % 3, x = 1 + i / 3 % 68, y = 1 + i / 3 / 68;
    const gdouble wanted =
        get_sloping_sample (depth, x, y, c) * 65535.0 / ((1 << depth) - 1);

    fail_unless (ABS (got[y][x][1 + c] - wanted) <= 1, "%u,%u is %u, not %g", x,
        y, got[y][x][1 + c], wanted);
  }
}
GST_END_TEST;

GST_START_TEST (test_deep_mosaic_is_offered_only_where_nothing_else_is)
{
  use_pocl (1, "");
  g_autoptr (Rig) rig = rig_new ("clconvert");
  g_autoptr (GstCaps) deep =
      gst_caps_from_string ("video/x-bayer,format=rggb10le");
  g_autoptr (GstCaps) both =
      gst_caps_from_string ("video/x-bayer,format={rggb10le,rggb}");
  GstCaps *const filters[] = { deep, both, NULL };

  gst_harness_set_sink_caps_str (rig->h, "video/x-raw");
  for (guint i = 0; i < G_N_ELEMENTS (filters); i++) {
    g_autoptr (GstCaps) offered =
        gst_pad_peer_query_caps (rig->h->srcpad, filters[i]);

    fail_if (gst_caps_is_empty (offered));
    fail_unless_equals_int (gst_caps_can_intersect (offered, deep), i == 0);
  }
}
GST_END_TEST;

GST_START_TEST (test_gray_in_other_formats_has_no_colour)
{
  static const gchar *const pairs[][2] = { { RAW (RGB, 67, 35),
                                               RAW (I422_10BE, 67, 35) },
    { RAW (I420, 67, 35), RAW (BGRA, 67, 35) },
    { RAW (P010_10LE, 67, 35), RAW (P010_10LE, 67, 35) } };
  const GstVideoInfo in = info_of (pairs[__i__][0]);
  g_autoptr (GstBuffer) input = make_noise (pairs[__i__][0]);

  use_pocl (1, "");
  g_autoptr (GstSample) output =
      convert_buffer ("clgrayscale", pairs[__i__][0], pairs[__i__][1], input);
  fail_unless (get_error ((Conversion){ &in, NULL, "bilinear", TRUE }, input,
                   output) < 1);
}
GST_END_TEST;

GST_START_TEST (test_same_samples_survive_the_host)
{
  static const gchar *const pairs[][2] = {
    { RAW (I420, 64, 32), RAW (NV12_4L4, 64, 32) },
    { RAW (I420_10LE, 64, 32), RAW (NV12_10LE40, 64, 32) },
    { RAW (Y444_10LE, 64, 32), RAW (Y410, 64, 32) },
  };
  const gchar *plain = pairs[__i__][0], *packed = pairs[__i__][1];
  g_autoptr (GstBuffer) input = make_noise (plain);
  GstMapInfo map;

  fail_unless (gst_buffer_map (input, &map, GST_MAP_WRITE));
  for (gsize i = 1; __i__ > 0 && i < map.size; i += 2)
    map.data[i] &= 3;
  gst_buffer_unmap (input, &map);

  use_pocl (1, "");
  g_autoptr (GstSample) there =
      convert_buffer ("clconvert", plain, packed, input);
  g_autoptr (GstSample) back = convert_buffer (
      "clconvert", packed, plain, gst_sample_get_buffer (there));
  fail_unless (have_same_bytes (input, gst_sample_get_buffer (back)));
}
GST_END_TEST;

GST_START_TEST (test_colour_of_transparent_pixels_does_not_show)
{
  guint32 pixels[64][64] = { 0 };

  for (guint y = 0; y < 64; y++)
    memset (pixels[y], 255, 33 * sizeof (guint32));
  use_two_vendors ();
  g_autoptr (GstBuffer) input = gst_buffer_new_memdup (pixels, sizeof pixels);
  g_autoptr (GstSample) output = convert_on_both (
      "clconvert", RAW (RGBA, 64, 64), RAW (RGBA, 32, 32), input);

  fail_if (gst_buffer_memcmp (gst_sample_get_buffer (output),
      15 * sizeof (guint32), "\377\377\377\377\377\377\377\200\0\0\0\0", 12));
}
GST_END_TEST;

GST_START_TEST (test_square_pixels_are_stated)
{
  use_pocl (1, "");
  g_autoptr (Rig) rig = rig_new ("clconvert");

  gst_harness_set_caps_str (rig->h,
      RAW (AYUV, 720, 576) ",pixel-aspect-ratio=16/15", RAW (AYUV, 768, 576));
  WAIT_UNTIL (gst_pad_has_current_caps (rig->h->sinkpad));
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (rig->h->sinkpad);
  g_autoptr (GstCaps) square = gst_caps_from_string ("video/x-raw" SQUARE);
  fail_unless (gst_caps_is_subset (caps, square));
}
GST_END_TEST;

GST_START_TEST (test_other_caps_features_pass_through)
{
  static const gchar *const features[] = { "memory:GLMemory",
    "memory:CUDAMemory", "memory:DMABuf",
    "memory:SystemMemory,meta:GstVideoOverlayComposition" };
  g_autofree gchar *caps = g_strdup_printf (
      "video/x-raw(%s),format=RGBA,width=8,height=8,framerate=25/1",
      features[__i__]);

  use_pocl (1, "");
  g_autoptr (GstElement) pipeline =
      launch ("fakesrc num-buffers=3 format=time ! %s ! clconvert name=cl ! %s "
              "! fakesink",
          caps, caps);
  run_to_eos (pipeline);
  fail_unless_equals_uint64 (
      get_stat (child_of (pipeline, "cl"), "frames-out"), 3);

  /* An upstream that has system memory too is not tempted. */
  g_autofree gchar *text = g_strconcat (caps, "; video/x-raw", NULL);
  g_autoptr (GstCaps) both = gst_caps_from_string (text);
  g_autoptr (Rig) rig = rig_new ("clconvert");
  g_autoptr (GstCaps) offered = gst_pad_peer_query_caps (rig->h->srcpad, both);
  g_autoptr (GstCaps) other = gst_caps_from_string (caps);
  fail_if (
      gst_caps_is_empty (offered) || gst_caps_can_intersect (offered, other));
}
GST_END_TEST;

GST_START_TEST (test_chroma_site_counts_without_a_colorimetry)
{
  g_autoptr (GstBuffer) input = make_noise (RAW (I420, 64, 16));

  use_pocl (1, "");
  g_autoptr (GstSample) bare = convert_buffer ("clconvert",
      RAW (I420, 64, 16) ",chroma-site=mpeg2", RAW (GBR, 64, 16), input);
  g_autoptr (GstSample) stated = convert_buffer ("clconvert",
      RAW (I420, 64, 16) ",chroma-site=mpeg2,colorimetry=bt601",
      RAW (GBR, 64, 16), input);
  fail_unless (have_same_bytes (
      gst_sample_get_buffer (bare), gst_sample_get_buffer (stated)));
}
GST_END_TEST;

GST_START_TEST (test_two_bits_of_alpha_reach_opaque)
{
  const guint32 pixels[] = { 0, GUINT32_TO_LE (1U << 30),
    GUINT32_TO_LE (2U << 30), GUINT32_TO_LE (3U << 30) };
  g_autoptr (GstBuffer) input = gst_buffer_new_memdup (pixels, sizeof pixels);
  guint8 got[4][4];

  use_pocl (1, "");
  g_autoptr (GstSample) output = convert_buffer ("clconvert",
      __i__ ? RAW (Y410, 4, 1) : RAW (RGB10A2_LE, 4, 1), RAW (RGBA, 4, 1),
      input);
  gst_buffer_extract (gst_sample_get_buffer (output), 0, got, sizeof got);
  for (guint i = 0; i < 4; i++)
    fail_unless_equals_int (got[i][3], 85 * i);
}
GST_END_TEST;

/* Every byte of the input is 0x33, and the output's alpha is at the @offset. */
static const struct
{
  const gchar *element, *from, *to;
  gsize offset;
  guint8 alpha;
} unflagged[] = {
  { "clconvert", RAW (RGBA, 2, 2), RAW (Y412_LE, 2, 2), 7, 0x33 },
  { "clconvert alpha-mode=set", RAW (AV12, 2, 2), RAW (RGBA, 2, 2), 3, 0xff },
  { "clfilter kernel=invert", RAW (AV12, 2, 2), RAW (RGBA, 2, 2), 3, 0x33 },
  { "clgrayscale", RAW (NV12, 2, 2), RAW (AV12, 2, 2), 12, 0xff },
};

GST_START_TEST (test_alpha_with_no_flag_is_an_alpha)
{
  const gsize size = info_of (unflagged[__i__].from).size;
  g_autoptr (GstBuffer) input = gst_buffer_new_allocate (NULL, size, NULL);
  guint8 alpha = 0;

  use_pocl (1, "");
  gst_buffer_memset (input, 0, 0x33, size);
  g_autoptr (GstSample) output = convert_buffer (unflagged[__i__].element,
      unflagged[__i__].from, unflagged[__i__].to, input);
  gst_buffer_extract (
      gst_sample_get_buffer (output), unflagged[__i__].offset, &alpha, 1);
  fail_unless_equals_int (alpha, unflagged[__i__].alpha);
}
GST_END_TEST;

static Suite *
scaling_suite (void)
{
  Suite *suite = suite_create ("scaling");
  TCase *tc = add_case (suite);

  add_shared_test (tc, test_scaling_equals_the_reference,
      few_or_all (7, G_N_ELEMENTS (scalings)));
  add_shared_test (tc, test_sizes_are_those_of_videoscale, 1);
  add_shared_test (tc, test_format_that_loses_least_is_taken, 1);
  tcase_add_loop_test (tc, test_equal_caps_need_no_device, 0, 2);
  add_shared_test (tc, test_crops_are_applied_and_may_move, 1);
  add_shared_test (tc, test_layout_changes_nothing, N_PATHS);
  add_shared_test (tc, test_short_tiled_frame_is_refused, 1);
  add_shared_test (tc, test_fields_scale_alike_however_they_come, 1);
  add_sampled_test (tc, test_mosaic_gives_the_picture_back, 4, 4);
  add_sampled_test (
      tc, test_deep_mosaic_keeps_its_depth, G_N_ELEMENTS (deep_mosaics), 2);
  add_shared_test (
      tc, test_deep_mosaic_is_offered_only_where_nothing_else_is, 1);
  add_sampled_test (tc, test_gray_in_other_formats_has_no_colour, 3, 3);
  add_sampled_test (tc, test_same_samples_survive_the_host, 3, 3);
  add_shared_test (tc, test_colour_of_transparent_pixels_does_not_show, 1);
  add_shared_test (tc, test_square_pixels_are_stated, 1);
  add_shared_test (tc, test_other_caps_features_pass_through, 4);
  add_shared_test (tc, test_chroma_site_counts_without_a_colorimetry, 1);
  add_shared_test (tc, test_two_bits_of_alpha_reach_opaque, 2);
  add_shared_test (
      tc, test_alpha_with_no_flag_is_an_alpha, G_N_ELEMENTS (unflagged));
  return suite;
}

GST_CHECK_MAIN (scaling);
