/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A GPU that has frames in memory of its own kind, which are called surfaces.
 * It lasts as long as the process. Any thread. */

#pragma once

#include "gstcldeviceinfo.h"

typedef struct
{
  const gchar *_Atomic uuid; /* NULL until an engine thread has asked for it */
} GstClGpu;

/* Whether @device can work on its memory, for all that is known yet. */
static inline gboolean
gst_cl_gpu_may_be (const GstClGpu *self, const GstClDeviceInfo *device)
{
  const gchar *uuid = self->uuid;

  return device->imports && (!uuid || g_strcmp0 (uuid, device->uuid) == 0);
}
