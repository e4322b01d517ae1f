/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclpins.h"

#include <unistd.h>

#include "gstclcontext-private.h"
#include "os/gstcldebug.h"
#include "os/gstclgate.h"
#include "os/gstclsystem.h"

GST_CL_DEFINE_DEBUG_CATEGORY ("clpins", "Pinning of recurring memory");

#define MAX_SIZE (G_GUINT64_CONSTANT (4) << 30)
#define SHARE_OF_RAM 4

#define SWEEP_INTERVAL (250 * G_TIME_SPAN_MILLISECOND)
#define IDLE_TIME (5 * G_TIME_SPAN_SECOND)

/* Attached to each memory that was seen. An address would not do: the
 * allocator hands it out again. */
typedef struct
{
  gint holders; /* references of all devices' caches */
  guint64 offered; /* to these devices */
} Mark;

struct _GstClPin
{
  GstMemory *memory; /* a plain reference, which lets a pool recycle it */
  Mark *mark;
  const guint8 *data;
  gsize size;
  cl_mem wrapper; /* NULL while pending, or if the driver refused */
  gboolean pending; /* it waits for the driver, or is in it */
  gint transfers;
  gint64 last_use;
};

struct _GstClPins
{
  GstClContext *context;
  guint64 max_size;

  GMutex lock; /* never held across a driver call */
  GCond cond;
  GTree *by_address; /* no two overlap */
  GHashTable *by_memory;
  GQueue pending;
  guint64 size;
  gboolean running;
  gboolean closed;
};

static GQuark
mark_quark (void)
{
  return g_quark_from_static_string ("gst-cl-pins-mark");
}

static GstMemory *
root_of (GstMemory *memory)
{
  return memory->parent ? memory->parent : memory;
}

/* Ranges that overlap are equal. */
static gint
compare_ranges (gconstpointer first, gconstpointer second)
{
  const GstClPin *a = first, *b = second;

  return (a->data >= b->data + b->size) - (b->data >= a->data + a->size);
}

GstClPins *
gst_cl_pins_new (GstClContext *context)
{
  GstClPins *self = g_atomic_rc_box_new0 (GstClPins);
  guint64 ram = (guint64) sysconf (_SC_PHYS_PAGES) * sysconf (_SC_PAGESIZE);

  self->context = gst_cl_context_ref (context);
  self->max_size = MIN (MAX_SIZE, ram / SHARE_OF_RAM);
  self->by_address = g_tree_new (compare_ranges);
  self->by_memory = g_hash_table_new (NULL, NULL);
  g_mutex_init (&self->lock);
  g_cond_init (&self->cond);
  return self;
}

