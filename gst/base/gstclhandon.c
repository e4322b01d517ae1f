/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclhandon.h"

#include "gstclallocation.h"
#include "gstclsupply.h"
#include "os/gstcldebug.h"
#include "os/gstclsystem.h"
#include "video/gstclframes.h"

GST_CL_DEFINE_DEBUG_CATEGORY ("clhandon", "Frames that are lent or copied");

/* One that a sink keeps as its last, and one on its way there. */
#define MAX_LOANS 2

/* Each loan holds the token, in a meta that follows it into shallow copies. */
static gboolean
may_lend (GstClBaseFilter *self, GstClSupply supply)
{
  return supply == GST_CL_SUPPLY_ENDLESS ||
      (supply == GST_CL_SUPPLY_UNKNOWN &&
          GST_MINI_OBJECT_REFCOUNT_VALUE (self->priv->loan_token) <= MAX_LOANS);
}

static GstBuffer *
count_loan (GstClBaseFilter *self, GstClSupply supply, GstBuffer *output)
{
  if (supply == GST_CL_SUPPLY_UNKNOWN) {
    output = gst_buffer_make_writable (output);
    gst_buffer_add_parent_buffer_meta (output, self->priv->loan_token);
  }
  return output;
}

guint
gst_cl_hand_on_get_planes (const GstClPlan *plan)
{
  return GST_CL_PLANE_BIT (
             plan->copies_plane ? 1 : GST_VIDEO_INFO_N_PLANES (&plan->in)) -
      1;
}

static gboolean
has_usual_layout (GstBuffer *buffer, const GstVideoInfo *info)
{
  const GstVideoMeta *meta = gst_buffer_get_video_meta (buffer);
  gboolean usual = !meta || !gst_cl_meta_has_own_map (meta);

  for (guint i = 0; meta && i < GST_VIDEO_INFO_N_PLANES (info); i++)
    usual &= meta->offset[i] == info->offset[i] &&
        meta->stride[i] == info->stride[i];
  return usual;
}

/* All of an output that follows its first plane. */
static GstMemory *
get_chroma (GstClPlan *plan)
{
  const GstClLayout *layout = &plan->task->images[GST_CL_OUTPUT].layout;
  GstMapInfo map;

  if (!plan->chroma &&
      (plan->chroma = gst_cl_memory_new (
           layout->size - gst_cl_plane_get_size (&layout->planes[0]), NULL,
           NULL))) {
    gst_memory_map (plan->chroma, &map, GST_MAP_WRITE);
    gst_cl_plane_fill_blank (&layout->planes[1], map.data, map.size);
    gst_memory_unmap (plan->chroma, &map);
    GST_MINI_OBJECT_FLAG_SET (plan->chroma, GST_MEMORY_FLAG_READONLY);
  }
  return plan->chroma;
}

/* NULL if the layout does not allow it. */
static GstBuffer *
share_plane (GstClPlan *plan, GstClInput *input, gboolean may_add_meta)
{
  const GstVideoInfo *out = &plan->out;
  const GstClInputPlane *plane = &input->planes[0];
  const guint rows = plan->task->images[GST_CL_OUTPUT].layout.planes[0].rows;
  const gsize size = plane->stride * rows,
              usual_size = (gsize) out->stride[0] * rows;
  const gboolean has_chroma = GST_VIDEO_INFO_N_PLANES (out) > 1;

  if ((size != usual_size && !may_add_meta) ||
      plane->data + size > plane->map.data + plane->map.size ||
      (has_chroma && !get_chroma (plan)))
    return NULL;

  /* The wrapper keeps the whole buffer, so its pool gets it back intact. */
  GstBuffer *output = gst_buffer_new_wrapped_full (GST_MEMORY_FLAG_READONLY,
      (gpointer) plane->data, size, 0, size, gst_cl_input_ref (input),
      (GDestroyNotify) gst_cl_input_unref);
  if (has_chroma)
    gst_buffer_append_memory (output, gst_memory_ref (plan->chroma));

  if (may_add_meta) {
    GstVideoInfo layout = *out;

    layout.stride[0] = (gint) plane->stride;
    for (guint i = 1; i < GST_VIDEO_INFO_N_PLANES (out); i++)
      layout.offset[i] += size - usual_size;
    gst_buffer_add_video_meta_full (output, GST_VIDEO_FRAME_FLAG_NONE,
        GST_VIDEO_INFO_FORMAT (out), out->width, out->height,
        GST_VIDEO_INFO_N_PLANES (out), layout.offset, layout.stride);
  }
  return output;
}

GstBuffer *
gst_cl_hand_on (
    GstClBaseFilter *self, GstClPlan *plan, GstBuffer *owned, GError **error)
{
  g_autoptr (GstBuffer) buffer = owned;
  const GstClSupply supply = gst_cl_supply_of (buffer, NULL);
  const gboolean lends = may_lend (self, supply);
  const gboolean has_meta = gst_cl_base_filter_downstream_has_video_meta (self);

  if (lends && gst_cl_plan_hands_on_whole (plan) &&
      (has_meta || has_usual_layout (buffer, &plan->in)))
    return count_loan (self, supply, g_steal_pointer (&buffer));

  if (plan->pack) {
    GstBuffer *copy = gst_cl_host_step_run (plan->pack, buffer, error);

    if (copy)
      gst_cl_frame_copy_metadata (copy, &plan->out, buffer, &plan->in);
    return copy;
  }

  g_autoptr (GstClInput) input = gst_cl_frame_map (buffer, &plan->in,
      &plan->task->images[GST_CL_INPUT].layout,
      gst_cl_hand_on_get_planes (plan), error);
  if (!input)
    return NULL;

  GstBuffer *output =
      lends && plan->copies_plane ? share_plane (plan, input, has_meta) : NULL;
  if (output) {
    output = count_loan (self, supply, output);
  } else {
    GST_DEBUG_OBJECT (self, "copying a frame, as %s",
        lends ? "downstream cannot take its layout"
              : "upstream may run out of buffers");
    output =
        gst_cl_copy_input (input, &plan->task->images[GST_CL_OUTPUT].layout,
            gst_cl_hand_on_get_planes (plan), plan->task->pool, error);
  }
  if (output)
    gst_cl_frame_copy_metadata (output, &plan->out, buffer, &plan->in);
  return output;
}
