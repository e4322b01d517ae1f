/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstcljob.h"

void
gst_cl_source_copy (GstClSource *self, const GstClSource *other)
{
  self->text = g_strdup (other->text);
  self->kernel = g_strdup (other->kernel);
  self->options = g_strdup (other->options);
  self->origin = g_strdup (other->origin);
  self->from_user = other->from_user;
}

void
gst_cl_source_clear (GstClSource *self)
{
  g_clear_pointer (&self->text, g_free);
  g_clear_pointer (&self->kernel, g_free);
  g_clear_pointer (&self->options, g_free);
  g_clear_pointer (&self->origin, g_free);
}

gboolean
gst_cl_source_equal (const GstClSource *a, const GstClSource *b)
{
  return a->from_user == b->from_user &&
      g_strcmp0 (a->kernel, b->kernel) == 0 &&
      g_strcmp0 (a->options, b->options) == 0 &&
      g_strcmp0 (a->text, b->text) == 0;
}

GstClTask *
gst_cl_task_new (void)
{
  return g_atomic_rc_box_new0 (GstClTask);
}

GstClTask *
gst_cl_task_ref (GstClTask *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
task_clear (gpointer data)
{
  GstClTask *self = data;

  gst_cl_source_clear (&self->source);
  gst_clear_object (&self->pool);
}

void
gst_cl_task_unref (GstClTask *self)
{
  g_atomic_rc_box_release_full (self, task_clear);
}

static guint64
input_size (const GstClTask *self)
{
  return (guint64) GST_ROUND_UP_4 (self->src_row) * self->height;
}

static guint64
output_size (const GstClTask *self)
{
  return (guint64) self->dst_stride * self->height;
}

guint64
gst_cl_task_get_footprint (const GstClTask *self, const GstClArgs *args)
{
  return input_size (self) + output_size (self) +
      (args ? args->results_size : 0);
}

static gboolean
check_limit (const gchar *what, guint64 size, const gchar *limit_name,
    guint64 limit, GError **error)
{
  if (size <= limit)
    return TRUE;

  g_set_error (error, GST_CL_ERROR, GST_CL_ERROR_SIZE,
      "%s needs %" G_GUINT64_FORMAT
      " bytes, and the limit is %" G_GUINT64_FORMAT " (%s)",
      what, size, limit, limit_name);
  return FALSE;
}

gboolean
gst_cl_task_fits (const GstClTask *self, const GstClArgs *args,
    const GstClDeviceInfo *device, GError **error)
{
  static const gchar buffer_limit[] = "CL_DEVICE_MAX_MEM_ALLOC_SIZE";

  if (!check_limit ("the frame", MAX (input_size (self), output_size (self)),
          buffer_limit, device->max_buffer, error) ||
      !check_limit ("the frame with its output",
          gst_cl_task_get_footprint (self, args), "CL_DEVICE_GLOBAL_MEM_SIZE",
          device->memory, error))
    return FALSE;
  if (!args)
    return TRUE;

  for (guint i = 0; i < args->n_args; i++) {
    const GstClArg *arg = &args->args[i];

    if (arg->kind == GST_CL_ARG_TABLE &&
        !check_limit ("a table", g_bytes_get_size (arg->bytes), buffer_limit,
            device->max_buffer, error))
      return FALSE;
    if (arg->kind == GST_CL_ARG_CONSTANT_TABLE &&
        !check_limit ("a constant table", g_bytes_get_size (arg->bytes),
            "CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE", device->max_constant, error))
      return FALSE;
  }
  return check_limit ("results-size", args->results_size, buffer_limit,
      device->max_buffer, error);
}

GstClArgs *
gst_cl_args_new (guint n_args)
{
  GstClArgs *self =
      g_atomic_rc_box_alloc0 (sizeof (GstClArgs) + n_args * sizeof (GstClArg));

  self->n_args = n_args;
  self->src_alignment = 1;
  return self;
}

GstClArgs *
gst_cl_args_ref (GstClArgs *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
args_clear (gpointer data)
{
  GstClArgs *self = data;

  for (guint i = 0; i < self->n_args; i++)
    g_clear_pointer (&self->args[i].bytes, g_bytes_unref);
}

void
gst_cl_args_unref (GstClArgs *self)
{
  g_atomic_rc_box_release_full (self, args_clear);
}

GstClInput *
gst_cl_input_new (
    GstBuffer *buffer, gsize offset, gsize size, gsize stride, GError **error)
{
  GstMemory *memory = NULL;
  GstMapInfo map;
  guint first, count;
  gsize skip;

  /* A plane that spans several memories is merged into a copy. */
  if (gst_buffer_find_memory (buffer, offset, size, &first, &count, &skip))
    memory = gst_buffer_get_memory_range (buffer, first, (gint) count);
  if (memory)
    memory = gst_memory_make_mapped (memory, &map, GST_MAP_READ);
  if (!memory) {
    g_set_error (error, GST_CL_ERROR, GST_CL_ERROR_FRAME,
        "An input buffer cannot be mapped for reading");
    return NULL;
  }

  GstClInput *self = g_new (GstClInput, 1);
  *self = (GstClInput){ 1, gst_buffer_ref (buffer), memory, map,
    map.data + skip, stride };
  return self;
}

GstClInput *
gst_cl_input_ref (GstClInput *self)
{
  g_atomic_int_inc (&self->refcount);
  return self;
}

void
gst_cl_input_unref (GstClInput *self)
{
  if (!g_atomic_int_dec_and_test (&self->refcount))
    return;

  /* The buffer goes last, so that its pool finds the memory free. */
  gst_memory_unmap (self->memory, &self->map);
  if (!self->buffer)
    gst_memory_unlock (self->memory, GST_LOCK_FLAG_EXCLUSIVE);
  gst_memory_unref (self->memory);
  gst_clear_buffer (&self->buffer);
  g_free (self);
}

gboolean
gst_cl_input_is_shared (GstClInput *self)
{
  return g_atomic_int_get (&self->refcount) > 1;
}

void
gst_cl_input_detach (GstClInput *self)
{
  /* Holding the buffer would starve its pool, and a plain reference to the
   * memory would let the pool recycle it. The lock makes the pool replace it.
   * It is refused while a decoder has the memory mapped for writing. */
  if (gst_memory_lock (self->memory, GST_LOCK_FLAG_EXCLUSIVE))
    gst_clear_buffer (&self->buffer);
}

void
gst_cl_job_copy (GstClJob *self, const GstClJob *other)
{
  *self = *other;
  gst_cl_task_ref (self->task);
  gst_cl_args_ref (self->args);
  gst_cl_input_ref (self->input);
}

void
gst_cl_job_clear (GstClJob *self)
{
  g_clear_pointer (&self->input, gst_cl_input_unref);
  g_clear_pointer (&self->args, gst_cl_args_unref);
  g_clear_pointer (&self->task, gst_cl_task_unref);
}
