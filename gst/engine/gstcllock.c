/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstcllock.h"

typedef struct
{
  GList link;
  gpointer data;
  GDestroyNotify destroy;
} Deferred;

static GMutex lock;
static GQueue pending, deferred;

void
gst_cl_lock (void)
{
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

gboolean
gst_cl_wait (GstClCond *cond, GstClockTime deadline)
{
  if (pending.length > 0 || deferred.length > 0) {
    gst_cl_unlock ();
    gst_cl_lock ();
    return TRUE;
  }

  cond->awaited = TRUE;
  if (GST_CLOCK_TIME_IS_VALID (deadline))
    return g_cond_wait_until (
        &cond->cond, &lock, (gint64) (deadline / GST_USECOND) + 1);
  g_cond_wait (&cond->cond, &lock);
  return TRUE;
}

void
gst_cl_wake (GstClCond *cond)
{
  if (cond->awaited)
    g_cond_broadcast (&cond->cond);
  cond->awaited = FALSE;
}

void
gst_cl_defer (gpointer data, GDestroyNotify destroy)
{
  if (!data)
    return;

  Deferred *item = g_new (Deferred, 1);
  *item = (Deferred){ { item }, data, destroy };
  g_queue_push_tail_link (&deferred, &item->link);
}

void
gst_cl_update_request (GstClUpdate *self)
{
  if (self->link.data)
    return;

  self->link.data = self;
  g_queue_push_tail_link (&pending, &self->link);
}
