/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* With GST_TRACERS=leaks, each test must leave nothing behind. */

#include "rig.h"

/* Also holds their factories, which 1.22 never frees. */
static GList *tracers;

/* The type of something that a test has left alive, or NULL. */
static const gchar *
find_leak (GstTracer *leaks)
{
  const GType kinds[] = { GST_TYPE_BUFFER, GST_TYPE_MEMORY, GST_TYPE_CAPS,
    GST_TYPE_EVENT, GST_TYPE_QUERY, GST_TYPE_MESSAGE, GST_TYPE_BUFFER_POOL,
    GST_TYPE_ELEMENT, GST_TYPE_PAD, GST_TYPE_TASK, GST_TYPE_DEVICE };
  g_autoptr (GstStructure) live = NULL;

  g_signal_emit_by_name (leaks, "get-live-objects", &live);
  const GValue *list = gst_structure_get_value (live, "live-objects-list");
  for (guint i = 0; i < gst_value_list_get_size (list); i++) {
    GType type = G_VALUE_TYPE (gst_structure_get_value (
        gst_value_get_structure (gst_value_list_get_value (list, i)),
        "object"));

    for (guint j = 0; j < G_N_ELEMENTS (kinds); j++) {
      if (g_type_is_a (type, kinds[j]))
        return g_type_name (type);
    }
  }
  return NULL;
}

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
        (strstr (stat, "(cl-pins)") || !strstr (stat, ") S ")))
      return TRUE;
  }
  return FALSE;
}

/* The tracer refs what it lists, even while another thread is freeing it. */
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
    const gchar *leak = NULL;

    if (!g_str_equal (G_OBJECT_TYPE_NAME (link->data), "GstLeaksTracer"))
      continue;

    faults_clear ();
    for (guint i = 0; i == 0 || (leak && i < 200); i++) {
      await_quiet ();
      leak = find_leak (link->data);
    }
    fail_if (leak, "a %s is left alive", leak);
  }
}

TCase *
add_case (Suite *suite)
{
  TCase *tc = tcase_create ("general");

  if (!tracers)
    tracers = g_list_concat (
        gst_tracing_get_active_tracers (), gst_tracer_factory_get_list ());
  tcase_set_timeout (tc, 180);
  tcase_add_checked_fixture (tc, NULL, check_for_leaks);
  suite_add_tcase (suite, tc);
  return tc;
}
