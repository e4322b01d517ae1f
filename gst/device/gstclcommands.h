/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The commands that one run has put on an in-order queue, and the waiting for
 * them. For the device layer, and for one thread. */

#pragma once

#include "gstclcontext-private.h"
#include "gstclpolling.h"
#include "gstclrun.h"

typedef struct
{
  GstClStage stage;
  guint pass;
  const gchar *call;
  GstClockTime enqueued;
} GstClCommand;

typedef struct
{
  cl_command_queue queue;
  GstClActivity *activity;
  gboolean poll; /* the driver's own wait may spin */
  gboolean profile; /* the queue keeps times */
  GArray *spans; /* of GstClSpan, or NULL */
  gboolean overlapped; /* the device has other work to go on with */

  GstClPolling polling;
  GstClockTimeDiff clock_offset; /* host minus device; 0 until known */
  GstClockTime kernel_time; /* of the last wait's last pass; NONE if the driver
                               has none */
  cl_event event; /* scratch for GST_CL_ENQUEUE */

  /* Of each pending command. The owner lends both arrays, empty. */
  GArray *pending; /* of GstClCommand */
  GArray *events; /* of cl_event */
} GstClCommands;

/* Calls an enqueue function whose last arguments are a wait list and an
 * event, and keeps the event. */
#define GST_CL_ENQUEUE(commands, error, function, ...) \
  (GST_CL_CALL ((commands)->activity, error, function, (commands)->queue, \
       __VA_ARGS__, 0, NULL, &(commands)->event) && \
      gst_cl_commands_add (commands, (commands)->event))

/* Takes @event, as that of the activity's stage and call. Returns TRUE. */
gboolean gst_cl_commands_add (GstClCommands *self, cl_event event);

/* Waits for each pending command in turn, so that the activity names the one
 * that hangs or fails. */
gboolean gst_cl_commands_wait (
    GstClCommands *self, GstClWaitEstimate *estimate, GError **error);

/* After a failure: waits until the driver has let go of the host's memory. */
void gst_cl_commands_abandon (GstClCommands *self);
