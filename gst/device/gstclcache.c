/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclcache.h"

#include "os/gstclclock.h"
#include "os/gstclsystem.h"

#define MAX_ENTRIES 4096
#define MAX_SIZE (G_GUINT64_CONSTANT (1) << 30)
#define MEMORY_SHARE 8

/* How long the buffer of a plane that is over waits for another. */
#define SPARE_TIME GST_SECOND

typedef enum
{
  STATE_FILLING,
  STATE_FILLED,
  STATE_FAILED,
} State;

typedef struct
{
  GstClKept kept;
  GstClCacheKey key; /* it watches the tag */
  GstClOwner *owner;
  State state;
  guint users;
  GstClockTime taken_at;
  GList link;
} Entry;

struct _GstClCache
{
  GMutex lock;
  GCond published;
  GHashTable *by_key; /* all entries that have not failed */
  GQueue entries; /* the last one taken is first */
  gint count; /* atomic: of those */
  guint64 size, max_size;
};

static guint
hash_key (gconstpointer data)
{
  const GstClCacheKey *key = data;

  return g_direct_hash (key->tag) + key->plane;
}

static gboolean
keys_equal (gconstpointer first, gconstpointer second)
{
  const GstClCacheKey *a = first, *b = second;

  return a->tag == b->tag && a->plane == b->plane && a->stride == b->stride &&
      a->size == b->size;
}

GstClCache *
gst_cl_cache_new (guint64 memory)
{
  GstClCache *self = g_new0 (GstClCache, 1);

  g_mutex_init (&self->lock);
  g_cond_init (&self->published);
  self->by_key = g_hash_table_new (hash_key, keys_equal);
  self->max_size = MIN (memory / MEMORY_SHARE, MAX_SIZE);
  return self;
}

void
gst_cl_cache_free (GstClCache *self)
{
  gst_cl_cache_tidy (self, TRUE);
  g_hash_table_unref (self->by_key);
  g_cond_clear (&self->published);
  g_mutex_clear (&self->lock);
  g_free (self);
}

static void
drop (GstClCache *self, Entry *entry)
{
  if (entry->state != STATE_FAILED)
    g_hash_table_remove (self->by_key, &entry->key);
  g_queue_unlink (&self->entries, &entry->link);
  g_atomic_int_add (&self->count, -1);
  self->size -= entry->key.size;

  g_clear_pointer (&entry->kept.handle, clReleaseMemObject);
  gst_cl_tag_unwatch (entry->key.tag);
  gst_cl_owner_unref (entry->owner);
  g_free (entry);
}

static gboolean
is_over (Entry *entry)
{
  return entry->state == STATE_FAILED ||
      !gst_cl_tag_is_alive (entry->key.tag) ||
      g_atomic_int_get (&entry->owner->closed);
}

static gboolean
has_room (const GstClCache *self, gsize size)
{
  return self->entries.length < MAX_ENTRIES &&
      self->size + size <= self->max_size;
}

/* Drops what is over, and returns a buffer of it that suits @key, or NULL. To
 * allocate one for each frame would cost a GPU more than the cache saves. */
static cl_mem
find_spare (GstClCache *self, const GstClCacheKey *key, GstClockTime now)
{
  cl_mem spare = NULL;

  for (GList *link = self->entries.tail, *next; link; link = next) {
    Entry *entry = link->data;

    next = link->prev;
    if (entry->users > 0 || !is_over (entry))
      continue;

    const gboolean is_spare =
        entry->key.stride > 0 && entry->state == STATE_FILLED;
    if (is_spare && !spare && key->stride > 0 && entry->key.size == key->size)
      spare = g_steal_pointer (&entry->kept.handle);
    if (!is_spare || !entry->kept.handle || now - entry->taken_at > SPARE_TIME)
      drop (self, entry);
  }
  return spare;
}

static Entry *
add_entry (GstClCache *self, const GstClCacheKey *key, GstClOwner *owner)
{
  if (key->size > self->max_size)
    return NULL;

  /* Where there is a spare, its entry has left the room. */
  cl_mem spare = find_spare (self, key, gst_cl_now ());
  for (GList *link = self->entries.tail, *next;
       link && !has_room (self, key->size); link = next) {
    next = link->prev;
    if (((Entry *) link->data)->users == 0)
      drop (self, link->data);
  }
  if (!has_room (self, key->size))
    return NULL;

  Entry *entry = g_new (Entry, 1);
  *entry =
      (Entry){ { spare }, *key, gst_cl_owner_ref (owner), .link.data = entry };
  gst_cl_tag_watch (key->tag);
  g_hash_table_insert (self->by_key, &entry->key, entry);
  g_atomic_int_inc (&self->count);
  self->size += key->size;
  return entry;
}

GstClKept *
gst_cl_cache_take (GstClCache *self, const GstClCacheKey *key,
    GstClOwner *owner, gboolean *is_new)
{
  GST_CL_LOCKED (&self->lock);
  Entry *entry = g_hash_table_lookup (self->by_key, key);

  *is_new = entry == NULL;
  if (entry)
    g_queue_unlink (&self->entries, &entry->link);
  else if (!(entry = add_entry (self, key, owner)))
    return NULL;

  g_queue_push_head_link (&self->entries, &entry->link);
  entry->taken_at = gst_cl_now ();
  entry->users++;
  return &entry->kept;
}

void
gst_cl_cache_give_back (GstClCache *self, GstClKept *kept)
{
  GST_CL_LOCKED (&self->lock);
  ((Entry *) kept)->users--;
}

void
gst_cl_cache_publish (GstClCache *self, GstClKept *kept, gboolean filled)
{
  Entry *entry = (Entry *) kept;

  GST_CL_LOCKED (&self->lock);
  entry->state = filled ? STATE_FILLED : STATE_FAILED;
  if (!filled)
    g_hash_table_remove (self->by_key, &entry->key);
  g_cond_broadcast (&self->published);
}

gboolean
gst_cl_cache_await (GstClCache *self, GstClKept *kept)
{
  const Entry *entry = (Entry *) kept;

  GST_CL_LOCKED (&self->lock);
  while (entry->state == STATE_FILLING)
    g_cond_wait (&self->published, &self->lock);
  return entry->state == STATE_FILLED;
}

gboolean
gst_cl_cache_is_empty (GstClCache *self)
{
  return g_atomic_int_get (&self->count) == 0;
}

void
gst_cl_cache_tidy (GstClCache *self, gboolean all)
{
  GST_CL_LOCKED (&self->lock);
  for (GList *link = self->entries.head, *next; link; link = next) {
    Entry *entry = link->data;

    next = link->next;
    if (entry->users == 0 && (all || is_over (entry)))
      drop (self, entry);
  }
}
