/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclplan.h"

#include "gstclpool.h"

#define EVENT_KEY g_quark_from_static_string ("gst-cl-plan")

GstClPlan *
gst_cl_plan_new (GstClStream *stream, GstClVideo *in, GstClVideo *out,
    const GstAllocationParams *params)
{
  GstClPlan *self = g_atomic_rc_box_new0 (GstClPlan);

  self->in = gst_cl_video_ref (in);
  self->out = gst_cl_video_ref (out);
  self->dst = out->foreign ? out->info
                           : gst_cl_host_get_unpacked (&out->info, &in->info);
  self->stream = gst_cl_stream_ref (stream);
  self->params = *params;

  /* Downstream's pool is not used. An abandoned attempt keeps its output for as
   * long as its device hangs, which would starve a fixed pool. */
  self->out_pool = gst_cl_pool_new (out->stored.size, params);
  if (self->dst.finfo == out->info.finfo) {
    self->pool = gst_object_ref (self->out_pool);
  } else {
    self->pool = gst_cl_pool_new (self->dst.size, NULL);
    self->pack = gst_cl_host_step_new (&self->dst, &out->info, self->out_pool);
  }
  return self;
}

GstClPlan *
gst_cl_plan_ref (GstClPlan *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
plan_clear (gpointer data)
{
  GstClPlan *self = data;

  if (self->data)
    self->funcs->free_data (self->data);
  gst_cl_chain_clear (&self->chain);
  g_clear_pointer (&self->adapter, gst_cl_host_step_free);
  g_clear_pointer (&self->pack, gst_cl_host_step_free);
  g_clear_pointer (&self->chroma, gst_memory_unref);
  g_clear_object (&self->outlet);
  gst_object_unref (self->pool);
  gst_object_unref (self->out_pool);
  gst_cl_stream_unref (self->stream);
  gst_cl_video_unref (self->in);
  gst_cl_video_unref (self->out);
}

void
gst_cl_plan_unref (GstClPlan *self)
{
  g_atomic_rc_box_release_full (self, plan_clear);
}

GstEvent *
gst_cl_plan_to_event (GstClPlan *self)
{
  GstEvent *event = gst_event_new_caps (self->out->caps);

  gst_mini_object_set_qdata (GST_MINI_OBJECT_CAST (event), EVENT_KEY,
      gst_cl_plan_ref (self), (GDestroyNotify) gst_cl_plan_unref);
  return event;
}

GstClPlan *
gst_cl_plan_take_from_event (GstEvent *event)
{
  return gst_mini_object_steal_qdata (GST_MINI_OBJECT_CAST (event), EVENT_KEY);
}
