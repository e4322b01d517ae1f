/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclinput.h"

#include "os/gstclerror.h"

GstClInput *
gst_cl_input_new (GstBuffer *buffer)
{
  GstClInput *self = g_atomic_rc_box_new0 (GstClInput);

  self->buffer = gst_buffer_ref (buffer);
  return self;
}

GstClInput *
gst_cl_input_ref (GstClInput *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
unlock_planes (GstClInput *self, guint count)
{
  for (guint i = 0; i < count; i++) {
    if (self->planes[i].memory)
      gst_memory_unlock (self->planes[i].memory, GST_LOCK_FLAG_EXCLUSIVE);
  }
}

static void
input_clear (gpointer data)
{
  GstClInput *self = data;

  if (!self->buffer)
    unlock_planes (self, GST_CL_MAX_PLANES);
  for (guint i = 0; i < GST_CL_MAX_PLANES; i++) {
    if (self->planes[i].memory) {
      gst_memory_unmap (self->planes[i].memory, &self->planes[i].map);
      gst_memory_unref (self->planes[i].memory);
    }
  }

  g_clear_pointer (&self->tag, gst_cl_tag_unref);
  g_clear_pointer (&self->surface, gst_memory_unref);
  g_clear_pointer (&self->loans, gst_cl_loans_give_back);
  gst_clear_object (&self->pool);
  /* The buffer goes last, so that its pool finds the memory free. */
  gst_clear_buffer (&self->buffer);
}

void
gst_cl_input_unref (GstClInput *self)
{
  g_atomic_rc_box_release_full (self, input_clear);
}

gboolean
gst_cl_input_map (GstClInput *self, guint plane, gsize offset, gsize size,
    gsize stride, GError **error)
{
  GstClInputPlane *mapped = &self->planes[plane];
  GstMemory *memory = NULL;
  guint first, count;
  gsize skip;

  /* A plane that spans several memories is merged into a copy. */
  if (gst_buffer_find_memory (
          self->buffer, offset, size, &first, &count, &skip))
    memory = gst_buffer_get_memory_range (self->buffer, first, (gint) count);
  if (!memory ||
      !(mapped->memory =
              gst_memory_make_mapped (memory, &mapped->map, GST_MAP_READ)))
    return GST_CL_REFUSE (
        error, FRAME, "An input buffer cannot be mapped for reading");

  mapped->data = mapped->map.data + skip;
  mapped->stride = stride;
  return TRUE;
}

GstClInput *
gst_cl_input_promise (GstBufferPool *pool)
{
  GstClInput *self = g_atomic_rc_box_new0 (GstClInput);

  self->pool = gst_object_ref (pool);
  return self;
}

void
gst_cl_input_fulfil (
    GstClInput *self, GstClInput *made, const GstClLayout *layout)
{
  if (!gst_cl_input_is_awaited (self))
    return;

  self->buffer = g_steal_pointer (&made->buffer);
  self->tag = g_steal_pointer (&made->tag);

  /* It is plain memory that the run has had mapped. */
  for (guint i = 0; i < layout->n_planes; i++)
    gst_cl_input_map (self, i, layout->planes[i].offset,
        gst_cl_plane_get_size (&layout->planes[i]), layout->planes[i].stride,
        NULL);
}

GstBuffer *
gst_cl_input_detach (GstClInput *self)
{
  /* Holding the buffer would starve its pool, and a plain reference to the
   * memory would let the pool recycle it. The lock makes the pool replace it.
   * It is refused while a decoder has the memory mapped for writing. */
  for (guint i = 0; self->buffer && i < GST_CL_MAX_PLANES; i++) {
    if (self->planes[i].memory &&
        !gst_memory_lock (self->planes[i].memory, GST_LOCK_FLAG_EXCLUSIVE)) {
      unlock_planes (self, i);
      return NULL;
    }
  }
  return g_steal_pointer (&self->buffer);
}
