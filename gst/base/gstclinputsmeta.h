/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Carries the further inputs of a mixer along with its first. Any thread. */

#pragma once

#include "user/gstclframeargs.h"

void gst_cl_inputs_meta_register (void);

/* @buffer shares the memory of @first, which has to outlast it to go back to
 * its pool intact. @others has GST_CL_MAX_OTHERS samples, each of which may be
 * NULL. */
void gst_cl_inputs_meta_add (
    GstBuffer *buffer, GstSample *first, GstSample *const *others);

/* Sets @first and @others to references. */
void gst_cl_inputs_meta_get (
    GstBuffer *buffer, GstSample **first, GstSample **others);

/* Takes @buffer, and returns it without the meta. */
GstBuffer *gst_cl_inputs_meta_remove (GstBuffer *buffer);
