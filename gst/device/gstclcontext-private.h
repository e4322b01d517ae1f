/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <CL/cl.h>

#include "gstclcontext.h"
#include "model/gstclowner.h"

struct _GstClContext
{
  const GstClDeviceInfo *info;
  cl_context handle;
  GRecMutex turn;

  GMutex tables_lock;
  GQueue tables; /* most recently used first */
  gsize tables_size;
  gint has_tables; /* atomic */
};

/* A buffer that holds @bytes, uploaded only if this GBytes is new to the
 * context. The caller releases it. */
cl_mem gst_cl_context_get_table (GstClContext *self, GBytes *bytes,
    GstClOwner *owner, GstClActivity *activity, GError **error);

/* Held while anything is built or launched. NULL for all but a device that
 * takes turns.
 */
GRecMutexLocker *gst_cl_context_take_turn (GstClContext *self);
