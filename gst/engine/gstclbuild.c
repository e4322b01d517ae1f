/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclbuild.h"

#include "os/gstcldebug.h"

GST_CL_DEFINE_DEBUG_CATEGORY ("clbuild", "Builds of OpenCL kernels");

#define MAX_BUILDS 4

static void
count_build (const GstClDevice *device, gint change)
{
  for (guint i = 0; i < gst_cl_devices.count; i++) {
    GstClDevice *other = &gst_cl_devices.all[i];

    if (gst_cl_device_is_sibling (device, other)) {
      other->driver_builds += change;
      other->driver_built_at = gst_cl_now ();
      gst_cl_update_request (&other->update);
    }
  }
}

void
gst_cl_build_start (GstClKernel *kernel, GstClDevice *device)
{
  GstClDeviceKernel *there = &kernel->devices[device->info->index];

  if (there->program || there->activity || there->refusal || !device->worker ||
      gst_cl_worker_get_start_activity (device->worker) ||
      device->builds == MAX_BUILDS)
    return;

  GstClBuild *self = g_new0 (GstClBuild, 1);
  self->kernel = kernel;
  self->device = device;
  self->worker = device->worker;
  gst_cl_activity_enter (&self->activity, GST_CL_STAGE_BUILD);

  GST_DEBUG ("device %u builds %s", device->info->index, kernel->source.origin);
  there->activity = &self->activity;
  device->builds++;
  count_build (device, 1);
  kernel->users++;
  gst_cl_worker_build (self->worker, &kernel->source, &self->activity, self);
}

/* Arguments are bound once for all devices, so all must agree on them. Returns
 * the refusal if this one does not. */
static gchar *
check_signature (GstClKernel *kernel, GstClSignature *signature)
{
  if (!kernel->signature)
    kernel->signature = gst_cl_signature_ref (signature);

  g_autofree gchar *known = gst_cl_signature_to_string (kernel->signature);
  g_autofree gchar *found = gst_cl_signature_to_string (signature);
  return g_str_equal (known, found)
      ? NULL
      : g_strdup_printf ("build stage: it is %s here, but %s on another device",
            found, known);
}

/* Takes *@program if it is of use. */
static gboolean
accept_outcome (GstClBuild *self, GstClProgram **program, const GError *error)
{
  GstClDevice *device = self->device;
  GstClDeviceKernel *there = &self->kernel->devices[device->info->index];

  there->activity = NULL;
  device->builds--;
  gst_cl_device_wake_users (device);

  if (*program)
    there->refusal =
        check_signature (self->kernel, gst_cl_program_get_signature (*program));
  else if (error->code == GST_CL_ERROR_BUILD ||
      (error->code == GST_CL_ERROR_DEVICE &&
          gst_cl_blame_build (&there->faults, self->kernel->trusted,
              device->health.state == GST_CL_STATE_READY)))
    there->refusal = g_strdup (error->message);
  else
    return FALSE;

  GST_DEBUG ("device %u has %s %s", device->info->index,
      there->refusal ? "refused" : "built", self->kernel->source.origin);
  if (!there->refusal) {
    *there = (GstClDeviceKernel){ .program = g_steal_pointer (program),
      .worker = self->worker };
    gst_cl_health_start (&device->health);
  }
  return TRUE;
}

gboolean
gst_cl_build_finish (
    GstClBuild *self, GstClProgram *program, const GError *error)
{
  /* A retired worker's builds were forgotten, and may be another's by now. */
  const gboolean ok = self->worker != self->device->worker ||
      accept_outcome (self, &program, error);

  if (program)
    gst_cl_worker_discard (self->worker, program);
  count_build (self->device, -1);
  gst_cl_catalog_release (self->kernel);
  g_free (self);
  return ok;
}
