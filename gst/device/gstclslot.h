/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A queue and device buffers that take one frame at a time through uploads,
 * passes and downloads. Several slots of a device overlap. One thread owns a
 * slot, and each function may block for ever. */

#pragma once

#include "gstclpins.h"
#include "gstclrun.h"

typedef struct _GstClSlot GstClSlot;

/* Calls no driver. @pins may be NULL. */
GstClSlot *gst_cl_slot_new (GstClContext *context, GstClPins *pins);
void gst_cl_slot_free (GstClSlot *self);

/* After a failure the device may still use the run's memory. Report it first,
 * and call gst_cl_slot_settle() before the run is freed. */
gboolean gst_cl_slot_run (GstClSlot *self, GstClRun *run, GError **error);
void gst_cl_slot_settle (GstClSlot *self);
