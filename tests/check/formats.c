/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Each format of the installed videoconvert into clgrayscale, and into and out
 * of clconvert. It takes a sample by CL_TEST_SEED, and with CL_TEST_ALL the
 * common formats too, unless its argument is "all". */

#include "convert.h"

#define CAPS "video/x-raw,width=67,height=35,framerate=25/1,format=%s"

static GPtrArray *into_gray, *inputs, *outputs;

/* As the manual gives them. */
static gboolean
goes_through_host (const gchar *name)
{
  const GstVideoFormatInfo *format =
      gst_video_format_get_info (gst_video_format_from_string (name));

  return format->format != GST_VIDEO_FORMAT_v210 &&
      (format->flags &
              (GST_VIDEO_FORMAT_FLAG_COMPLEX | GST_VIDEO_FORMAT_FLAG_TILED |
                  GST_VIDEO_FORMAT_FLAG_PALETTE) ||
          format->depth[0] < 8 ||
          g_regex_match_simple ("^(r210|Y410|IYU1|UYVP|RGB10A2_LE|BGR10A2_LE|.."
                                ".10x2_LE|NV.._10.E(32|40))$",
              name, 0, 0));
}

/* The caps in which the host hands such a format on. */
static gchar *
get_unpacked (const gchar *caps)
{
  const GstVideoInfo info = info_of (caps);

  return g_strdup_printf (CAPS,
      gst_video_format_to_string (GST_VIDEO_INFO_IS_GRAY (&info)
              ? GST_VIDEO_FORMAT_GRAY16_LE
              : info.finfo->unpack_format));
}

static GstBuffer *
videoconvert (const gchar *in_caps, const gchar *out_caps, GstBuffer *input)
{
  g_autoptr (GstSample) sample =
      convert_buffer ("videoconvert", in_caps, out_caps, input);

  return gst_buffer_ref (gst_sample_get_buffer (sample));
}

/* GStreamer unpacks two bits of alpha to three quarters of their value. */
static void
restore_alpha (GstBuffer *unpacked)
{
  GstMapInfo map;

  fail_unless (gst_buffer_map (unpacked, &map, GST_MAP_READWRITE));
  guint16 *samples = (guint16 *) map.data;
  for (gsize i = 0; i < map.size / sizeof *samples; i += 4)
    samples[i] = MIN (samples[i] * 4 / 3, G_MAXUINT16);
  gst_buffer_unmap (unpacked, &map);
}

static void
check_input (const gchar *element, const gchar *format, const gchar *to)
{
  g_autofree gchar *in_caps = g_strdup_printf (CAPS, format),
                   *out_caps = g_strdup_printf (CAPS, to);
  g_autofree gchar *plain_caps =
      goes_through_host (format) ? get_unpacked (in_caps) : g_strdup (in_caps);
  g_autoptr (GstBuffer) input = make_noise (in_caps);
  g_autoptr (GstBuffer) plain = videoconvert (in_caps, plain_caps, input);
  g_autoptr (GstSample) output =
      convert_on_both (element, in_caps, out_caps, input);
  const GstVideoInfo in = info_of (plain_caps), packed = info_of (in_caps);

  if (packed.finfo->depth[GST_VIDEO_COMP_A] == 2)
    restore_alpha (plain);

  const gdouble error = get_error ((Conversion){ &in, NULL, "bilinear",
                                       g_str_equal (element, "clgrayscale") },
      plain, output);

  fail_unless (
      error <= 1, "%s: %s to %s is off by %f", element, format, to, error);
}

static gboolean
is_deep (const gchar *format)
{
  return gst_video_format_get_info (gst_video_format_from_string (format))
             ->depth[0] > 8;
}

/* One of the other kind, which keeps the depth. */
static const gchar *
get_partner (const gchar *format)
{
  if (GST_VIDEO_FORMAT_INFO_IS_RGB (
          gst_video_format_get_info (gst_video_format_from_string (format))))
    return is_deep (format) ? "AYUV64" : "AYUV";
  return is_deep (format) ? "ARGB64" : "ARGB";
}

