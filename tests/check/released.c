/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Launch lines and kernels keep the caps and the bytes that earlier releases
 * gave. */

#include <gst/app/app.h>

#include "convert.h"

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

static const struct
{
  const gchar *line, *md5; /* of three frames */
} others[] = {
  { "video/x-raw,format=RGB ! clfilter kernel=blur",
      "56d60a0985413b1c50729f02c6ebcb3b" },
  { "clfilter kernel=sobel output=gray8", "5a0f6106baa0e2ba481c04d8520e564e" },
  { "video/x-raw,format=GRAY8 ! clfilter kernel=invert",
      "ec9dc5c37569fcd977634bf515e45c5f" },
  { "video/x-raw,format=ABGR ! clfilter parameters=p,amount=0.5 "
    "source=\"kernel void gain (global const "
    "uchar *src, global uchar *dst, int src_stride, int dst_stride, float "
    "amount) { int x = get_global_id (0), y = get_global_id (1); uint4 p = "
    "gst_read (src, src_stride, x, y); p.xyz = min (convert_uint3_sat "
    "(convert_float3 (p.xyz) * amount), GST_MAX); gst_write (dst, dst_stride, "
    "x, y, p); }\"",
      "386c8ab6e060fc9736f06586b796dc30" },
  { "video/x-raw,format=RGB ! clfilter kernel=motion",
      "0a309bb26707b44dd79da16ca675bcde" },
  { "video/x-raw,format=NV12 ! clconvert method=lanczos ! "
    "video/x-raw,format=BGRx,width=200,height=100",
      "a283484b7a464cd1f870e688a2e8498b" },
  { "video/x-raw,format=RGB ! m.sink_0 videotestsrc num-buffers=3 "
    "pattern=checkers-8 ! m.sink_1 clmixer name=m kernel=blend "
    "parameters=p,amount=0.7",
      "5afec8a4255bbe500e7d9747f2d93876" },
};

GST_START_TEST (test_other_elements_give_what_they_gave)
{
  use_pocl (1, "");
  g_autoptr (GChecksum) sum = g_checksum_new (G_CHECKSUM_MD5);
  g_autoptr (GstElement) pipeline =
      launch ("videotestsrc num-buffers=3 pattern=smpte75 horizontal-speed=3 ! "
              "%s ! appsink name=sink sync=false",
          others[__i__].line);

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  for (guint i = 0; i < 3; i++) {
    g_autoptr (GByteArray) pixels = g_byte_array_new ();
    g_autoptr (GstSample) sample = gst_app_sink_try_pull_sample (
        GST_APP_SINK (child_of (pipeline, "sink")), PATIENCE * GST_USECOND);

    fail_unless (sample != NULL);
    append_pixels (pixels, sample);
    g_checksum_update (sum, pixels->data, pixels->len);
  }
  gst_element_set_state (pipeline, GST_STATE_NULL);
  fail_unless_equals_string (g_checksum_get_string (sum), others[__i__].md5);
}
GST_END_TEST;

static Suite *
released_suite (void)
{
  Suite *suite = suite_create ("released");
  TCase *tc = add_case (suite);

  add_shared_test (tc, test_line_gives_what_it_gave, G_N_ELEMENTS (lines));
  add_shared_test (
      tc, test_other_elements_give_what_they_gave, G_N_ELEMENTS (others));
  return suite;
}

GST_CHECK_MAIN (released);
