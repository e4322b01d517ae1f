/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclwindow.h"

gboolean
gst_cl_window_has_room (const GstClWindow *self, gboolean for_frame)
{
  if (for_frame)
    return self->frames < self->capacity;
  return self->entries.length - self->frames < GST_CL_WINDOW_MAX_EVENTS;
}

void
gst_cl_window_push (GstClWindow *self, GstClEntry *entry)
{
  entry->link = (GList){ .data = entry };
  g_queue_push_tail_link (&self->entries, &entry->link);
  if (entry->is_frame)
    self->frames++;
}

void
gst_cl_window_push_first (GstClWindow *self, GstClEntry *entry)
{
  gst_cl_window_push (self, entry);
  g_queue_push_head_link (
      &self->entries, g_queue_pop_tail_link (&self->entries));
}

GstClEntry *
gst_cl_window_pop (GstClWindow *self)
{
  const GstClEntry *entry = g_queue_peek_head (&self->entries);

  return entry && entry->done ? gst_cl_window_evict (self) : NULL;
}

GstClEntry *
gst_cl_window_evict (GstClWindow *self)
{
  GList *link = g_queue_pop_head_link (&self->entries);
  GstClEntry *entry = link ? link->data : NULL;

  if (entry && entry->is_frame)
    self->frames--;
  return entry;
}

GstClEntry *
gst_cl_window_next_undone (const GstClWindow *self, const GstClEntry *entry)
{
  for (GList *link = entry ? entry->link.next : self->entries.head; link;
       link = link->next) {
    if (!((GstClEntry *) link->data)->done)
      return link->data;
  }
  return NULL;
}
