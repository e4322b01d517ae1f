/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclroom.h"

void
gst_cl_room_init (GstClRoom *self, GstClContext *context, GstClPins *pins)
{
  *self = (GstClRoom){ context, pins, { context }, { context, .staging = TRUE },
    .planes = g_array_new (FALSE, TRUE, sizeof (GstClDevicePlane)),
    .borrowed = g_array_new (FALSE, FALSE, sizeof (cl_mem)),
    .taken = g_array_new (FALSE, FALSE, sizeof (GstClTaken)),
    .held =
        g_ptr_array_new_with_free_func ((GDestroyNotify) gst_cl_pin_release),
    .imports.handles = g_array_new (FALSE, FALSE, sizeof (cl_mem)) };
}

void
gst_cl_room_clear (GstClRoom *self)
{
  gst_cl_buffer_cache_clear (&self->on_device);
  gst_cl_buffer_cache_clear (&self->staging);
  g_array_unref (self->planes);
  g_array_unref (self->borrowed);
  g_array_unref (self->taken);
  g_ptr_array_unref (self->held);
  g_array_unref (self->imports.handles);
}

void
gst_cl_room_begin (GstClRoom *self, GstClRun *run, GstClCommands *commands)
{
  self->run = run;
  self->commands = commands;
  gst_cl_buffer_cache_begin (&self->on_device);
  gst_cl_buffer_cache_begin (&self->staging);
  g_array_set_size (self->planes, run->job->task->n_images * GST_CL_MAX_PLANES);
}

void
gst_cl_room_end (GstClRoom *self)
{
  for (guint i = 0; i < self->borrowed->len; i++)
    GST_CL_CLEAR (&self->run->activity,
        g_array_index (self->borrowed, cl_mem, i), clReleaseMemObject);
  g_array_set_size (self->borrowed, 0);
  for (guint i = 0; i < self->taken->len; i++)
    gst_cl_cache_give_back (
        self->context->cache, g_array_index (self->taken, GstClTaken, i).kept);
  g_array_set_size (self->taken, 0);
  g_ptr_array_set_size (self->held, 0);
  self->run = NULL;
}

cl_mem
gst_cl_room_reserve (GstClRoom *self, gsize size, GError **error)
{
  return gst_cl_buffer_cache_take (
      &self->on_device, size, self->commands, error);
}

/* Intel's driver takes memory that cannot be written only if the host gives up
 * its access. */
cl_mem
gst_cl_room_wrap (GstClRoom *self, gboolean writes, gconstpointer data,
    gsize size, gboolean may_grow)
{
  const gsize whole =
      gst_cl_routes_get_wrap_size (self->context->info, data, size, may_grow);
  cl_mem wrapper;

  if (whole == 0 ||
      !GST_CL_CREATE (&self->run->activity, NULL, wrapper, clCreateBuffer,
          self->context->handle,
          CL_MEM_USE_HOST_PTR |
              (writes ? CL_MEM_READ_WRITE
                      : CL_MEM_READ_ONLY | CL_MEM_HOST_NO_ACCESS),
          whole, (gpointer) data))
    return NULL;

  g_array_append_val (self->borrowed, wrapper);
  return wrapper;
}

gboolean
gst_cl_room_prepare_copy (GstClRoom *self, const GstClPlane *plane,
    gconstpointer data, gsize span, guint8 **staged, GError **error)
{
  GstClPin *pin = self->pins ? gst_cl_pins_hold (self->pins, data, span) : NULL;

  *staged = NULL;
  if (pin)
    g_ptr_array_add (self->held, pin);
  return gst_cl_routes_choose_copy (self->context->info, span, pin != NULL) !=
      GST_CL_ROUTE_STAGE ||
      (*staged = gst_cl_buffer_cache_take (&self->staging,
           gst_cl_plane_get_size (plane), self->commands, error));
}

const GstClTaken *
gst_cl_room_take_kept (GstClRoom *self, GstClTag *tag, guint image, guint plane)
{
  const GstClTask *task = self->run->job->task;
  const GstClPlane shape =
      gst_cl_image_get_device_plane (&task->images[image], plane);
  const GstClCacheKey key = { tag, plane, shape.stride,
    gst_cl_plane_get_room (&shape) };
  GstClCache *cache = self->context->cache;
  GstClTaken taken = { .image = image, .plane = plane };

  self->run->activity.call = "clReleaseMemObject";
  taken.kept = gst_cl_cache_take (
      cache, &key, task->passes[task->n_passes - 1].owner, &taken.to_publish);
  if (!taken.kept)
    return NULL;

  if (taken.to_publish && !taken.kept->handle &&
      !GST_CL_CREATE (&self->run->activity, NULL, taken.kept->handle,
          clCreateBuffer, self->context->handle, CL_MEM_READ_WRITE, key.size,
          NULL)) {
    /* The device is full. */
    gst_cl_cache_publish (cache, taken.kept, FALSE);
    gst_cl_cache_give_back (cache, taken.kept);
    gst_cl_cache_tidy (cache, TRUE);
    return NULL;
  }
  g_array_append_val (self->taken, taken);
  return &g_array_index (self->taken, GstClTaken, self->taken->len - 1);
}
