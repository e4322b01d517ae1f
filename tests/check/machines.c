/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Drivers that are not here, by the rules of the fault layer's profiles. */

#include <gst/allocators/gstfdmemory.h>
#include <sys/mman.h>
#include <unistd.h>

#include <dlfcn.h>

#include "rig.h"

#define FRAMES 6

static const gchar *const profiles[] = { "intel", "arc", "rocm", "mali", "pi",
  "jetson" };

/* As a camera's: it is mapped for reading only. */
static GstBuffer *
make_fd_frame (const GstVideoInfo *info, guint number)
{
  g_autoptr (GstAllocator) allocator = gst_fd_allocator_new ();
  g_autofree guint8 *data = g_malloc (info->size);
  const gint file = memfd_create ("frame", 0);
  GstBuffer *buffer = gst_buffer_new ();

  fill_random (data, info->size, number);
  fail_unless (write (file, data, info->size) == (gssize) info->size);
  gst_buffer_append_memory (
      buffer, gst_fd_allocator_alloc (allocator, file, info->size, 0));
  return buffer;
}

static GstBuffer *
make_shifted_frame (const GstVideoInfo *info, guint number, gsize shift)
{
  GstBuffer *buffer = gst_buffer_new_allocate (
      NULL, info->size, &(GstAllocationParams){ .align = 63, .prefix = shift });
  GstMapInfo map;

  gst_buffer_map (buffer, &map, GST_MAP_WRITE);
  fill_random (map.data, map.size, number);
  gst_buffer_unmap (buffer, &map);
  return buffer;
}

typedef enum
{
  INPUT_FD,
  INPUT_UNALIGNED_BEHIND_A_TEE,
  INPUT_854,
  N_INPUTS,
} Input;

GST_START_TEST (test_frames_are_exact_with_one_copy_each_way_at_most)
{
  const Input input = __i__ % N_INPUTS;
  const guint elements = input == INPUT_UNALIGNED_BEHIND_A_TEE ? 2 : 1;
  g_autofree gchar *rule =
      g_strconcat ("profile=", profiles[__i__ / N_INPUTS], NULL);

  use_pocl (1, rule);
  g_autoptr (Rig) rig = rig_new_bin (elements == 1
          ? "clgrayscale"
          : "tee name=t ! clgrayscale ! fakesink async=false t. ! clgrayscale");
  rig_set_input (rig, "RGB", input == INPUT_854 ? 854 : 640, 480);

  /* The memory recurs, as a pool's does. */
  g_autoptr (GstBuffer) frame = input == INPUT_FD
      ? make_fd_frame (&rig->in, 0)
      : make_shifted_frame (&rig->in, 0, input == INPUT_854 ? 0 : 5);
  g_autoptr (GstBuffer) same = make_frame (&rig->in, 0);
  for (guint i = 0; i < FRAMES; i++) {
    g_autoptr (GstBuffer) output =
        gst_harness_push_and_pull (rig->h, gst_buffer_ref (frame));
    const GstVideoInfo out = rig_get_output (rig);

    check_pixels (same, &rig->in, output, &out, reference_gray, NULL);
  }
  WAIT_UNTIL (faults_get_counts ().downloads >= elements * FRAMES);
  rig_expect_eos (rig);

  const FaultCounts counts = faults_get_counts ();
  fail_unless_equals_int (log_count (rig->log, GST_MESSAGE_WARNING, ""), 0);
  fail_unless_equals_int (counts.breaches, 0);
  fail_unless_equals_int (counts.downloads, elements * FRAMES);
  fail_unless (counts.uploads + counts.hidden_copies <= elements * FRAMES);

  /* Where an Intel GPU can work in place, it does. */
  if (__i__ / N_INPUTS == 0 && input == INPUT_854)
    fail_unless (counts.uploads + counts.hidden_copies == 0 &&
        counts.reads_in_place == FRAMES);
}
GST_END_TEST;

GST_START_TEST (test_wrap_that_fails_is_a_copy_and_no_fault)
{
  use_pocl (1, "");
  g_autoptr (Rig) rig = rig_new_rgb ("clgrayscale");

  rig_pass (rig, 1);
  faults_add (__i__ ? "call=clCreateBuffer nth=2 fault=memory"
                    : "call=clCreateBuffer fault=memory");
  rig_pass (rig, 1);
  fail_unless_equals_int (faults_get_counts ().struck, 1);
  fail_unless_equals_int (faults_get_counts ().uploads, !__i__);
  fail_unless_equals_uint64 (
      get_device_stat (rig->h->element, 0, "failures"), 0);
}
GST_END_TEST;

