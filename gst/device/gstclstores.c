/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclstores.h"

#define IDLE_TIME (3 * GST_SECOND)

typedef struct
{
  cl_mem handle;
  gsize size;
  GstClockTime taken_at;
  gpointer data; /* where it is mapped, or NULL */
  cl_command_queue queue; /* that mapped it; the slot's outlives it */
} Store;

static void
store_clear (gpointer data)
{
  Store *self = data;

  if (self->data) {
    clEnqueueUnmapMemObject (
        self->queue, self->handle, self->data, 0, NULL, NULL);
    clFinish (self->queue);
  }
  g_clear_pointer (&self->handle, clReleaseMemObject);
  *self = (Store){ 0 };
}

void
gst_cl_stores_clear (GstClStores *self)
{
  g_clear_pointer (&self->stores, g_array_unref);
}

void
gst_cl_stores_begin (GstClStores *self)
{
  if (!self->stores) {
    self->stores = g_array_new (FALSE, TRUE, sizeof (Store));
    g_array_set_clear_func (self->stores, store_clear);
  }

  while (self->stores->len > self->taken &&
      gst_cl_now () -
              g_array_index (self->stores, Store, self->stores->len - 1)
                  .taken_at >
          IDLE_TIME)
    g_array_set_size (self->stores, self->stores->len - 1);
  self->taken = 0;
}

/* Drivers pin what they allocate on the host, which takes them a millisecond a
 * megabyte. It stays mapped, and no command uses the buffer itself. */
static gboolean
allocate (const GstClStores *self, Store *store, GstClCommands *commands,
    GError **error)
{
  store->queue = commands->queue;
  return GST_CL_CREATE (commands->activity, error, store->handle,
             clCreateBuffer, self->context->handle,
             CL_MEM_READ_WRITE | (self->staging ? CL_MEM_ALLOC_HOST_PTR : 0),
             store->size, NULL) &&
      (!self->staging ||
          GST_CL_CREATE (commands->activity, error, store->data,
              clEnqueueMapBuffer, store->queue, store->handle, CL_TRUE,
              CL_MAP_READ | CL_MAP_WRITE, 0, store->size, 0, NULL, NULL));
}

gpointer
gst_cl_stores_take (
    GstClStores *self, gsize size, GstClCommands *commands, GError **error)
{
  if (self->taken == self->stores->len)
    g_array_set_size (self->stores, self->taken + 1);

  /* A larger one serves pictures of mixed sizes, but not for ever. */
  Store *store = &g_array_index (self->stores, Store, self->taken++);
  const GstClockTime now = gst_cl_now ();
  if (store->size < size ||
      (store->size / 2 > size && now - store->taken_at > IDLE_TIME)) {
    commands->activity->call = "clReleaseMemObject";
    store_clear (store);
    store->size = size;
    if (!allocate (self, store, commands, error)) {
      store_clear (store);
      return NULL;
    }
  }

  if (store->size / 2 <= size)
    store->taken_at = now;
  return self->staging ? store->data : store->handle;
}
