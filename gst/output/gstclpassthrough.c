/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclpassthrough.h"

#include "os/gstcldebug.h"
#include "os/gstclsystem.h"
#include "video/gstclmetas.h"

GST_CL_DEFINE_DEBUG_CATEGORY ("clpassthrough", "Frames that no device writes");

guint
gst_cl_pass_through_get_planes (const GstClPlan *plan)
{
  return plan->passes_through == GST_CL_PASS_THROUGH_PLANE
      ? GST_CL_PLANE_BIT (0)
      : GST_CL_ALL_PLANES;
}

/* The picture is dropped first, so that its buffer is writable with no copy. */
static GstBuffer *
lend_whole (GstClFrameSet *frames)
{
  const GstClPicture *picture = gst_cl_frame_set_get (frames, 0);
  GstBuffer *output = gst_buffer_ref (picture->buffer);
  GstClLoans *loans = gst_cl_picture_get_loans (picture);

  if (loans)
    gst_cl_loans_ref (loans);
  gst_cl_frame_set_put (frames, 0, NULL);
  if (loans) {
    output = gst_buffer_make_writable (output);
    gst_cl_loans_lend_with (loans, output);
    gst_cl_loans_unref (loans);
  }
  return output;
}

/* All of an output that follows its first plane. Borrowed; NULL for lack of
 * memory. */
static GstMemory *
get_chroma (GstClPlan *plan, const GstClLayout *layout)
{
  GstMapInfo map;

  if (plan->chroma)
    return plan->chroma;
  plan->chroma = gst_cl_memory_new (
      layout->size - gst_cl_plane_get_size (&layout->planes[0]), NULL, NULL);
  if (!plan->chroma)
    return NULL;

  gst_memory_map (plan->chroma, &map, GST_MAP_WRITE);
  gst_cl_plane_fill_blank (&layout->planes[1], map.data, map.size);
  gst_memory_unmap (plan->chroma, &map);
  GST_MINI_OBJECT_FLAG_SET (plan->chroma, GST_MEMORY_FLAG_READONLY);
  return plan->chroma;
}

/* NULL if the layout does not allow it. */
static GstBuffer *
lend_plane (GstClPlan *plan, const GstClPicture *picture, gboolean may_add_meta)
{
  g_autoptr (GstClInput) input =
      gst_cl_picture_map (picture, GST_CL_PLANE_BIT (0), NULL);
  GstClLoans *loans = gst_cl_picture_get_loans (picture);
  GstVideoInfo out = plan->out->info;
  GstClLayout layout;

  if (!input)
    return NULL;

  gst_cl_layout_init (&layout, &out);
  const GstClInputPlane *plane = &input->planes[0];
  const gsize size = plane->stride * layout.planes[0].rows;
  const gsize usual_size = gst_cl_plane_get_size (&layout.planes[0]);
  if ((size != usual_size && !may_add_meta) ||
      plane->data + size > plane->map.data + plane->map.size)
    return NULL;
  if (layout.n_planes > 1 && !get_chroma (plan, &layout))
    return NULL;

  /* The wrapper keeps the whole buffer, so its pool gets it back intact. */
  GstBuffer *output = gst_buffer_new_wrapped_full (GST_MEMORY_FLAG_READONLY,
      (gpointer) plane->data, size, 0, size, gst_cl_input_ref (input),
      (GDestroyNotify) gst_cl_input_unref);
  if (layout.n_planes > 1)
    gst_buffer_append_memory (output, gst_memory_ref (plan->chroma));
  if (loans)
    gst_cl_loans_lend_with (loans, output);
  if (!may_add_meta)
    return output;

  out.stride[0] = (gint) plane->stride;
  for (guint i = 1; i < layout.n_planes; i++)
    out.offset[i] += size - usual_size;
  gst_buffer_add_video_meta_full (output, GST_VIDEO_FRAME_FLAG_NONE,
      GST_VIDEO_INFO_FORMAT (&out), out.width, out.height, layout.n_planes,
      out.offset, out.stride);
  return output;
}

GstBuffer *
gst_cl_pass_through (GstClPlan *plan, GstClFrameSet *frames,
    gboolean may_add_video_meta, GError **error)
{
  const GstClPicture *picture = gst_cl_frame_set_get (frames, 0);
  const gboolean lends =
      gst_cl_picture_may_lend (picture, GST_CL_HOLD_DOWNSTREAM);
  GstBuffer *output = NULL;

  if (plan->foreign)
    return gst_buffer_ref (picture->buffer);
  if (lends && plan->passes_through == GST_CL_PASS_THROUGH_PLANE)
    output = lend_plane (plan, picture, may_add_video_meta);
  else if (lends &&
      (may_add_video_meta ||
          gst_cl_planes_lie_as_usual (picture->buffer, &picture->info)))
    return lend_whole (frames);

  if (!output) {
    GST_DEBUG ("copying a frame, as %s",
        lends ? "downstream cannot take its layout"
              : "upstream may run out of buffers");
    output = gst_cl_picture_copy_planes (picture, &plan->out->info,
        gst_cl_pass_through_get_planes (plan), plan->out_pool, error);
  }
  if (output)
    gst_cl_metas_copy (output, picture->buffer, NULL);
  return output;
}
