/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclreciperunner.h"

#include "gstclmessenger.h"

/* How often a wait looks up. A device that works is done before. */
#define GRACE (100 * GST_MSECOND)

#define LONGEST_STALL GST_SECOND
#define LONGEST_WAIT (60 * GST_SECOND)

/* Where every frame is mapped, one in that many is still a recipe, in case that
 * ends. */
#define DEBT_OF_A_MAP 64
#define MAX_DEBT (4 * DEBT_OF_A_MAP)

struct _GstClRecipeRunner
{
  GstClStream *own; /* the element's */
  gchar *devices;
  gint debt; /* atomic: each map adds to it, and each frame takes 1 away */

  GMutex lock;
  GstClStream *stream; /* NULL until it is needed */
};

GstClRecipeRunner *
gst_cl_recipe_runner_new (GstClStream *own, const gchar *devices)
{
  GstClRecipeRunner *self = g_atomic_rc_box_new0 (GstClRecipeRunner);

  self->own = gst_cl_stream_ref (own);
  self->devices = g_strdup (devices);
  g_mutex_init (&self->lock);
  return self;
}

GstClRecipeRunner *
gst_cl_recipe_runner_ref (GstClRecipeRunner *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
close_stream (GstClStream *stream)
{
  gst_cl_stream_close (stream);
  gst_cl_stream_unref (stream);
}

static void
runner_clear (gpointer data)
{
  GstClRecipeRunner *self = data;

  g_clear_pointer (&self->stream, close_stream);
  g_mutex_clear (&self->lock);
  gst_cl_stream_unref (self->own);
  g_free (self->devices);
}

void
gst_cl_recipe_runner_unref (GstClRecipeRunner *self)
{
  g_atomic_rc_box_release_full (self, runner_clear);
}

/* An error, or the loss of the frame. The element's own stream tells of the
 * devices. */
static GstClNotice *
take_failure (GstClStream *stream)
{
  GstClNotice *notice;

  while ((notice = gst_cl_stream_take_notice (stream)) &&
      notice->type != GST_CL_NOTICE_ERROR &&
      notice->code != GST_CL_ERROR_SURFACE)
    gst_cl_notice_free (notice);
  return notice;
}

/* Whether the element is being flushed or stopped. Whoever maps the recipe may
 * be holding that up before it reaches the element, so this asks the bins
 * around it. Once the element has stopped, its recipes are the application's.
 */
static gboolean
is_interrupted (GstClRecipeRunner *self)
{
  g_autoptr (GstObject) object =
      g_weak_ref_get (&gst_cl_stream_get_owner (self->own)->element);

  if (!object)
    return FALSE;

  GST_OBJECT_LOCK (object);
  const gboolean running = GST_STATE (object) >= GST_STATE_PAUSED;
  GST_OBJECT_UNLOCK (object);

  gboolean interrupted = gst_cl_stream_is_flushing (self->own);
  while (object) {
    g_autoptr (GstObject) child = object;

    GST_OBJECT_LOCK (child);
    interrupted |= GST_STATE_TARGET (child) <= GST_STATE_READY &&
        (GST_STATE (child) >= GST_STATE_PAUSED ||
            GST_STATE_PENDING (child) != GST_STATE_VOID_PENDING);
    GST_OBJECT_UNLOCK (child);
    object = gst_object_get_parent (child);
  }
  return running && interrupted;
}

/* FALSE if it has given up. */
static gboolean
await_result (GstClRecipeRunner *self, GstClResult *result)
{
  while (!gst_cl_stream_await (self->stream, GRACE)) {
    if (is_interrupted (self))
      return FALSE;
  }
  return gst_cl_stream_pop (self->stream, result);
}

GstBuffer *
gst_cl_recipe_runner_run (
    GstClRecipeRunner *self, GstClJob *job, GstClNotice **failure)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker =
      g_mutex_locker_new (&self->lock);
  g_autoptr (GError) error = NULL;
  GstClResult result = { 0 };

  GstClSettings settings = gst_cl_stream_get_settings (self->own);

  settings.stall_timeout =
      settings.stall_timeout ? settings.stall_timeout : LONGEST_STALL;
  settings.recovery_timeout =
      settings.recovery_timeout ? settings.recovery_timeout : LONGEST_WAIT;
  g_atomic_int_add (&self->debt, DEBT_OF_A_MAP);
  if (!self->stream &&
      !(self->stream = gst_cl_stream_open (
            "mapped recipes", self->devices, &settings, FALSE, &error))) {
    *failure = g_new0 (GstClNotice, 1);
    **failure = (GstClNotice){ GST_CL_NOTICE_ERROR,
      .text = g_strdup (error->message), .code = error->code };
    return NULL;
  }

  gst_cl_stream_configure (self->stream, &settings);
  const gboolean ended = gst_cl_stream_submit (self->stream,
                             GST_MINI_OBJECT_CAST (gst_buffer_new ()),
                             gst_cl_job_ref (job)) == GST_FLOW_OK &&
      await_result (self, &result);
  if ((*failure = take_failure (self->stream)) || !ended)
    g_clear_pointer (&self->stream, close_stream);

  GstBuffer *output = g_steal_pointer (&result.output);
  gst_cl_result_clear (&result);
  return output;
}

void
gst_cl_recipe_runner_report (
    GstClRecipeRunner *self, const GstClNotice *failure)
{
  g_autoptr (GstElement) element =
      g_weak_ref_get (&gst_cl_stream_get_owner (self->own)->element);

  if (element)
    gst_cl_post_notice (element, failure);
}

gboolean
gst_cl_recipe_runner_is_busy (GstClRecipeRunner *self)
{
  return g_atomic_int_get (&self->debt) > 0 &&
      g_atomic_int_add (&self->debt, -1) > MAX_DEBT;
}
