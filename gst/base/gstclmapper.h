/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Runs those of an element's recipes that somebody maps. It has a stream of its
 * own, and lasts as long as they do. Reference counted and thread-safe. */

#pragma once

#include "engine/gstclstream.h"

typedef struct _GstClMapper GstClMapper;

/* @own is the element's stream, whose settings it follows. */
GstClMapper *gst_cl_mapper_new (GstClStream *own, const gchar *devices);
GstClMapper *gst_cl_mapper_ref (GstClMapper *self);
void gst_cl_mapper_unref (GstClMapper *self);

/* Returns the output of @job. Its wait is bounded, whatever the settings are.
 * If it fails, @failure says why, for gst_cl_mapper_report(). */
GstBuffer *gst_cl_mapper_run (
    GstClMapper *self, GstClJob *job, GstClNotice **failure);

/* Has the element post the error, if it is still there. */
void gst_cl_mapper_report (GstClMapper *self, const GstClNotice *failure);

/* Call once for each frame that could be deferred. TRUE while so many are
 * mapped that the element had better run them itself, several at a time. */
gboolean gst_cl_mapper_is_busy (GstClMapper *self);