GstClPins *
gst_cl_pins_ref (GstClPins *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
pins_clear (gpointer data)
{
  GstClPins *self = data;

  g_tree_unref (self->by_address);
  g_hash_table_unref (self->by_memory);
  g_mutex_clear (&self->lock);
  g_cond_clear (&self->cond);
  gst_cl_context_unref (self->context);
}

void
gst_cl_pins_unref (GstClPins *self)
{
  g_atomic_rc_box_release_full (self, pins_clear);
}

static gboolean
is_orphan (const GstClPin *pin)
{
  return GST_MINI_OBJECT_REFCOUNT_VALUE (pin->memory) <=
      g_atomic_int_get (&pin->mark->holders);
}

static void
forget (GstClPins *self, GstClPin *pin)
{
  g_tree_remove (self->by_address, pin);
  g_hash_table_remove (self->by_memory, pin->memory);
  if (pin->pending)
    g_queue_remove (&self->pending, pin);
  self->size -= pin->size;
}

/* Without the lock. The memory must outlive its wrapper. */
static void
unpin (gpointer data)
{
  GstClPin *pin = data;

  GST_DEBUG ("unpinning %p", pin->data);
  g_clear_pointer (&pin->wrapper, clReleaseMemObject);
  g_atomic_int_add (&pin->mark->holders, -1);
  gst_memory_unref (pin->memory);
  g_free (pin);
}

/* Drops the lock meanwhile. */
static void
pin_now (GstClPins *self, GstClPin *pin)
{
  cl_mem_flags access = GST_MEMORY_IS_READONLY (pin->memory)
      ? CL_MEM_READ_ONLY
      : CL_MEM_READ_WRITE;
  cl_int code;

  g_mutex_unlock (&self->lock);
  gst_cl_gate_enter ();
  cl_mem wrapper = clCreateBuffer (self->context->handle,
      access | CL_MEM_USE_HOST_PTR, pin->size, (gpointer) pin->data, &code);
  gst_cl_gate_leave ();
  GST_DEBUG ("pinning %" G_GSIZE_FORMAT " bytes at %p gave %d", pin->size,
      pin->data, code);
  g_mutex_lock (&self->lock);

  pin->wrapper = wrapper;
  pin->pending = FALSE;
}

/* Drops the lock meanwhile. */
static void
sweep (GstClPins *self)
{
  const gint64 now = g_get_monotonic_time ();
  GHashTableIter iter;
  GSList *unused = NULL;
  GstClPin *pin;

  g_hash_table_iter_init (&iter, self->by_memory);
  while (g_hash_table_iter_next (&iter, NULL, (gpointer *) &pin)) {
    if (g_atomic_int_get (&pin->transfers) == 0 &&
        (self->closed || is_orphan (pin) || now - pin->last_use > IDLE_TIME))
      unused = g_slist_prepend (unused, pin);
  }
  for (GSList *link = unused; link; link = link->next)
    forget (self, link->data);

  g_mutex_unlock (&self->lock);
  for (; unused; unused = g_slist_delete_link (unused, unused)) {
    gst_cl_gate_enter ();
    unpin (unused->data);
    gst_cl_gate_leave ();
  }
  g_mutex_lock (&self->lock);
}

static gpointer
tend (gpointer data)
{
  GstClPins *self = data;
  gint64 sweep_at = 0;

  g_mutex_lock (&self->lock);
  while (g_hash_table_size (self->by_memory) > 0) {
    if (g_get_monotonic_time () >= sweep_at) {
      sweep (self);
      sweep_at = g_get_monotonic_time () + SWEEP_INTERVAL;
    } else if (self->pending.length > 0 && !self->closed) {
      pin_now (self, g_queue_pop_head (&self->pending));
    } else if (g_cond_wait_until (&self->cond, &self->lock, sweep_at) &&
        self->closed) {
      sweep_at = 0;
    }
  }
  self->running = FALSE;
  g_mutex_unlock (&self->lock);

  /* It may have the context's last reference. */
  gst_cl_gate_enter ();
  gst_cl_pins_unref (self);
  gst_cl_gate_leave ();
  return NULL;
}

void
gst_cl_pins_close (GstClPins *self)
{
  g_mutex_lock (&self->lock);
  self->closed = TRUE;
  g_cond_signal (&self->cond);
  g_mutex_unlock (&self->lock);
}

static gboolean
note_use (GstClPins *self, GstMemory *memory)
{
  static GMutex marking;
  GstMiniObject *root = GST_MINI_OBJECT_CAST (root_of (memory));
  const guint64 device = GST_CL_DEVICE_BIT (self->context->info->index);

  if (memory->size < GST_CL_MIN_PINNED_SIZE ||
      !gst_memory_is_type (memory, GST_ALLOCATOR_SYSMEM))
    return FALSE;

  g_mutex_lock (&marking);
  Mark *mark = gst_mini_object_get_qdata (root, mark_quark ());
  if (!mark)
    gst_mini_object_set_qdata (
        root, mark_quark (), mark = g_new0 (Mark, 1), g_free);
  const gboolean seen = (mark->offered & device) != 0;
  mark->offered |= device;
  g_mutex_unlock (&marking);
  return seen;
}

static void
add_pin (GstClPins *self, GstMemory *memory)
{
  GstMapInfo map;

  /* The thread waits for the lock, so it finds its reference and the pin. */
  if (!self->running && gst_cl_start_thread ("cl-pins", tend, self, NULL)) {
    gst_cl_pins_ref (self);
    self->running = TRUE;
  }
  if (!self->running || !gst_memory_map (memory, &map, GST_MAP_READ))
    return;

  /* System memory stays where it is after it is unmapped. */
  const GstClPin range = { .data = map.data - memory->offset,
    .size = memory->maxsize };
  gst_memory_unmap (memory, &map);
  if (g_tree_lookup (self->by_address, &range))
    return;

  GstClPin *pin = g_memdup2 (&range, sizeof range);
  pin->memory = gst_memory_ref (root_of (memory));
  pin->mark = gst_mini_object_get_qdata (
      GST_MINI_OBJECT_CAST (pin->memory), mark_quark ());
  g_atomic_int_inc (&pin->mark->holders);
  pin->pending = TRUE;
  pin->last_use = g_get_monotonic_time ();
  g_tree_insert (self->by_address, pin, pin);
  g_hash_table_insert (self->by_memory, pin->memory, pin);
  g_queue_push_tail (&self->pending, pin);
  self->size += pin->size;

  g_cond_signal (&self->cond);
}

void
gst_cl_pins_offer (GstClPins *self, GstMemory *memory)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker =
      g_mutex_locker_new (&self->lock);
  GstClPin *pin = g_hash_table_lookup (self->by_memory, root_of (memory));

  if (pin) {
    pin->last_use = g_get_monotonic_time ();
    return;
  }

  /* A full cache keeps what it has. Were the oldest to go, a rotation larger
   * than the cache would pay for a pin on every frame and never use one. */
  if (note_use (self, memory) && !self->closed &&
      self->size + memory->maxsize <= self->max_size &&
      memory->maxsize <= self->context->info->max_buffer)
    add_pin (self, memory);
}

GstClPin *
gst_cl_pins_hold (GstClPins *self, gconstpointer data, gsize size)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker =
      g_mutex_locker_new (&self->lock);
  const GstClPin range = { .data = data, .size = size };
  GstClPin *pin;

  /* Whoever wrapped an orphan's address may have freed it and got it back with
   * other pages, and the driver would read the old ones. */
  while ((pin = g_tree_lookup (self->by_address, &range)) && !pin->pending &&
      g_atomic_int_get (&pin->transfers) == 0 && is_orphan (pin)) {
    forget (self, pin);
    g_mutex_unlock (&self->lock);
    unpin (pin);
    g_mutex_lock (&self->lock);
  }

  if (!pin || !pin->wrapper || range.data < pin->data ||
      range.data + size > pin->data + pin->size)
    return NULL;
  g_atomic_int_inc (&pin->transfers);
  return pin;
}

void
gst_cl_pin_release (GstClPin *pin)
{
  g_atomic_int_add (&pin->transfers, -1);
}
