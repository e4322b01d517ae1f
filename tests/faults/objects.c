/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "objects.h"

typedef struct
{
  guint generation;
  Spell lost;
  Spell busy;
} Device;

static GHashTable *objects;
static Device devices[MAX_DEVICES];
static gint n_devices;

/* Called with the lock. */
static Object *
find (gconstpointer handle)
{
  objects =
      objects ? objects : g_hash_table_new_full (NULL, NULL, NULL, g_free);
  return g_hash_table_lookup (objects, handle);
}

void
objects_add_device (cl_device_id id)
{
  g_mutex_lock (&faults_lock);
  if (!find (id) && n_devices < MAX_DEVICES)
    g_hash_table_insert (objects, id,
        g_memdup2 (&(Object){ .device = n_devices++ }, sizeof (Object)));
  g_mutex_unlock (&faults_lock);
}

Object
objects_get (gconstpointer handle)
{
  g_mutex_lock (&faults_lock);
  Object copy =
      find (handle) ? *find (handle) : (Object){ .device = NO_DEVICE };
  g_mutex_unlock (&faults_lock);
  return copy;
}

/* Devices are the records with no references. */
static gboolean
is_device (const Object *object)
{
  return object->refs == 0;
}

void
objects_add (gpointer handle, gconstpointer parent, Object extra)
{
  const Object owner = objects_get (parent);

  if (!handle || owner.device == NO_DEVICE)
    return;

  g_mutex_lock (&faults_lock);
  extra.device = owner.device;
  extra.generation =
      is_device (&owner) ? devices[owner.device].generation : owner.generation;
  extra.refs = 1;
  extra.marked |= owner.marked;
  g_hash_table_insert (objects, handle, g_memdup2 (&extra, sizeof extra));
  faults_counts.objects++;
  faults_counts.contexts += is_device (&owner);
  faults_counts.wrappers += extra.host != NULL;
  faults_counts.allocated += extra.size;
  g_mutex_unlock (&faults_lock);
}

void
objects_ref (gpointer handle)
{
  g_mutex_lock (&faults_lock);
  find (handle)->refs++;
  g_mutex_unlock (&faults_lock);
}

void
objects_unref (gpointer handle)
{
  g_mutex_lock (&faults_lock);
  Object *object = find (handle);
  if (!object)
    g_error ("%p is released, but is not alive", handle);

  if (--object->refs == 0) {
    faults_counts.objects--;
    faults_counts.wrappers -= object->host != NULL;
    faults_counts.allocated -= object->size;
    g_hash_table_remove (objects, handle);
  }
  g_mutex_unlock (&faults_lock);
}

Fault
objects_enter (const gchar *call, gconstpointer handle, gboolean is_command)
{
  const Object object = objects_get (handle);
  Device *device = object.device == NO_DEVICE ? NULL : &devices[object.device];

  g_mutex_lock (&faults_lock);
  Fault fault = rules_match (call, object.device, is_command);

  if (fault.kind == FAULT_BLOCK) {
    spell_wait (fault.spell);
    fault.kind = FAULT_NONE;
  } else if (fault.kind == FAULT_LOSE) {
    fault.kind = FAULT_ERROR;
    if (device) {
      device->generation++;
      device->lost = fault.spell;
    }
  }

  if (device &&
      (is_device (&object) ? spell_holds (device->lost)
                           : object.generation != device->generation))
    fault = (Fault){ FAULT_ERROR,
      is_device (&object) ? CL_DEVICE_NOT_AVAILABLE : CL_OUT_OF_RESOURCES };
  g_mutex_unlock (&faults_lock);
  return fault;
}

void
objects_add_command (cl_command_queue queue, cl_event event,
    gboolean starts_frame, gboolean failed)
{
  g_mutex_lock (&faults_lock);
  Object *owner = find (queue);
  Device *device = &devices[owner->device];

  if (starts_frame && faults_poses[owner->device].slow) {
    gint64 start = spell_holds (device->busy) ? device->busy.until
                                              : g_get_monotonic_time ();

    owner->busy = device->busy =
        spell_until (start + faults_poses[owner->device].slow);
  }
  Object extra = { .busy = owner->busy, .failed = failed };
  g_mutex_unlock (&faults_lock);

  objects_add (event, queue, extra);
}

static gboolean
wraps (gpointer handle, gpointer value, gpointer data)
{
  const Object *object = value;

  return object->host && (const gchar *) data >= object->host &&
      (const gchar *) data < object->host + object->size;
}

void
objects_note_mapping (cl_mem buffer, gconstpointer data)
{
  g_mutex_lock (&faults_lock);
  find (buffer)->mapping = data;
  g_mutex_unlock (&faults_lock);
}

static gboolean
is_mapped_at (gpointer handle, gpointer object, gpointer data)
{
  return ((Object *) object)->mapping == data;
}

void
objects_count_upload (gconstpointer data, gsize size)
{
  g_mutex_lock (&faults_lock);
  faults_counts.uploads++;
  faults_counts.uploaded += size;
  faults_counts.staged_uploads +=
      g_hash_table_find (objects, is_mapped_at, (gpointer) data) != NULL;
  faults_counts.pinned_uploads +=
      g_hash_table_find (objects, wraps, (gpointer) data) != NULL;
  g_mutex_unlock (&faults_lock);
}

gboolean
objects_is_mapping (gconstpointer data)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker =
      g_mutex_locker_new (&faults_lock);

  return g_hash_table_find (objects, is_mapped_at, (gpointer) data) != NULL;
}

static gboolean
overlaps (gpointer handle, gpointer first, gpointer second)
{
  const Object *a = first, *b = second;

  return a->host && a->host < b->host + b->size && b->host < a->host + a->size;
}

gboolean
objects_overlap_a_wrap (const gchar *host, gsize size)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker =
      g_mutex_locker_new (&faults_lock);

  return g_hash_table_find (objects, overlaps,
             &(Object){ .host = host, .size = size }) != NULL;
}
