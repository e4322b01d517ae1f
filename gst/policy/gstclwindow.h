/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The reorder window: frames and events in their order of arrival. Frames
 * finish in any order, and leave in that one. A plain state machine; its owner
 * does the locking. */

#pragma once

#include <glib.h>

#define GST_CL_WINDOW_MAX_EVENTS 256

/* The first member of whatever goes into a window. */
typedef struct
{
  GList link;
  gboolean is_frame;
  gboolean done; /* set by the owner */
} GstClEntry;

typedef struct
{
  GQueue entries;
  guint frames;
  guint capacity; /* in frames; the owner may change it at any time */
} GstClWindow;

gboolean gst_cl_window_has_room (const GstClWindow *self, gboolean for_frame);
void gst_cl_window_push (GstClWindow *self, GstClEntry *entry);

/* Ahead of all others, whether there is room or not. */
void gst_cl_window_push_first (GstClWindow *self, GstClEntry *entry);

/* The oldest entry if it is done, else NULL. */
GstClEntry *gst_cl_window_pop (GstClWindow *self);

/* The oldest entry in any state, or NULL. */
GstClEntry *gst_cl_window_evict (GstClWindow *self);

/* The first entry that is not done, after @entry or, for NULL, at all. */
GstClEntry *gst_cl_window_next_undone (
    const GstClWindow *self, const GstClEntry *entry);
