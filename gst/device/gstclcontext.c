/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclcontext-private.h"
#include "os/gstclsignals.h"
#include "os/gstclsystem.h"

GstClContext *
gst_cl_context_new (
    const GstClDeviceInfo *info, GstClActivity *activity, GError **error)
{
  cl_context_properties properties[] = { CL_CONTEXT_PLATFORM,
    (cl_context_properties) info->platform_id, 0 };
  cl_device_id device = info->device_id;
  cl_context handle;

  gst_cl_activity_enter (activity, GST_CL_STAGE_BUILD);
  gst_cl_signals_guard_begin ();
  gboolean created = GST_CL_CREATE (activity, error, handle, clCreateContext,
      properties, 1, &device, NULL, NULL);
  gst_cl_signals_guard_end ();
  if (!created)
    return NULL;

  GstClContext *self = g_atomic_rc_box_new0 (GstClContext);
  self->info = info;
  self->handle = handle;
  g_rec_mutex_init (&self->turn);
  self->cache = gst_cl_cache_new (info->memory);
  return self;
}

GstClContext *
gst_cl_context_ref (GstClContext *self)
{
  return g_atomic_rc_box_acquire (self);
}

GRecMutexLocker *
gst_cl_context_take_turn (GstClContext *self)
{
  return self->info->takes_turns ? g_rec_mutex_locker_new (&self->turn) : NULL;
}

static void
context_clear (gpointer data)
{
  GstClContext *self = data;

  gst_cl_cache_free (self->cache);
  g_rec_mutex_clear (&self->turn);
  clReleaseContext (self->handle);
}

void
gst_cl_context_unref (GstClContext *self)
{
  g_atomic_rc_box_release_full (self, context_clear);
}

gboolean
gst_cl_context_keeps_anything (GstClContext *self)
{
  return !gst_cl_cache_is_empty (self->cache);
}

void
gst_cl_context_tidy (GstClContext *self)
{
  G_GNUC_UNUSED g_autoptr (GRecMutexLocker) turn =
      gst_cl_context_take_turn (self);
  gst_cl_cache_tidy (self->cache, FALSE);
}
