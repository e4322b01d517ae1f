/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Seeded mixes of everything at once, and long runs that must stay flat.
 * CL_TEST_SEED and CL_TEST_SOAK_FRAMES make them others and longer. */

#include <malloc.h>

#include "rig.h"

#define RANDOM_FAULTS(rare, often) \
  "chance=" rare " fault=error; chance=" rare \
  " fault=lose ms=20; chance=" often " fault=status;" \
  "chance=" often " fault=late ms=60; chance=" rare " fault=block ms=60"

enum
{
  GRAYSCALE,
  FILTER,
  MIXER,
  COMPOSITOR,
  TENSOR,
  N_ELEMENTS,

  /* A user's kernel would be blamed for random faults, so it gets none. */
  STATEFUL_FILTER,
};

static Rig *
start_element (guint element, const gchar *settings)
{
  if (element == MIXER)
    return rig_new_mixer (settings);
  if (element == COMPOSITOR)
    return rig_new_compositor (settings);
  if (element == TENSOR)
    return rig_new_tensor (settings);
  if (element == STATEFUL_FILTER)
    return rig_new_stateful_filter (settings);

  Rig *rig = rig_new ("%s %s",
      element == FILTER ? "clfilter kernel=invert" : "clgrayscale", settings);
  rig->reference = element == FILTER ? reference_invert : reference_gray;
  return rig;
}

static void
restart (Rig *rig)
{
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (rig->h->srcpad);

  gst_element_set_state (rig->h->element, GST_STATE_NULL);
  gst_harness_play (rig->h);
  gst_harness_push_event (rig->h, gst_event_new_stream_start ("again"));
  gst_harness_set_src_caps (rig->h, g_steal_pointer (&caps));
  rig_flush (rig);
}

static void
take_random_step (Rig *rig, guint element, GRand *dice)
{
  switch (g_rand_int_range (dice, 0, 10)) {
    case 0:
      rig_flush (rig);
      break;
    case 1:
      restart (rig);
      break;
    case 2:
      rig_pull (rig, rig->pushed - rig->pulled);
      /* The references of the others do not hold for the fourth byte of BGRx.
       */
      rig_set_input (rig,
          g_rand_boolean (dice) || element > MIXER ? "RGB" : "BGRx",
          g_rand_int_range (dice, 1, 200), g_rand_int_range (dice, 1, 200));
      break;
    case 3:
      g_object_set (rig->h->element, "scheduler", g_rand_boolean (dice),
          "frames-per-device", g_rand_int_range (dice, 0, 5), NULL);
      break;
    case 4:
      rig_pull (rig, rig->pushed - rig->pulled);
      fail_unless_equals_uint64 (
          get_stat (rig->h->element, "frames-dropped"), 0);
      break;
    default:
      rig_push (rig, g_rand_int_range (dice, 1, 8));
  }
}

static gpointer
take_random_steps (gpointer seed)
{
  g_autoptr (GRand) dice = g_rand_new_with_seed (GPOINTER_TO_UINT (seed));
  const guint element = GPOINTER_TO_UINT (seed) % N_ELEMENTS;
  g_autoptr (Rig) rig = start_element (element, "stall-timeout=30");

  rig_set_input (rig, "RGB", 64, 48);
  for (guint i = 0; i < (guint) few_or_all (50, 250); i++)
    take_random_step (rig, element, dice);
  rig_pull (rig, rig->pushed - rig->pulled);
  rig_expect_eos (rig);
  check_frames_add_up (rig->h->element);
  fail_unless_equals_int (gst_harness_buffers_in_queue (rig->h), 0);
  fail_unless_equals_int (log_count (rig->log, GST_MESSAGE_ERROR, ""), 0);
  return NULL;
}

static gint compiling; /* atomic */

static gpointer
compile_kernels (gpointer unused)
{
  do {
    g_autoptr (Rig) rig = rig_new_uncached_filter ();

    rig_pass (rig, 2);
    /* PoCL builds one program at a time, and the others need their turn. */
    for (guint i = 0; i < 100 && g_atomic_int_get (&compiling); i++)
      g_usleep (G_TIME_SPAN_SECOND / 10);
  } while (g_atomic_int_get (&compiling));
  return NULL;
}

