/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclactivity.h"

#include "gstclcodes.h"

const gchar *
gst_cl_stage_name (GstClStage stage)
{
  static const gchar *const names[] = { "discovery", "build", "upload",
    "kernel", "download", "import", "export" };

  return names[stage];
}

void
gst_cl_activity_enter (GstClActivity *self, GstClStage stage)
{
  self->stage = stage;
  self->since = gst_cl_now ();
}

static guint64
waited_ms (const GstClActivity *self)
{
  GstClockTime since = self->since;

  return since ? (gst_cl_now () - since) / GST_MSECOND : 0;
}

gboolean
gst_cl_activity_refuse (const GstClActivity *self, GstClError kind,
    const gchar *name, gint code, GError **error)
{
  g_set_error (error, GST_CL_ERROR, kind,
      "%s stage: %s gave %s (%d) after %" G_GUINT64_FORMAT " ms",
      gst_cl_stage_name (self->stage), self->call, name, code,
      waited_ms (self));
  return FALSE;
}

gboolean
gst_cl_activity_check (GstClActivity *self, gint code, GError **error)
{
  return code == 0 ||
      gst_cl_activity_refuse (
          self, GST_CL_ERROR_DEVICE, gst_cl_code_name (code), code, error);
}

gchar *
gst_cl_activity_describe (const GstClActivity *self)
{
  const gchar *call = self->call;

  return g_strdup_printf ("%s stage: no answer to %s for %" G_GUINT64_FORMAT
                          " ms",
      gst_cl_stage_name (self->stage), call ? call : "the first call",
      waited_ms (self));
}
