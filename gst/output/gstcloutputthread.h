/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The output thread, which pushes each frame as soon as it and all before it
 * are done. */

#pragma once

#include "gstcloutput.h"

/* Drops all frames, and ends every wait for the engine. Any thread. */
void gst_cl_output_interrupt (GstClOutput *self);

/* The same, and waits for the thread to rest. Downstream must not be blocking
 * it. */
void gst_cl_output_pause (GstClOutput *self);

/* Forgets what a flush makes void, and takes frames again. Both threads must be
 * at rest. */
void gst_cl_output_restart (GstClOutput *self);

/* Starts or stops the thread, as the source pad is activated or deactivated. */
gboolean gst_cl_output_activate (GstClOutput *self, gboolean active);

/* Posts all that has to be on the bus before EOS. The thread does so itself for
 * an EOS in the window. */
void gst_cl_output_prepare_for_eos (GstClOutput *self);
