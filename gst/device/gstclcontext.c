/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclcontext-private.h"
#include "os/gstclsignals.h"
#include "os/gstclsystem.h"

/* Older tables go when either limit is passed. */
#define MAX_TABLES 2048
#define MAX_TABLES_SIZE ((gsize) 256 << 20)

typedef struct
{
  GBytes *bytes;
  cl_mem buffer;
  GstClOwner *owner; /* of the first pass that took it */
} Table;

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
  g_mutex_init (&self->tables_lock);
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
table_free (gpointer data)
{
  Table *table = data;

  clReleaseMemObject (table->buffer);
  g_bytes_unref (table->bytes);
  gst_cl_owner_unref (table->owner);
  g_free (table);
}

static void
context_clear (gpointer data)
{
  GstClContext *self = data;

  g_queue_clear_full (&self->tables, table_free);
  g_mutex_clear (&self->tables_lock);
  g_rec_mutex_clear (&self->turn);
  clReleaseContext (self->handle);
}

void
gst_cl_context_unref (GstClContext *self)
{
  g_atomic_rc_box_release_full (self, context_clear);
}

static Table *
take_table (GstClContext *self, GBytes *bytes, GstClOwner *owner,
    GstClActivity *activity, GError **error)
{
  for (GList *link = self->tables.head; link; link = link->next) {
    Table *table = link->data;

    if (table->bytes == bytes) {
      g_queue_delete_link (&self->tables, link);
      return table;
    }
  }

  gsize size;
  gconstpointer data = g_bytes_get_data (bytes, &size);
  cl_mem buffer;
  if (!GST_CL_CREATE (activity, error, buffer, clCreateBuffer, self->handle,
          CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, size, (gpointer) data))
    return NULL;

  Table *table = g_new (Table, 1);
  *table = (Table){ g_bytes_ref (bytes), buffer, gst_cl_owner_ref (owner) };
  self->tables_size += size;
  return table;
}

cl_mem
gst_cl_context_get_table (GstClContext *self, GBytes *bytes, GstClOwner *owner,
    GstClActivity *activity, GError **error)
{
  /* Held across the upload, so that two slots do not both make it. A hang
   * here holds up this device's slots only. */
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker =
      g_mutex_locker_new (&self->tables_lock);
  Table *table = take_table (self, bytes, owner, activity, error);

  if (!table)
    return NULL;

  while (self->tables.length >= MAX_TABLES ||
      (self->tables.length > 0 && self->tables_size > MAX_TABLES_SIZE)) {
    Table *old = g_queue_pop_tail (&self->tables);

    self->tables_size -= g_bytes_get_size (old->bytes);
    table_free (old);
  }
  g_queue_push_head (&self->tables, table);
  g_atomic_int_set (&self->has_tables, TRUE);

  return GST_CL_CALL (activity, error, clRetainMemObject, table->buffer)
      ? table->buffer
      : NULL;
}

gboolean
gst_cl_context_has_tables (GstClContext *self)
{
  return g_atomic_int_get (&self->has_tables);
}

void
gst_cl_context_tidy (GstClContext *self)
{
  G_GNUC_UNUSED g_autoptr (GRecMutexLocker) turn =
      gst_cl_context_take_turn (self);
  GST_CL_LOCKED (&self->tables_lock);

  for (guint left = self->tables.length; left > 0; left--) {
    Table *table = g_queue_pop_head (&self->tables);

    if (!g_atomic_int_get (&table->owner->closed)) {
      g_queue_push_tail (&self->tables, table);
      continue;
    }
    self->tables_size -= g_bytes_get_size (table->bytes);
    table_free (table);
  }
  g_atomic_int_set (&self->has_tables, self->tables.length > 0);
}
