/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstcllock.h"

typedef struct
{
  GList link;
  gpointer data;
  GDestroyNotify destroy;
} Deferred;

/* The lock is held for about a microsecond, and to sleep on it takes ten. */
#define LOCK_TRIES 100

static GMutex lock;
static GQueue pending, deferred;

void
gst_cl_lock (void)
{
  for (guint i = 0; i < LOCK_TRIES; i++) {
    if (g_mutex_trylock (&lock))
      return;
  }
  g_mutex_lock (&lock);
}

void
gst_cl_unlock (void)
{
  GList *link;

  while ((link = g_queue_pop_head_link (&pending))) {
    GstClUpdate *update = g_steal_pointer (&link->data);

    update->func (update->data, gst_cl_now ());
  }

  GQueue due = deferred;
  g_queue_init (&deferred);
  g_mutex_unlock (&lock);

  while ((link = g_queue_pop_head_link (&due))) {
    g_autofree Deferred *item = link->data;

    item->destroy (item->data);
  }
}

static void
release_sleepers (GCond *sleepers)
{
  g_atomic_rc_box_release_full (sleepers, (GDestroyNotify) g_cond_clear);
}

void
gst_cl_cond_clear (GstClCond *cond)
{
  g_clear_pointer (&cond->sleepers, release_sleepers);
}

gboolean
gst_cl_wait (GstClCond *cond, GstClockTime deadline)
{
  if (pending.length > 0 || deferred.length > 0) {
    gst_cl_unlock ();
    gst_cl_lock ();
    return TRUE;
  }

  if (!cond->sleepers)
    g_cond_init (cond->sleepers = g_atomic_rc_box_new (GCond));

  GCond *sleepers = g_atomic_rc_box_acquire (cond->sleepers);
  gboolean woken = TRUE;
  if (GST_CLOCK_TIME_IS_VALID (deadline))
    woken = g_cond_wait_until (
        sleepers, &lock, (gint64) (deadline / GST_USECOND) + 1);
  else
    g_cond_wait (sleepers, &lock);
  release_sleepers (sleepers);
  return woken;
}

static GList *
make_deferred (gpointer data, GDestroyNotify destroy)
{
  Deferred *item = g_new (Deferred, 1);

  *item = (Deferred){ { item }, data, destroy };
  return &item->link;
}

static void
wake_sleepers (gpointer sleepers)
{
  g_cond_broadcast (sleepers);
  release_sleepers (sleepers);
}

/* Ahead of the rest that is deferred, which may block. */
void
gst_cl_wake (GstClCond *cond)
{
  if (cond->sleepers)
    g_queue_push_head_link (&deferred,
        make_deferred (g_steal_pointer (&cond->sleepers), wake_sleepers));
}

void
gst_cl_defer (gpointer data, GDestroyNotify destroy)
{
  if (data)
    g_queue_push_tail_link (&deferred, make_deferred (data, destroy));
}

void
gst_cl_update_request (GstClUpdate *self)
{
  if (self->link.data)
    return;

  self->link.data = self;
  g_queue_push_tail_link (&pending, &self->link);
}
