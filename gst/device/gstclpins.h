/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Keeps recurring system memory pinned for one discrete device, so that
 * transfers from and to it run by DMA. A live CL_MEM_USE_HOST_PTR buffer over
 * the memory does the pinning; no command ever uses that buffer.
 *
 * Reference counted and thread-safe. A thread of its own calls the driver; of
 * the functions here only _hold() and the last _unref() do. */

#pragma once

#include "gstclcontext.h"
#include "policy/gstclroutes.h"

typedef struct _GstClPins GstClPins;
typedef struct _GstClPin GstClPin;

GstClPins *gst_cl_pins_new (GstClContext *context);
GstClPins *gst_cl_pins_ref (GstClPins *self);
void gst_cl_pins_unref (GstClPins *self);

/* Unpins everything, in the background, and takes no more offers. */
void gst_cl_pins_close (GstClPins *self);

/* Call once for each frame that @memory carries. System memory that has been
 * offered before is pinned in the background, or stays so. */
void gst_cl_pins_offer (GstClPins *self, GstMemory *memory);

/* Call before a transfer. If its bytes are pinned, keeps them so. */
GstClPin *gst_cl_pins_hold (GstClPins *self, gconstpointer data, gsize size);
void gst_cl_pin_release (GstClPin *pin);
