/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclframeset.h"

static GType gst_cl_frame_set_get_type (void);
GST_DEFINE_MINI_OBJECT_TYPE (GstClFrameSet, gst_cl_frame_set);

static void
frame_set_free (GstMiniObject *object)
{
  GstClFrameSet *self = (GstClFrameSet *) object;

  g_ptr_array_unref (self->pictures);
  if (self->values)
    self->free_values (self->values);
  g_free (self);
}

GstClFrameSet *
gst_cl_frame_set_new (GstBuffer *buffer, const GstSegment *segment)
{
  GstClFrameSet *self = g_new0 (GstClFrameSet, 1);

  gst_mini_object_init (&self->parent, 0, gst_cl_frame_set_get_type (), NULL,
      NULL, frame_set_free);
  self->pictures =
      g_ptr_array_new_full (1, (GDestroyNotify) gst_cl_picture_unref);
  self->pts = GST_BUFFER_PTS (buffer);
  self->duration = GST_BUFFER_DURATION (buffer);
  self->discont = GST_BUFFER_IS_DISCONT (buffer);
  self->stream_time = self->running_time = GST_CLOCK_TIME_NONE;
  if (segment->format == GST_FORMAT_TIME) {
    self->stream_time =
        gst_segment_to_stream_time (segment, GST_FORMAT_TIME, self->pts);
    self->running_time =
        gst_segment_to_running_time (segment, GST_FORMAT_TIME, self->pts);
  }
  return self;
}

void
gst_cl_frame_set_unref (GstClFrameSet *self)
{
  gst_mini_object_unref (&self->parent);
}

GstClPicture *
gst_cl_frame_set_get (const GstClFrameSet *self, guint index)
{
  return index < self->pictures->len ? self->pictures->pdata[index] : NULL;
}

void
gst_cl_frame_set_put (GstClFrameSet *self, guint index, GstClPicture *picture)
{
  if (index >= self->pictures->len)
    g_ptr_array_set_size (self->pictures, (gint) index + 1);
  gst_cl_picture_unref (self->pictures->pdata[index]);
  self->pictures->pdata[index] = picture;
}

gboolean
gst_cl_frame_set_map (const GstClFrameSet *self, GstClPicture *picture,
    GstClJob *job, guint image, GError **error)
{
  const guint planes = job->task->images[image].planes;

  if (job->inputs[image])
    return TRUE;

  g_autoptr (GstClPicture) held = gst_cl_picture_hold (picture,
      gst_cl_job_can_be_recipe (job) ? self->hold : GST_CL_HOLD_JOB, planes,
      error);
  job->inputs[image] = held ? gst_cl_picture_map (held, planes, error) : NULL;
  return job->inputs[image] != NULL;
}
