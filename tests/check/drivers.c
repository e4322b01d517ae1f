/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "rig.h"

/* While tests share a process: the "devices" that stands for each driver, and
 * the one that the running test has chosen. */
static gchar *shared_devices[N_DRIVERS];
static const gchar *chosen;

void
use_layer (void)
{
  g_setenv ("OPENCL_LAYERS", FAULT_LAYER, TRUE);
}

void
use_pocl (guint count, const gchar *rules)
{
  if (shared_devices[0]) {
    fail_unless (count == 1 && (!*rules || g_str_equal (rules, "discrete")),
        "this test needs a process of its own");
    chosen = shared_devices[*rules ? DRIVER_POCL_DISCRETE : DRIVER_POCL];
    return;
  }

  g_autoptr (GString) devices = g_string_new (NULL);

  /* It holds folders of ICDs: "alone" has another driver, and "with-pocl" both.
   * That driver then stands for one of the devices. */
  const gchar *other = count > 0 ? g_getenv ("CL_TEST_VENDORS") : NULL;
  g_autofree gchar *vendors = other
      ? g_build_filename (other, count > 1 ? "with-pocl" : "alone", NULL)
      : g_strdup ("pocl.icd");

  for (guint i = other != NULL; i < count; i++)
    g_string_append (devices, devices->len ? " pthread" : "pthread");
  g_setenv ("POCL_DEVICES", devices->str, TRUE);
  g_setenv ("OCL_ICD_VENDORS", vendors, TRUE);
  use_layer ();
  faults_add (rules);
}

void
insist_on_pocl (void)
{
  g_unsetenv ("CL_TEST_VENDORS");
}

void
use_path (Driver path, guint count, const gchar *rules)
{
  g_autofree gchar *all =
      g_strconcat (rules, *rules ? "; " : "", "discrete", NULL);

  use_pocl (count, path == DRIVER_POCL_DISCRETE ? all : rules);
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
  chosen = shared_devices[driver];
  if (chosen)
    return TRUE;
  if (driver == DRIVER_RUSTICL)
    return enable_rusticl () &&
        g_setenv ("OCL_ICD_VENDORS", "rusticl.icd", TRUE);

  use_path (driver, 1, "");
  return TRUE;
}

gboolean
use_two_vendors (void)
{
  g_setenv ("OCL_ICD_VENDORS", TWO_VENDORS, TRUE);
  return enable_rusticl ();
}

const gchar *
select_vendor (Driver driver)
{
  if (shared_devices[driver])
    return shared_devices[driver];
  return driver == DRIVER_RUSTICL ? "rusticl" : "portable";
}

static void
confine_child (const GValue *child, gpointer unused)
{
  confine_to_driver (g_value_get_object (child));
}

void
confine_to_driver (GstElement *element)
{
  g_autofree gchar *devices = NULL;

  if (GST_IS_BIN (element)) {
    g_autoptr (GstIterator) children =
        gst_bin_iterate_elements (GST_BIN (element));

    gst_iterator_foreach (children, confine_child, NULL);
  } else if (chosen &&
      g_object_class_find_property (G_OBJECT_GET_CLASS (element), "devices")) {
    g_object_get (element, "devices", &devices, NULL);
    if (g_str_equal (devices, "all"))
      g_object_set (element, "devices", chosen, NULL);
  }
}

void
share_drivers (void)
{
  g_autoptr (GstDeviceProvider) provider =
      gst_device_provider_factory_get_by_name ("cldeviceprovider");

  /* Whichever vendor is listed first, the second device is PoCL's. */
  use_pocl (2, "device=1 discrete");
  use_two_vendors ();

  GList *devices = gst_device_provider_get_devices (provider);
  for (GList *link = devices; link; link = link->next) {
    g_autoptr (GstStructure) fields = gst_device_get_properties (link->data);
    const gint index = g_list_position (devices, link);
    const Driver pocl = index == 1 ? DRIVER_POCL_DISCRETE : DRIVER_POCL;

    shared_devices[strstr (
                       gst_structure_get_string (fields, "platform"), "rusticl")
            ? DRIVER_RUSTICL
            : pocl] = g_strdup_printf ("%d", index);
  }
  g_list_free_full (devices, gst_object_unref);
  for (guint i = 0; i < N_DRIVERS; i++)
    g_assert_nonnull (shared_devices[i]);
}
