/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Frames in CUDA memory, from and to GStreamer's own elements, on the stand-in
 * for the driver in tests/faults/cuda. */

#include <glib/gstdio.h>
#include <gst/app/app.h>

#include "convert.h"

#define CUDA "video/x-raw(memory:CUDAMemory)"
#define UP "cudaupload ! " CUDA " ! "
#define DOWN " ! " CUDA " ! cudadownload ! capsfilter caps=video/x-raw"

/* The first device is CUDA's GPU. */
#define GPU "device=0 discrete imports"

#define FRAMES 6

/* A "<" is where a frame may go to the GPU, and a ">" where it may come back.
 */
static const struct
{
  const gchar *format, *line, *made, *size;
} lines[] = {
  { "NV12", "<clgrayscale >", "NV12" },
  { "RGB", "<clgrayscale >", "I420" },
  { "NV12", "<clconvert video-direction=180 >", "NV12" },
  { "P010_10LE", "<clconvert crop-left=3 >", "RGB", ",width=30,height=20" },
  { "NV12", "<clconvert ! clfilter kernel=invert ! clconvert >", "I420" },
  { "NV12", "<clfilter kernel=invert >", "NV12" },
  { "RGB", "<clfilter kernel=motion >", "RGB" },
  { "RGB", "<clfilter kernel=background >", "RGB" },
  { "RGB", "<clfilter kernel=histogram >", "RGB" },
  { "NV12", "<clfilter kernel=invert bypass=true >", "NV12" },
  { "RGB",
      "<clfilter formats=RGB source=\"kernel void k (global const uchar *a, "
      "global uchar *b, int width) { "
      "int i = 3 * (get_global_id (1) * width + get_global_id (0)); vstore3 "
      "(~vload3 (0, a + i), 0, b + i); }\" >",
      "RGB" },
  { "RGBA",
      "tee name=t t. ! queue ! <m. t. ! queue ! videoflip "
      "video-direction=horiz ! <m. clmixer name=m kernel=blend >",
      "RGBA" },
  { "NV12",
      "tee name=t t. ! queue ! <m. t. ! queue ! <m. clcompositor name=m "
      "sink_1::xpos=20 sink_1::alpha=0.5 >",
      "NV12" },
  { "NV12", "<cltensor width=32 height=32 fit=letterbox", NULL },
};

static GBytes *
play (guint index, gboolean up, gboolean down)
{
  g_autoptr (GString) line = g_string_new (lines[index].line);
  g_autofree gchar *made =
      g_strdup_printf (" ! %s,format=%s%s%s", down ? CUDA : "video/x-raw",
          lines[index].made, lines[index].size ? lines[index].size : "",
          down ? " ! cudadownload ! video/x-raw" : "");
  GByteArray *all = g_byte_array_new ();
  GstSample *sample;

  g_string_replace (line, "<", up ? UP : "", 0);
  g_string_replace (line, " >", made, 0);

  g_autoptr (GstElement) pipeline =
      launch ("videotestsrc num-buffers=%d pattern=pinwheel horizontal-speed=3 "
              "foreground-color=0xffe04010 ! "
              "video/x-raw,format=%s,width=70,height=38 ! %s ! appsink "
              "name=sink sync=false wait-on-eos=false",
          FRAMES, lines[index].format, line->str);
  GstAppSink *sink = GST_APP_SINK (child_of (pipeline, "sink"));
  g_autoptr (Log) log = log_new (pipeline);

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  for (guint i = 0; i < FRAMES; i++) {
    WAIT_UNTIL (
        (sample = gst_app_sink_try_pull_sample (sink, 10 * GST_MSECOND)) ||
        log_count (log, GST_MESSAGE_ERROR, ""));
    if (!sample)
      log_expect (log, GST_MESSAGE_UNKNOWN, line->str, NULL);
    append_pixels (all, sample);
    gst_sample_unref (sample);
  }
  gst_element_set_state (pipeline, GST_STATE_NULL);
  gst_bus_set_sync_handler (GST_ELEMENT_BUS (pipeline), NULL, NULL, NULL);
  fail_unless_equals_int (log_count (log, GST_MESSAGE_WARNING, ""), 0);
  return g_byte_array_free_to_bytes (all);
}

