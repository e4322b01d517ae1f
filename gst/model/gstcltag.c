/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcltag.h"

/* The references count as one watcher. */
struct _GstClTag
{
  gint references;
};

GstClTag *
gst_cl_tag_new (void)
{
  return g_atomic_rc_box_dup (sizeof (GstClTag), &(GstClTag){ 1 });
}

GstClTag *
gst_cl_tag_ref (GstClTag *self)
{
  g_atomic_int_inc (&self->references);
  return self;
}

void
gst_cl_tag_unref (GstClTag *self)
{
  if (g_atomic_int_dec_and_test (&self->references))
    gst_cl_tag_unwatch (self);
}

GstClTag *
gst_cl_tag_watch (GstClTag *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
gst_cl_tag_unwatch (GstClTag *self)
{
  g_atomic_rc_box_release (self);
}

gboolean
gst_cl_tag_is_alive (GstClTag *self)
{
  return g_atomic_int_get (&self->references) > 0;
}
