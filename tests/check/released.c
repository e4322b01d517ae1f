/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Launch lines keep the caps and the bytes that they had while clgrayscale took
 * fifteen formats. */

#include <gst/app/app.h>

#include "rig.h"

static const struct
{
  const gchar *line, *format,
      *colorimetry; /* of the first clgrayscale's output, as the bytes */
  const gchar *md5;
} lines[] = {
  { "clgrayscale", "GRAY8", "1:4:0:0", "4f4632ce15cf5ec169f1a6bbc4b085e6" },
  { "clgrayscale ! video/x-raw,format=BGRx", "BGRx", "sRGB",
      "8f8686ac969785a4d4a38393925297a8" },
  { "clgrayscale ! video/x-raw,format={Y444,NV12}", "NV12", "bt601",
      "535efc14ee26b36282d8249e3009c9e0" },
  { "clgrayscale ! capsfilter "
    "caps=\"video/x-raw,format=UYVY;video/x-raw,format=I420\"",
      "I420", "bt601", "535efc14ee26b36282d8249e3009c9e0" },
  { "video/x-raw,format=RGB ! clgrayscale weights=bt709 ! "
    "video/x-raw,format={GRAY16_LE,Y42B,I420}",
      "I420", "bt709", "b196a73f69c991673378a9a805dcd8c6" },
  { "video/x-raw,format=ARGB ! clgrayscale ! video/x-raw,format={BGRA,ARGB}",
      "ARGB", "sRGB", "38dcbe3f823c2a946ab7529b0967de06" },
  { "video/x-raw,format=I420 ! clgrayscale", "GRAY8", "1:4:16:4",
      "cc462e92ef801386ec05dd38f2ceac2c" },
  { "video/x-raw,format=NV12 ! clgrayscale ! video/x-raw,format={RGB,NV12}",
      "NV12", "bt601", "aeaa4e2227b46235bcf9f2234d362078" },
  { "video/x-raw,format=YUY2 ! clgrayscale ! video/x-raw,format={YUY2,I420}",
      "I420", "bt601", "aeaa4e2227b46235bcf9f2234d362078" },
  { "video/x-raw,format=UYVY ! videoconvert ! clgrayscale", "GRAY8", "1:4:16:4",
      "cc462e92ef801386ec05dd38f2ceac2c" },
  { "video/x-raw,format=Y444 ! videoconvert ! clgrayscale", "GRAY8", "1:4:0:0",
      "2b616413e5ab0260364607d0567cc735" },
  { "video/x-raw,format=I420_10LE ! videoconvert ! queue ! clgrayscale",
      "GRAY8", "1:4:16:4", "cc462e92ef801386ec05dd38f2ceac2c" },
  { "video/x-raw,format=I420 ! videoconvert ! clgrayscale ! "
    "video/x-raw,format=RGB",
      "RGB", "sRGB", "801fc37254555a4b363b3816115c098a" },
  { "video/x-raw,format={Y444,YV12} ! clgrayscale", "GRAY8", "1:4:16:4",
      "cc462e92ef801386ec05dd38f2ceac2c" },
  { "video/x-raw,format=BGR,width=1280,height=720 ! clgrayscale ! videoconvert "
    "! video/x-raw,format=Y444",
      "GRAY8", "1:4:0:0", "68c2268f9f9412039342e09f36735eb9" },
  { "video/x-raw,format=GRAY8 ! clgrayscale ! clgrayscale", "GRAY8", "1:4:0:0",
      "2e7c184f4187061335db4eab45187f92" },
  { "clfilter kernel=sobel output=gray8 ! clgrayscale", "GRAY8", "1:4:0:0",
      "027541a35622ded6fc88bd7fd8c96896" },
};

static GstPadProbeReturn
sum_first_frame (GstPad *pad, GstPadProbeInfo *info, gpointer md5)
{
  g_autofree gpointer data = NULL;
  gsize size;

  gst_buffer_extract_dup (info->data, 0, G_MAXINT, &data, &size);
  *(gchar **) md5 = g_compute_checksum_for_data (G_CHECKSUM_MD5, data, size);
  return GST_PAD_PROBE_REMOVE;
}

GST_START_TEST (test_line_gives_what_it_gave)
{
  use_pocl (1, "");
  g_auto (GStrv) parts = g_strsplit (lines[__i__].line, "clgrayscale", 2);
  g_autoptr (GstElement) pipeline =
      launch ("videotestsrc ! %sclgrayscale name=gray%s ! appsink name=sink",
          parts[0], parts[1]);
  g_autoptr (GstElement) gray =
      gst_bin_get_by_name (GST_BIN (pipeline), "gray");
  g_autoptr (GstElement) sink =
      gst_bin_get_by_name (GST_BIN (pipeline), "sink");
  g_autofree gchar *md5 = NULL;

  gst_pad_add_probe (gray->srcpads->data, GST_PAD_PROBE_TYPE_BUFFER,
      sum_first_frame, &md5, NULL);
  gst_element_set_state (pipeline, GST_STATE_PAUSED);
  g_autoptr (GstSample) sample = gst_app_sink_try_pull_preroll (
      GST_APP_SINK (sink), PATIENCE * GST_USECOND);
  fail_unless (sample != NULL);

  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (gray->srcpads->data);
  const GstStructure *fields = gst_caps_get_structure (caps, 0);
  fail_unless_equals_string (
      gst_structure_get_string (fields, "format"), lines[__i__].format);
  fail_unless_equals_string (gst_structure_get_string (fields, "colorimetry"),
      lines[__i__].colorimetry);

  fail_unless_equals_string (md5, lines[__i__].md5);
  gst_element_set_state (pipeline, GST_STATE_NULL);
}
GST_END_TEST;

static Suite *
released_suite (void)
{
  Suite *suite = suite_create ("released");

  add_shared_test (
      add_case (suite), test_line_gives_what_it_gave, G_N_ELEMENTS (lines));
  return suite;
}

GST_CHECK_MAIN (released);
