/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclengine.h"

#include "gstcldevice.h"
#include "gstclexit.h"
#include "gstclsupervisor.h"
#include "gstcltimer.h"

static GCond discovered;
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
  g_cond_broadcast (&discovered);
  gst_cl_supervisor_adopt (infos, warning, error);
  gst_cl_unlock ();
  return NULL;
}

void
gst_cl_engine_start (void)
{
  gst_cl_exit_watch (gst_cl_supervisor_has_strays);

  gst_cl_lock ();
  if (!timing)
    g_thread_unref (g_thread_new ("cl-timer", gst_cl_timer_run, NULL));
  timing = TRUE;

  if (!gst_cl_devices.infos && !discovering) {
    discovering = TRUE;
    g_clear_error (&gst_cl_devices.discovery_error);
    g_thread_unref (g_thread_new ("cl-discovery", run_discovery, NULL));
  }
  gst_cl_unlock ();
}

const GPtrArray *
gst_cl_engine_list_devices (GstClockTime timeout, GError **error)
{
  const GstClockTime deadline = gst_cl_now () + timeout;

  gst_cl_engine_start ();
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
