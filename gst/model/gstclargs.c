/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclargs.h"

GstClArgs *
gst_cl_args_new (guint n_args)
{
  GstClArgs *self =
      g_atomic_rc_box_alloc0 (sizeof (GstClArgs) + n_args * sizeof (GstClArg));

  self->n_args = n_args;
  self->alignment = 1;
  return self;
}

GstClArgs *
gst_cl_args_new_for_planes (guint more)
{
  GstClArgs *self = gst_cl_args_new (4 + more);

  for (guint i = 0; i < 4; i++)
    self->args[i] =
        (GstClArg){ i < 2 ? GST_CL_ARG_PLANE : GST_CL_ARG_STRIDE, i % 2 };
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

  for (guint i = 0; i < self->n_args; i++) {
    g_clear_pointer (&self->args[i].bytes, g_bytes_unref);
    g_clear_pointer (&self->args[i].tag, gst_cl_tag_unref);
  }
}

void
gst_cl_args_unref (GstClArgs *self)
{
  g_atomic_rc_box_release_full (self, args_clear);
}
