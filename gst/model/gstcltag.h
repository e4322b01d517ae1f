/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Stands for bytes that do not change, and that several jobs may name. A device
 * keeps such bytes for as long as the tag lives. Reference counted and
 * thread-safe. */

#pragma once

#include <glib.h>

typedef struct _GstClTag GstClTag;

GstClTag *gst_cl_tag_new (void);
GstClTag *gst_cl_tag_ref (GstClTag *self);
void gst_cl_tag_unref (GstClTag *self);

/* A watcher does not keep the tag alive, but no other tag gets its address. */
GstClTag *gst_cl_tag_watch (GstClTag *self);
void gst_cl_tag_unwatch (GstClTag *self);
gboolean gst_cl_tag_is_alive (GstClTag *self);