GST_START_TEST (test_upstream_is_asked_for_aligned_memory)
{
  GstAllocationParams params;

  use_pocl (1, "");
  g_autoptr (Rig) rig = rig_new_rgb ("clgrayscale");
  g_autoptr (GstCaps) caps = gst_video_info_to_caps (&rig->in);
  g_autoptr (GstQuery) query = gst_query_new_allocation (caps, FALSE);

  fail_unless (gst_pad_peer_query (rig->h->srcpad, query));
  gst_query_parse_nth_allocation_param (query, 0, NULL, &params);
  fail_unless_equals_int (params.align, 63);
}
GST_END_TEST;

GST_START_TEST (test_gpu_under_rocm_and_rusticl_counts_once)
{
  if (!use_two_vendors ())
    return;
  use_layer ();
  faults_add (__i__ ? "device=0 amd-pci=3; device=1 pci=4"
                    : "device=0 amd-pci=3; device=1 pci=3");
  g_autoptr (Rig) rig = rig_new_rgb ("clgrayscale");

  rig_pass (rig, 1);
  g_autoptr (GstStructure) second = get_device (rig->h->element, 1);
  fail_unless_equals_int (second != NULL, __i__);
}
GST_END_TEST;

GST_START_TEST (test_device_below_1_2_is_left_out_with_what_to_install)
{
  use_pocl (__i__, "device=0 profile=clover");
  g_autoptr (Rig) rig = rig_new_rgb ("clgrayscale");

  if (__i__ == 1) {
    rig_expect_refusal (
        rig, "No OpenCL device can be used", "OpenCL 1.1", "mesa-opencl-icd");
  } else {
    rig_pass (rig, 3);
    log_expect (
        rig->log, GST_MESSAGE_WARNING, "Left out", "1.2 is needed", NULL);
  }
  fail_unless_equals_int (faults_get_counts ().contexts, __i__ - 1);
}
GST_END_TEST;

GST_START_TEST (test_cuda_caps_say_what_is_missing)
{
  static const gchar *const lines[] = { "clgrayscale", "clcompositor",
    "clconvert ! video/x-raw,format=RGB" };
  const gchar *cuda =
      "video/"
      "x-raw(memory:CUDAMemory),format=NV12,width=8,height=8,framerate=25/1";

  if (dlopen ("libcuda.so.1", RTLD_LAZY)) {
    g_print ("a test is not run, as this machine has CUDA\n");
    return;
  }

  use_pocl (1, "");
  g_autoptr (GstElement) pipeline = __i__ < 3
      ? launch ("fakesrc format=time sizetype=fixed ! %s ! %s ! fakesink", cuda,
            lines[__i__])
      : launch ("videotestsrc ! clconvert ! %s ! fakesink", cuda);
  g_autoptr (Log) log = log_new (pipeline);

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  log_expect (log, GST_MESSAGE_ERROR, "memory:CUDAMemory", "NVIDIA's driver",
      "libcuda.so.1", NULL);
  gst_element_set_state (pipeline, GST_STATE_NULL);
  gst_bus_set_sync_handler (GST_ELEMENT_BUS (pipeline), NULL, NULL, NULL);
}
GST_END_TEST;

static Suite *
machines_suite (void)
{
  Suite *suite = suite_create ("machines");
  TCase *tc = add_case (suite);

  tcase_add_loop_test (tc, test_frames_are_exact_with_one_copy_each_way_at_most,
      0, G_N_ELEMENTS (profiles) * N_INPUTS);
  tcase_add_loop_test (tc, test_wrap_that_fails_is_a_copy_and_no_fault, 0, 2);
  tcase_add_test (tc, test_upstream_is_asked_for_aligned_memory);
  tcase_add_loop_test (tc, test_gpu_under_rocm_and_rusticl_counts_once, 0, 2);
  tcase_add_loop_test (
      tc, test_device_below_1_2_is_left_out_with_what_to_install, 1, 3);
  tcase_add_loop_test (tc, test_cuda_caps_say_what_is_missing, 0, 4);
  return suite;
}

GST_CHECK_MAIN (machines);
