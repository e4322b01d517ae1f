/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Runs the tests. With GST_TRACERS=leaks, each must leave nothing behind. */

#include "rig.h"

/* gst-check's form of it would hold GST_CHECKS against the name of the shared
 * process, and so run none of its tests. */
#undef _tcase_add_test

/* Also holds their factories, which 1.22 never frees. */
static GList *tracers;

static gboolean
is_engine_running (void)
{
  g_autoptr (GDir) tasks = g_dir_open ("/proc/self/task", 0, NULL);
  const gchar *task;

  while ((task = g_dir_read_name (tasks))) {
    g_autofree gchar *path =
        g_build_filename ("/proc/self/task", task, "stat", NULL);
    g_autofree gchar *stat = NULL;

    if (g_file_get_contents (path, &stat, NULL, NULL) &&
        strstr (stat, "(cl-") &&
        (strstr (stat, "(cl-pins)") || strstr (stat, "(cl-reaper)") ||
            !strstr (stat, ") S ")))
      return TRUE;
  }
  return FALSE;
}

static void
await_quiet (void)
{
  guint calls;

  do {
    calls = faults_get_counts ().calls;
    g_usleep (20 * G_TIME_SPAN_MILLISECOND);
  } while (is_engine_running () || faults_get_counts ().calls != calls);
}

/* An abandoned attempt rightly keeps its frame while its device hangs. */
static void
check_for_leaks (void)
{
  for (GList *link = tracers; link; link = link->next) {
    g_autoptr (GstStructure) live = NULL;

    if (!g_str_equal (G_OBJECT_TYPE_NAME (link->data), "GstLeaksTracer"))
      continue;

    faults_clear ();
    await_quiet ();

    /* This takes the objects over, so it can be asked only once. */
    g_signal_emit_by_name (link->data, "get-live-objects", &live);
    const GValue *list = gst_structure_get_value (live, "live-objects-list");
    fail_if (gst_value_list_get_size (list) > 0, "left alive: %.600s",
        gst_value_serialize (list));
  }
}

TCase *
add_case (Suite *suite)
{
  TCase *tc = tcase_create ("general");

  if (!tracers)
    tracers = g_list_concat (
        gst_tracing_get_active_tracers (), gst_tracer_factory_get_list ());
  tcase_set_timeout (tc, g_getenv ("CL_TEST_SCENARIOS") ? 0 : 300);
  tcase_add_checked_fixture (tc, NULL, check_for_leaks);
  suite_add_tcase (suite, tc);
  return tc;
}

typedef struct
{
  TFun function;
  const gchar *name;
  gint count, step;
} SharedTest;

static GArray *shared_tests;

GST_START_TEST (test_in_one_process)
{
  share_drivers ();
  for (guint i = 0; i < shared_tests->len; i++) {
    const SharedTest *test = &g_array_index (shared_tests, SharedTest, i);

    for (gint n = 0; n < test->count; n += test->step) {
      g_print ("%s:%d\n", test->name, n);
      faults_reset_counts ();
      test->function (n);
    }
  }
}
GST_END_TEST;

gint
few_or_all (gint few, gint all)
{
  return g_getenv ("CL_TEST_ALL") ? all : few;
}

void
add_shared_function (
    TCase *tc, TFun function, const gchar *name, gint count, gint step)
{
  if (!_gst_check_run_test_func (name))
    return;

  /* Other drivers are set up anew for each test. */
  if (g_getenv ("CL_TEST_VENDORS") || g_getenv ("CL_TEST_WITHOUT") ||
      g_getenv ("CL_TEST_APART")) {
    for (gint n = 0; n < count; n += step)
      _tcase_add_test (tc, function, name, 0, 0, n, n + 1);
    return;
  }
  if (!shared_tests) {
    shared_tests = g_array_new (FALSE, FALSE, sizeof (SharedTest));
    _tcase_add_test (
        tc, test_in_one_process, "test_in_one_process", 0, 0, 0, 1);
  }
  g_array_append_val (
      shared_tests, ((SharedTest){ function, name, count, step }));
}

guint
count_descriptors (void)
{
  g_autoptr (GDir) folder = g_dir_open ("/proc/self/fd", 0, NULL);
  guint count = 0;

  while (g_dir_read_name (folder))
    count++;
  return count;
}
