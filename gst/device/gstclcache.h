/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What a device keeps from job to job: the tables and the planes that have a
 * tag. It is bounded, and holds nothing of the host's. For the device layer.
 * Thread-safe, and each function may call the driver unless it says otherwise.
 */

#pragma once

#include <CL/cl.h>

#include "model/gstclowner.h"
#include "model/gstcltag.h"

typedef struct _GstClCache GstClCache;

typedef struct
{
  GstClTag *tag;
  guint plane;
  gsize stride; /* on the device; 0 for a table */
  gsize size;
} GstClCacheKey;

/* The rest is private. */
typedef struct
{
  cl_mem handle;
} GstClKept;

/* For a device with that much @memory. Calls no driver. */
GstClCache *gst_cl_cache_new (guint64 memory);
void gst_cl_cache_free (GstClCache *self);

/* The entry for @key, to be given back. NULL if there is no room for it.
 *
 * If @is_new is set, the caller must fill it and then call _publish(). Its
 * handle is then NULL, or for a plane a spare buffer of its size. It is kept
 * while its tag lives and @owner is open. */
GstClKept *gst_cl_cache_take (GstClCache *self, const GstClCacheKey *key,
    GstClOwner *owner, gboolean *is_new);
void gst_cl_cache_give_back (GstClCache *self, GstClKept *kept);

/* Says whether the device has the bytes. Calls no driver. */
void gst_cl_cache_publish (GstClCache *self, GstClKept *kept, gboolean filled);

/* Waits until @kept is published, and returns what was said. The caller must
 * have published all of its own. */
gboolean gst_cl_cache_await (GstClCache *self, GstClKept *kept);

/* Neither calls the driver nor waits. */
gboolean gst_cl_cache_is_empty (GstClCache *self);

/* Of the entries that no run has, drops @all, or those that none will ask for.
 */
void gst_cl_cache_tidy (GstClCache *self, gboolean all);
