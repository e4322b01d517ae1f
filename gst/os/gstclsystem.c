/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclsystem.h"

#include <string.h>

#ifdef __linux__
#include <sys/prctl.h>

#ifndef PR_FUTEX_HASH
#define PR_FUTEX_HASH 78
#define PR_FUTEX_HASH_SET_SLOTS 1
#define PR_FUTEX_HASH_GET_SLOTS 2
#endif
#endif

static GThread *
try_thread (const gchar *name, GThreadFunc func, gpointer data, GError **error)
{
  g_autoptr (GError) reason = NULL;
  GThread *thread = g_thread_try_new (name, func, data, &reason);

  if (!thread)
    g_set_error (error, GST_CL_ERROR, GST_CL_ERROR_SYSTEM,
        "No thread can be started (%s). Raise the limit on processes or on "
        "memory (ulimit -u, ulimit -v)",
        reason->message);
  return thread;
}

gboolean
gst_cl_start_thread (
    const gchar *name, GThreadFunc func, gpointer data, GError **error)
{
  g_autoptr (GThread) thread = try_thread (name, func, data, error);

  return thread != NULL;
}

typedef struct
{
  guint count;
  GError **error;
} Check;

static gpointer
start_next (gpointer data)
{
  const Check *check = data;

  return GINT_TO_POINTER (
      gst_cl_check_spare_threads (check->count - 1, check->error));
}

gboolean
gst_cl_check_spare_threads (guint count, GError **error)
{
  Check check = { count, error };

  if (count == 0)
    return TRUE;

  GThread *thread = try_thread ("spare", start_next, &check, error);
  return thread && g_thread_join (thread);
}

/* Since 6.17 Linux sizes a process's table of sleeping threads by its cores,
 * and each wake-up in a driver then searches a long chain. Older kernels refuse
 * the call, and 0 slots mean that the application has chosen the system's
 * table. */
void
gst_cl_expect_sleepers (guint count)
{
#ifdef __linux__
  const gint slots = prctl (PR_FUTEX_HASH, PR_FUTEX_HASH_GET_SLOTS, 0, 0, 0);

  if (slots > 0 && count > 8 * (guint) slots)
    prctl (PR_FUTEX_HASH, PR_FUTEX_HASH_SET_SLOTS, 1UL << g_bit_storage (count),
        0, 0);
#endif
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
