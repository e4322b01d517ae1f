/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclloans.h"

GstClLoans *
gst_cl_loans_new (guint reserved)
{
  GstClLoans *self = g_atomic_rc_box_new0 (GstClLoans);

  self->token = gst_buffer_new ();
  self->reserved = reserved;
  return self;
}

GstClLoans *
gst_cl_loans_ref (GstClLoans *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
loans_clear (gpointer data)
{
  GstClLoans *self = data;

  gst_buffer_unref (self->token);
  gst_clear_object (&self->copies);
}

void
gst_cl_loans_unref (GstClLoans *self)
{
  g_atomic_rc_box_release_full (self, loans_clear);
}

GstClLoans *
gst_cl_loans_lend (GstClLoans *self)
{
  gst_buffer_ref (self->token);
  return gst_cl_loans_ref (self);
}

void
gst_cl_loans_give_back (GstClLoans *self)
{
  gst_buffer_unref (self->token);
  gst_cl_loans_unref (self);
}

void
gst_cl_loans_lend_with (GstClLoans *self, GstBuffer *buffer)
{
  gst_buffer_add_parent_buffer_meta (buffer, self->token);
}

guint
gst_cl_loans_count (const GstClLoans *self)
{
  return GST_MINI_OBJECT_REFCOUNT_VALUE (self->token) - 1;
}
