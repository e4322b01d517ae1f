/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* One element's connection to the engine. It takes frames and events in order,
 * and gives them back in order.
 *
 * One thread feeds it (_prepare, _submit, _append, _drain), and one takes from
 * it (_pop, and _prepare and _submit_first to run a frame anew). Any thread may
 * call the rest. No function calls a driver, and each wait ends when the stream
 * is set flushing. GST_FLOW_ERROR means that a GST_CL_NOTICE_ERROR has been
 * queued. */

#pragma once

#include "device/gstclrun.h"
#include "policy/gstclhealth.h"
#include "policy/gstclscheduler.h"

typedef struct _GstClStream GstClStream;

typedef struct
{
  GstClPolicy policy;
  guint depth; /* 0: automatic */
  GstClockTime stall_timeout; /* 0: off */
  GstClockTime recovery_timeout; /* 0: off */
} GstClSettings;

/* What _pop() gives. The caller owns the references. */
typedef struct
{
  GstMiniObject *item; /* an event, or what stands for a frame */
  gboolean
      lost; /* the stream or its surface failed before this frame was done */
  GstClJob *job; /* NULL if the frame has none */
  GstBuffer *output; /* NULL if no pass writes one */
  GPtrArray *results; /* as in GstClRun */
  gboolean padded; /* a pass that was watched has written padded rows */
  guint64 frame;
  GstClockTime run_time; /* NONE if it says nothing of usual frames */
} GstClResult;

typedef enum
{
  GST_CL_NOTICE_STATE,
  GST_CL_NOTICE_WARNING,
  GST_CL_NOTICE_ERROR,
  GST_CL_NOTICE_TRACE,
} GstClNoticeType;

/* Something for the element to tell the application. */
typedef struct
{
  GstClNoticeType type;
  const GstClDeviceInfo *device; /* STATE, TRACE */
  GstClState state; /* STATE */
  gchar *text; /* the reason, or the message */
  GstClError code; /* WARNING, ERROR */
  GstClOwner *culprit; /* ERROR: whose pass is at fault, or NULL */
  GArray *spans; /* TRACE: of GstClSpan */
  guint64 frame; /* TRACE */
  guint slot; /* TRACE */
  gboolean used; /* TRACE: this run's result was the one handed on */
} GstClNotice;

typedef struct
{
  const GstClDeviceInfo *device;
  GstClState state;
  guint64 frames;
  guint64 failures;
  GstClockTime frame_time;
  gdouble busy;
  guint in_flight;
} GstClDeviceStats;

typedef struct
{
  guint64 retried, flushed; /* frames */
  GArray *devices; /* owned: a GstClDeviceStats for each selected one */
} GstClStats;

/* Starts discovery and the devices in @devices, in the background. */
GstClStream *gst_cl_stream_open (const gchar *name, const gchar *devices,
    const GstClSettings *settings, gboolean trace, GError **error);

/* Has @func called when a notice comes and none was waiting, at once if one is.
 * It is called with the engine's lock, and must only wake someone. */
void gst_cl_stream_set_listener (
    GstClStream *self, void (*func) (gpointer data), gpointer data);

/* For the passes of its element. Borrowed. */
GstClOwner *gst_cl_stream_get_owner (GstClStream *self);

/* Drops all frames. Notices and stats stay readable until _unref(). */
void gst_cl_stream_close (GstClStream *self);
GstClStream *gst_cl_stream_ref (GstClStream *self);
void gst_cl_stream_unref (GstClStream *self);

/* This and the getters release no buffer, so a lock may be held around them. */
void gst_cl_stream_configure (GstClStream *self, const GstClSettings *settings);

/* Waits until one device can run @task. @signatures, unless NULL, gets the
 * GstClSignature of each pass. Frames of other tasks go on meanwhile. */
GstFlowReturn gst_cl_stream_prepare (
    GstClStream *self, GstClTask *task, GPtrArray **signatures);

/* The same without waiting, and with no harm to the stream if the task cannot
 * run. @signatures stays NULL while it is being built. FALSE if every device
 * has refused it. */
gboolean gst_cl_stream_poll (
    GstClStream *self, GstClTask *task, GPtrArray **signatures, GError **error);

/* Whether a device has room for all of @task, and has refused none of it. */
gboolean gst_cl_stream_can_run (GstClStream *self, GstClTask *task);

/* Waits for room in the window, and queues @job for @item. Takes both. It
 * is queued if and only if the result is GST_FLOW_OK. */
GstFlowReturn gst_cl_stream_submit (
    GstClStream *self, GstMiniObject *item, GstClJob *job);

/* The same for what needs no device: an event, or a frame to hand on. */
GstFlowReturn gst_cl_stream_append (GstClStream *self, GstMiniObject *item);

/* The same for an @item whose @output is there already, and stands for @job.
 */
GstFlowReturn gst_cl_stream_append_done (
    GstClStream *self, GstMiniObject *item, GstClJob *job, GstBuffer *output);

/* The same for the thread that takes: @job is the next to leave. */
GstFlowReturn gst_cl_stream_submit_first (
    GstClStream *self, GstMiniObject *item, GstClJob *job);

/* Waits until all was taken, and the taker has come back for more. */
GstFlowReturn gst_cl_stream_drain (GstClStream *self);

/* Waits for the next item in order. FALSE if the stream is flushing. */
gboolean gst_cl_stream_pop (GstClStream *self, GstClResult *result);
void gst_cl_result_clear (GstClResult *self);

/* Waits until _pop() would not, for @timeout at most. FALSE if it still would.
 */
gboolean gst_cl_stream_await (GstClStream *self, GstClockTime timeout);

/* Setting it drops all frames and events. */
void gst_cl_stream_set_flushing (GstClStream *self, gboolean flushing);
gboolean gst_cl_stream_is_flushing (GstClStream *self);

/* NULL if there is none. */
GstClNotice *gst_cl_stream_take_notice (GstClStream *self);
void gst_cl_notice_free (GstClNotice *self);

GstClSettings gst_cl_stream_get_settings (GstClStream *self);
GstClStats gst_cl_stream_get_stats (GstClStream *self);
guint gst_cl_stream_get_window_size (GstClStream *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstClStream, gst_cl_stream_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstClNotice, gst_cl_notice_free)
