/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "rig.h"

void
use_layer (void)
{
  g_setenv ("OPENCL_LAYERS", FAULT_LAYER, TRUE);
}

void
use_pocl (guint count, const gchar *rules)
{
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
  g_setenv ("OCL_ICD_VENDORS", TWO_VENDORS, TRUE);
  return enable_rusticl ();
}