/* Neighbours that start one after the other, each with a kernel to compile. */
static GThread *
start_compiling (void)
{
  g_atomic_int_set (&compiling, TRUE);
  return g_thread_new ("compiler", compile_kernels, NULL);
}

static void
stop_compiling (GThread *thread)
{
  g_atomic_int_set (&compiling, FALSE);
  g_thread_join (thread);
}

GST_START_TEST (test_faults_flushes_caps_and_states_mix)
{
  const guint seed = from_environment ("CL_TEST_SEED", 1);
  GThread *threads[N_ELEMENTS];

  use_pocl (3, "device=1 discrete; device=2 discrete slow=1");
  g_autoptr (Rig) first = rig_new_rgb ("clgrayscale");

  /* Faults begin after discovery. */
  rig_pass (first, 1);
  faults_add (few_or_all (TRUE, FALSE) ? RANDOM_FAULTS ("4000", "300")
                                       : RANDOM_FAULTS ("6000", "600"));
  GThread *compiler = start_compiling ();

  for (guint i = 0; i < G_N_ELEMENTS (threads); i++)
    threads[i] = g_thread_new (
        "stress", take_random_steps, GUINT_TO_POINTER (seed * 10 + i));
  for (guint i = 0; i < G_N_ELEMENTS (threads); i++)
    g_thread_join (threads[i]);
  fail_unless (faults_get_counts ().struck > 5);
  faults_clear ();
  stop_compiling (compiler);
}
GST_END_TEST;

typedef struct
{
  gint64 heap; /* KiB in use */
  guint threads, objects;
} Usage;

static Usage
get_usage (void)
{
  const struct mallinfo2 heap = mallinfo2 ();
  g_autoptr (GDir) tasks = g_dir_open ("/proc/self/task", 0, NULL);
  Usage usage = { (gint64) (heap.uordblks + heap.hblkhd) / 1024, 0,
    faults_get_counts ().objects };

  while (g_dir_read_name (tasks))
    usage.threads++;
  return usage;
}

/* Kernel objects, slots and their threads come and go with the load. */
static gboolean
is_flat (Usage before, gint64 heap_slack)
{
  const Usage now = get_usage ();

  return now.heap <= before.heap + heap_slack &&
      now.threads <= before.threads + 4 && now.objects <= before.objects + 12;
}

static void
expect_flat (Usage before, gint64 heap_slack)
{
  for (guint i = 0; i < 1000 && !is_flat (before, heap_slack); i++)
    g_usleep (10 * G_TIME_SPAN_MILLISECOND);

  const Usage now = get_usage ();
  g_print ("heap %" G_GINT64_FORMAT " to %" G_GINT64_FORMAT
           " KiB, threads %u to %u, OpenCL objects %u to %u; %u faults, %u "
           "contexts\n",
      before.heap, now.heap, before.threads, now.threads, before.objects,
      now.objects, faults_get_counts ().struck, faults_get_counts ().contexts);
  fail_unless (is_flat (before, heap_slack));
}

static void
pass_and_forget (Rig *rig, guint frames)
{
  GstEvent *event;

  for (guint i = 0; i < frames; i += 50)
    rig_pass (rig, MIN (frames - i, 50));
  while ((event = gst_harness_try_pull_event (rig->h)))
    gst_event_unref (event);
}

static Rig *
start_warm (guint element, const gchar *settings)
{
  use_pocl (2, "device=1 discrete");
  Rig *rig = start_element (element, settings);

  gst_util_set_object_arg (
      G_OBJECT (rig->h->element), "scheduler", "round-robin");
  rig_set_input (rig, "RGB", 16, 16);
  rig_pass_until_used (rig, 0);
  rig_pass_until_used (rig, 1);
  pass_and_forget (rig, 500);
  return rig;
}

