/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclowner.h"

GstClOwner *
gst_cl_owner_new (gpointer stream)
{
  GstClOwner *self = g_atomic_rc_box_new0 (GstClOwner);

  self->stream = stream;
  return self;
}

GstClOwner *
gst_cl_owner_ref (GstClOwner *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
owner_clear (gpointer data)
{
  g_weak_ref_clear (&((GstClOwner *) data)->element);
}

void
gst_cl_owner_unref (GstClOwner *self)
{
  g_atomic_rc_box_release_full (self, owner_clear);
}
