/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Turns a stream's notices into bus messages and trace events. It borrows a
 * thread from a pool for that, because both streaming threads may be blocked
 * just when a device stalls. */

#pragma once

#include "gstcltrace.h"
#include "engine/gstclstream.h"

typedef struct _GstClMessenger GstClMessenger;

/* Borrows @element until it is freed. Takes @trace, if any. */
GstClMessenger *gst_cl_messenger_new (
    GstElement *element, GstClStream *stream, GstClTrace *trace);

/* Any thread. Returns once all notices so far are posted and written. */
void gst_cl_messenger_flush (GstClMessenger *self);

/* The stream must be closed. */
void gst_cl_messenger_free (GstClMessenger *self);

/* Posts a warning or an error of a stream. Its culprit, if it has one,
 * posts it in place of @element. */
void gst_cl_post_notice (GstElement *element, const GstClNotice *notice);
