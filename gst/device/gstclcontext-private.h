/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <CL/cl.h>

#include "gstclcache.h"
#include "gstclcontext.h"

struct _GstClContext
{
  const GstClDeviceInfo *info;
  cl_context handle;
  GRecMutex turn;

  GstClCache *cache;
  _Atomic gboolean refuses_imports; /* although its device lists them */
};

/* Held while anything is built or launched. NULL for all but a device that
 * takes turns.
 */
GRecMutexLocker *gst_cl_context_take_turn (GstClContext *self);
