/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclreaper.h"

#include "os/gstclgate.h"
#include "os/gstclsystem.h"

/* It looks up by itself, so that no frame pays for waking it. */
#define INTERVAL (20 * G_TIME_SPAN_MILLISECOND)
#define SPARE_TIME G_TIME_SPAN_SECOND

typedef struct
{
  gpointer data;
  GDestroyNotify destroy;
  gint64 due;
} Item;

static GMutex lock;
static GQueue doomed, spares; /* of Item, oldest first */
static gboolean running;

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

  while (doomed.length + spares.length > 0) {
    g_autofree Item *item = pop_due (doomed.length ? &doomed : &spares);

    g_mutex_unlock (&lock);
    if (item) {
      gst_cl_gate_enter ();
      item->destroy (item->data);
      gst_cl_gate_leave ();
    } else {
      g_usleep (INTERVAL);
    }
    g_mutex_lock (&lock);
  }
  running = FALSE;
  return NULL;
}

/* If no thread can be had, the next item tries again. */
static void
add (GQueue *queue, Item item)
{
  GST_CL_LOCKED (&lock);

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
