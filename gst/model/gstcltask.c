/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstcltask.h"

GstClTask *
gst_cl_task_new (void)
{
  GstClTask *self = g_new0 (GstClTask, 1);

  self->refcount = 1;
  return self;
}

GstClTask *
gst_cl_task_ref (GstClTask *self)
{
  g_atomic_int_inc (&self->refcount);
  return self;
}

void
gst_cl_task_unref (GstClTask *self)
{
  if (!g_atomic_int_dec_and_test (&self->refcount))
    return;

  for (guint i = 0; i < self->n_passes; i++) {
    gst_cl_source_clear (&self->passes[i].source);
    g_array_unref (self->passes[i].uses);
    g_free (self->passes[i].unwritten_warning);
    g_free (self->passes[i].cut_warning);
    gst_cl_owner_unref (self->passes[i].owner);
  }
  gst_clear_object (&self->pool);
  g_free (self->passes);
  g_free (self->images);
  g_free (self);
}

gboolean
gst_cl_task_is_shared (GstClTask *self)
{
  return g_atomic_int_get (&self->refcount) > 1;
}

guint
gst_cl_task_add_image (
    GstClTask *self, GstClImageRole role, const GstVideoInfo *info)
{
  self->images = g_renew (GstClImage, self->images, self->n_images + 1);
  self->images[self->n_images] = (GstClImage){ role };
  gst_cl_layout_init (&self->images[self->n_images].layout, info);
  return self->n_images++;
}

GstClTask *
gst_cl_task_new_between (
    const GstVideoInfo *in, const GstVideoInfo *out, GstBufferPool *pool)
{
  GstClTask *self = gst_cl_task_new ();

  gst_cl_task_add_image (self, GST_CL_IMAGE_INPUT, in);
  gst_cl_task_add_image (self, GST_CL_IMAGE_OUTPUT, out);
  self->pool = gst_object_ref (pool);
  return self;
}

guint
gst_cl_task_add_bytes (
    GstClTask *self, GstClImageRole role, gsize row, guint rows)
{
  self->images = g_renew (GstClImage, self->images, self->n_images + 1);
  self->images[self->n_images] = (GstClImage){ role,
    { row, rows, row * rows, 1, { { row, rows, row, 0, 1, 1 } } } };
  return self->n_images++;
}

GstClPass *
gst_cl_task_add_pass (
    GstClTask *self, GstClOwner *owner, const GstClSource *source, guint grid)
{
  self->passes = g_renew (GstClPass, self->passes, self->n_passes + 1);

  GstClPass *pass = &self->passes[self->n_passes++];
  *pass = (GstClPass){
    .owner = gst_cl_owner_ref (owner),
    .width = self->images[grid].layout.width,
    .height = self->images[grid].layout.height,
    .uses = g_array_new (FALSE, FALSE, sizeof (GstClUse)),
  };
  gst_cl_source_copy (&pass->source, source);
  return pass;
}

GstClPass *
gst_cl_task_copy_pass (GstClTask *self, const GstClPass *pass)
{
  self->passes = g_renew (GstClPass, self->passes, self->n_passes + 1);

  GstClPass *copy = &self->passes[self->n_passes++];
  *copy = *pass;
  gst_cl_source_copy (&copy->source, &pass->source);
  gst_cl_owner_ref (copy->owner);
  copy->unwritten_warning = g_strdup (pass->unwritten_warning);
  copy->cut_warning = g_strdup (pass->cut_warning);
  copy->uses = g_array_copy (pass->uses);
  return copy;
}

void
gst_cl_task_append (GstClTask *self, const GstClTask *other, guint output)
{
  const GstClImage *made = gst_cl_task_get_output (other);
  const guint first = self->n_images;

  self->n_images += other->n_images;
  self->images = g_renew (GstClImage, self->images, self->n_images);
  for (guint i = 0; i < other->n_images; i++)
    self->images[first + i] = &other->images[i] == made && first + i != output
        ? (GstClImage){ GST_CL_IMAGE_SCRATCH }
        : other->images[i];

  for (guint i = 0; i < other->n_passes; i++) {
    GArray *uses = gst_cl_task_copy_pass (self, &other->passes[i])->uses;

    for (guint j = 0; j < uses->len; j++) {
      GstClUse *use = &g_array_index (uses, GstClUse, j);

      use->image =
          &other->images[use->image] == made ? output : first + use->image;
    }
  }
}

static void
add_use (GstClTask *self, GstClUse use)
{
  g_array_append_val (self->passes[self->n_passes - 1].uses, use);
  self->images[use.image].planes |= use.planes;
  self->images[use.image].written |= use.writes ? use.planes : 0;
}

void
gst_cl_task_read (GstClTask *self, guint image, guint planes)
{
  add_use (self, (GstClUse){ image, planes, FALSE });
}

void
gst_cl_task_write (GstClTask *self, guint image, guint planes)
{
  add_use (self, (GstClUse){ image, planes, TRUE });
}

const GstClImage *
gst_cl_task_get_output (const GstClTask *self)
{
  for (guint i = 0; i < self->n_images; i++) {
    if (self->images[i].role == GST_CL_IMAGE_OUTPUT && self->images[i].planes)
      return &self->images[i];
  }
  return NULL;
}

gboolean
gst_cl_task_is_trusted (const GstClTask *self)
{
  gboolean trusted = TRUE;

  for (guint i = 0; i < self->n_passes; i++)
    trusted &= self->passes[i].trusted;
  return trusted;
}

guint64
gst_cl_task_get_footprint (const GstClTask *self, guint64 *largest)
{
  guint64 total = 0, most = 0;

  GST_CL_FOR_EACH_PLANE (self, i, j) {
    const guint64 size =
        gst_cl_plane_get_size (&self->images[i].layout.planes[j]);

    total += size;
    most = MAX (most, size);
  }
  if (largest)
    *largest = most;
  return total;
}
