/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclframe.h"

#include "gstcltimer.h"

/* Long enough for the duplicate of a frame to end on a like device, so that
 * upstream's pool keeps its buffer, and the buffer its pin. */
#define INPUT_GRACE (20 * GST_MSECOND)

/* An abandoned attempt may read for ever, and upstream needs its buffers. */
static void
detach_inputs (gpointer data, GstClockTime now)
{
  const GstClFrame *self = data;

  for (guint i = 0; self->attempts && i < self->job->task->n_images; i++) {
    if (gst_cl_job_reads (self->job, i))
      gst_cl_defer (gst_cl_input_detach (self->job->inputs[i]),
          (GDestroyNotify) gst_mini_object_unref);
  }
}

GstClFrame *
gst_cl_frame_new (GstMiniObject *item)
{
  GstClFrame *self = g_new0 (GstClFrame, 1);

  self->entry.is_frame = !GST_IS_EVENT (item);
  self->refs = 1;
  self->result.item = item;
  self->result.run_time = GST_CLOCK_TIME_NONE;
  return self;
}

GstClFrame *
gst_cl_frame_ref (GstClFrame *self)
{
  self->refs++;
  return self;
}

void
gst_cl_result_clear (GstClResult *self)
{
  gst_clear_mini_object (&self->item);
  g_clear_pointer (&self->job, gst_cl_job_unref);
  gst_clear_buffer (&self->output);
  g_clear_pointer (&self->results, g_ptr_array_unref);
}

static void
frame_free (gpointer data)
{
  GstClFrame *self = data;

  g_clear_pointer (&self->job, gst_cl_job_unref);
  g_clear_pointer (&self->profile, gst_cl_profile_unref);
  gst_cl_result_clear (&self->result);
  g_free (self);
}

void
gst_cl_frame_unref (GstClFrame *self)
{
  if (--self->refs > 0)
    return;

  gst_cl_update_stop_timer (&self->detach);
  gst_cl_defer (self, frame_free);
}

static void
count_running_loans (const GstClJob *job, gint change)
{
  for (guint i = 0; !job->shares_inputs && i < job->task->n_images; i++) {
    if (job->inputs[i] && job->inputs[i]->loans)
      g_atomic_int_add (&job->inputs[i]->loans->running, change);
  }
}

void
gst_cl_frame_set_job (GstClFrame *self, GstClJob *job, GstClTaskState *task)
{
  self->job = job;
  self->task = task;
  self->profile = gst_cl_task_state_get_profile (task, job);
  self->footprint = gst_cl_job_get_footprint (job);
  self->result.frame = job->frame;
  self->detach = (GstClUpdate){ detach_inputs, self };
  task->undone++;
  count_running_loans (job, 1);

  for (guint i = 0; i < job->task->n_images; i++) {
    if (job->task->images[i].role == GST_CL_IMAGE_STATE &&
        !job->inputs[i]->queued)
      job->inputs[i]->queued = TRUE;
  }
}

void
gst_cl_frame_close (GstClFrame *self, gboolean lost, GstClockTime now)
{
  self->result.lost = lost;
  self->entry.done = TRUE;
  self->task->undone--;
  count_running_loans (self->job, -1);

  if (lost) {
    gst_cl_job_break_promises (self->job);
    detach_inputs (self, now);
  } else if (self->attempts) {
    gst_cl_update_request_at (&self->detach, now + INPUT_GRACE);
  }
}
