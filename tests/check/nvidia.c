/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Frames in CUDA memory on a real GPU, behind its decoder. CL_TEST_H264 names a
 * byte stream of FRAMES frames, whose size changes halfway. */

#include <glib/gstdio.h>
#include <gst/app/app.h>

#include "convert.h"

#define FRAMES 200

#define CUDA "video/x-raw(memory:CUDAMemory)"

/* A "<" is a decoder, a "*" the devices, and a ">" the output's memory. */
static const gchar *const lines[] = {
  "<clgrayscale * ! >,format=NV12",
  "<clconvert * video-direction=90r ! >,format=RGB,width=202,height=360",
  "<clconvert * ! clfilter * kernel=gaussian ! clconvert * ! >,format=I420",
  "<clfilter * kernel=motion ! >,format=RGB",
  "<clfilter * kernel=background ! >,format=NV12",
  "<clfilter * kernel=histogram ! >,format=NV12",
  "<m. <m. clmixer name=m * kernel=blend ! >,format=NV12",
  ("<m. <m. <m. <m. clcompositor name=m * sink_1::xpos=301 sink_2::ypos=200 "
   "sink_3::alpha=0.4 ! >,format=NV12,width=800,height=480"),
  "<cltensor * width=160 height=160 fit=letterbox",
};

static GstElement *
launch_line (
    const gchar *text, const gchar *devices, gboolean from_gpu, gboolean to_gpu)
{
  g_autoptr (GString) line = g_string_new (text);
  g_autofree gchar *decoder =
      g_strdup_printf ("filesrc location=%s ! h264parse ! nvh264dec ! %s ! ",
          g_getenv ("CL_TEST_H264"), from_gpu ? CUDA : "video/x-raw");

  g_string_replace (line, "*", devices, 0);
  if (g_string_replace (line, ">", to_gpu ? CUDA : "video/x-raw", 0) && to_gpu)
    g_string_append (line, " ! cudadownload ! video/x-raw");
  g_string_replace (line, "<", decoder, 0);
  return launch (
      "%s ! appsink name=sink sync=false max-buffers=2 wait-on-eos=false",
      line->str);
}

/* Plays ten frames, seeks back, and plays all. The decoder may lose a few where
 * the size changes, so the sum holds their number. */
static gchar *
sum_up (GstElement *owned)
{
  g_autoptr (GstElement) pipeline = owned;
  g_autoptr (GChecksum) sum = g_checksum_new (G_CHECKSUM_MD5);
  g_autoptr (Log) log = log_new (pipeline);
  GstAppSink *sink = GST_APP_SINK (child_of (pipeline, "sink"));
  gint count = -10;

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  for (;; count++) {
    if (count == 0)
      fail_unless (gst_element_seek_simple (
          pipeline, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, 0));

    g_autoptr (GByteArray) pixels = g_byte_array_new ();
    g_autoptr (GstSample) sample =
        gst_app_sink_try_pull_sample (sink, PATIENCE * GST_USECOND);
    if (!sample)
      break;
    append_pixels (pixels, sample);
    g_checksum_update (sum, pixels->data, pixels->len);
  }
  log_expect (log, GST_MESSAGE_EOS, NULL);
  fail_unless (count > FRAMES * 9 / 10, "only %d frames came", count);
  gst_element_set_state (pipeline, GST_STATE_NULL);
  gst_bus_set_sync_handler (GST_ELEMENT_BUS (pipeline), NULL, NULL, NULL);
  fail_unless_equals_int (
      log_count (log, GST_MESSAGE_WARNING, "OpenCL device"), 0);
  return g_strdup_printf (
      "%s of %d frames", g_checksum_get_string (sum), count);
}

GST_START_TEST (test_surfaces_give_the_bytes_of_system_memory)
{
  static const gchar *const devices[] = { "devices=gpu", "devices=cpu",
    "devices=all" };
  const gchar *line = lines[__i__];
  g_autofree gchar *wanted =
      sum_up (launch_line (line, devices[0], FALSE, FALSE));

  for (guint i = 0; i <= G_N_ELEMENTS (devices); i++) {
    g_autofree gchar *got = sum_up (
        launch_line (line, devices[i % G_N_ELEMENTS (devices)], TRUE, i > 0));

    fail_unless (g_str_equal (got, wanted), "%s gives %s in run %u, and not %s",
        line, got, i, wanted);
  }
  g_print ("%s: %s\n", wanted, line);
}
GST_END_TEST;

GST_START_TEST (test_nothing_crosses_the_bus)
{
  g_autofree gchar *path = NULL, *trace = NULL;

  g_close (g_file_open_tmp (NULL, &path, NULL), NULL);
  g_autofree gchar *settings =
      g_strconcat ("devices=gpu trace-file=", path, NULL);
  g_free (sum_up (
      launch_line ("<clfilter * kernel=invert ! >", settings, TRUE, TRUE)));

  fail_unless (g_file_get_contents (path, &trace, NULL, NULL));
  g_unlink (path);
  fail_unless (strstr (trace, "\"import\"") && strstr (trace, "\"kernel\"") &&
      strstr (trace, "\"export\""));
  fail_if (strstr (trace, "\"upload\"") || strstr (trace, "\"download\""));
}
GST_END_TEST;

/* Once the plugin has let go of what it keeps for a while. */
static void
measure_use (guint *mebibytes, guint *descriptors)
{
  g_autofree gchar *used = NULL;

  g_usleep (4 * G_TIME_SPAN_SECOND);
  fail_unless (g_spawn_command_line_sync (
      "nvidia-smi --id=0 --query-gpu=memory.used --format=csv,noheader,nounits",
      &used, NULL, NULL, NULL));
  *mebibytes = g_ascii_strtoull (used, NULL, 10);
  *descriptors = count_descriptors ();
  g_print ("%u MiB of the GPU, and %u descriptors\n", *mebibytes, *descriptors);
  fail_unless (*mebibytes > 0);
}

GST_START_TEST (test_frames_and_restarts_leave_the_gpu_level)
{
  g_autoptr (GstElement) pipeline =
      launch ("filesrc location=%s ! h264parse ! nvh264dec ! " CUDA
              " ! clfilter devices=gpu kernel=motion ! " CUDA " ! fakesink",
          g_getenv ("CL_TEST_H264"));
  guint mebibytes[2], descriptors[2];

  for (guint i = 0; i < 2; i++) {
    for (guint j = 0; j < (i ? 50 : 3); j++)
      run_to_eos (pipeline);
    measure_use (&mebibytes[i], &descriptors[i]);
  }
  fail_unless (mebibytes[1] <= mebibytes[0] + 8);
  fail_unless (descriptors[1] <= descriptors[0]);
}
GST_END_TEST;

static Suite *
nvidia_suite (void)
{
  Suite *suite = suite_create ("nvidia");
  TCase *tc = add_case (suite);

  tcase_add_loop_test (tc, test_surfaces_give_the_bytes_of_system_memory, 0,
      G_N_ELEMENTS (lines));
  tcase_add_test (tc, test_nothing_crosses_the_bus);
  tcase_add_test (tc, test_frames_and_restarts_leave_the_gpu_level);
  return suite;
}

GST_CHECK_MAIN (nvidia);