/* On the GPU itself, and on a device that is not. */
GST_START_TEST (test_surfaces_give_the_bytes_of_system_memory)
{
  use_pocl (1, __i__ ? "" : GPU);
  for (guint i = 0; i < G_N_ELEMENTS (lines); i++) {
    g_autoptr (GBytes) wanted = play (i, FALSE, FALSE);

    for (guint ends = 1; ends < (lines[i].made ? 4 : 2); ends++) {
      faults_reset_counts ();
      g_autoptr (GBytes) got = play (i, ends != 2, ends != 1);
      const FaultCounts counts = faults_get_counts ();

      fail_unless (g_bytes_equal (got, wanted), "%s differs with ends %u",
          lines[i].line, ends);
      fail_unless (
          (__i__ ? counts.cuda_transfers : counts.cuda_copies) >= FRAMES, "%s",
          lines[i].line);
      fail_unless_equals_int (
          __i__ ? counts.cuda_copies : counts.cuda_transfers, 0);
      fail_unless_equals_int (counts.breaches, 0);
    }
  }
}
GST_END_TEST;

/* A rig whose element "f" inverts, between CUDA memory on both sides. */
static Rig *
rig_new_on_gpu (const gchar *settings)
{
  g_autofree gchar *line =
      g_strdup_printf (UP "clfilter name=f kernel=invert %s" DOWN, settings);
  Rig *rig = rig_new_bin (line);

  rig->reference = reference_invert;
  rig_set_input (rig, "RGB", 64, 48);
  return rig;
}

#define FILTER(rig) child_of ((rig)->h->element, "f")

/* Until the GPU has done one more frame, and the other device is ready. */
static void
pass_until_on_gpu (Rig *rig)
{
  rig_pass (rig, 1);
  const guint64 before = get_device_stat (FILTER (rig), 0, "frames");

  WAIT_UNTIL ((rig_pass (rig, 1),
      get_device_stat (FILTER (rig), 0, "frames") > before &&
          device_is (FILTER (rig), 1, "ready")));
}

GST_START_TEST (test_frames_stay_on_their_gpu)
{
  g_autofree gchar *folder = g_dir_make_tmp (NULL, NULL);
  g_autofree gchar *settings =
      g_strdup_printf ("scheduler=round-robin trace-file=%s/trace", folder);
  g_autofree gchar *trace = NULL;

  /* The second is another GPU. */
  use_pocl (2, GPU "; device=1 discrete uuid=1");
  g_autoptr (Rig) rig = rig_new_on_gpu (settings);
  pass_until_on_gpu (rig);

  /* A frame that is late on a busy machine rightly goes elsewhere. */
  WAIT_UNTIL ((faults_reset_counts (), rig_pass (rig, 20),
      faults_get_counts ().cuda_transfers == 0));
  fail_unless_equals_int (faults_get_counts ().uploads, 0);
  fail_unless_equals_int (faults_get_counts ().downloads, 0);
  fail_unless (faults_get_counts ().imports < 20);

  g_clear_pointer (&rig, rig_free);
  fail_unless (
      g_file_get_contents (strchr (settings, '/'), &trace, NULL, NULL));
  fail_unless (g_unlink (strchr (settings, '/')) == 0 && g_rmdir (folder) == 0);
  fail_unless (strstr (trace, "\"import\",\"ph\":\"X\",\"pid\":0") &&
      strstr (trace, "\"export\",\"ph\":\"X\",\"pid\":0"));
  fail_if (strstr (trace, "load\",\"ph\":\"X\",\"pid\":0"));
}
GST_END_TEST;

typedef struct
{
  _Atomic gint count;
  GThread *_Atomic thread; /* of the last */
} Returns;

static void
count_return (gpointer data, GstMiniObject *token)
{
  Returns *returns = data;

  returns->thread = g_thread_self ();
  returns->count++;
}

/* The meta ends when the buffer is back in its pool. */
static GstPadProbeReturn
watch_return (GstPad *pad, GstPadProbeInfo *info, gpointer returns)
{
  g_autoptr (GstBuffer) token = gst_buffer_new ();

  gst_mini_object_weak_ref (GST_MINI_OBJECT (token), count_return, returns);
  gst_buffer_add_parent_buffer_meta (info->data, token);
  return GST_PAD_PROBE_OK;
}

