/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclengine.h"

#include "gstcldevice.h"
#include "gstclexit.h"
#include "gstclsupervisor.h"
#include "gstcltimer.h"
#include "os/gstclsystem.h"

static GstClCond discovered;
static gboolean discovering, timing;

static gpointer
run_discovery (gpointer unused)
{
  GError *error = NULL;
  gchar *warning = NULL;

  gst_cl_lock ();
  gst_cl_exit_begin_setup ();
  GPtrArray *infos =
      gst_cl_discover (&gst_cl_devices.discovery, &warning, &error);
  gst_cl_exit_end_setup (0);

  discovering = FALSE;
  gst_cl_wake (&discovered);
  gst_cl_supervisor_adopt (infos, warning, error);
  gst_cl_unlock ();
  return NULL;
}

gboolean
gst_cl_engine_start (GError **error)
{
  if (!gst_cl_exit_watch (gst_cl_supervisor_find_strays))
    return GST_CL_REFUSE (error, SYSTEM,
        "This process is a fork of one that had used OpenCL, and a driver does "
        "not survive a fork. "
        "Fork before the first OpenCL element starts, or exec after the fork "
        "(in Python, use the start method \"spawn\")");

  gst_cl_lock ();
  timing =
      timing || gst_cl_start_thread ("cl-timer", gst_cl_timer_run, NULL, error);
  if (timing && !gst_cl_devices.infos && !discovering) {
    g_clear_error (&gst_cl_devices.discovery_error);
    discovering =
        gst_cl_start_thread ("cl-discovery", run_discovery, NULL, error);
  }

  const gboolean started = discovering || gst_cl_devices.infos;
  gst_cl_unlock ();
  return started;
}

const GPtrArray *
gst_cl_engine_list_devices (GstClockTime timeout, GError **error)
{
  const GstClockTime deadline = gst_cl_now () + timeout;

  if (!gst_cl_engine_start (error))
    return NULL;

  gst_cl_lock ();
  while (discovering && gst_cl_wait (&discovered, deadline))
    continue;

  const GPtrArray *infos = gst_cl_devices.infos;
  if (discovering) {
    g_autofree gchar *doing =
        gst_cl_activity_describe (&gst_cl_devices.discovery);

    g_set_error_literal (error, GST_CL_ERROR, GST_CL_ERROR_TIMEOUT, doing);
  } else if (!infos) {
    g_propagate_error (error, g_error_copy (gst_cl_devices.discovery_error));
  }
  gst_cl_unlock ();
  return infos;
}
