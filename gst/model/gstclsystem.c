/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclsystem.h"

#include <string.h>

gboolean
gst_cl_start_thread (
    const gchar *name, GThreadFunc func, gpointer data, GError **error)
{
  g_autoptr (GError) reason = NULL;
  g_autoptr (GThread) thread = g_thread_try_new (name, func, data, &reason);

  return thread ||
      GST_CL_REFUSE (error, SYSTEM,
          "No thread can be started (%s). Raise the limit on processes or on "
          "memory (ulimit -u, ulimit -v)",
          reason->message);
}

gboolean
gst_cl_refuse_memory (gsize size, GError **error)
{
  return GST_CL_REFUSE (error, SYSTEM,
      "Out of memory: %" G_GSIZE_FORMAT
      " bytes for a frame cannot be allocated. Scale the video down, lower "
      "frames-per-device, or raise the limit on memory",
      size);
}

GstMemory *
gst_cl_memory_new (
    gsize size, const GstAllocationParams *params, GError **error)
{
  const GstAllocationParams wanted =
      params ? *params : (GstAllocationParams){ 0 };
  const gsize align = wanted.align | GST_CL_PAGE_MASK,
              total = wanted.prefix + size + wanted.padding;
  guint8 *block = g_try_malloc (total + align);

  if (!block) {
    gst_cl_refuse_memory (total, error);
    return NULL;
  }

  guint8 *data = block + (-(guintptr) block & align);
  memset (data, 0, wanted.prefix);
  memset (data + wanted.prefix + size, 0, wanted.padding);
  return gst_memory_new_wrapped (
      wanted.flags, data, total, wanted.prefix, size, block, g_free);
}
