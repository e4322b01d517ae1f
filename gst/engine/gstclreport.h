/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What a stream tells its user about its devices, and the errors that end it
 * when none of them will do. */

#pragma once

#include "gstclstreamstate.h"

/* Each device's change of state since the last call. */
void gst_cl_report_states (GstClStream *stream);

/* The devices that have refused to build @task. */
void gst_cl_report_refusals (GstClStream *stream, GstClTaskState *task);

/* Returns the devices that @task does not fit with @args, which may be NULL.
 * Fails the stream if that is all. */
guint64 gst_cl_report_unfit (
    GstClStream *stream, const GstClTaskState *task, GstClArgs *const *args);

/* Fails the stream, which has waited too long for a device to run @task. */
void gst_cl_report_starvation (GstClStream *stream, const GstClTaskState *task);

/* Tells nobody. FALSE if every device has refused to build @task. */
gboolean gst_cl_report_check_refusals (
    const GstClStream *stream, const GstClTaskState *task, GError **error);