GST_START_TEST (test_surface_goes_back_once_it_is_copied)
{
  Returns returns = { 0 };

  use_pocl (1, __i__ ? "" : GPU);
  g_autoptr (Rig) rig = rig_new_on_gpu ("stall-timeout=0");
  rig_pass (rig, 4);
  gst_pad_add_probe (FILTER (rig)->sinkpads->data, GST_PAD_PROBE_TYPE_BUFFER,
      watch_return, &returns, NULL);

  faults_add ("call=clEnqueueNDRangeKernel fault=late count=0");
  rig_push (rig, 2);
  WAIT_UNTIL (returns.count == 2);
  fail_unless_equals_int (gst_harness_buffers_in_queue (rig->h), 0);
  faults_clear ();
  rig_pull (rig, 2);
}
GST_END_TEST;

static const gchar *const refusals[] = { "clCreateBufferWithProperties",
  "cuMemCreate", "cuMemAddressReserve", "cuMemMap", "cuMemSetAccess",
  "cuMemExportToShareableHandle", "cuDeviceGetUuid" };

GST_START_TEST (test_refused_import_goes_through_the_host)
{
  g_autofree gchar *rules =
      g_strdup_printf (GPU "; call=%s fault=error count=0", refusals[__i__]);

  use_pocl (1, rules);
  g_autoptr (Rig) rig = rig_new_on_gpu ("");
  rig_pass (rig, 5);
  fail_unless (faults_get_counts ().struck > 0);
  fail_unless_equals_int (faults_get_counts ().cuda_transfers, 10);
  fail_unless_equals_int (log_count (rig->log, GST_MESSAGE_WARNING, ""), 0);
}
GST_END_TEST;

static const struct
{
  const gchar *rule, *says;
} troubles[] = {
  { "call=import_copy fault=block",
      "import stage: no answer to cuMemcpy2DAsync" },
  { "call=export_copy fault=block",
      "export stage: no answer to cuMemcpy2DAsync" },
  { "call=cuStreamQuery fault=block", "no answer to cuStreamQuery" },
  { "device=0 call=clEnqueueNDRangeKernel fault=late",
      "kernel stage: no answer" },
  { "device=0 call=clEnqueueNDRangeKernel fault=lose",
      "has failed: kernel stage" },
  { "call=clEnqueueAcquireExternalMemObjectsKHR fault=status",
      "has failed: import stage: clEnqueueAcquire" },
  { "call=clEnqueueReleaseExternalMemObjectsKHR fault=error",
      "has failed: export stage: clEnqueueRelease" },
};

GST_START_TEST (test_video_goes_on_beside_a_gpu_in_trouble)
{
  use_pocl (2, GPU);
  g_autoptr (Rig) rig = rig_new_on_gpu ("stall-timeout=200");
  pass_until_on_gpu (rig);

  faults_add (troubles[__i__].rule);
  WAIT_UNTIL ((rig_pass (rig, 1), faults_get_counts ().struck > 0));
  rig_pass (rig, 10);
  log_expect (rig->log, GST_MESSAGE_WARNING, troubles[__i__].says, NULL);
  faults_clear ();
  pass_until_on_gpu (rig);
  fail_unless_equals_int (faults_get_counts ().breaches, 0);
}
GST_END_TEST;

GST_START_TEST (test_seek_and_stop_wait_for_no_cuda_call)
{
  use_pocl (1, GPU);
  g_autoptr (Rig) rig = rig_new_on_gpu ("stall-timeout=50");
  rig_pass (rig, 2);

  faults_add ("call=cuMemcpy2DAsync fault=block count=0; call=cuMemUnmap "
              "fault=block count=0");
  rig_push (rig, 2);
  log_expect (
      rig->log, GST_MESSAGE_WARNING, "has stalled", "cuMemcpy2DAsync", NULL);
  rig_flush (rig);
  rig_push (rig, 1);
  g_clear_pointer (&rig, rig_free);
  fail_unless_equals_int (faults_get_counts ().breaches, 0);
}
GST_END_TEST;

/* If its pool is gone, that calls the driver. */
GST_START_TEST (test_seek_frees_no_surface_itself)
{
  Returns returns = { 0 };

  use_pocl (1, GPU);
  g_autoptr (Rig) rig = rig_new_on_gpu ("stall-timeout=50");
  rig_pass (rig, 2);
  faults_add ("call=cuMemcpy2DAsync fault=block count=0");
  rig_push (rig, 1);
  log_expect (rig->log, GST_MESSAGE_WARNING, "has stalled", NULL);

  gst_pad_add_probe (FILTER (rig)->sinkpads->data, GST_PAD_PROBE_TYPE_BUFFER,
      watch_return, &returns, NULL);
  rig_push (rig, 1);
  rig_flush (rig);
  WAIT_UNTIL (returns.count == 1);
  fail_unless (returns.thread != g_thread_self ());
}
GST_END_TEST;

