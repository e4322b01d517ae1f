/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The inside of a stream, and what it has to tell. The engine's threads hold no
 * element, so they queue notices for it. */

#pragma once

#include "gstcldevice.h"
#include "gstclframe.h"

struct _GstClStream
{
  gchar *name; /* for the log */
  gchar *spec;
  GstClOwner *owner;
  GstClSettings settings;
  gboolean trace;
  gboolean closed, flushing, failed;
  gboolean delivering; /* the taker has an item, and has not come back */
  GstClCond feed_cond, pop_cond;
  GstClUpdate update;

  guint64 selected; /* 0 until discovery has ended */
  GstClStreamDevice *devices; /* by index; only the selected ones are filled */
  GQueue tasks; /* of GstClTaskState, the newest first */

  GstClScheduler scheduler;
  GstClWindow window;
  GQueue notices;
  void (*listener) (gpointer data);
  gpointer listener_data;
  guint64 retried, flushed; /* frames */

  /* Since a frame was last done: */
  GstClStreamRecord record;
  gboolean
      losing; /* it has warned of a lost surface, and finished no frame since */
  GstClockTime starved;
  GstClockTime starved_at; /* 0 while a device is usable */
};

#define GST_CL_FOR_EACH_SELECTED(stream, i) \
  for (guint i = 0; (i) < gst_cl_devices.count; (i)++) \
    if ((stream)->selected & GST_CL_DEVICE_BIT (i))

/* The devices that can start a frame of @task now. */
guint64 gst_cl_stream_get_usable (
    const GstClStream *self, const GstClTaskState *task);

/* The first frame that is not done, after @frame or, for NULL, at all. */
GstClFrame *gst_cl_stream_next_undone (
    const GstClStream *self, const GstClFrame *frame);

/* It has finished a frame, or given its frames up. */
void gst_cl_stream_forget_trouble (GstClStream *self);

/* The caller fills in the notice before it releases the lock. */
GstClNotice *gst_cl_stream_notify (GstClStream *self, GstClNoticeType type);
void gst_cl_stream_warn (GstClStream *self, GstClError code,
    const gchar *format, ...) G_GNUC_PRINTF (3, 4);

/* Only the first error counts. The stream's update drops its frames. */
void gst_cl_stream_fail (GstClStream *self, GstClError code,
    const gchar *format, ...) G_GNUC_PRINTF (3, 4);

/* The same for the fault of one pass, which @culprit is to tell of. Takes
 * @text. */
void gst_cl_stream_fail_for (
    GstClStream *self, GstClOwner *culprit, GstClError code, gchar *text);

/* The open stream of the owner of @pass, or NULL if the pass before has the
 * same. */
GstClStream *gst_cl_task_get_stream (const GstClTask *task, guint pass);