GST_START_TEST (test_many_frames_stay_flat)
{
  g_autoptr (Rig) rig = start_warm (__i__ ? STATEFUL_FILTER : GRAYSCALE, "");
  const Usage before = get_usage ();

  pass_and_forget (
      rig, from_environment ("CL_TEST_SOAK_FRAMES", few_or_all (10000, 30000)));
  expect_flat (before, 512);
}
GST_END_TEST;

GST_START_TEST (test_many_frames_with_faults_stay_flat)
{
  insist_on_pocl ();
  g_autoptr (Rig) rig = start_warm (__i__, "stall-timeout=30");
  const guint frames = from_environment ("CL_TEST_SOAK_FRAMES", 10000);
  const Usage cold = get_usage ();

  /* PoCL keeps its compiler's memory until the contexts of that time are gone,
   * so the heap is watched from after that. */
  faults_add (frames > 10000 ? RANDOM_FAULTS ("400000", "40000")
                             : RANDOM_FAULTS ("160000", "16000"));
  if (__i__ == FILTER) {
    GThread *compiler = start_compiling ();

    pass_and_forget (rig, frames / 4);
    stop_compiling (compiler);
    for (guint i = 0; i < 100 && get_usage ().heap > 2 * cold.heap; i++)
      pass_and_forget (rig, 2000);
  }
  const Usage before = get_usage ();

  pass_and_forget (rig, frames);
  faults_clear ();

  rig_pass_until_used (rig, 0);
  rig_pass_until_used (rig, 1);
  expect_flat (before, 4096);
}
GST_END_TEST;

GST_START_TEST (test_many_caps_changes_stay_flat)
{
  static const gint sizes[][2] = { { 854, 480 }, { 1280, 720 }, { 2, 2 } };
  g_autoptr (Rig) rig = start_warm (GRAYSCALE, "");
  g_autoptr (GstBuffer) frame = gst_buffer_new_allocate (NULL, 3 << 20, NULL);
  const Usage before = get_usage ();

  gst_buffer_memset (frame, 0, 0, -1);
  gst_harness_set_drop_buffers (rig->h, TRUE);
  for (guint i = 0; i < 201; i++) {
    rig_set_input (rig, "RGB", sizes[i % 3][0], sizes[i % 3][1]);
    for (guint j = 0; j < 3; j++)
      fail_unless_equals_int (
          gst_harness_push (rig->h, gst_buffer_ref (frame)), GST_FLOW_OK);
  }
  /* A device keeps its larger buffers until only small frames have come for a
   * while. */
  WAIT_UNTIL (
      gst_harness_push (rig->h, gst_buffer_ref (frame)) == GST_FLOW_OK &&
      is_flat (before, 1024));
  rig_expect_eos (rig);
  expect_flat (before, 1024);
}
GST_END_TEST;

GST_START_TEST (test_many_starts_stay_flat)
{
  rig_free (start_warm (GRAYSCALE, ""));
  const Usage before = get_usage ();

  for (guint i = 0; i < (guint) few_or_all (100, 200); i++) {
    g_autoptr (Rig) rig = rig_new_rgb ("clgrayscale");

    rig_push (rig, 4);
    rig_pull (rig, i % 4);
  }
  expect_flat (before, 512);
}
GST_END_TEST;

static Suite *
stress_suite (void)
{
  Suite *suite = suite_create ("stress");
  TCase *tc = add_case (suite);

  tcase_set_timeout (tc, 1800);
  tcase_add_test (tc, test_faults_flushes_caps_and_states_mix);
  tcase_add_loop_test (tc, test_many_frames_stay_flat, 0, 2);
  tcase_add_loop_test (tc, test_many_frames_with_faults_stay_flat,
      few_or_all (MIXER, 0), N_ELEMENTS);
  tcase_add_test (tc, test_many_caps_changes_stay_flat);
  tcase_add_test (tc, test_many_starts_stay_flat);
  return suite;
}

GST_CHECK_MAIN (stress);