GST_START_TEST (test_into_clgrayscale)
{
  use_two_vendors ();
  check_input ("clgrayscale", into_gray->pdata[__i__],
      is_deep (into_gray->pdata[__i__]) ? "GRAY16_LE" : "GRAY8");
}
GST_END_TEST;

GST_START_TEST (test_into_clconvert)
{
  use_two_vendors ();
  check_input (
      "clconvert", inputs->pdata[__i__], get_partner (inputs->pdata[__i__]));
}
GST_END_TEST;

GST_START_TEST (test_out_of_clconvert)
{
  const gchar *format = outputs->pdata[__i__];

  use_two_vendors ();
  if (!goes_through_host (format)) {
    check_input ("clconvert", get_partner (format), format);
    return;
  }

  g_autofree gchar *in_caps = g_strdup_printf (CAPS, get_partner (format)),
                   *out_caps = g_strdup_printf (CAPS, format);
  g_autofree gchar *plain_caps = get_unpacked (out_caps);
  g_autoptr (GstBuffer) input = make_noise (in_caps);
  g_autoptr (GstSample) plain =
      convert_on_both ("clconvert", in_caps, plain_caps, input);
  g_autoptr (GstSample) output =
      convert_on_both ("clconvert", in_caps, out_caps, input);
  g_autoptr (GstBuffer) wanted =
      videoconvert (plain_caps, out_caps, gst_sample_get_buffer (plain));

  /* Unpacked again, since videoconvert leaves the padding as it finds it. */
  g_autoptr (GstBuffer) ours =
      videoconvert (out_caps, plain_caps, gst_sample_get_buffer (output));
  g_autoptr (GstBuffer) theirs = videoconvert (out_caps, plain_caps, wanted);
  const GstVideoInfo info = info_of (plain_caps);
  g_autoptr (GstCaps) caps = gst_video_info_to_caps (&info);
  g_autoptr (GstSample) sample = gst_sample_new (ours, caps, NULL, NULL);

  fail_unless (get_error ((Conversion){ &info, NULL, "bilinear" }, theirs,
                   sample) < 0.01,
      "%s is not what videoconvert packs", format);
}
GST_END_TEST;

/* Each format costs seconds in the compilers, so a sample has those that are
 * @usual and one more. */
static GPtrArray *
list_formats (gboolean all, GRand *dice, const gchar *usual)
{
  g_autoptr (GstElement) peer = gst_element_factory_make ("videoconvert", NULL);
  g_autoptr (GstCaps) caps =
      gst_pad_get_pad_template_caps (peer->sinkpads->data);
  const GValue *list =
      gst_structure_get_value (gst_caps_get_structure (caps, 0), "format");
  const gint count = (gint) gst_value_list_get_size (list);
  g_auto (GStrv) names = g_strsplit (all ? "" : usual, " ", -1);
  GPtrArray *formats = g_ptr_array_new ();

  for (gint i = 0; i < (all ? count : 1); i++)
    g_ptr_array_add (formats,
        g_value_dup_string (gst_value_list_get_value (
            list, all ? i : g_rand_int_range (dice, 0, count))));
  for (gchar **name = names; *name; name++)
    g_ptr_array_add (formats, g_strdup (*name));
  return formats;
}

int
main (int argc, char **argv)
{
  gst_check_init (&argc, &argv);

  const gboolean all = argc > 1 && g_str_equal (argv[1], "all");
  g_autoptr (GRand) dice =
      g_rand_new_with_seed (from_environment ("CL_TEST_SEED", 1));
  into_gray = list_formats (
      all, dice, few_or_all (0, 1) ? "NV12 UYVY P010_10LE" : "NV12");
  inputs = list_formats (all, dice, few_or_all (0, 1) ? "NV12_4L4 VYUY" : "");
  outputs = list_formats (all, dice, few_or_all (0, 1) ? "I420 YUY2" : "");

  Suite *suite = suite_create ("formats");
  TCase *tc = add_case (suite);

  if (all)
    tcase_set_timeout (tc, 3600);
  add_shared_test (tc, test_into_clgrayscale, (gint) into_gray->len);
  add_shared_test (tc, test_into_clconvert, (gint) inputs->len);
  add_shared_test (tc, test_out_of_clconvert, (gint) outputs->len);
  return gst_check_run_suite (suite, "formats", __FILE__);
}
