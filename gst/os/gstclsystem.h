/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Threads and large blocks of memory, which may run out. GLib would abort;
 * these fail with GST_CL_ERROR_SYSTEM. */

#pragma once

#include <gst/gst.h>

#include "gstclerror.h"

#define GST_CL_PAGE_MASK 4095

/* The thread is never joined. */
gboolean gst_cl_start_thread (
    const gchar *name, GThreadFunc func, gpointer data, GError **error);

/* Whether @count more could run at once. Some drivers abort if theirs cannot.
 */
gboolean gst_cl_check_spare_threads (guint count, GError **error);

/* Tells the kernel that about @count threads will sleep at once. May block for
 * some milliseconds. */
void gst_cl_expect_sleepers (guint count);

/* Page-aligned system memory. @params may be NULL. */
GstMemory *gst_cl_memory_new (
    gsize size, const GstAllocationParams *params, GError **error);

/* Sets the error for @size bytes that could not be had. Returns FALSE. */
gboolean gst_cl_refuse_memory (gsize size, GError **error);

/* Holds @mutex until the end of the block. */
#define GST_CL_LOCKED(mutex) \
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (mutex)
