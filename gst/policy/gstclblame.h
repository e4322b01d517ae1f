/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Whose fault a stall or a failure is: the device's, or that of a stream's
 * kernel. A plain state machine; its owner does the locking, and all of its
 * types start zeroed.
 *
 * The device is always set aside. A kernel that is not trusted also gets a
 * strike if it is the only one that can have caused the fault, and it is guilty
 * when it has strikes on two devices, or three failures of one frame. */

#pragma once

#include <gst/gst.h>

#include "model/gstcldeviceinfo.h"

/* For the process. */
typedef struct
{
  guint suspects; /* streams that are suspected */
} GstClBlame;

/* For a stream, since it last finished a frame. */
typedef struct
{
  guint64 struck; /* devices */
  GstClockTime struck_at;
  gboolean suspected; /* a device failed under its kernel and another's */
} GstClStreamRecord;

/* For a frame. */
typedef struct
{
  guint64 struck; /* devices */
  guint failures;
} GstClFrameRecord;

/* What an attempt was doing when the fault came. */
typedef struct
{
  gpointer attempt; /* the owner's */
  GstClStreamRecord *stream;
  GstClFrameRecord *frame; /* NULL if nobody waits for its result */
  guint device;
  gboolean in_untrusted_kernel;
  GstClockTime started;
  GstClockTime since; /* it has waited for its current command */
  gboolean untrusted; /* some kernel of its task is */
} GstClWitness;

typedef enum
{
  GST_CL_GUILT_NONE,
  GST_CL_GUILT_STRIKE, /* not enough to end its stream */
  GST_CL_GUILT_TWO_DEVICES,
  GST_CL_GUILT_THREE_TIMES,
} GstClGuilt;

typedef struct
{
  GstClGuilt guilt;
  gpointer attempt; /* unless there is no guilt */
} GstClJudgement;

/* A device has failed, and the attempt @reporter was the first to tell.
 * @witnesses are its attempts, oldest first. */
GstClJudgement gst_cl_blame_failure (GstClBlame *self,
    const GstClWitness *witnesses, guint count, gconstpointer reporter,
    GstClockTime now);

/* The same for a device that has stalled. @holder is the attempt that has
 * waited longest in an untrusted kernel on another device with the same cores,
 * or NULL. */
GstClJudgement gst_cl_blame_stall (const GstClWitness *witnesses, guint count,
    const GstClWitness *holder, GstClockTime now);

/* The stream has finished a frame, or has given its frames up. */
void gst_cl_blame_clear (GstClBlame *self, GstClStreamRecord *record);

/* How much of a device's @room an untrusted task may have, where @running
 * attempts of such tasks are. */
guint gst_cl_blame_limit_room (
    const GstClBlame *self, guint room, guint running);

/* Whether a frame of an untrusted task may be started on one more device,
 * beside the @alive ones that have it and are not stalled, of which @silent
 * have long shown no progress. @proven: the task's kernels have finished a
 * frame. */
gboolean gst_cl_blame_may_spread (gboolean proven, guint alive, guint silent);

/* Whether a build that a driver's error has ended counts against the source,
 * and not the device. @faults counts them for one source on one device, and is
 * zeroed by a build that succeeds. */
gboolean gst_cl_blame_build (
    guint *faults, gboolean trusted, gboolean device_was_ready);

/* Whether a new context may help a device that stays stalled. */
gboolean gst_cl_blame_may_renew (
    const GstClWitness *witnesses, guint count, gboolean driver_works);
