/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclbuffercache.h"

#define IDLE_TIME (3 * GST_SECOND)

typedef struct
{
  cl_mem handle;
  gsize size;
  GstClockTime taken_at;
  gpointer data; /* where it is mapped, or NULL */
  cl_command_queue queue; /* that mapped it; the slot's outlives it */
} Entry;

static void
entry_clear (gpointer data)
{
  Entry *self = data;

  if (self->data) {
    clEnqueueUnmapMemObject (
        self->queue, self->handle, self->data, 0, NULL, NULL);
    clFinish (self->queue);
  }
  g_clear_pointer (&self->handle, clReleaseMemObject);
  *self = (Entry){ 0 };
}

void
gst_cl_buffer_cache_clear (GstClBufferCache *self)
{
  g_clear_pointer (&self->entries, g_array_unref);
}

void
gst_cl_buffer_cache_begin (GstClBufferCache *self)
{
  if (!self->entries) {
    self->entries = g_array_new (FALSE, TRUE, sizeof (Entry));
    g_array_set_clear_func (self->entries, entry_clear);
  }

  while (self->entries->len > self->taken &&
      gst_cl_now () -
              g_array_index (self->entries, Entry, self->entries->len - 1)
                  .taken_at >
          IDLE_TIME)
    g_array_set_size (self->entries, self->entries->len - 1);
  self->taken = 0;
}

/* Drivers pin what they allocate on the host, which takes them a millisecond a
 * megabyte. It stays mapped, and no command uses the buffer itself. */
static gboolean
allocate (const GstClBufferCache *self, Entry *entry, GstClCommands *commands,
    GError **error)
{
  entry->queue = commands->queue;
  return GST_CL_CREATE (commands->activity, error, entry->handle,
             clCreateBuffer, self->context->handle,
             CL_MEM_READ_WRITE | (self->staging ? CL_MEM_ALLOC_HOST_PTR : 0),
             entry->size, NULL) &&
      (!self->staging ||
          GST_CL_CREATE (commands->activity, error, entry->data,
              clEnqueueMapBuffer, entry->queue, entry->handle, CL_TRUE,
              CL_MAP_READ | CL_MAP_WRITE, 0, entry->size, 0, NULL, NULL));
}

gpointer
gst_cl_buffer_cache_take (
    GstClBufferCache *self, gsize size, GstClCommands *commands, GError **error)
{
  if (self->taken == self->entries->len)
    g_array_set_size (self->entries, self->taken + 1);

  /* A larger one serves pictures of mixed sizes, but not for ever. */
  Entry *entry = &g_array_index (self->entries, Entry, self->taken++);
  const GstClockTime now = gst_cl_now ();
  if (entry->size < size ||
      (entry->size / 2 > size && now - entry->taken_at > IDLE_TIME)) {
    commands->activity->call = "clReleaseMemObject";
    entry_clear (entry);
    entry->size = size;
    if (!allocate (self, entry, commands, error)) {
      entry_clear (entry);
      return NULL;
    }
  }

  if (entry->size / 2 <= size)
    entry->taken_at = now;
  return self->staging ? entry->data : entry->handle;
}