/* The frames in flight are made again, as downstream wants another format. */
GST_START_TEST (test_frame_that_is_lost_in_its_second_run_ends_no_stream)
{
  use_pocl (1, GPU);
  g_autoptr (Rig) rig = rig_new_bin (UP
      "clconvert name=f video-direction=180 ! capsfilter name=last caps=\"" CUDA
      ",format=RGB\"");

  rig_set_input (rig, "RGB", 64, 48);
  rig_push (rig, 1);
  gst_buffer_unref (gst_harness_pull (rig->h));
  faults_add ("call=clEnqueueNDRangeKernel fault=late ms=1000; "
              "call=cuMemcpy2DAsync nth=3 fault=error");
  rig_push (rig, 1);
  gst_util_set_object_arg (G_OBJECT (child_of (rig->h->element, "last")),
      "caps", CUDA ",format=BGR");
  log_expect (rig->log, GST_MESSAGE_WARNING, "are dropped", NULL);
  WAIT_UNTIL (get_stat (FILTER (rig), "frames-dropped") == 1);

  rig_push (rig, 1);
  WAIT_UNTIL (gst_harness_buffers_in_queue (rig->h) == 1);
}
GST_END_TEST;

GST_START_TEST (test_lost_frames_are_dropped_with_one_warning)
{
  use_pocl (1, GPU);
  g_autoptr (Rig) rig = rig_new_on_gpu ("");
  rig_pass (rig, 2);

  faults_add (__i__ ? "call=cuStreamQuery fault=error count=0"
                    : "call=cuMemcpy2DAsync fault=error count=0");
  rig_push (rig, 3);
  WAIT_UNTIL (get_stat (FILTER (rig), "frames-dropped") == 3);
  faults_clear ();
  rig->pulled += 3;
  rig_pass (rig, 2);
  rig_expect_eos (rig);
  log_expect (rig->log, GST_MESSAGE_WARNING, "are dropped",
      "CUDA_ERROR_LAUNCH_FAILED (719)", NULL);
  fail_unless_equals_int (log_count (rig->log, GST_MESSAGE_WARNING, ""), 1);
}
GST_END_TEST;

static const struct
{
  const gchar *line, *call, *says;
} failures[] = {
  { UP "clfilter kernel=background", "cuMemcpy2DAsync",
      "and the kernel's state with it" },
  { "clgrayscale" DOWN, "cuMemAllocPitch",
      "the GPU has none for an output frame" },
  { "clgrayscale ! " CUDA " ! identity", "cuInit",
      "CUDA does not start: export stage: cuInit" },
};

GST_START_TEST (test_failure_that_ends_the_stream_is_named)
{
  g_autofree gchar *rules = g_strdup_printf (
      GPU "; call=%s fault=error count=0", failures[__i__].call);

  use_pocl (1, rules);
  g_autoptr (Rig) rig = rig_new_bin (failures[__i__].line);
  rig_set_input (rig, "RGB", 64, 48);
  gst_harness_push (rig->h, make_frame (&rig->in, 0));
  log_expect (rig->log, GST_MESSAGE_ERROR, failures[__i__].says, NULL);
}
GST_END_TEST;

GST_START_TEST (test_restarts_seeks_and_sizes_leave_nothing_behind)
{
  guint descriptors = 0;

  use_pocl (1, GPU);
  for (gint i = 0; i < 5; i++) {
    g_autoptr (Rig) rig = rig_new_on_gpu ("");

    rig_push (rig, 3);
    rig_flush (rig);
    rig_pass (rig, 3);
    rig_set_input (rig, "BGRA", 301 + i, 200);
    rig_pass (rig, 3);
    g_clear_pointer (&rig, rig_free);
    descriptors = i == 0 ? count_descriptors () : descriptors;
  }
  fail_unless (faults_get_counts ().imports > 0);
  WAIT_UNTIL (faults_get_counts ().allocated == 0 &&
      count_descriptors () <= descriptors);
}
GST_END_TEST;

static GstPadProbeReturn
add_crop (GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
  GstVideoCropMeta *crop = gst_buffer_add_video_crop_meta (
      info->data = gst_buffer_make_writable (info->data));

  *crop = (GstVideoCropMeta){ crop->meta, 10, 6, 32, 24 };
  return GST_PAD_PROBE_OK;
}

