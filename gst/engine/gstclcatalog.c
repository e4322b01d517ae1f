/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclcatalog.h"

#define MAX_UNUSED_KERNELS 16

static GQueue kernels; /* most recently used first */

static void
forget_program (GstClDeviceKernel *self)
{
  if (self->program)
    gst_cl_worker_discard (self->worker, g_steal_pointer (&self->program));
  self->activity = NULL;
}

static void
remove_kernel (GstClKernel *kernel)
{
  g_queue_remove (&kernels, kernel);
  for (guint i = 0; i < GST_CL_MAX_DEVICES; i++)
    forget_program (&kernel->devices[i]);
  g_clear_pointer (&kernel->signature, gst_cl_signature_unref);
  gst_cl_source_clear (&kernel->source);
  g_free (kernel);
}

GstClKernel *
gst_cl_catalog_acquire (const GstClPass *pass)
{
  static guint last_id;
  const GstClSource *source = &pass->source;
  GstClKernel *kernel = NULL;

  for (GList *link = kernels.head; link && !kernel; link = link->next) {
    if (gst_cl_source_equal (&((GstClKernel *) link->data)->source, source))
      kernel = link->data;
  }

  if (kernel) {
    g_queue_remove (&kernels, kernel);
  } else {
    kernel = g_new0 (GstClKernel, 1);
    gst_cl_source_copy (&kernel->source, source);
    kernel->id = ++last_id;
    kernel->proven = kernel->trusted = pass->trusted;
  }
  g_queue_push_head (&kernels, kernel);
  kernel->users++;
  return kernel;
}

void
gst_cl_catalog_release (GstClKernel *kernel)
{
  GstClKernel *oldest = NULL;
  guint unused = 0;

  if (--kernel->users > 0)
    return;
  /* A refusal may have had a passing cause. */
  for (guint i = 0; i < GST_CL_MAX_DEVICES; i++)
    g_clear_pointer (&kernel->devices[i].refusal, g_free);
  if (!kernel->signature) {
    remove_kernel (kernel);
    return;
  }

  for (GList *link = kernels.head; link; link = link->next) {
    if (((GstClKernel *) link->data)->users == 0) {
      oldest = link->data;
      unused++;
    }
  }
  if (unused > MAX_UNUSED_KERNELS)
    remove_kernel (oldest);
}

void
gst_cl_catalog_forget_device (guint device)
{
  for (GList *link = kernels.head; link; link = link->next)
    forget_program (&((GstClKernel *) link->data)->devices[device]);
}

gchar *
gst_cl_kernel_describe (const GstClKernel *self)
{
  const gchar *name =
      self->signature ? self->signature->kernel : self->source.kernel;

  if (self->source.shape == GST_CL_LAUNCH_OWN_ENTRIES || !name)
    return g_strdup (self->source.origin);
  return g_strdup_printf ("kernel \"%s\" of %s", name, self->source.origin);
}
