/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstcloutput-private.h"
#include "gstclproperties.h"
#include "gstclrecipe.h"

GstClOutput *
gst_cl_output_new (const GstClOutputSetup *setup)
{
  GstClOutput *self = g_new0 (GstClOutput, 1);

  self->setup = *setup;
  self->element = setup->element;
  self->negotiator = (GstClNegotiator){ setup->element, &setup->hooks->caps,
    setup->sink_template, setup->srcpad };
  g_mutex_init (&self->lock);
  gst_cl_output_set_defaults (self);
  return self;
}

void
gst_cl_output_free (GstClOutput *self)
{
  g_clear_pointer (&self->stream, gst_cl_stream_unref);
  g_free (self->devices);
  g_free (self->trace_file);
  g_mutex_clear (&self->lock);
  g_free (self);
}

void
gst_cl_output_reset_flow (GstClOutput *self)
{
  GST_CL_LOCKED (&self->lock);

  self->flow = GST_FLOW_OK;
  self->flow_reported = self->downstream_ended = FALSE;
  self->segments_waiting = 0;
  self->earliest_time = GST_CLOCK_TIME_NONE;
  self->proportion = 1.0;
  self->dropped = self->dropped_discont = FALSE;
}

static gboolean
open_stream (GstClOutput *self)
{
  g_autofree gchar *name = gst_element_get_name (self->element);
  g_autoptr (GError) error = NULL;
  GstClTrace *trace = NULL;

  g_mutex_lock (&self->lock);
  g_autofree gchar *devices = g_strdup (self->devices);
  g_autofree gchar *trace_file = g_strdup (self->trace_file);
  const GstClSettings settings = self->settings;
  g_mutex_unlock (&self->lock);

  if (trace_file && *trace_file &&
      !(trace = gst_cl_trace_open (trace_file, name, &error))) {
    GST_ELEMENT_ERROR (
        self->element, RESOURCE, OPEN_WRITE, ("%s", error->message), (NULL));
    return FALSE;
  }

  GstClStream *stream =
      gst_cl_stream_open (name, devices, &settings, trace != NULL, &error);
  if (!stream) {
    g_clear_pointer (&trace, gst_cl_trace_close);
    gst_cl_post_error (self->element, error);
    return FALSE;
  }
  g_weak_ref_set (&gst_cl_stream_get_owner (stream)->element, self->element);
  GstClMessenger *messenger =
      gst_cl_messenger_new (self->element, stream, trace);

  GST_CL_LOCKED (&self->lock);
  gst_cl_stream_configure (stream, &self->settings);
  g_clear_pointer (&self->stream, gst_cl_stream_unref);
  self->stream = stream;
  self->messenger = messenger;
  self->runner = gst_cl_recipe_runner_new (stream, devices);
  self->recipe_api = gst_cl_recipe_get_api (devices);
  self->frames_in = self->frames_out = 0;
  self->frames_dropped = self->frames_flushed = 0;
  self->latency = self->frame_duration = 0;
  self->latency_queried = self->sends_recipes = self->live = FALSE;
  return TRUE;
}

gboolean
gst_cl_output_start (GstClOutput *self)
{
  const GstClHooks *hooks = self->setup.hooks;
  g_autoptr (GError) error = NULL;

  if (hooks->start && !hooks->start (self->element, &error)) {
    gst_cl_post_error (self->element, error);
    return FALSE;
  }
  gst_cl_output_reset_flow (self);
  if (open_stream (self))
    return TRUE;

  if (hooks->stop)
    hooks->stop (self->element);
  return FALSE;
}

void
gst_cl_output_stop (GstClOutput *self)
{
  if (!self->messenger)
    return;

  gst_cl_stream_close (self->stream);
  gst_pad_stop_task (self->setup.task_pad);
  g_clear_pointer (&self->messenger, gst_cl_messenger_free);
  g_clear_pointer (&self->plan, gst_cl_plan_unref);
  g_clear_pointer (&self->out_plan, gst_cl_plan_unref);
  g_clear_pointer (&self->second_plan, gst_cl_plan_unref);
  g_clear_pointer (&self->runner, gst_cl_recipe_runner_unref);
  gst_clear_query (&self->allocation);
  if (self->setup.hooks->stop)
    self->setup.hooks->stop (self->element);
}

gboolean
gst_cl_output_is_started (GstClOutput *self)
{
  return self->messenger != NULL;
}

GstClNegotiator *
gst_cl_output_get_negotiator (GstClOutput *self)
{
  return &self->negotiator;
}

void
gst_cl_output_reconfigure (GstClOutput *self)
{
  g_atomic_int_set (&self->changed, TRUE);
  gst_pad_mark_reconfigure (self->setup.srcpad);
}

void
gst_cl_output_note_upstream_event (GstClOutput *self, GstEvent *event)
{
  GST_CL_LOCKED (&self->lock);
  GstClockTimeDiff lateness;
  GstClockTime timestamp;

  if (GST_EVENT_TYPE (event) == GST_EVENT_QOS) {
    gst_event_parse_qos (event, NULL, &self->proportion, &lateness, &timestamp);
    self->earliest_time = GST_CLOCK_TIME_IS_VALID (timestamp)
        ? timestamp + lateness
        : GST_CLOCK_TIME_NONE;
  } else if (GST_EVENT_TYPE (event) == GST_EVENT_RECONFIGURE) {
    /* There may be a new peer, which has not answered yet. */
    g_atomic_int_inc (&self->negotiator.reconfigures);
    self->downstream_changed = TRUE;
    self->downstream_ended = FALSE;
    if (self->flow != GST_FLOW_ERROR)
      self->flow = GST_FLOW_OK;
  }
}

GstEvent *
gst_cl_output_map_navigation (GstClOutput *self, GstEvent *event)
{
  gdouble x, y;

  g_mutex_lock (&self->lock);
  const GstClPlacement placement = self->placement;
  g_mutex_unlock (&self->lock);

  if (placement.to.w == 0 ||
      !gst_navigation_event_get_coordinates (event, &x, &y))
    return event;
  gst_cl_placement_map_back (&placement, &x, &y);
  event = gst_event_make_writable (event);
  gst_navigation_event_set_coordinates (event, x, y);
  return event;
}
