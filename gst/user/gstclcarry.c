/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclcarry.h"

#include "video/gstclpool.h"

struct _GstClCarry
{
  GstClKernelList *list;
  GstClLayout shape; /* of a buffer with a byte for each pixel */
  guint32 age;

  /* By buffer. Both are NULL for one that is no state, and the first also while
   * the state is all zeros. */
  GstClInput *before[GST_CL_MAX_BUFFERS], *after[GST_CL_MAX_BUFFERS];
};

static GstClLayout
get_shape (const GstClCall *call)
{
  return gst_cl_layout_repack (
      &call->assembly.task->images[GST_CL_INPUT].layout, 1);
}

static gboolean
is_state (const GstClCall *call, guint buffer)
{
  return gst_cl_call_get_image (call, GST_CL_ROLE_STATE + buffer) != 0;
}

gboolean
gst_cl_carry_suits (const GstClCarry *self, const GstClCall *call)
{
  const GstClLayout shape = get_shape (call);
  gboolean suits =
      self->list == call->list && gst_cl_layout_equal (&self->shape, &shape);

  for (guint i = 0; suits && call->list->buffers[i].name; i++)
    suits = is_state (call, i) == (self->after[i] != NULL);
  return suits;
}

/* The states of a frame share their fate, so the first stands for all. */
static const GstClInput *
get_first_promise (const GstClCarry *self)
{
  for (guint i = 0; self->list->buffers[i].name; i++) {
    if (self->after[i])
      return self->after[i];
  }
  return NULL;
}

/* A frame that was refused on its way to the engine leaves nothing. */
static gboolean
has_run (const GstClCarry *self)
{
  const GstClInput *promise = get_first_promise (self);

  return !promise || promise->queued;
}

static gboolean
is_lost (const GstClCarry *self)
{
  const GstClInput *promise = get_first_promise (self);

  return promise && g_atomic_int_get (&promise->broken);
}

static void
follow (GstClCarry *self, const GstClCarry *last)
{
  const gboolean counts = has_run (last);

  self->age = last->age + (counts && last->age < G_MAXUINT32);
  for (guint i = 0; self->list->buffers[i].name; i++) {
    GstClInput *before = counts ? last->after[i] : last->before[i];

    self->before[i] = before ? gst_cl_input_ref (before) : NULL;
    self->after[i] =
        last->after[i] ? gst_cl_input_promise (last->after[i]->pool) : NULL;
  }
}

GstClCarry *
gst_cl_carry_new (const GstClCarry *last, const GstClCall *call)
{
  GstClCarry *self = g_atomic_rc_box_new0 (GstClCarry);

  self->list = gst_cl_kernel_list_ref (call->list);
  self->shape = get_shape (call);
  if (last && !is_lost (last) && gst_cl_carry_suits (last, call)) {
    follow (self, last);
    return self;
  }

  for (guint i = 0; self->list->buffers[i].name; i++) {
    if (is_state (call, i)) {
      g_autoptr (GstBufferPool) pool = gst_cl_pool_new (
          self->shape.size * self->list->buffers[i].pixel_size, NULL);

      self->after[i] = gst_cl_input_promise (pool);
    }
  }
  return self;
}

GstClCarry *
gst_cl_carry_ref (GstClCarry *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
carry_clear (gpointer data)
{
  GstClCarry *self = data;

  for (guint i = 0; self->list->buffers[i].name; i++) {
    g_clear_pointer (&self->before[i], gst_cl_input_unref);
    g_clear_pointer (&self->after[i], gst_cl_input_unref);
  }
  gst_cl_kernel_list_unref (self->list);
}

void
gst_cl_carry_unref (GstClCarry *self)
{
  g_atomic_rc_box_release_full (self, carry_clear);
}

void
gst_cl_carry_bind (const GstClCarry *self, const GstClCall *call, GstClJob *job)
{
  for (guint i = 0; self->list->buffers[i].name; i++) {
    if (self->before[i])
      job->inputs[gst_cl_call_get_image (call, GST_CL_ROLE_STATE + i)] =
          gst_cl_input_ref (self->before[i]);
    if (self->after[i])
      job->inputs[gst_cl_call_get_image (call, GST_CL_ROLE_BUFFER + i)] =
          gst_cl_input_ref (self->after[i]);
  }
  for (guint i = 0; i < job->task->n_passes; i++)
    job->stamps[i].age = self->age;
}
