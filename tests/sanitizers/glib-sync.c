/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* GLib locks with futexes and counts references in code that is not
 * instrumented, so TSan cannot see either. Linked into a test, these stand in
 * front of the real functions and tell it. */

#include <dlfcn.h>
#include <gst/gst.h>

/* NOLINTBEGIN(bugprone-macro-parentheses) */
void __tsan_acquire (void *address);
void __tsan_release (void *address);

#define REAL(name) \
  static __typeof__ (name) *_Atomic found; \
  if (!found) \
    found = (__typeof__ (name) *) dlsym (RTLD_NEXT, #name); \
  __typeof__ (name) *real = found

/* @before and @after are statements. */
#define AROUND(name, params, args, before, after) \
  void (name) params \
  { \
    REAL (name); \
    before; \
    real args; \
    after; \
  }

#define AROUND_VALUE(type, name, params, args, before, after) \
  type (name) params \
  { \
    REAL (name); \
    before; \
    type result = real args; \
    after; \
    return result; \
  }

/* Whoever drops the last reference comes after all who dropped theirs. */
#define HAND_OVER(object) (__tsan_release (object), __tsan_acquire (object))

typedef struct
{
  GFunc func;
  gpointer data;
} PoolFunc;

static void
run_pool_func (gpointer item, gpointer data)
{
  const PoolFunc *pool = data;

  __tsan_acquire (item);
  pool->func (item, pool->data);
}

GThreadPool *
g_thread_pool_new (GFunc func, gpointer user_data, gint max_threads,
    gboolean exclusive, GError **error)
{
  REAL (g_thread_pool_new);
  return real (run_pool_func,
      g_memdup2 (&(PoolFunc){ func, user_data }, sizeof (PoolFunc)),
      max_threads, exclusive, error);
}

static _Thread_local GDestroyNotify clear_next;

/* Others may drop their references until the moment at which this is last. */
static void
clear_box (gpointer box)
{
  __tsan_acquire (box);
  if (clear_next)
    clear_next (box);
}

void
g_atomic_rc_box_release_full (gpointer mem_block, GDestroyNotify clear_func)
{
  REAL (g_atomic_rc_box_release_full);
  clear_next = clear_func;
  __tsan_release (mem_block);
  real (mem_block, clear_box);
}

void
g_atomic_rc_box_release (gpointer mem_block)
{
  g_atomic_rc_box_release_full (mem_block, NULL);
}

/* clang-format off */
AROUND_VALUE (gboolean, g_thread_pool_push,
    (GThreadPool *pool, gpointer item, GError **error), (pool, item, error),
    __tsan_release (item), )
AROUND (g_mutex_lock, (GMutex *m), (m), , __tsan_acquire (m))
AROUND (g_mutex_unlock, (GMutex *m), (m), __tsan_release (m), )
AROUND_VALUE (gboolean, g_mutex_trylock, (GMutex *m), (m), ,
    if (result) __tsan_acquire (m))
AROUND (g_rec_mutex_lock, (GRecMutex *m), (m), , __tsan_acquire (m))
AROUND (g_rec_mutex_unlock, (GRecMutex *m), (m), __tsan_release (m), )
AROUND (g_cond_wait, (GCond *c, GMutex *m), (c, m),
    __tsan_release (m), __tsan_acquire (m))
AROUND_VALUE (gboolean, g_cond_wait_until, (GCond *c, GMutex *m, gint64 end),
    (c, m, end), __tsan_release (m), __tsan_acquire (m))
AROUND (g_once_init_leave, (volatile void *once, gsize value), (once, value),
    __tsan_release ((void *) once), )
AROUND_VALUE (gboolean, g_once_init_enter, (volatile void *once), (once), ,
    __tsan_acquire ((void *) once))
AROUND (g_async_queue_push, (GAsyncQueue *q, gpointer item), (q, item),
    __tsan_release (item), )
AROUND_VALUE (gpointer, g_async_queue_try_pop, (GAsyncQueue *q), (q), ,
    if (result) __tsan_acquire (result))
AROUND_VALUE (gpointer, g_async_queue_timeout_pop,
    (GAsyncQueue *q, guint64 time), (q, time), ,
    if (result) __tsan_acquire (result))
AROUND (gst_atomic_queue_push, (GstAtomicQueue *q, gpointer item), (q, item),
    __tsan_release (q), )
AROUND_VALUE (gpointer, gst_atomic_queue_pop, (GstAtomicQueue *q), (q), ,
    __tsan_acquire (q))
AROUND (gst_mini_object_unref, (GstMiniObject *o), (o), HAND_OVER (o), )
AROUND (g_object_unref, (gpointer o), (o), HAND_OVER (o), )
/* clang-format on */
/* NOLINTEND(bugprone-macro-parentheses) */
