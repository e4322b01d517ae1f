/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclblame.h"

/* With one device there is no second to ask. */
#define MAX_FAILURES 3

static GstClJudgement
strike (const GstClWitness *witness, gboolean failed, GstClockTime now)
{
  if (!witness || !witness->frame || !witness->in_untrusted_kernel)
    return (GstClJudgement){ GST_CL_GUILT_NONE };

  const guint64 device = GST_CL_DEVICE_BIT (witness->device);
  GstClJudgement judgement = { GST_CL_GUILT_STRIKE, witness->attempt };

  witness->frame->struck |= device;
  witness->frame->failures += failed;
  witness->stream->struck |= device;

  /* One reset can take several GPUs at once. Only a failure that the kernel
   * repeats afterwards shows it to be the cause. */
  if (failed && witness->started < witness->stream->struck_at)
    return judgement;

  witness->stream->struck_at = now;
  if ((witness->frame->struck | witness->stream->struck) != device)
    judgement.guilt = GST_CL_GUILT_TWO_DEVICES;
  else if (witness->frame->failures >= MAX_FAILURES)
    judgement.guilt = GST_CL_GUILT_THREE_TIMES;
  return judgement;
}

static void
suspect (GstClBlame *self, const GstClWitness *witness)
{
  if (!witness->untrusted || !witness->frame || witness->stream->suspected)
    return;

  witness->stream->suspected = TRUE;
  self->suspects++;
}

/* A kernel that spoils a context makes all commands in it fail, and any of
 * them may be the first to tell. Its own thread may still sleep through the
 * command before it, so an attempt's stage does not clear its stream. */
GstClJudgement
gst_cl_blame_failure (GstClBlame *self, const GstClWitness *witnesses,
    guint count, gconstpointer reporter, GstClockTime now)
{
  const GstClWitness *culprit = NULL;
  gboolean several = FALSE;

  for (const GstClWitness *each = witnesses; each < witnesses + count; each++) {
    if (each->in_untrusted_kernel && (!culprit || each->attempt == reporter))
      culprit = each;
  }

  for (guint i = 0; culprit && i < count; i++)
    several |= witnesses[i].untrusted && witnesses[i].stream != culprit->stream;
  for (guint i = 0; several && i < count; i++)
    suspect (self, &witnesses[i]);
  return strike (several ? NULL : culprit, TRUE, now);
}

/* Commands queue on a device, so all but the first to be given may just be
 * waiting for that one. */
static const GstClWitness *
find_first_in_line (const GstClWitness *witnesses, guint count)
{
  const GstClWitness *first = witnesses;

  for (guint i = 1; i < count; i++) {
    if (witnesses[i].since < first->since)
      first = &witnesses[i];
  }
  return first;
}

GstClJudgement
gst_cl_blame_stall (const GstClWitness *witnesses, guint count,
    const GstClWitness *holder, GstClockTime now)
{
  const GstClWitness *first = find_first_in_line (witnesses, count);
  const gboolean held_up =
      holder && holder->since < first->since && holder->stream != first->stream;

  return strike (held_up ? NULL : first, FALSE, now);
}

void
gst_cl_blame_clear (GstClBlame *self, GstClStreamRecord *record)
{
  self->suspects -= record->suspected;
  *record = (GstClStreamRecord){ 0 };
}

/* While it is not known whose kernel made a device fail, untrusted kernels take
 * turns, so that the next failure shows it. */
guint
gst_cl_blame_limit_room (const GstClBlame *self, guint room, guint running)
{
  if (self->suspects == 0)
    return room;
  return running > 0 ? 0 : MIN (room, 1);
}

/* Such a kernel may hang whatever it runs on, so it is not given to every
 * device at once. */
gboolean
gst_cl_blame_may_spread (gboolean proven, guint alive, guint silent)
{
  return alive < (proven || silent > 0 ? 2 : 1);
}

/* A kernel that cannot be launched makes the same call fail in each new
 * context, while other kernels work there. */
gboolean
gst_cl_blame_build (guint *faults, gboolean trusted, gboolean device_was_ready)
{
  return !trusted && device_was_ready && ++*faults > 1;
}

/* A new context stops no kernel that is still looping. And making it may hang
 * with a lock that all of the driver's devices need, as in PoCL-Remote. */
gboolean
gst_cl_blame_may_renew (
    const GstClWitness *witnesses, guint count, gboolean driver_works)
{
  return !driver_works &&
      !find_first_in_line (witnesses, count)->in_untrusted_kernel;
}
