/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclpins.h"

#include <unistd.h>

#include "gstclcontext-private.h"
#include "model/gstcldebug.h"
#include "model/gstclsystem.h"

GST_CL_DEFINE_DEBUG_CATEGORY ("clpins", "Pinning of recurring memory");

/* Below this, a driver's staging copy costs less than a pin saves. */
#define MIN_SIZE (64 << 10)
#define MAX_PINS 512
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
  gboolean pending;
  gint transfers;
  gint64 last_use;
};

struct _GstClPins
{
  GstClContext *context;
  guint64 max_size;

  GMutex lock; /* never held across a driver call */
  GCond cond;
  GPtrArray *pins;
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

GstClPins *
gst_cl_pins_new (GstClContext *context)
{
  GstClPins *self = g_atomic_rc_box_new0 (GstClPins);
  guint64 ram = (guint64) sysconf (_SC_PHYS_PAGES) * sysconf (_SC_PAGESIZE);

  self->context = gst_cl_context_ref (context);
  self->max_size = MIN (MAX_SIZE, ram / SHARE_OF_RAM);
  self->pins = g_ptr_array_new ();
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

  g_ptr_array_unref (self->pins);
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

/* Drops the lock meanwhile. */
static void
unpin (GstClPins *self, guint index)
{
  GstClPin *pin = g_ptr_array_steal_index_fast (self->pins, index);

  self->size -= pin->size;
  g_mutex_unlock (&self->lock);

  /* The memory must outlive its wrapper. */
  GST_DEBUG ("unpinning %p", pin->data);
  g_clear_pointer (&pin->wrapper, clReleaseMemObject);
  g_atomic_int_add (&pin->mark->holders, -1);
  gst_memory_unref (pin->memory);
  g_free (pin);
  g_mutex_lock (&self->lock);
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
  cl_mem wrapper = clCreateBuffer (self->context->handle,
      access | CL_MEM_USE_HOST_PTR, pin->size, (gpointer) pin->data, &code);
  GST_DEBUG ("pinning %" G_GSIZE_FORMAT " bytes at %p gave %d", pin->size,
      pin->data, code);
  g_mutex_lock (&self->lock);

  pin->wrapper = wrapper;
  pin->pending = FALSE;
}

/* Does one piece of work, if there is any. */
static gboolean
tend_one (GstClPins *self)
{
  gint64 now = g_get_monotonic_time ();
  GstClPin *pending = NULL;

  for (guint i = 0; i < self->pins->len; i++) {
    GstClPin *pin = self->pins->pdata[i];

    if (g_atomic_int_get (&pin->transfers) == 0 &&
        (self->closed || is_orphan (pin) || now - pin->last_use > IDLE_TIME)) {
      unpin (self, i);
      return TRUE;
    }
    if (pin->pending && !pending && !self->closed)
      pending = pin;
  }

  if (pending)
    pin_now (self, pending);
  return pending != NULL;
}

static gpointer
tend (gpointer data)
{
  GstClPins *self = data;

  g_mutex_lock (&self->lock);
  while (self->pins->len > 0) {
    if (!tend_one (self))
      g_cond_wait_until (
          &self->cond, &self->lock, g_get_monotonic_time () + SWEEP_INTERVAL);
  }
  self->running = FALSE;
  g_mutex_unlock (&self->lock);

  gst_cl_pins_unref (self);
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

  if (memory->size < MIN_SIZE ||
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
  GstClPin *pin = g_new0 (GstClPin, 1);
  pin->data = map.data - memory->offset;
  gst_memory_unmap (memory, &map);

  pin->memory = gst_memory_ref (root_of (memory));
  pin->mark = gst_mini_object_get_qdata (
      GST_MINI_OBJECT_CAST (pin->memory), mark_quark ());
  g_atomic_int_inc (&pin->mark->holders);
  pin->size = memory->maxsize;
  pin->pending = TRUE;
  pin->last_use = g_get_monotonic_time ();
  g_ptr_array_add (self->pins, pin);
  self->size += pin->size;

  g_cond_signal (&self->cond);
}

void
gst_cl_pins_offer (GstClPins *self, GstMemory *memory)
{
  if (!note_use (self, memory))
    return;

  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker =
      g_mutex_locker_new (&self->lock);

  for (guint i = 0; i < self->pins->len; i++) {
    GstClPin *pin = self->pins->pdata[i];

    if (pin->memory == root_of (memory)) {
      pin->last_use = g_get_monotonic_time ();
      return;
    }
  }

  /* A full cache keeps what it has. Were the oldest to go, a rotation larger
   * than the cache would pay for a pin on every frame and never use one. */
  if (!self->closed && self->pins->len < MAX_PINS &&
      self->size + memory->maxsize <= self->max_size &&
      memory->maxsize <= self->context->info->max_buffer)
    add_pin (self, memory);
}

GstClPin *
gst_cl_pins_hold (GstClPins *self, gconstpointer data, gsize size)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker =
      g_mutex_locker_new (&self->lock);
  const guint8 *start = data;
  guint i = 0;

  while (i < self->pins->len) {
    GstClPin *pin = self->pins->pdata[i++];

    if (start >= pin->data + pin->size || start + size <= pin->data)
      continue;

    /* Whoever wrapped an orphan's address may have freed it and got it back
     * with other pages, and the driver would read the old ones. */
    if (!pin->pending && g_atomic_int_get (&pin->transfers) == 0 &&
        is_orphan (pin)) {
      unpin (self, i - 1);
      i = 0;
      continue;
    }

    g_atomic_int_inc (&pin->transfers);
    return pin;
  }
  return NULL;
}

void
gst_cl_pin_release (GstClPin *pin)
{
  g_atomic_int_add (&pin->transfers, -1);
}
