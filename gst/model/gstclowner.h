/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Whom a pass belongs to. In a chain it runs in another element's stream, but
 * its errors, counts and trace are still its owner's. Reference counted. */

#pragma once

#include <gst/gst.h>

typedef struct
{
  GWeakRef element; /* it may be empty */
  gpointer stream; /* under the engine's lock; NULL once that is closed */
  gint closed; /* atomic: the same, for those who have no lock */
} GstClOwner;

GstClOwner *gst_cl_owner_new (gpointer stream);
GstClOwner *gst_cl_owner_ref (GstClOwner *self);
void gst_cl_owner_unref (GstClOwner *self);
