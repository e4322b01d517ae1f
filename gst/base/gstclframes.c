/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstclframes.h"

static gboolean
check_meta (const GstVideoMeta *meta, const GstVideoInfo *info, GError **error)
{
  return (meta->format == GST_VIDEO_INFO_FORMAT (info) &&
             meta->width >= (guint) info->width &&
             meta->height >= (guint) info->height) ||
      GST_CL_REFUSE (error, FRAME,
          "A buffer's GstVideoMeta says %s %ux%u, but the caps say %s %dx%d",
          gst_video_format_to_string (meta->format), meta->width, meta->height,
          GST_VIDEO_INFO_NAME (info), info->width, info->height);
}

static gboolean
map_plane (GstClInput *input, const GstVideoInfo *info, const GstClPlane *plane,
    guint index, GError **error)
{
  const GstVideoMeta *meta = gst_buffer_get_video_meta (input->buffer);
  const gsize size = gst_buffer_get_size (input->buffer);

  if (meta && meta->stride[index] < (gssize) plane->row)
    return GST_CL_REFUSE (error, FRAME,
        "A buffer's GstVideoMeta has a stride of %d, but a row takes "
        "%" G_GSIZE_FORMAT " bytes",
        meta->stride[index], plane->row);

  const gsize offset = meta ? meta->offset[index] : plane->offset;
  const gsize stride = meta ? (gsize) meta->stride[index] : plane->stride;
  const guint64 span = gst_cl_plane_get_span (plane, stride);
  guint64 needed = info->size;

  if (meta && !g_uint64_checked_add (&needed, offset, span))
    needed = G_MAXUINT64;
  if (size >= needed)
    return gst_cl_input_map (input, index, offset, span, stride, error);

  g_autofree gchar *hint = NULL;
  if (meta)
    hint = g_strdup_printf (" with the offset %" G_GSIZE_FORMAT
                            " and the stride %" G_GSIZE_FORMAT
                            " of its GstVideoMeta",
        offset, stride);
  else if (stride != plane->row)
    hint = g_strdup_printf (". Rows need padding to %" G_GSIZE_FORMAT
                            " bytes, or a GstVideoMeta that gives their stride",
        stride);

  return GST_CL_REFUSE (error, FRAME,
      "A buffer has %" G_GSIZE_FORMAT
      " bytes, but a %dx%d %s frame needs %" G_GUINT64_FORMAT "%s",
      size, info->width, info->height, GST_VIDEO_INFO_NAME (info), needed,
      hint ? hint : "");
}

GstClInput *
gst_cl_frame_map (GstBuffer *buffer, const GstVideoInfo *info,
    const GstClImage *image, GError **error)
{
  const GstVideoMeta *meta = gst_buffer_get_video_meta (buffer);
  g_autoptr (GstClInput) input = gst_cl_input_new (buffer);

  if (meta && !check_meta (meta, info, error))
    return NULL;

  for (guint i = 0; i < image->layout.n_planes; i++) {
    if (image->planes & GST_CL_PLANE_BIT (i) &&
        !map_plane (input, info, &image->layout.planes[i], i, error))
      return NULL;
  }
  return g_steal_pointer (&input);
}

GstMemory *
gst_cl_frame_new_chroma (const GstVideoInfo *out)
{
  const gsize size = out->size - (gsize) out->stride[0] * out->height;

  if (size == 0)
    return NULL;

  gpointer data = memset (g_malloc (size), 128, size);
  return gst_memory_new_wrapped (
      GST_MEMORY_FLAG_READONLY, data, size, 0, size, data, g_free);
}

GstBuffer *
gst_cl_frame_share_plane (GstClInput *input, const GstVideoInfo *out,
    GstMemory *chroma, gboolean may_add_meta)
{
  const GstClInputPlane *plane = &input->planes[0];
  const gsize size = plane->stride * out->height;
  const gsize usual_size = (gsize) out->stride[0] * out->height;

  if ((size != usual_size && !may_add_meta) ||
      plane->data + size > plane->map.data + plane->map.size)
    return NULL;

  /* The wrapper keeps the whole buffer, so its pool gets it back intact. */
  GstBuffer *output = gst_buffer_new_wrapped_full (GST_MEMORY_FLAG_READONLY,
      (gpointer) plane->data, size, 0, size, gst_cl_input_ref (input),
      (GDestroyNotify) gst_cl_input_unref);
  if (chroma)
    gst_buffer_append_memory (output, gst_memory_ref (chroma));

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

static gboolean
stays_true (GType api)
{
  static const gchar *const unchanged[] = { GST_META_TAG_VIDEO_STR,
    GST_META_TAG_VIDEO_SIZE_STR, GST_META_TAG_VIDEO_ORIENTATION_STR, NULL };
  const gchar *const *tags = gst_meta_api_type_get_tags (api);

  /* It has no tag in 1.22, and would keep an input's parent from its pool. */
  if (api == GST_PARENT_BUFFER_META_API_TYPE)
    return FALSE;

  for (; tags && *tags; tags++) {
    if (!g_strv_contains (unchanged, *tags))
      return FALSE;
  }
  return TRUE;
}

void
gst_cl_frame_copy_metadata (GstBuffer *output, GstBuffer *input)
{
  GstMetaTransformCopy whole = { FALSE, 0, -1 };
  gpointer state = NULL;
  GstMeta *meta;

  gst_buffer_copy_into (
      output, input, GST_BUFFER_COPY_FLAGS | GST_BUFFER_COPY_TIMESTAMPS, 0, -1);
  while ((meta = gst_buffer_iterate_meta (input, &state))) {
    if (meta->info->transform_func && stays_true (meta->info->api))
      meta->info->transform_func (
          output, meta, input, g_quark_from_static_string ("gst-copy"), &whole);
  }
}
