/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The kernels that the process has met, so that a restart or a second stream
 * needs no new build and no new measurement. */

#include <string.h>

#include "gstclengine-private.h"

#define MAX_UNUSED_KERNELS 16
#define MAX_PROFILES 16

static void
drop_build (GstClKernel *kernel, GstClDevice *device)
{
  GstClBuild *build = &kernel->builds[device->info->index];

  if (build->program)
    gst_cl_worker_discard (device->worker, build->program);
  g_free (build->refusal);
  *build = (GstClBuild){ .faults = build->faults };
}

static void
remove_kernel (GstClKernel *kernel)
{
  g_queue_remove (&gst_cl_engine.kernels, kernel);
  for (guint i = 0; i < gst_cl_engine.n_devices; i++)
    drop_build (kernel, &gst_cl_engine.devices[i]);
  g_queue_clear_full (&kernel->profiles, g_atomic_rc_box_release);
  g_clear_pointer (&kernel->signature, gst_cl_signature_unref);
  gst_cl_source_clear (&kernel->source);
  g_free (kernel);
}

GstClKernel *
gst_cl_catalog_acquire (const GstClPass *pass)
{
  const GstClSource *source = &pass->source;
  GstClKernel *kernel = NULL;

  for (GList *link = gst_cl_engine.kernels.head; link && !kernel;
       link = link->next) {
    if (gst_cl_source_equal (&((GstClKernel *) link->data)->source, source))
      kernel = link->data;
  }

  if (kernel) {
    g_queue_remove (&gst_cl_engine.kernels, kernel);
  } else {
    kernel = g_new0 (GstClKernel, 1);
    gst_cl_source_copy (&kernel->source, source);
    kernel->proven = kernel->trusted = pass->trusted;
  }
  g_queue_push_head (&gst_cl_engine.kernels, kernel);
  kernel->users++;
  return kernel;
}

/* A refusal may have had a passing cause, and an included file may change. */
static gboolean
is_worth_keeping (const GstClKernel *kernel)
{
  return kernel->signature && !strstr (kernel->source.text, "#include");
}

void
gst_cl_catalog_release (GstClKernel *kernel)
{
  GstClKernel *oldest = NULL;
  guint unused = 0;

  if (--kernel->users > 0)
    return;
  if (!is_worth_keeping (kernel)) {
    remove_kernel (kernel);
    return;
  }

  for (guint i = 0; i < gst_cl_engine.n_devices; i++)
    g_clear_pointer (&kernel->builds[i].refusal, g_free);

  for (GList *link = gst_cl_engine.kernels.head; link; link = link->next) {
    if (((GstClKernel *) link->data)->users == 0) {
      oldest = link->data;
      unused++;
    }
  }
  if (unused > MAX_UNUSED_KERNELS)
    remove_kernel (oldest);
}

void
gst_cl_catalog_forget_device (GstClDevice *device)
{
  for (GList *link = gst_cl_engine.kernels.head; link; link = link->next) {
    GstClKernel *kernel = link->data;

    if (!kernel->builds[device->info->index].refusal)
      drop_build (kernel, device);
  }
}

GstClProfile *
gst_cl_kernel_get_profile (GstClKernel *self, const GstClTask *task)
{
  GstClProfile *profile = NULL;

  for (GList *link = self->profiles.head; link && !profile; link = link->next) {
    GstClProfile *known = link->data;

    if (known->width == task->passes[0].width &&
        known->height == task->passes[0].height)
      profile = known;
  }

  if (profile) {
    g_queue_remove (&self->profiles, profile);
  } else {
    profile = g_atomic_rc_box_new0 (GstClProfile);
    profile->width = task->passes[0].width;
    profile->height = task->passes[0].height;
  }
  g_queue_push_head (&self->profiles, profile);
  if (self->profiles.length > MAX_PROFILES)
    g_atomic_rc_box_release (g_queue_pop_tail (&self->profiles));
  return g_atomic_rc_box_acquire (profile);
}

gchar *
gst_cl_kernel_describe (const GstClKernel *self)
{
  const gchar *name =
      self->signature ? self->signature->kernel : self->source.kernel;

  if (self->source.shape != GST_CL_LAUNCH_PER_PIXEL || !name)
    return g_strdup (self->source.origin);
  return g_strdup_printf ("kernel \"%s\" of %s", name, self->source.origin);
}
