/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclrecipe.h"

#include "video/gstclhold.h"
#include "os/gstclsystem.h"

G_DECLARE_FINAL_TYPE (GstClRecipeAllocator, gst_cl_recipe_allocator, GST,
    CL_RECIPE_ALLOCATOR, GstAllocator)

struct _GstClRecipeAllocator
{
  GstAllocator parent;
};

/* A memory that has a parent uses that one's members. */
typedef struct
{
  GstMemory parent;
  GType api;
  GstClRecipeRunner *runner;

  GMutex lock;
  GstClJob *job; /* NULL once it has run */
  GstBuffer *pixels; /* from then on, unless it has failed */
  GstMapInfo map;
  gint interrupted; /* atomic: its last map was */
} Recipe;

G_DEFINE_TYPE (
    GstClRecipeAllocator, gst_cl_recipe_allocator, GST_TYPE_ALLOCATOR)

static gpointer
recipe_map (GstMemory *memory, gsize size, GstMapFlags flags)
{
  Recipe *self = (Recipe *) (memory->parent ? memory->parent : memory);
  g_autoptr (GstClNotice) failure = NULL;

  g_mutex_lock (&self->lock);
  g_autoptr (GstClJob) job = g_steal_pointer (&self->job);
  if (job &&
      (self->pixels = gst_cl_recipe_runner_run (self->runner, job, &failure)))
    gst_buffer_map (self->pixels, &self->map, GST_MAP_READWRITE);
  else if (!failure)
    self->job = g_steal_pointer (&job);
  g_atomic_int_set (&self->interrupted, self->job != NULL);
  g_mutex_unlock (&self->lock);

  if (failure)
    gst_cl_recipe_runner_report (self->runner, failure);
  return self->map.data;
}

static void
recipe_unmap (GstMemory *memory)
{
}

static GstMemory *
recipe_share (GstMemory *memory, gssize offset, gssize size)
{
  GstMemory *part = (GstMemory *) g_new0 (Recipe, 1);

  gst_memory_init (part, GST_MEMORY_FLAG_READONLY, memory->allocator,
      memory->parent ? memory->parent : memory, memory->maxsize, memory->align,
      memory->offset + offset, size < 0 ? memory->size - offset : (gsize) size);
  return part;
}

static void
gst_cl_recipe_allocator_free (GstAllocator *allocator, GstMemory *memory)
{
  Recipe *self = (Recipe *) memory;

  if (self->map.data)
    gst_buffer_unmap (self->pixels, &self->map);
  gst_clear_buffer (&self->pixels);
  g_clear_pointer (&self->job, gst_cl_job_unref);
  if (self->runner) {
    gst_cl_recipe_runner_unref (self->runner);
    g_mutex_clear (&self->lock);
  }
  g_free (self);
}

static void
gst_cl_recipe_allocator_init (GstClRecipeAllocator *self)
{
  self->parent.mem_type = GST_CL_RECIPE_MEMORY_TYPE;
  self->parent.mem_map = recipe_map;
  self->parent.mem_unmap = recipe_unmap;
  self->parent.mem_share = recipe_share;
  GST_OBJECT_FLAG_SET (
      self, GST_ALLOCATOR_FLAG_CUSTOM_ALLOC | GST_OBJECT_FLAG_MAY_BE_LEAKED);
}

static void
gst_cl_recipe_allocator_class_init (GstClRecipeAllocatorClass *klass)
{
  GST_ALLOCATOR_CLASS (klass)->free = gst_cl_recipe_allocator_free;
}

static gpointer
make_allocator (gpointer unused)
{
  return gst_object_ref_sink (
      g_object_new (gst_cl_recipe_allocator_get_type (), NULL));
}

/* The tag keeps an element that makes new frames from passing it upstream. */
GType
gst_cl_recipe_get_api (const gchar *devices)
{
  static const gchar *tags[] = { GST_META_TAG_MEMORY_STR, NULL };
  static GMutex lock;
  g_autofree gchar *lower = g_ascii_strdown (devices, -1);
  g_auto (GStrv) items = g_strsplit (lower, ",", -1);

  for (gchar **item = items; *item; item++)
    g_strstrip (*item);
  g_autofree gchar *list = g_strjoinv (",", items);
  g_autofree gchar *sum =
      g_compute_checksum_for_string (G_CHECKSUM_MD5, list, -1);
  g_autofree gchar *name = g_strconcat ("GstClRecipeAPI-", sum, NULL);

  GST_CL_LOCKED (&lock);
  return g_type_from_name (name) ? g_type_from_name (name)
                                 : gst_meta_api_type_register (name, tags);
}

GstBuffer *
gst_cl_recipe_new (GstClJob *job, GType api, GstClRecipeRunner *runner)
{
  static GOnce once = G_ONCE_INIT;
  const gsize size = gst_cl_task_get_output (job->task)->layout.size;
  GstBuffer *buffer = gst_buffer_new ();
  Recipe *self = g_new0 (Recipe, 1);

  gst_memory_init (&self->parent, 0, g_once (&once, make_allocator, NULL), NULL,
      size, 0, 0, size);
  self->api = api;
  self->runner = gst_cl_recipe_runner_ref (runner);
  self->job = gst_cl_job_ref (job);
  g_mutex_init (&self->lock);
  gst_buffer_append_memory (buffer, &self->parent);
  return buffer;
}

static gboolean
is_recipe (GstBuffer *buffer)
{
  return gst_buffer_n_memory (buffer) == 1 &&
      gst_memory_is_type (
          gst_buffer_peek_memory (buffer, 0), GST_CL_RECIPE_MEMORY_TYPE);
}

gboolean
gst_cl_recipe_was_interrupted (GstBuffer *buffer)
{
  return is_recipe (buffer) &&
      g_atomic_int_get (
          &((Recipe *) gst_buffer_peek_memory (buffer, 0))->interrupted);
}

GstClJob *
gst_cl_recipe_get_job (GstBuffer *buffer, GType api, const GstVideoInfo *info)
{
  Recipe *self =
      is_recipe (buffer) ? (Recipe *) gst_buffer_peek_memory (buffer, 0) : NULL;
  GstClLayout layout;

  if (!self || self->api != api || self->parent.size != info->size ||
      gst_buffer_get_video_meta (buffer))
    return NULL;

  gst_cl_layout_init (&layout, info);
  GST_CL_LOCKED (&self->lock);
  if (!self->job ||
      !gst_cl_layout_equal (
          &gst_cl_task_get_output (self->job->task)->layout, &layout))
    return NULL;
  return gst_cl_job_ref (self->job);
}