GST_START_TEST (test_crop_meta_counts_on_a_surface)
{
  use_pocl (1, GPU);
  g_autoptr (Rig) cropped = rig_new_bin (
      "clconvert crop-left=10 crop-top=6 crop-right=22 crop-bottom=18 ! "
      "video/x-raw,format=RGB,width=32,height=24 ! identity");
  g_autoptr (Rig) rig =
      rig_new_bin (UP "clconvert name=f ! "
                      "video/x-raw,format=RGB,width=32,height=24 ! identity");

  gst_pad_add_probe (FILTER (rig)->sinkpads->data, GST_PAD_PROBE_TYPE_BUFFER,
      add_crop, NULL, NULL);
  rig_set_input (cropped, "NV12", 64, 48);
  rig_set_input (rig, "NV12", 64, 48);
  rig_push (cropped, 1);
  rig_push (rig, 1);

  g_autoptr (GstBuffer) wanted = gst_harness_pull (cropped->h);
  g_autoptr (GstBuffer) got = gst_harness_pull (rig->h);
  fail_unless (have_same_bytes (got, wanted));
}
GST_END_TEST;

/* A decoder would take them from any list that has them. */
GST_START_TEST (test_surfaces_are_offered_only_where_nothing_else_will_do)
{
  static const gchar *const elements[] = { "clgrayscale", "clconvert",
    "clfilter kernel=invert", "cltensor", "clmixer kernel=blend",
    "clcompositor" };
  g_autoptr (GstCaps) cuda = gst_caps_from_string (CUDA ",format=NV12");
  g_autoptr (GstCaps) both =
      gst_caps_from_string (CUDA ",format=NV12; video/x-raw,format=NV12");
  GstCaps *const filters[] = { cuda, both, NULL };

  use_pocl (1, "");
  for (guint i = 0; i < G_N_ELEMENTS (elements); i++) {
    g_autoptr (GstElement) pipeline =
        launch ("fakesrc name=source ! %s ! fakesink name=sink", elements[i]);

    for (guint j = 0; j < G_N_ELEMENTS (filters); j++) {
      g_autoptr (GstCaps) in = gst_pad_peer_query_caps (
          child_of (pipeline, "source")->srcpads->data, filters[j]);
      g_autoptr (GstCaps) out = gst_pad_peer_query_caps (
          child_of (pipeline, "sink")->sinkpads->data, filters[j]);

      fail_unless (gst_caps_can_intersect (in, cuda) == (j == 0), "%s takes %u",
          elements[i], j);
      fail_unless (gst_caps_can_intersect (out, cuda) == (j == 0 && i != 3),
          "%s makes %u", elements[i], j);
    }
  }
}
GST_END_TEST;

static Suite *
surfaces_suite (void)
{
  Suite *suite = suite_create ("surfaces");
  TCase *tc = add_case (suite);

  if (!have ("cudaupload"))
    return suite;
  tcase_add_loop_test (
      tc, test_surfaces_give_the_bytes_of_system_memory, 0, few_or_all (1, 2));
  tcase_add_test (tc, test_frames_stay_on_their_gpu);
  tcase_add_loop_test (tc, test_surface_goes_back_once_it_is_copied, 0, 2);
  tcase_add_loop_test (tc, test_refused_import_goes_through_the_host, 0,
      few_or_all (2, G_N_ELEMENTS (refusals)));
  tcase_add_loop_test (tc, test_video_goes_on_beside_a_gpu_in_trouble, 0,
      G_N_ELEMENTS (troubles));
  tcase_add_test (tc, test_seek_and_stop_wait_for_no_cuda_call);
  tcase_add_test (tc, test_seek_frees_no_surface_itself);
  tcase_add_test (tc, test_frame_that_is_lost_in_its_second_run_ends_no_stream);
  tcase_add_loop_test (tc, test_lost_frames_are_dropped_with_one_warning, 0, 2);
  tcase_add_loop_test (tc, test_failure_that_ends_the_stream_is_named, 0,
      G_N_ELEMENTS (failures));
  tcase_add_test (tc, test_restarts_seeks_and_sizes_leave_nothing_behind);
  tcase_add_test (tc, test_crop_meta_counts_on_a_surface);
  tcase_add_test (
      tc, test_surfaces_are_offered_only_where_nothing_else_will_do);
  return suite;
}

GST_CHECK_MAIN (surfaces);
