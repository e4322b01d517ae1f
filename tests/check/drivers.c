/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "rig.h"

void
use_pocl (guint count, const gchar *rules)
{
  g_autoptr (GString) devices = g_string_new (NULL);

  for (guint i = 0; i < count; i++)
    g_string_append (devices, i ? " pthread" : "pthread");
  g_setenv ("POCL_DEVICES", devices->str, TRUE);
  g_setenv ("OCL_ICD_VENDORS", "pocl.icd", TRUE);
  g_setenv ("OPENCL_LAYERS", FAULT_LAYER, TRUE);
  faults_add (rules);
}

void
use_path (Driver path, guint count, const gchar *rules)
{
  use_pocl (count, rules);
  if (path == DRIVER_POCL_DISCRETE)
    faults_add ("discrete");
}

gboolean
have (const gchar *what)
{
  const gchar *without = g_getenv ("CL_TEST_WITHOUT");
  const gboolean absent = without && strstr (without, what);

  if (absent)
    g_print ("a test is not run, as %s is absent\n", what);
  return !absent;
}

static gboolean
enable_rusticl (void)
{
  return have ("rusticl") && g_setenv ("RUSTICL_ENABLE", "llvmpipe", TRUE);
}

gboolean
use_driver (Driver driver)
{
  if (driver == DRIVER_RUSTICL)
    return enable_rusticl () &&
        g_setenv ("OCL_ICD_VENDORS", "rusticl.icd", TRUE);

  use_path (driver, 1, "");
  return TRUE;
}

gboolean
use_two_vendors (void)
{
  g_unsetenv ("OCL_ICD_VENDORS");
  return enable_rusticl ();
}

static gboolean
has_live_frames (GstTracer *leaks)
{
  g_autoptr (GstStructure) live = NULL;

  g_signal_emit_by_name (leaks, "get-live-objects", &live);
  const GValue *list = gst_structure_get_value (live, "live-objects-list");
  for (guint i = 0; i < gst_value_list_get_size (list); i++) {
    GType type = G_VALUE_TYPE (gst_structure_get_value (
        gst_value_get_structure (gst_value_list_get_value (list, i)),
        "object"));

    if (type == GST_TYPE_BUFFER || type == GST_TYPE_MEMORY ||
        g_type_is_a (type, GST_TYPE_BUFFER_POOL))
      return TRUE;
  }
  return FALSE;
}

/* An abandoned attempt rightly keeps its frame while its device hangs. Once no
 * device does, nothing may be left. */
static void
check_for_leaks (void)
{
  GList *tracers = gst_tracing_get_active_tracers ();

  for (GList *link = tracers; link; link = link->next) {
    if (g_str_equal (G_OBJECT_TYPE_NAME (link->data), "GstLeaksTracer")) {
      faults_clear ();
      WAIT_UNTIL (!has_live_frames (link->data));
    }
  }
  g_list_free_full (tracers, gst_object_unref);
}

TCase *
add_case (Suite *suite)
{
  TCase *tc = tcase_create ("general");

  tcase_set_timeout (tc, 180);
  tcase_add_checked_fixture (tc, NULL, check_for_leaks);
  suite_add_tcase (suite, tc);
  return tc;
}
