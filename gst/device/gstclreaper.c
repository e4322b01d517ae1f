/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclreaper.h"

#include <stdlib.h>
#include <unistd.h>

#include "os/gstclsystem.h"

/* It looks up by itself, so that no frame pays for waking it. */
#define INTERVAL (20 * G_TIME_SPAN_MILLISECOND)
#define SPARE_TIME G_TIME_SPAN_SECOND
#define EXIT_PATIENCE G_TIME_SPAN_SECOND

typedef struct
{
  gpointer data;
  GDestroyNotify destroy;
  gint64 due;
} Item;

static GMutex lock;
static GCond freed;
static GQueue doomed, spares; /* of Item, oldest first */
static gboolean running, busy, exiting;
static _Atomic pid_t owner;

static Item *
pop_due (GQueue *queue)
{
  const Item *oldest = g_queue_peek_head (queue);

  return oldest && oldest->due <= g_get_monotonic_time ()
      ? g_queue_pop_head (queue)
      : NULL;
}

static gpointer
run (gpointer unused)
{
  GST_CL_LOCKED (&lock);

  while (!exiting && doomed.length + spares.length > 0) {
    g_autofree Item *item = pop_due (doomed.length ? &doomed : &spares);

    busy = item != NULL;
    g_mutex_unlock (&lock);
    if (item)
      item->destroy (item->data);
    else
      g_usleep (INTERVAL);
    g_mutex_lock (&lock);
    busy = FALSE;
    g_cond_signal (&freed);
  }
  running = FALSE;
  return NULL;
}

/* exit() destroys a driver's globals under a thread that is using them. A fork
 * has no such thread, and may have its lock held. */
static void
stop (void)
{
  const gint64 deadline = g_get_monotonic_time () + EXIT_PATIENCE;

  if (owner != getpid ())
    return;

  GST_CL_LOCKED (&lock);
  exiting = TRUE;
  while (busy && g_cond_wait_until (&freed, &lock, deadline))
    continue;
}

/* If no thread can be had, the next item tries again. */
static void
add (GQueue *queue, Item item)
{
  GST_CL_LOCKED (&lock);

  if (!owner && atexit (stop) == 0)
    owner = getpid ();
  g_queue_push_tail (queue, g_memdup2 (&item, sizeof item));
  running = running || gst_cl_start_thread ("cl-reaper", run, NULL, NULL);
}

void
gst_cl_reaper_free (gpointer data, GDestroyNotify destroy)
{
  if (data)
    add (&doomed, (Item){ data, destroy });
}

void
gst_cl_reaper_spare (gpointer data, GDestroyNotify destroy)
{
  add (&spares, (Item){ data, destroy, g_get_monotonic_time () + SPARE_TIME });
}

gpointer
gst_cl_reaper_take_back (
    GDestroyNotify destroy, GEqualFunc suits, gconstpointer wanted)
{
  GST_CL_LOCKED (&lock);

  for (GList *link = spares.tail; link; link = link->prev) {
    const Item item = *(Item *) link->data;

    if (item.destroy == destroy && suits (item.data, wanted)) {
      g_free (link->data);
      g_queue_delete_link (&spares, link);
      return item.data;
    }
  }
  return NULL;
}
